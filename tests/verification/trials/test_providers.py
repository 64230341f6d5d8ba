"""Each provider's wire format, against a mock on loopback."""

import json
import time
from dataclasses import replace
from decimal import Decimal
from email.utils import formatdate

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.providers import posting
from goldsmith_runtime.providers.calls import call_model
from goldsmith_runtime.providers.endpoint import PROVIDERS, Price, listed_price
from goldsmith_runtime.providers.prompts import OfferedTool
from goldsmith_runtime.providers.transcript import Turn
from tests.model_server import Reply, in_turn, says
from tests.verification.trials.calling import KEY, fault_of
from tests.verification.trials.wire_formats import ARGUMENTS, FORMATS, SIGNATURE
from verification.model_setup.services import PING

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@each_provider
def test_a_tool_call_goes_there_and_back_through_a_saved_turn(serve, provider):
    wire, price = FORMATS[provider], Price(Decimal(5), Decimal(50), Decimal(5), Decimal(5))
    endpoint, server = serve(
        provider, wire.calling, wire.saying("Pong."), effort="high", max_tokens=20_000, price=price
    )
    turn = Turn.model_validate_json(call_model(endpoint, PING).model_dump_json())
    assert [(call.name, call.arguments) for call in turn.calls] == [("ping", ARGUMENTS)]
    assert (turn.usage.input_tokens, turn.usage.output_tokens, turn.usage.cost) == (1000, 100, Decimal("0.01"))

    answer = Turn(role="tool", call=turn.calls[0], text="the answer")
    assert call_model(endpoint, replace(PING, turns=[*PING.turns, turn, answer])).text == "Pong."
    first, second = server.requests
    assert first.path.partition("?")[0] == wire.path
    assert first.headers[wire.key_header].endswith(KEY)
    compact = json.dumps(first.body, separators=(",", ":"))
    assert all(words in compact for words in (PING.system, "Answers a ping.", "20000", wire.effort_words))
    assert SIGNATURE in second.text
    assert "the answer" in str(wire.tool_answer(second.body))
    assert KEY not in turn.model_dump_json()


def test_half_a_character_in_an_answer_is_replaced(serve):
    endpoint, _ = serve("anthropic", FORMATS["anthropic"].saying("Cut \ud83d"))
    assert call_model(endpoint, PING).text == "Cut ?"


@each_provider
def test_every_itsm_tool_can_be_offered(serve, provider):
    tools = [
        OfferedTool(tool.name, tool.description, tool.input_schema) for tool in bundled_world("itsm").tools.values()
    ]
    endpoint, server = serve(provider, FORMATS[provider].saying("Hello."))
    call_model(endpoint, replace(PING, tools=tools))
    assert all(f'"{tool.name}"' in server.requests[0].text for tool in tools)


@each_provider
def test_429_passes_after_the_time_that_the_provider_names(serve, provider):
    reply = FORMATS[provider].error(429, "Slow down.")
    endpoint, server = serve(provider, replace(reply, headers={**reply.headers, "Retry-After": 7}))
    fault = fault_of(endpoint)
    assert (fault.passing, fault.wait, len(server.requests)) == (True, 7, 1)


@each_provider
def test_500_passes_and_never_quotes_the_key(serve, provider):
    endpoint, server = serve(provider, FORMATS[provider].error(500, f"Could not check {KEY}."))
    fault = fault_of(endpoint)
    assert (fault.passing, len(server.requests)) == (True, 1)
    assert str(fault) == "The provider answered 500: Could not check [the key]."


@each_provider
def test_a_refused_key_lasts_and_no_part_of_it_is_quoted(serve, provider):
    fault = fault_of(serve(provider, FORMATS[provider].error(401, "Incorrect key: fake-***-tests."))[0])
    assert (fault.passing, "refused the key" in str(fault), "fake" in str(fault)) == (False, True, False)


@each_provider
def test_a_timeout_passes(serve, provider):
    fault = fault_of(serve(provider, replace(FORMATS[provider].saying("Late."), delay=2), timeout=0.2)[0])
    assert (fault.passing, str(fault)) == (True, "There was no answer within 0.2 seconds.")


@each_provider
def test_an_empty_first_answer_passes_and_is_paid_for(serve, provider):
    fault = fault_of(serve(provider, FORMATS[provider].saying(""))[0])
    assert (fault.passing, str(fault), fault.usage.input_tokens) == (True, "The answer was empty.", 1000)


@each_provider
def test_a_context_overflow_lasts(serve, provider):
    fault = fault_of(serve(provider, FORMATS[provider].error(400, FORMATS[provider].too_long))[0])
    assert (fault.passing, "too long for the model's context" in str(fault)) == (False, True)


@each_provider
@pytest.mark.parametrize("body", [b"<html>A proxy's page</html>", b"{}", b"[]"])
def test_an_answer_of_another_shape_passes(serve, provider, body):
    assert fault_of(serve(provider, Reply(body))[0]).passing


@each_provider
def test_a_server_that_is_down_passes(serve, provider):
    endpoint, server = serve(provider, says("Never."))
    server.server_close()
    fault = fault_of(endpoint)
    assert (fault.passing, "could not be reached" in str(fault)) == (True, True)


@each_provider
def test_a_redirect_does_not_take_the_key_elsewhere(serve, model_server, provider):
    elsewhere = model_server(in_turn(FORMATS[provider].saying("Thanks.")))
    fault_of(serve(provider, Reply({}, 307, {"Location": elsewhere.url}))[0])
    assert elsewhere.requests == []


