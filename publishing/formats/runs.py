"""Reading a file of runs to grade: JSON lines, or a JSON list, compact or indented."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from core.files.text import MAX_VALUES
from goldsmith_runtime.engine.json_text import has_more_values
from goldsmith_runtime.errors import UserError, plain_cause, too_many_faults
from goldsmith_runtime.task_file.spec import MAX_STEPS, Message, Run
from publishing.formats.json_lines import json_lines, read_bytes

MAX_CALLS = 10 * MAX_STEPS
MAX_DEPTH = 50
MAX_RUNS = 1_000_000
_CALL_KEYS = ("name", "arguments", "world", "exchanges")


@dataclass(frozen=True, slots=True)
class RunLine:
    number: int  # of the line where it starts
    id: str | int
    task: str
    run: Run


def read_runs_at(path: Path, encoding: str = "", say: Callable[[str], object] = str) -> list[RunLine]:
    return read_runs(str(path), read_bytes(path), encoding, say)


def read_runs(name: str, data: bytes, encoding: str = "", say: Callable[[str], object] = str) -> list[RunLine]:
    """Read a file of runs. `say` is told how it was read, if it is not Unicode."""
    lines: list[RunLine] = []
    for number, value in json_lines(name, data, encoding, say):
        if len(lines) == MAX_RUNS:
            raise UserError(f"{name} holds more than {MAX_RUNS:,} runs. Split it up.")
        try:
            lines.append(_run_line(number, value))
        except UserError as error:
            raise UserError(f"{name}, line {number}: {error}") from None
    if not lines:
        raise UserError(f"{name} holds no runs.")
    return lines


def _run_line(number: int, value: object) -> RunLine:
    if not isinstance(value, dict):
        raise UserError('a run is an object with "id", "task" and "calls".')
    task, calls, run_id = value.get("task"), value.get("calls"), value.get("id", number)
    if not isinstance(task, str) or not task.isprintable():
        raise UserError('"task" has to be the id of a task.')
    if not isinstance(run_id, str | int):
        raise UserError('"id" has to be text or a whole number.')
    if not isinstance(calls, list):
        raise UserError('"calls" has to be a list of calls, even an empty one.')
    if len(calls) > MAX_CALLS:
        raise UserError(f"a run may have up to {MAX_CALLS:,} calls.")
    said = _messages(value["messages"], len(calls)) if value.get("messages") is not None else []
    try:
        return RunLine(
            number, run_id, task, Run(calls=list(map(_call, calls)), reply=value.get("reply"), messages=said)
        )
    except ValidationError as error:
        if error.error_count() > MAX_CALLS:
            raise UserError(too_many_faults(error)) from None
        first = error.errors()[0]
        place = [
            f"call {part + 1}" if isinstance(part, int) else f'"{part}"' for part in first["loc"] if part != "calls"
        ]
        raise UserError(f"{', '.join(place[:2])}: {plain_cause(first)}.") from None


def _messages(messages: object, calls: int) -> list[Message]:
    """Return what the user and the agent said, without a harness's extra keys, system prompt and tool answers."""
    if not isinstance(messages, list) or len(messages) > MAX_CALLS:
        raise UserError(f'"messages" has to be a list of up to {MAX_CALLS:,} messages.')
    kept: list[Message] = []
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict):
            raise UserError(f'message {number} has to be an object with "role", "content" and "after_calls".')
        if message.get("role") in ("system", "developer", "tool") or message.get("content") in (None, ""):
            continue
        try:
            said = Message.model_validate({key: message.get(key) for key in Message.model_fields})
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(f'message {number}, "{first["loc"][0]}": {plain_cause(first)}.') from None
        if not (kept[-1].after_calls if kept else 0) <= said.after_calls <= calls:
            raise UserError(
                f'message {number}: "after_calls" cannot go down, or be more than the run\'s {calls} calls.'
            )
        kept.append(said)
    return kept


def _call(call: object) -> object:
    """Return a call without a harness's extra keys, such as its id, and with arguments parsed if they are text."""
    if not isinstance(call, dict):
        return call
    if len(call) == 2 and "name" in call and type(call.get("arguments")) is dict:
        _check_depth(call["arguments"], MAX_DEPTH)
        return call
    kept = {key: call[key] for key in _CALL_KEYS if call.get(key) is not None}
    if "arguments" not in call and (
        other := next((key for key in ("args", "input", "parameters") if key in call), None)
    ):
        raise UserError(f'a call keeps its arguments under "arguments", not "{other}".')
    if isinstance(kept.get("arguments"), str):
        if has_more_values(kept["arguments"], MAX_VALUES):
            raise UserError(f"a call's arguments may hold up to {MAX_VALUES:,} values.")
        try:
            kept["arguments"] = json.loads(kept["arguments"] or "{}")
        except (ValueError, RecursionError):
            raise UserError(f"the arguments of {kept.get('name')} are not valid JSON.") from None
    _check_depth(kept.get("arguments"), MAX_DEPTH)
    return kept


def _check_depth(value: object, room: int) -> None:
    if room == 0:
        raise UserError(f"arguments may be nested up to {MAX_DEPTH} deep.")
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if type(item) in (dict, list):
            _check_depth(item, room - 1)
