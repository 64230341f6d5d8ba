"""Run `sql` and `calls` verifiers, which do not compare a run with the gold."""

import json
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import COMPARISONS
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import CallsVerifier, SqlVerifier

MAX_RESULT_ROWS = 10_000
_TESTS: dict[str, Callable[[Any, Any], object]] = {
    "equals": operator.eq,
    "greater_than": operator.gt,
    "less_than": operator.lt,
    "contains": lambda actual, expected: expected in str(actual),
}


def sql_result(stage: Stage, verifier: SqlVerifier) -> object:
    """Shape a query's result as EnterpriseOps-Gym does: one cell as its value, one row as an object, else a list."""
    session = stage.session_of(verifier.world)
    if verifier.comparison not in COMPARISONS:
        raise UserError(f"There is no comparison named {verifier.comparison}. Use {listed(COMPARISONS, 'or')}.")
    result = session.query(verifier.query, max_rows=MAX_RESULT_ROWS, masked=True)
    if result.truncated:
        raise UserError(f"The query returns more than {MAX_RESULT_ROWS:,} rows. Count them instead.")
    rows = [
        {name: cell.hex() if isinstance(cell, bytes) else cell for name, cell in zip(result.columns, row, strict=True)}
        for row in result.rows
    ]
    if len(rows) != 1:
        return rows
    return next(iter(rows[0].values())) if len(rows[0]) == 1 else rows[0]


def sql_fault(verifier: SqlVerifier, actual: object) -> str | None:
    """Compare as EnterpriseOps-Gym does, by Python's rules: "1" is not 1, and what cannot be compared fails."""
    with suppress(TypeError):
        if _TESTS[verifier.comparison](actual, verifier.expected):
            return None
    should = COMPARISONS[verifier.comparison].replace("is", "be").replace("contains", "contain")
    return f"The query gave {_spelt(actual)}, which should {should} {_spelt(verifier.expected)}."


def _spelt(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if isinstance(value, list | dict):
        return quoted(json.dumps(value, ensure_ascii=False)) if value else "no rows"
    return "nothing" if value is None else json.dumps(value)


def wrong_call(stage: Stage, verifier: CallsVerifier) -> str | None:
    """Say which call should not have been made. Unlike a missing call, such a call cannot be put right later."""
    forbidden, guarded = (
        [_tool_name(stage, name, verifier.world) for name in names]
        for names in (verifier.forbidden, verifier.asks_before)
    )
    asked = False
    for call in stage.made:
        asked = asked or call.asked
        if call.name in forbidden:
            return f"The agent called {call.name}, which it must not."
        if call.name in guarded and not asked:
            return f"The agent called {call.name} without asking the user first."
    return None


def calls_fault(stage: Stage, verifier: CallsVerifier) -> str | None:
    if not (verifier.required or verifier.forbidden or verifier.asks_before):
        raise UserError("It names no tools, so it checks nothing.")
    required = [_tool_name(stage, name, verifier.world) for name in verifier.required]
    if fault := wrong_call(stage, verifier):
        return fault
    done = [call.name for call in stage.made if not call.refused]
    if absent := [name for name in required if name not in done]:
        return f"The agent did not call {listed(absent)}."
    remaining = iter(done)
    if verifier.in_order and not all(name in remaining for name in required):
        return f"The agent did not call these in order: {', '.join(required)}."
    return None


def _tool_name(stage: Stage, name: str, world: str | None) -> str:
    entry = stage.toolbox.find(name, world)
    if entry is None:
        raise UserError(f"There is no tool named {name}.")
    return entry.name
