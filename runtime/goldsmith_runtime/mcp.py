"""The part of MCP that tools need: one JSON-RPC message in and one out, with no stream and no session.

From 2026-07-28 each request says its own version, and before that `initialize` agreed on one. Both are served.
The official library's server needs ASGI, and both the site and the gym are WSGI.
"""

import base64
from collections.abc import Iterable
from http import HTTPStatus
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError
from pydantic_core import from_json

from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError, plain_cause
from goldsmith_runtime.providers.prompts import Described
from goldsmith_runtime.runs.said import Said

LATEST = "2026-07-28"
WITH_HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
VERSIONS = (LATEST, *WITH_HANDSHAKE)
MAX_MESSAGE_BYTES = 2_000_000
NOT_JSON, BAD_REQUEST, NO_METHOD, BAD_PARAMETERS, CANNOT_SERVE = -32700, -32600, -32601, -32602, -32000
HEADER_MISMATCH, UNSUPPORTED_VERSION = -32020, -32022

_META = "io.modelcontextprotocol/"
_SERVER = {"name": "goldsmith", "version": "1"}
_CAPABILITIES: dict[str, object] = {"tools": {}}
_NOT_TO_CACHE = {"ttlMs": 0, "cacheScope": "private"}  # An address can close at any time, and is one person's.

Shape = TypeVar("Shape", bound=BaseModel)


class Tools(Protocol):
    """What a server offers. A UserError from either method becomes a JSON-RPC error, and not the tool's refusal."""

    def offered(self) -> Iterable[Described]: ...
    def call(self, name: str, arguments: dict[str, object]) -> Said: ...


class Headers(Protocol):
    """A request's headers, whatever the case of their names."""

    def get(self, name: str, /) -> str | None: ...


class _Message(BaseModel):
    jsonrpc: Literal["2.0"]
    method: str
    id: StrictInt | StrictStr | None = None
    params: dict[str, object] | None = None


class _Meta(BaseModel):
    version: StrictStr = Field(alias=f"{_META}protocolVersion")
    capabilities: dict[str, object] = Field(alias=f"{_META}clientCapabilities")


class _Call(BaseModel):
    name: str
    arguments: dict[str, object] | None = None


class _Fault(Exception):
    def __init__(self, code: int, message: str, **more: object) -> None:
        super().__init__(message)
        self.code, self.more = code, more

    def answering(self, request: int | str | None) -> dict[str, object]:
        return error(self.code, str(self), request, **self.more)


def respond(body: bytes, tools: Tools, headers: Headers | None = None) -> tuple[HTTPStatus, dict[str, object] | None]:
    """Return the status and the JSON to answer a POST with. A notification gets no JSON."""
    if len(body) > MAX_MESSAGE_BYTES:
        limit = f"A message may be up to {MAX_MESSAGE_BYTES // 1_000_000} MB."
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, error(BAD_REQUEST, limit)
    try:
        message = _shaped(_Message, _parsed(body), BAD_REQUEST)
    except _Fault as fault:
        return HTTPStatus.BAD_REQUEST, fault.answering(None)
    try:
        is_latest = _is_of_the_latest_version(message, headers or {})
    except _Fault as fault:
        return HTTPStatus.BAD_REQUEST, fault.answering(message.id)
    if message.id is None:
        return HTTPStatus.ACCEPTED, None
    try:
        result = (_latest_result if is_latest else _earlier_result)(message.method, message.params or {}, tools)
    except _Fault as fault:
        status = HTTPStatus.NOT_FOUND if fault.code == NO_METHOD else HTTPStatus.BAD_REQUEST
        return status if is_latest else HTTPStatus.OK, fault.answering(message.id)
    except UserError as fault:
        return HTTPStatus.OK, error(CANNOT_SERVE, str(fault), message.id)
    return HTTPStatus.OK, {"jsonrpc": "2.0", "id": message.id, "result": result}


def error(code: int, message: str, answers: int | str | None = None, **more: object) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": answers, "error": {"code": code, "message": message, **more}}


def first_flaw(invalid: ValidationError) -> str:
    flaw = invalid.errors()[0]
    return f"{flaw['loc'][0]}: {plain_cause(flaw)}." if flaw["loc"] else "Send one JSON object."


