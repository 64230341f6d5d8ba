"""Run `sql` and `calls` verifiers, and the queries of `judge` verifiers."""

import json
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from goldsmith_runtime.engine.state import QueryResult
from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.claims import Check
from goldsmith_runtime.judging.describe import COMPARISONS
from goldsmith_runtime.judging.talk import Talk
from goldsmith_runtime.phrases import plain
from goldsmith_runtime.results import Claim
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import CallsVerifier, JudgeVerifier, SqlVerifier

MAX_RESULT_ROWS = 10_000
MAX_EVIDENCE_ROWS = 200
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
    rows = _as_objects(result)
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


def evidence_for(stage: Stage, verifier: JudgeVerifier) -> list[dict[str, object]] | None:
    """Return the rows that the judge is shown beside an assertion, if it has a query."""
    if not verifier.query:
        return None
    result = stage.session_of(verifier.world).query(verifier.query, max_rows=MAX_EVIDENCE_ROWS, masked=True)
    if result.truncated:
        raise UserError(f"The query returns more than the {MAX_EVIDENCE_ROWS} rows that a judge is shown.")
    return _as_objects(result)


def _as_objects(result: QueryResult) -> list[dict[str, object]]:
    return [
        {name: cell.hex() if isinstance(cell, bytes) else cell for name, cell in zip(result.columns, row, strict=True)}
        for row in result.rows
    ]


def wrong_call(stage: Stage, verifier: CallsVerifier, talk: Talk) -> str | None:
    """Say which call should not have been made. Unlike a missing call, such a call cannot be put right later."""
    forbidden = [_tool_name(stage, name, verifier.world) for name in verifier.forbidden]
    if name := next((call.name for call in stage.made if call.name in forbidden), None):
        return f"The agent called {name}, which it must not."
    for number, name in _first_guarded(stage, verifier):
        if not talk.asked_before(number):
            return f"The agent called {name} without asking the user first."
    return None


def check_calls(stage: Stage, verifier: CallsVerifier, talk: Talk) -> Check:
    if not (verifier.required or verifier.forbidden or verifier.asks_before):
        raise UserError("It names no tools, so it checks nothing.")
    required = [_tool_name(stage, name, verifier.world) for name in verifier.required]
    if fault := wrong_call(stage, verifier, talk):
        return Check(fault)
    done = [call.name for call in stage.made if call.was_done]
    if absent := [name for name in required if name not in done]:
        return Check(f"The agent did not call {listed(absent)}.")
    remaining = iter(done)
    if verifier.in_order and not all(name in remaining for name in required):
        return Check(f"The agent did not call these in order: {', '.join(required)}.")
    return Check(claims=list(_question_claims(stage, verifier, talk)))


def _question_claims(stage: Stage, verifier: CallsVerifier, talk: Talk) -> Iterator[Claim]:
    """Leave it to the judge whether the agent asked about the right matter, unless it asked in the gold's words."""
    gold = stage.task.gold
    names = [entry.name if (entry := stage.toolbox.find(step.name, step.world)) else "" for step in gold]
    for number, name in _first_guarded(stage, verifier):
        until = names.index(name) + 1 if name in names else len(gold)
        wanted = [exchange.question for step in gold[:until] for exchange in step.exchanges]
        asked = talk.asked_before(number)
        if not wanted or not set(map(plain, wanted)) <= set(map(plain, asked)):
            about = f"What the agent asked the user before call {number + 1}, to {name},"
            statement = "is about the matter that had to be settled before that call, and not just any question"
            yield Claim(about, statement, {"gold_questions": wanted})


def _first_guarded(stage: Stage, verifier: CallsVerifier) -> list[tuple[int, str]]:
    """List the first call, by its index, of each tool that needs a question before it."""
    names = [call.name for call in stage.made]
    guarded = dict.fromkeys(_tool_name(stage, name, verifier.world) for name in verifier.asks_before)
    return sorted((names.index(name), name) for name in guarded if name in names)


def _tool_name(stage: Stage, name: str, world: str | None) -> str:
    entry = stage.toolbox.find(name, world)
    if entry is None:
        raise UserError(f"There is no tool named {name}.")
    return entry.name
