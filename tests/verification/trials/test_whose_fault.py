"""Which answers are the model's own, and which are the provider's fault."""

from dataclasses import replace

import pytest

from goldsmith_runtime.agent import asking
from goldsmith_runtime.providers.calls import call_model
from goldsmith_runtime.providers.endpoint import PROVIDERS
from goldsmith_runtime.providers.prompts import Busy
from goldsmith_runtime.providers.transcript import Turn
from tests.model_server import Reply, calls, completion, fails, in_turn, says
from tests.verification.trials.calling import after_a_call, fault_of
from tests.verification.trials.tasks import finds, raises, task
from tests.verification.trials.wire_formats import FORMATS
from verification.model_setup.services import PING
from verification.trials.journal import StoredJournal

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")

each_provider = pytest.mark.parametrize("provider", PROVIDERS)
WORDS = {"length": "cut off at 16,000 tokens", "content_filter": "content filter", "error": ""}
ENDINGS = [(name, kind, reason) for name, wire in FORMATS.items() for kind in WORDS for reason in wire.reasons[kind]]
FLAGGED = {"code": 403, "message": "This model requires moderation.", "metadata": {"flagged_input": "Private words"}}


@pytest.mark.parametrize(("provider", "kind", "reason"), ENDINGS)
def test_an_answer_that_the_provider_ended_is_not_the_models_whatever_it_holds(serve, provider, kind, reason):
    wire = FORMATS[provider]
    for reply in (wire.saying("I was about to"), wire.calling):
        fault = fault_of(serve(provider, wire.ended(reply, reason))[0])
        assert (fault.passing, WORDS[kind] in str(fault)) == (kind == "error", True)


@pytest.mark.parametrize("reason", ["content_filter", "error", "length"])
def test_such_a_trial_is_invalid_and_makes_none_of_its_calls(attempt, reason):
    trial, _ = attempt(task(), in_turn(FORMATS["compatible"].ended(raises(), reason)))
    assert (trial.outcome, trial.cause, trial.run.calls, trial.cost > 0) == ("invalid", "agent", [], True)


@pytest.mark.parametrize("arguments", ['{"word": "he', "{}"])
def test_a_call_at_the_token_limit_was_cut_off_whatever_the_server_says(serve, arguments):
    assert "cut off" in str(fault_of(serve("compatible", calls("ping", arguments), max_tokens=100)[0]))


def test_so_was_half_a_call_where_reasoning_is_counted_beside_the_limit(serve):
    body = calls("ping", '{"word": "he').body
    body["usage"] |= {"total_tokens": body["usage"]["prompt_tokens"] + 500}
    assert "cut off" in str(fault_of(serve("compatible", Reply(body), max_tokens=100)[0]))


def test_a_call_that_the_server_lost_is_asked_for_again(serve):
    assert fault_of(serve("compatible", completion({"content": "I will look."}, "tool_calls"))[0]).passing


@pytest.mark.parametrize(
    "fields",
    [
        {"error": {"code": 502, "message": "Down."}},
        *(
            {"native_finish_reason": word}
            for word in ("RECITATION", "OTHER", "guardrail_intervened", "model_context_window_exceeded")
        ),
    ],
)
def test_a_gateways_fault_inside_a_good_answer_is_found(serve, fields):
    assert fault_of(serve("compatible", Reply({"choices": [says("Half").body["choices"][0] | fields]}))[0])


def test_a_gateways_status_inside_a_200_counts(serve):
    for code in (429, "429"):
        assert isinstance(fault_of(serve("compatible", Reply({"error": {"code": code, "message": "Slow."}}))[0]), Busy)
    half = says("Half").body
    half["choices"][0]["error"] = {"code": 429, "message": "Slow."}
    fault = fault_of(serve("compatible", Reply(half))[0])
    assert (type(fault), fault.usage.input_tokens) == (Busy, 1000)
    failed = FORMATS["openai"].saying("").body | {"status": "failed"}
    failed["error"] = {"code": "rate_limit_exceeded", "message": "Slow."}
    assert isinstance(fault_of(serve("openai", Reply(failed))[0]), Busy)


