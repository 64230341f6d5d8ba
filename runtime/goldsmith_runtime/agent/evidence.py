"""Grades a trial's run by rule, and gathers the evidence for what is left for a model to judge."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.cells import meets, renamed_ids
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import GradedRun, Grader, RightAnswer
from goldsmith_runtime.judging.matching import Match, Mismatch
from goldsmith_runtime.judging.sql_and_calls import wrong_call
from goldsmith_runtime.results import Verdict
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.stage import Stage, steps_of
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import CallsVerifier, JudgeVerifier, Prose, Run, StateVerifier, Verifier

MAX_EVIDENCE_ROWS = 200


@dataclass(frozen=True)
class Item:
    """A verdict, and if it is not judged, what the judge is to be shown."""

    verdict: Verdict
    evidence: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Evidence:
    items: list[Item]
    may_be_unfinished: bool  # whether a longer conversation might have made it a right run


@sandboxed()
def examine(case: Case, run: Run, tools: list[str], judge_prose: bool) -> Evidence:
    verifiers = case.task.verifiers
    judge_prose = judge_prose and any(isinstance(verifier, StateVerifier) for verifier in verifiers)
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        if judge_prose:
            _leave_wording_to_the_model(grader)
        # The trial's tools come after the grader is made, since that plays the gold without distractors.
        stage.toolbox = Toolbox(stage.worlds, tools)
        stage.play(steps_of(run), offered_only=True)
        graded = GradedRun(grader, run.reply)
        items = []
        for verifier in verifiers:
            verdict = graded.verdict(verifier)
            items.append(
                _with_query(stage, verifier, verdict) if isinstance(verifier, JudgeVerifier) else Item(verdict)
            )
        if judge_prose and graded.state_is_right:
            items += _prose_items(stage, *graded.matches[0])
        return Evidence(items, case.task.persona is not None and _may_be_unfinished(grader, verifiers, items))


def _may_be_unfinished(grader: Grader, verifiers: Sequence[Verifier], items: list[Item]) -> bool:
    """Say whether the run has made no wrong call and no wrong change, so that it can fail only for what it lacks."""
    failed = [verifier for verifier, item in zip(verifiers, items, strict=False) if item.verdict.status == "fail"]
    if any(isinstance(verifier, CallsVerifier) and wrong_call(grader.stage, verifier) for verifier in failed):
        return False
    if not grader.gold_is_usable:
        return True
    matches_gold = any(isinstance(verifier, StateVerifier) for verifier in verifiers)
    for answer in grader.answers:
        mismatches = answer.matcher.match(grader.stage.changes()).mismatches
        if answer.expectation.writes and not matches_gold:  # Queries may allow a change that the gold lacks.
            mismatches = [mismatch for mismatch in mismatches if mismatch.write]
        if all(map(_is_left_undone, mismatches)):
            return True
    return False


def _is_left_undone(mismatch: Mismatch) -> bool:
    """Say whether a mismatch is only work not yet done: a cell has its old value, its default, or an interim one."""
    write, cell, change = mismatch.write, mismatch.cell, mismatch.change
    if not (write and cell and change and change.after):
        return write is not None
    name = cell.column.name
    passing = [made for step in write.steps for made in step.changes if made.table == write.table.name]
    values = [made.after[name] for made in passing if made.after and made.key == write.key]
    is_unasked = change.before is None and change.after[name] == cell.column.default
    return is_unasked or change.after[name] in (cell.before, *values)


def _with_query(stage: Stage, verifier: JudgeVerifier, verdict: Verdict) -> Item:
    if not verifier.query:
        return Item(verdict)
    try:
        result = stage.session_of(verifier.world).query(verifier.query, max_rows=MAX_EVIDENCE_ROWS, masked=True)
        if result.truncated:
            raise UserError(f"The query returns more than the {MAX_EVIDENCE_ROWS} rows that a judge is shown.")
    except UserError as error:
        return Item(replace(verdict, status="error", message=str(error)))
    rows = json.loads(json.dumps([dict(zip(result.columns, row, strict=True)) for row in result.rows], default=str))
    return Item(replace(verdict, actual=rows), {"query": verifier.query, "rows": rows})


def _leave_wording_to_the_model(grader: Grader) -> None:
    """Drop the rules for prose, except the phrases that the author chose, since a model will judge it."""
    for answer in grader.answers:
        for write in answer.expectation.writes:
            for cell in write.cells.values():
                if isinstance(demand := cell.demand, Prose):
                    cell.demand = Prose(mentions=demand.mentions, avoids=demand.avoids) if cell.chosen else Prose()


def _prose_items(stage: Stage, answer: RightAnswer, match: Match) -> Iterator[Item]:
    renamed = renamed_ids(answer.expectation, match.binding)
    for write in answer.expectation.writes:
        cells = [cell for cell in write.cells.values() if isinstance(cell.demand, Prose)]
        rows = _rows_standing_for(stage, answer, match, write) if cells else []
        for cell in cells if rows else ():
            texts = [row[cell.column.name] for row in rows]
            verdict = Verdict(
                verifier=f"{write.world}.{write.table.name}.{write.name}.{cell.column.name}",
                name=f"{cell.column.label} of {answer.explainer.row(write)}",
                kind="prose",
                status="not_judged",
                expected=cell.after,
                actual=texts[0] if len(texts) == 1 else texts,
            )
            yield Item(verdict, _prose_evidence(write, cell, texts, renamed))


def _rows_standing_for(stage: Stage, answer: RightAnswer, match: Match, write: Write) -> list[Row]:
    """List the run's rows that match a write: several if they differ only in prose, none if it was left out."""
    session = stage.sessions[write.world]
    return [
        change.after
        for change in stage.changes()[write.world]
        if change.after and (change.table, change.operation) == (write.table.name, write.operation)
        if write.operation == "create" or change.key == write.key
        if all(
            meets(session, answer.expectation, write, cell, change.after[name], match.binding)
            for name, cell in write.cells.items()
        )
    ]


def _prose_evidence(write: Write, cell: Cell, texts: list[object], renamed: dict[str, str]) -> dict[str, object]:
    return {
        "field": f"{write.table.label}: {cell.column.label}",
        "reference": cell.after,
        "texts": texts,
        "ids_that_differ_from_the_reference": {old: new for old, new in renamed.items() if old != new},
    }
