"""A setting reaches the provider or is refused, and what a call costs is all counted."""

from dataclasses import replace
from decimal import Decimal

import pytest

from goldsmith_runtime.providers import compatible
from goldsmith_runtime.providers.calls import call_model, check_endpoint, shortest_answer
from goldsmith_runtime.providers.endpoint import BadSetting, Endpoint, listed_price
from tests.model_server import Reply, says
from tests.verification.trials.calling import after_a_call, fault_of
from tests.verification.trials.wire_formats import FORMATS, SIGNATURE
from verification.model_setup.services import PING
from verification.models import Model

pytestmark = pytest.mark.filterwarnings("ignore:.*odel .* is deprecated")

ARN = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3"
SONNET = FORMATS["bedrock"].model


def two_requests(serve, provider, **settings):
    wire = FORMATS[provider]
    endpoint, server = serve(provider, wire.calling, wire.saying("Pong."), **settings)
    assert call_model(endpoint, after_a_call(endpoint)).text == "Pong."
    return server.requests


@pytest.mark.parametrize(
    ("provider", "settings"),
    [
        ("azure", {"model": "production"}),
        ("azure", {"model": "production", "base_model": "gpt-5"}),
        ("openai", {"model": "our-alias"}),
        ("openai", {"model": "codex-mini-latest"}),
        ("anthropic", {"model": "our-alias"}),
        ("gemini", {"model": "our-alias", "base_model": "gemini-2.5-pro"}),
        ("bedrock", {"model": ARN, "base_model": SONNET}),
    ],
)
def test_a_model_under_another_name_keeps_its_effort_and_its_reasoning(serve, provider, settings):
    first, second = two_requests(serve, provider, effort="high", **settings)
    assert FORMATS[provider].effort_words in first.text.replace(" ", "")
    assert settings["model"][-6:] in first.path + first.text
    assert SIGNATURE in second.text


@pytest.mark.parametrize(("provider", "model"), [("azure", "production"), ("openai", "our-alias"), ("bedrock", ARN)])
def test_it_keeps_its_reasoning_with_no_effort_set(serve, provider, model):
    assert SIGNATURE in two_requests(serve, provider, model=model)[1].text


@pytest.mark.parametrize(("model", "requests"), [("gpt-4.1", 2), ("plain-deployment", 3)])
def test_a_model_that_does_not_reason_is_not_asked_for_its_reasoning_twice(serve, model, requests):
    assert len(two_requests(serve, "azure", model=model)) == requests


def test_a_deployment_that_takes_no_effort_says_so(serve):
    endpoint, _ = serve("azure", FORMATS["azure"].saying("Hello."), model="plain-deployment", effort="high")
    assert "takes no reasoning effort" in str(fault_of(endpoint))


def test_no_reasoning_is_said_in_so_many_words_to_an_alias(serve):
    assert two_requests(serve, "anthropic", model="our-alias", effort="none")[0].body["thinking"]["type"] == "disabled"


@pytest.mark.parametrize(
    ("provider", "settings", "field"),
    [
        ("bedrock", {"model": ARN, "effort": "high"}, "base_model"),
        ("bedrock", {"model": ARN, "base_model": "claud"}, "base_model"),
        ("bedrock", {"model": "us.amazon.nova-pro-v1:0", "effort": "high"}, "effort"),
        ("bedrock", {"model": "us.deepseek.r1-v1:0", "effort": "low"}, "effort"),
        ("bedrock", {"effort": "low", "max_tokens": 1024}, "max_tokens"),
        ("anthropic", {"effort": "low", "max_tokens": 1000}, "max_tokens"),
        ("openai", {"model": "gpt-4.1", "effort": "high"}, "effort"),
        ("openai", {"model": "o3", "effort": "none"}, "effort"),
        ("gemini", {"model": "gemini-2.0-flash", "effort": "high"}, "effort"),
        ("gemini", {"model": "gemini-3-pro-preview", "effort": "none"}, "effort"),
        ("bedrock", {"model": "us.amazon.nova-pro-v1:0", "effort": "none"}, "effort"),
        ("vertex", {"region": "europe-west4"}, "region"),
    ],
)
def test_a_setting_that_cannot_be_sent_is_refused_and_no_call_is_made(serve, provider, settings, field):
    endpoint, server = serve(provider, FORMATS[provider].saying("Hello."), **settings)
    with pytest.raises(BadSetting) as refusal:
        check_endpoint(endpoint)
    fault = fault_of(endpoint)
    assert (refusal.value.field, str(fault), fault.passing, server.requests) == (field, str(refusal.value), False, [])


