"""The part of MCP that tools need: one JSON-RPC message in and one out, with no stream and no session.

The official library's server needs ASGI, and both the site and the gym are WSGI.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal, Protocol, TypeVar

from pydantic import BaseModel, StrictInt, StrictStr, ValidationError
from pydantic_core import from_json

from core.errors import UserError, plain_cause
from worlds.engine.state import Answer
from worlds.engine.wording import shown

VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MAX_MESSAGE_BYTES = 2_000_000
NOT_JSON, BAD_REQUEST, NO_METHOD, BAD_PARAMETERS, CANNOT_SERVE = -32700, -32600, -32601, -32602, -32000

Shape = TypeVar("Shape", bound=BaseModel)


class Described(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def input_schema(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class Said:
    """What an agent hears back from a call."""

    ok: bool
    text: str

    @classmethod
    def of(cls, answer: Answer) -> "Said":
        return cls(answer.ok, json.dumps(answer.result, ensure_ascii=False) if answer.ok else answer.error or "")


class Tools(Protocol):
    """A UserError from either method is a fault of the setting, and so not shown as the tool's refusal."""

    def offered(self) -> Iterable[Described]: ...
    def call(self, name: str, arguments: dict[str, Any]) -> Said: ...


class _Message(BaseModel):
    jsonrpc: Literal["2.0"]
    method: str
    id: StrictInt | StrictStr | None = None
    params: dict[str, Any] | None = None


class _Call(BaseModel):
    name: str
    arguments: dict[str, Any] | None = None


class _Fault(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def respond(body: bytes, tools: Tools) -> tuple[HTTPStatus, dict[str, Any] | None]:
    """The status and the JSON to answer a POST with. A notification gets no JSON."""
    if len(body) > MAX_MESSAGE_BYTES:
        limit = f"A message may be up to {MAX_MESSAGE_BYTES // 1_000_000} MB."
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, error(BAD_REQUEST, limit)
    try:
        message = _shaped(_Message, _parsed(body), BAD_REQUEST)
    except _Fault as fault:
        return HTTPStatus.BAD_REQUEST, error(fault.code, str(fault))
    if message.id is None:
        return HTTPStatus.ACCEPTED, None
    try:
        result = _result(message.method, message.params or {}, tools)
    except _Fault as fault:
        return HTTPStatus.OK, error(fault.code, str(fault), message.id)
    except UserError as fault:
        return HTTPStatus.OK, error(CANNOT_SERVE, str(fault), message.id)
    return HTTPStatus.OK, {"jsonrpc": "2.0", "id": message.id, "result": result}


def error(code: int, message: str, answers: int | str | None = None) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": answers, "error": {"code": code, "message": message}}


def first_flaw(invalid: ValidationError) -> str:
    flaw = invalid.errors()[0]
    return f"{flaw['loc'][0]}: {plain_cause(flaw)}." if flaw["loc"] else "Send one JSON object."


def _parsed(body: bytes) -> Any:
    try:
        return from_json(body, allow_inf_nan=False)  # also refuses deep nesting, and text that is not Unicode
    except ValueError as cause:
        raise _Fault(NOT_JSON, f"This is not valid JSON: {cause}.") from None


def _shaped(shape: type[Shape], value: Any, code: int) -> Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as invalid:
        raise _Fault(code, first_flaw(invalid)) from None


def _result(method: str, parameters: dict[str, Any], tools: Tools) -> dict[str, Any]:
    match method:
        case "initialize":
            wanted = parameters.get("protocolVersion")
            return {
                "protocolVersion": wanted if wanted in VERSIONS else VERSIONS[-1],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "goldsmith", "version": "1"},
            }
        case "ping":
            return {}
        case "tools/list":
            return {"tools": [_listed(tool) for tool in tools.offered()]}
        case "tools/call":
            call = _shaped(_Call, parameters, BAD_PARAMETERS)
            said = tools.call(call.name, call.arguments or {})
            return {"content": [{"type": "text", "text": said.text}], "isError": not said.ok}
    raise _Fault(NO_METHOD, f"There is no method {shown(method)}.")


def _listed(tool: Described) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