def test_bedrock_signs_with_an_access_key(serve):
    endpoint, server = serve("bedrock", FORMATS["bedrock"].saying("Hello."), key="FAKEKEYID:fake-secret:fake-token")
    call_model(endpoint, PING)
    headers = server.requests[0].headers
    assert headers["Authorization"].startswith("AWS4-HMAC-SHA256 Credential=FAKEKEYID/")
    assert headers["X-Amz-Security-Token"] == "fake-token"


def service_account(token_server):
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    private_key = rsa.generate_private_key(65537, 2048).private_bytes(*form).decode()
    account = {"project_id": "fake-project", "client_email": "fake@example.com", "token_uri": token_server.url}
    return json.dumps({**account, "private_key": private_key})


def test_vertex_signs_in_as_a_service_account(serve, model_server):
    tokens = model_server(in_turn(Reply({"access_token": "fake-token", "expires_in": 3600})))
    endpoint, server = serve(
        "vertex", FORMATS["vertex"].saying("Hello."), key=service_account(tokens), region="us-east-1"
    )
    call_model(endpoint, PING)
    assert server.requests[0].headers["Authorization"] == "Bearer fake-token"
    assert "/projects/fake-project/locations/us-east-1/" in server.requests[0].path


def test_a_service_account_that_is_turned_away_is_a_refused_key(serve, model_server):
    tokens = model_server(in_turn(Reply({"error": "invalid_grant"}, 400)))
    assert not fault_of(serve("vertex", says("Never."), key=service_account(tokens))[0]).passing


def test_a_broken_service_account_is_not_quoted(serve):
    fault = fault_of(serve("vertex", says("Never."), key='{"private_key": "fake-secret"')[0])
    assert str(fault) == "The key is not the JSON file of a Google service account."


@pytest.mark.parametrize("arguments", [ARGUMENTS, json.dumps(ARGUMENTS)])
@pytest.mark.parametrize("extra", [{}, {"usage": {"total_tokens": 5}, "id": 7, "created": "today", "object": "x"}])
def test_a_compatible_server_may_leave_out_all_but_the_message(serve, arguments, extra):
    call = {"function": {"name": "ping", "arguments": arguments}}
    endpoint, _ = serve("compatible", Reply({"choices": [{"message": {"tool_calls": [call, call]}}], **extra}))
    turn = call_model(endpoint, PING)
    assert [call.arguments for call in turn.calls] == [ARGUMENTS, ARGUMENTS]
    assert len({call.id for call in turn.calls} - {""}) == 2
    assert (turn.usage.estimated, turn.usage.input_tokens > 0) == (True, True)


def test_a_compatible_server_without_a_key_is_sent_nobody_elses(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint, server = serve("compatible", says("Hello."), key="")
    call_model(endpoint, PING)
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize(("name", "value"), [("ALL_PROXY", "socks5://127.0.0.1:1"), ("SSL_CERT_FILE", "/no/such.pem")])
def test_a_compatible_server_is_reached_despite_settings_that_are_not_for_it(serve, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    posting._connections.cache_clear()
    posting._client.cache_clear()
    assert call_model(serve("compatible", says("Hello."))[0], PING).text == "Hello."


def test_a_compatible_server_is_reached_through_the_proxy_unless_it_is_exempt(serve, monkeypatch):
    endpoint, _ = serve("compatible", says("Direct."))
    proxy, _ = serve("compatible", says("Proxied."))
    monkeypatch.setenv("http_proxy", proxy.base_url.split("/")[2])
    for exempt, answer in ("", "Proxied."), ("127.0.0.1", "Direct."):
        monkeypatch.setenv("no_proxy", exempt)
        posting._client.cache_clear()
        assert call_model(endpoint, PING).text == answer


def test_a_compatible_server_may_name_a_date_to_come_back(serve):
    soon = formatdate(time.time() + 100, usegmt=True)
    assert 50 < fault_of(serve("compatible", Reply({}, 429, {"Retry-After": soon}))[0]).wait <= 100


@each_provider
def test_known_models_have_a_listed_price(provider):
    price = listed_price(provider, FORMATS[provider].model)
    assert price is None if provider == "compatible" else 0 < price.cached_input < price.input < price.output
    assert listed_price(provider, "no-such-model") is None


@pytest.mark.parametrize("key", ["", "its-own-key"])
def test_a_compatible_server_is_sent_nothing_that_the_environment_holds_for_openai(serve, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"authorization: Bearer {KEY}\nX-Gateway-Key: {KEY}")
    endpoint, server = serve("compatible", replace(says("Hello."), headers={"Set-Cookie": f"session={KEY}"}), key=key)
    for _ in range(2):
        call_model(endpoint, PING)
    assert not any(KEY in str(request.headers) for request in server.requests)
    assert server.requests[0].headers["Authorization"] == (f"Bearer {key}" if key else None)


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"{KEY}’"])
def test_a_key_that_cannot_be_sent_is_not_quoted(serve, key):
    fault = fault_of(serve("compatible", says("Never."), key=key)[0])
    assert (fault.passing, str(fault)) == (False, "The base URL or the key has characters that cannot be sent.")


def test_only_the_start_of_a_huge_answer_is_read(serve, monkeypatch):
    monkeypatch.setattr(posting, "MAX_ANSWER_BYTES", 4)
    assert "could not be read" in str(fault_of(serve("compatible", says("Hello."))[0]))
    assert str(fault_of(serve("compatible", Reply(b"Down for the day", 503))[0])) == "The provider answered 503: Down"