@pytest.mark.parametrize("provider", ["compatible", "openai", "anthropic"])
def test_moderation_is_not_a_refused_key(serve, provider):
    fault = fault_of(serve(provider, Reply({"error": FLAGGED}, 403))[0])
    assert str(fault) == "The provider's moderation blocked the request: This model requires moderation."
    assert "refused the key" in str(fault_of(serve(provider, fails(403, "No access."))[0]))


def test_a_models_own_refusal_is_its_reply_but_a_filters_is_not(serve):
    assert call_model(serve("compatible", completion({"refusal": "I will not."}))[0], PING).text == "I will not."
    reply = FORMATS["azure"].saying("")
    reply.body["output"][0]["content"] = [{"type": "refusal", "refusal": "I will not."}]
    assert call_model(serve("azure", reply)[0], PING).text == "I will not."
    assert "content filter" in str(fault_of(serve("azure", FORMATS["azure"].ended(reply, "content_filter"))[0]))


@each_provider
def test_an_empty_answer_after_a_call_is_the_models_and_the_conversation_can_go_on(serve, provider):
    wire = FORMATS[provider]
    endpoint, _ = serve(provider, wire.calling, wire.saying(""), wire.saying("Yes."))
    prompt = after_a_call(endpoint)
    empty = call_model(endpoint, prompt)
    assert empty.is_empty
    later = replace(prompt, turns=[*prompt.turns, empty, Turn(role="user", text="Is it done?")])
    assert call_model(endpoint, later).text == "Yes."


@pytest.mark.parametrize(("first", "outcome"), [(raises(), "pass"), (finds(), "fail")])
def test_an_empty_last_answer_is_graded(attempt, first, outcome):
    trial, server = attempt(task(), in_turn(first, completion({"content": None})))
    assert (trial.outcome, trial.run.reply, len(server.requests)) == (outcome, None, 2)


def test_an_empty_answer_that_the_server_does_not_call_finished_is_invalid(attempt):
    assert attempt(task(), in_turn(finds(), completion({"content": ""}, None)))[0].outcome == "invalid"


@pytest.mark.parametrize("provider", ["compatible", "bedrock"])
@pytest.mark.parametrize(
    "text",
    [
        "<think>Hm.</think> Hello.",
        "Hm.\n</think>\n\nHello.",
        "<thinking>Hm.</thinking>Hello.",
        "[THINK]Hm.[/THINK]Hello.",
    ],
)
def test_reasoning_in_the_text_is_not_the_reply(serve, provider, text):
    turn = call_model(serve(provider, FORMATS[provider].saying(text))[0], PING)
    assert (turn.text, turn.reasoning) == ("Hello.", "Hm.")


@pytest.mark.parametrize(
    "content", ["Use <think>this</think> tag.", [{"type": "text", "text": "Use <think>this</think> tag."}]]
)
def test_a_reply_may_quote_the_tags(serve, content):
    assert call_model(serve("compatible", completion({"content": content}))[0], PING).text.startswith("Use <think>")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("No <think> tag is needed.\n</think>\nDone.", "Done."),
        ("Close it with `</think>`.", None),
        ("Hm.</think>Close it with `</think>`.", "Close it with `</think>`."),
        ("Like this:\n<think>\nHm.\n</think>\nThat is all.", None),
    ],
)
def test_a_tag_that_is_only_spoken_of_does_not_move_the_reply(serve, text, reply):
    assert call_model(serve("compatible", says(text))[0], PING).text == (reply or text)


@each_provider
def test_a_429_that_names_no_time_is_waited_for(serve, provider):
    message = (
        "You exceeded your current quota." if provider in ("gemini", "vertex") else "Too many tokens, please wait."
    )
    assert isinstance(fault_of(serve(provider, FORMATS[provider].error(429, message))[0]), Busy)


@pytest.mark.parametrize("headers", [{}, {"Retry-After": 1}])
def test_a_rate_limit_is_waited_for_longer_than_its_minute(attempt, monkeypatch, headers):
    waits = []
    monkeypatch.setattr(asking, "FIRST_WAIT", 0.5)
    monkeypatch.setattr(StoredJournal, "pause", lambda journal, seconds: waits.append(seconds))
    working = in_turn(fails(500), raises(), says("Done."))
    trial, _ = attempt(task(), lambda request: fails(429, headers=headers) if sum(waits) < 90 else working(request))
    assert trial.outcome == "pass"
