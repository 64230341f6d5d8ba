"""MCP's versions, as the specification of 2026-07-28 has them. Results are checked by the official library's types."""

import json

import pytest
from mcp.shared.inbound import encode_header_value
from mcp_types.methods import validate_server_result

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.mcp import respond
from goldsmith_runtime.runs.said import Said

NEW, VERSION, CAPABILITIES = (
    "2026-07-28",
    "io.modelcontextprotocol/protocolVersion",
    "io.modelcontextprotocol/clientCapabilities",
)
EARLIER = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
META = {VERSION: NEW, CAPABILITIES: {}}


class Tools:
    def offered(self):
        return bundled_world("itsm").tools.values()

    def call(self, name, arguments):
        return Said(True, name)


def ask(method, meta=META, headers=None, **params):
    body = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params | ({"_meta": meta} if meta else {})}
    usual = {"MCP-Protocol-Version": NEW, "Mcp-Method": method, "Mcp-Name": params.get("name")}
    status, answer = respond(json.dumps(body).encode(), Tools(), usual | (headers or {}))
    assert answer["id"] == 7
    return status, answer.get("result") or answer.get("error", {})


@pytest.mark.parametrize("method", ["server/discover", "tools/list", "tools/call"])
def test_results_have_what_the_new_version_requires(method):
    status, result = ask(method, name="get_user")
    validate_server_result(method, NEW, result)
    assert (status, result["resultType"]) == (200, "complete")
    assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "goldsmith"
    assert result.get("cacheScope") == (None if method == "tools/call" else "private")


def test_discovery_lists_every_version():
    assert ask("server/discover")[1]["supportedVersions"] == [NEW, *EARLIER]


@pytest.mark.parametrize("meta", [None, {VERSION: "2099-01-01"}])
def test_another_version_is_refused_with_those_that_are_served(meta):
    status, fault = ask("tools/list", meta, {"MCP-Protocol-Version": "2099-01-01"})
    assert (status, fault["code"]) == (400, -32022)
    assert fault["data"] == {"supported": [NEW, *EARLIER], "requested": "2099-01-01"}


@pytest.mark.parametrize("header", ["MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"])
@pytest.mark.parametrize("value", [None, "2025-11-25", "=?base64?!?="])
def test_a_header_that_is_missing_or_differs_from_the_body_is_refused(header, value):
    status, fault = ask("tools/call", headers={header: value}, name="get_user")
    assert (status, fault["code"], header in fault["message"]) == (400, -32020, True)


@pytest.mark.parametrize("name", ["prüfen", " padded ", "=?base64?literal?="])
def test_a_name_may_come_in_base64(name):
    assert (
        ask("tools/call", headers={"Mcp-Name": encode_header_value(name)}, name=name)[1]["content"][0]["text"] == name
    )


@pytest.mark.parametrize("meta", [None, "text", {VERSION: NEW}, {CAPABILITIES: {}}, META | {CAPABILITIES: []}])
def test_a_request_without_its_metadata_is_refused(meta):
    status, fault = ask("tools/list", meta)
    assert (status, fault["code"]) == (400, -32602)


@pytest.mark.parametrize("method", ["ping", "initialize", "logging/setLevel", "subscriptions/listen"])
def test_a_method_that_was_removed_or_is_not_offered_is_not_found(method):
    status, fault = ask(method)
    assert (status, fault["code"]) == (404, -32601)


def test_a_notification_is_accepted_and_a_null_id_is_not():
    message, headers = {"jsonrpc": "2.0", "method": "notifications/cancelled"}, {"MCP-Protocol-Version": NEW}
    assert respond(json.dumps(message).encode(), Tools(), headers) == (202, None)
    assert respond(json.dumps(message | {"id": None}).encode(), Tools(), headers)[0] == 400


@pytest.mark.parametrize("version", EARLIER)
def test_earlier_versions_keep_their_handshake_and_their_shapes(version):
    bare = {"MCP-Protocol-Version": None, "Mcp-Method": None}
    assert ask("initialize", None, bare, protocolVersion=version)[1]["protocolVersion"] == version
    for headers in (bare, bare | {"MCP-Protocol-Version": version}):
        assert ask("ping", None, headers) == (200, {})
        assert list(ask("tools/list", {"progressToken": 1}, headers)[1]) == ["tools"]
        assert ask("resources/list", None, headers)[0] == 200


def test_a_handshake_never_agrees_on_the_version_that_has_none():
    assert ask("initialize", None, protocolVersion=NEW)[1]["protocolVersion"] == "2025-11-25"