def _parsed(body: bytes) -> object:
    try:
        return from_json(body, allow_inf_nan=False)  # also refuses deep nesting, and text that is not Unicode
    except ValueError as cause:
        raise _Fault(NOT_JSON, f"This is not valid JSON: {cause}.") from None


def _shaped(shape: type[Shape], value: object, code: int) -> Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as invalid:
        raise _Fault(code, first_flaw(invalid)) from None


def _is_of_the_latest_version(message: _Message, headers: Headers) -> bool:
    """Say whether a message uses the latest MCP version. Raise for an unknown version or a missing part."""
    meta = (message.params or {}).get("_meta")
    meta = meta if isinstance(meta, dict) else {}
    in_body, in_header = meta.get(f"{_META}protocolVersion"), headers.get("MCP-Protocol-Version")
    if in_body is not None and in_body != in_header and (in_header or in_body not in WITH_HANDSHAKE):
        raise _mismatch("MCP-Protocol-Version", f"{_META}protocolVersion in _meta")
    if in_header is not None and in_header not in VERSIONS:
        versions = {"supported": list(VERSIONS), "requested": in_header}
        raise _Fault(
            UNSUPPORTED_VERSION, f"Unsupported protocol version. Use one of {', '.join(VERSIONS)}.", data=versions
        )
    if in_header != LATEST or (in_body is None and message.method == "initialize"):
        return False
    if message.id is not None:
        _shaped(_Meta, meta, BAD_PARAMETERS)
        _check_mirrors(message, headers)
    elif "id" in message.model_fields_set:
        raise _Fault(BAD_REQUEST, "A request's id cannot be null.")
    return True


def _check_mirrors(message: _Message, headers: Headers) -> None:
    """Refuse headers that disagree with the body, since a proxy may have gone by them."""
    if headers.get("Mcp-Method") != message.method:
        raise _mismatch("Mcp-Method", "the method")
    name = (message.params or {}).get("name")
    if message.method == "tools/call" and isinstance(name, str):
        is_plain = name.isascii() and not (name.startswith("=?base64?") and name.endswith("?="))
        spellings = [f"=?base64?{base64.b64encode(name.encode()).decode()}?=", *([name] if is_plain else [])]
        if headers.get("Mcp-Name") not in spellings:
            raise _mismatch("Mcp-Name", "the tool's name")


def _mismatch(header: str, mirrored: str) -> _Fault:
    return _Fault(HEADER_MISMATCH, f"The header {header} has to be sent, and to equal {mirrored}.")


def _latest_result(method: str, parameters: dict[str, object], tools: Tools) -> dict[str, object]:
    if method == "server/discover":
        result: dict[str, object] = {"supportedVersions": list(VERSIONS), "capabilities": _CAPABILITIES}
    else:
        result = _result_of_tools(method, parameters, tools)
    hints = {} if method == "tools/call" else _NOT_TO_CACHE
    return {"resultType": "complete", **result, **hints, "_meta": {f"{_META}serverInfo": _SERVER}}


def _earlier_result(method: str, parameters: dict[str, object], tools: Tools) -> dict[str, object]:
    if method == "initialize":
        wanted = parameters.get("protocolVersion")
        version = wanted if wanted in WITH_HANDSHAKE else WITH_HANDSHAKE[0]
        return {"protocolVersion": version, "capabilities": _CAPABILITIES, "serverInfo": _SERVER}
    return {} if method == "ping" else _result_of_tools(method, parameters, tools)


def _result_of_tools(method: str, parameters: dict[str, object], tools: Tools) -> dict[str, object]:
    match method:
        case "tools/list":
            return {"tools": [_listed(tool) for tool in tools.offered()]}
        case "tools/call":
            call = _shaped(_Call, parameters, BAD_PARAMETERS)
            said = tools.call(call.name, call.arguments or {})
            return {"content": [{"type": "text", "text": said.text}], "isError": not said.ok}
    raise _Fault(NO_METHOD, f"There is no method {shown(method)}.")


def _listed(tool: Described) -> dict[str, object]:
    return {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
