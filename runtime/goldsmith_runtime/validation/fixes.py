"""Build the edits that a finding can offer. Each gives new values for top-level keys of the task file."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from goldsmith_runtime.english import capitalised, unused_name
from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Fix
from goldsmith_runtime.task_file.spec import (
    CellDemand,
    Facts,
    ReplyVerifier,
    RowDemand,
    SqlVerifier,
    StateVerifier,
    TaskSpec,
    Verifier,
)
from goldsmith_runtime.validation.suggestions.verifiers import Suggestion, suggestions_for, with_added


def fix(task: TaskSpec, label: str, **fields: object) -> Fix:
    mended = task.model_copy(update=fields)
    written = mended.to_json()
    # The task file leaves out what is at its default, but a fix has to say so.
    plain = mended.model_dump(mode="json", include=set(fields) - set(written))
    return Fix(label, {name: written[name] if name in written else plain[name] for name in fields})


def change_step(task: TaskSpec, label: str, step_id: str, **changes: object) -> Fix:
    return fix(task, label, gold=[s.model_copy(update=changes) if s.id == step_id else s for s in task.gold])


def change_verifiers(task: TaskSpec, label: str, changes: Mapping[str, Mapping[str, object]]) -> Fix:
    return fix(task, label, verifiers=[v.model_copy(update=changes.get(v.id, {})) for v in task.verifiers])


def without_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> list[Verifier]:
    ids = {verifier.id for verifier in removed}
    return [verifier for verifier in task.verifiers if verifier.id not in ids]


def remove_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> Fix:
    label = "Remove the verifier" if len(removed) == 1 else f"Remove the {len(removed)} verifiers"
    return fix(task, label, verifiers=without_verifiers(task, removed))


def demand_cell(task: TaskSpec, label: str, write: Write, column: str, demand: CellDemand | None) -> Fix:
    """Offer to set a cell's demand. With None, the cell goes back to its default."""
    mended = task.model_copy(update={"demands": task.demands.model_copy(deep=True)})
    row = row_demand(mended, *write.identity)
    row.cells = {name: cell for name, cell in {**row.cells, column: demand}.items() if cell is not None}
    return fix(task, label, demands=mended.demands)


def row_demand(task: TaskSpec, world: str, table: str, row: str) -> RowDemand:
    """Return the task's demand on a row, adding an empty one if it has none."""
    first = task.worlds[0].world
    for demand in task.demands.rows:
        if (demand.world or first, demand.table, demand.row) == (world, table, row):
            return demand
    task.demands.rows.append(RowDemand(table=table, row=row, world=None if world == first else world))
    return task.demands.rows[-1]


class VerifierFixer:
    """Builds fixes from suggested SQL, which it works out once. Use it only while the stage is at its start."""

    def __init__(self, grader: Grader) -> None:
        self._grader, self._task = grader, grader.task

    @cached_property
    def _suggestions(self) -> list[Suggestion]:
        return suggestions_for(self._grader)

    def guard(self, label: str, world: str, writes: list[Write]) -> list[Fix]:
        """Offer to add the checks on these writes or, given none, the check that nothing else changed."""
        own = [s for s in self._suggestions if any(write in s.writes and not write.optional for write in writes)]
        general = [s for s in self._suggestions if s.world == world and not s.writes]
        # If the chosen checks are there already, the gap is in the other suggestions, which they rely on.
        for chosen in (own or general, self._suggestions):
            verifiers = with_added(self._task.verifiers, [suggestion.verifier for suggestion in chosen])
            if _queries(verifiers) != _queries(self._task.verifiers):
                return [fix(self._task, label, verifiers=verifiers), *self.match_gold()]
        return self.match_gold()

    def guard_all(self, label: str) -> list[Fix]:
        verifiers = with_added(self._task.verifiers, [suggestion.verifier for suggestion in self._suggestions])
        return [fix(self._task, label, verifiers=verifiers), *self.match_gold()]

    def match_gold(self) -> list[Fix]:
        if any(isinstance(verifier, StateVerifier) for verifier in self._task.verifiers):
            return []
        verifiers = [*self._task.verifiers, StateVerifier(name=self._name("Matches gold"))]
        return [fix(self._task, "Check that the run's changes match the gold's", verifiers=verifiers)]

    def check_reply(self) -> list[Fix]:
        task = self._task
        checks = [verifier for verifier in task.verifiers if isinstance(verifier, ReplyVerifier)]
        if self._grader.gold.reply and checks:
            return self.follow_reply_demands(checks)
        name = "The reply refuses and says why" if task.infeasible is not None else "The reply says what it must"
        verifiers = task.verifiers if checks else [*task.verifiers, ReplyVerifier(name=self._name(name))]
        if any(answer.expectation.reply for answer in self._grader.answers):
            return [] if checks else [fix(task, "Add a check on the reply", verifiers=verifiers)]
        if task.infeasible and task.infeasible.strip():
            reply = f"I cannot do this. {capitalised(task.infeasible.strip())}"
            return [fix(task, "End the gold with a refusal, and check the reply", reply=reply, verifiers=verifiers)]
        return []

    def follow_reply_demands(self, checks: list[ReplyVerifier]) -> list[Fix]:
        cleared = {check.id: dict(Facts()) for check in checks if has_facts(check)}
        return [change_verifiers(self._task, "Check the reply for what the task demands", cleared)] if cleared else []

    def rewrite(self, label: str, faulty: list[SqlVerifier]) -> list[Fix]:
        """Offer to replace verifiers with suggested ones for the tables that they read."""
        words = {word for verifier in faulty for word in re.findall(r"\w+", verifier.query.lower())}
        chosen = [s for s in self._suggestions if any(write.table.name.lower() in words for write in s.writes)]
        if not chosen or "run_changes" in words or any(verifier.suggested for verifier in faulty):
            chosen = self._suggestions
            faulty = [*faulty, *(v for v in self._task.verifiers if isinstance(v, SqlVerifier) and v.suggested)]
        verifiers = with_added(without_verifiers(self._task, faulty), [suggestion.verifier for suggestion in chosen])
        changed = _queries(verifiers) != _queries(self._task.verifiers)
        return [fix(self._task, label, verifiers=verifiers)] if changed else []

    def _name(self, name: str) -> str:
        return unused_name(name, {verifier.name for verifier in self._task.verifiers})


def _queries(verifiers: list[Verifier]) -> list[str]:
    return sorted(f"{v.query} {v.comparison} {v.expected!r}" for v in verifiers if isinstance(v, SqlVerifier))