@pytest.mark.parametrize("max_tokens", [1025, 4096, 16_000])
@pytest.mark.parametrize(("provider", "model"), [("bedrock", SONNET), ("anthropic", "our-alias")])
def test_a_thinking_budget_fits_the_token_limit(serve, provider, model, max_tokens):
    first, _ = two_requests(serve, provider, model=model, effort="max", max_tokens=max_tokens)
    assert "budget_tokens" in first.text


def test_geminis_thinking_leaves_room_for_the_answer(serve):
    config = two_requests(serve, "gemini", effort="high")[0].body["generationConfig"]
    assert config["thinkingConfig"]["thinking_budget"] == 16_000 - 4096


def test_a_model_that_takes_both_gets_an_effort_beside_its_thinking_budget(serve):
    body = two_requests(serve, "anthropic", model="claude-opus-4-5", effort="low")[0].body
    assert (body["output_config"], body["thinking"]["budget_tokens"]) == ({"effort": "low"}, 2048)


def test_a_shortened_call_never_thinks_less(serve):
    endpoint, server = serve("bedrock", FORMATS["bedrock"].saying("Hello."), effort="medium")
    call_model(endpoint, PING, shortest_answer(endpoint))
    assert server.requests[0].body["additionalModelRequestFields"]["thinking"]["budget_tokens"] == 10_000


@pytest.mark.parametrize("provider", ["openai", "azure"])
def test_the_responses_api_is_told_to_store_nothing(serve, provider):
    requests = two_requests(serve, provider)
    assert [request.body["store"] for request in requests] == [False, False]
    assert SIGNATURE in requests[1].text


def test_a_deployment_keeps_its_reasoning_even_if_it_is_named_like_an_old_model(serve):
    assert SIGNATURE in two_requests(serve, "azure", model="gpt-4-upgraded")[1].text


@pytest.mark.parametrize(("url", "store"), [("https://api.openai.com/v1", False), ("https://example.com/v1", None)])
def test_so_is_openai_as_a_compatible_server(url, store):
    assert compatible._body(Endpoint("compatible", "m", url), PING, 100).get("store") is store


@pytest.mark.parametrize("provider", ["anthropic", "bedrock"])
def test_the_agents_prompt_is_cached_and_both_the_write_and_the_read_are_paid_for(serve, provider):
    wire, price = FORMATS[provider], listed_price(provider, FORMATS[provider].model)
    endpoint, _ = serve(provider, wire.calling, wire.saying("Pong."), price=price)
    prompt = after_a_call(endpoint)
    written, read = prompt.turns[1].usage, call_model(endpoint, prompt).usage
    assert (written.input_tokens, written.cache_write_tokens, read.cached_tokens) == (1000, 900, 900)
    rest = 100 * price.input + 100 * price.output
    assert written.cost == (rest + 900 * price.input * Decimal("1.25")).quantize(1) / 1_000_000
    assert read.cost == (rest + 900 * price.input / 10) / 1_000_000


@pytest.mark.parametrize("provider", ["anthropic", "bedrock"])
def test_a_question_that_is_asked_once_is_not_cached(serve, provider):
    endpoint, _ = serve(provider, FORMATS[provider].saying("Yes."))
    assert call_model(endpoint, replace(PING, tools=[])).usage.cache_write_tokens == 0


@pytest.mark.parametrize(
    ("counts", "written"),
    [
        ({"completion_tokens": 500, "total_tokens": 1500}, 500),  # as OpenAI counts
        ({"completion_tokens": 500, "total_tokens": 1900}, 900),  # as xAI does
        ({"completion_tokens": 20}, 420),
    ],
)
def test_reasoning_is_counted_once_wherever_a_server_puts_it(serve, counts, written):
    usage = {"prompt_tokens": 1000, "completion_tokens_details": {"reasoning_tokens": 400}, **counts}
    endpoint, _ = serve("compatible", Reply(says("Hello.").body | {"usage": usage}))
    assert call_model(endpoint, PING).usage.output_tokens == written


def test_your_own_prices_cover_the_cache(serve):
    model = Model(input_price=Decimal(4), output_price=Decimal(0), cached_input_price=Decimal(1))
    usage = {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}}
    endpoint, _ = serve("compatible", Reply(says("Hello.").body | {"usage": usage}), price=model.price)
    assert call_model(endpoint, PING).usage.cost == Decimal(100 * 4 + 600 * 1 + 300 * 5) / 1_000_000


def test_a_deployment_has_the_price_of_the_model_behind_it():
    assert Model(provider="bedrock", model_id=ARN, base_model=SONNET).price == listed_price("bedrock", SONNET)
