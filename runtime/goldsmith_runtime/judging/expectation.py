"""Work out what counts as right: the gold's changes, with the author's demands applied to them.

State matching, the assay and suggested SQL all read the same `Expectation`.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from goldsmith_runtime.engine.definition import Column, Row, SqlValue, Table
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.titles import listed_keys
from goldsmith_runtime.judging.describe import forms_of, has_facts
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.prose.proposal import Proposer, kept_words
from goldsmith_runtime.judging.prose.refusal import Refusal, refusal_of
from goldsmith_runtime.judging.prose.stance import Stance, stance_of
from goldsmith_runtime.judging.rows import table_in
from goldsmith_runtime.judging.values import (
    changed_columns,
    is_compared,
    is_generated,
    is_instant,
    pieces,
    typed,
    with_ids,
)
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file import spec

F = TypeVar("F", bound=spec.Facts)

EXACT, FREE = spec.Exact(), spec.Free()
# How far a ticking clock can get in one run.
LONGEST_RUN = timedelta(hours=1)


@dataclass(eq=False)
class Cell:
    """One cell that the gold writes, and what a right run has to put in it."""

    column: Column
    before: SqlValue
    after: SqlValue
    demand: spec.CellDemand
    chosen: bool = False  # by the author
    kept: list[str] = field(default_factory=list)  # words of the old text, which the gold added to

    @property
    def accepted(self) -> list[object]:
        """The values that an `Exact` or `OneOf` demand accepts."""
        return self.demand.values if isinstance(self.demand, spec.OneOf) else [self.after]


@dataclass(eq=False)
class Write:
    """One row that the gold creates, changes or deletes."""

    world: str
    table: Table
    name: str  # as in a RowDemand
    key: str
    operation: Literal["create", "set", "delete"]
    row: Row  # as the gold leaves it, or as it was before it was deleted
    steps: list[PlayedStep]
    cells: dict[str, Cell] = field(default_factory=dict)
    optional: bool = False

    @property
    def identity(self) -> tuple[str, str, str]:
        """The world, table and row name by which a `RowDemand` refers to this write."""
        return self.world, self.table.name, self.name

    @property
    def place(self) -> tuple[str, str, str]:
        return self.world, self.table.name, self.operation


Origin = tuple[Write, str]  # a new row of the gold, and the column that holds its generated id


@dataclass(eq=False)
class Expectation:
    """One right answer to a task."""

    steps: list[PlayedStep]
    gold_reply: str | None
    writes: list[Write]
    allowed: list[spec.AllowedWrite]
    reply: spec.Facts | None = None
    refusal: Refusal | None = None
    stance: Stance | None = None
    generated: dict[str, Origin] = field(default_factory=dict)  # by id: the new row and column that got it
    by_world: dict[str, dict[str, Origin]] = field(default_factory=dict)  # the same, for each world alone
    renamed: Mapping[str, str] = field(default_factory=dict)  # in an alternative, its id for each of the gold's
    reply_checks: list[spec.Facts] = field(default_factory=list)  # those of the `reply` verifiers
    named_in_allowed: list[Write] = field(default_factory=list)  # the new rows that conditions of allowed writes name

    def made(self, world: str, value: str) -> Origin:
        """Return the row and column that got an id. Where two worlds gave it out, each means its own."""
        return self.by_world.get(world, {}).get(value) or self.generated[value]

    def origin(self, world: str, column: Column, value: object) -> Origin | None:
        """Return the new row and column that a value refers to, if it is a generated id."""
        if isinstance(value, str):
            is_new = value in (self.by_world.get(world, ()) if column.references else self.generated)
            return self.made(world, value) if is_new else None
        target = column.references
        return self.generated.get(f"{world}.{target.table}.{value}") if target and value is not None else None

    def named_by(self, world: str, table: Table, condition: spec.Condition) -> Origin | None:
        """Return the new row, and its column, that a condition names."""
        column = table.columns.get(condition.column)
        return self.origin(world, column, typed(column, condition.value)) if column else None

    def quoting(self, world: str, column: Column, value: object) -> list[tuple[str, Origin | None]]:
        """Split an exact text that quotes new ids, such as a title, into pieces with their origins. Else return []."""
        if not isinstance(value, str) or column.compare != "exact" or column.lists or column.references:
            return []
        if value in self.generated or self.generated.keys().isdisjoint(pieces(value)):
            return []
        return [(piece, self.origin(world, column, piece)) for piece in pieces(value) if piece]

    def listed(self, world: str, column: Column, value: object) -> dict[str, Origin | None]:
        """Map each key in a cell that lists rows to its origin, or to None if the row is not new."""
        own = self.by_world.get(world, {})
        return {key: own.get(f"{world}.{column.lists}.{key}") or own.get(key) for key in listed_keys(column, value)}

    def origins(self, world: str, column: Column, value: object) -> list[Origin]:
        """List every new row that a value refers to, lists or quotes."""
        if quoting := self.quoting(world, column, value):
            return [origin for _, origin in quoting if origin]
        found = self.listed(world, column, value).values() if column.lists else [self.origin(world, column, value)]
        return [origin for origin in found if origin]

    def targets(self, write: Write, cell: Cell) -> list[Origin]:
        """List the new rows whose ids a cell's demand depends on."""
        if isinstance(cell.demand, spec.Facts):
            return self.named_in(cell.demand, write.world)
        if isinstance(cell.demand, spec.OneOf):
            return [origin for value in cell.demand.values for origin in self.origins(write.world, cell.column, value)]
        is_filled = isinstance(cell.demand, spec.Exact) and cell.after is not None
        return self.origins(write.world, cell.column, cell.after) if is_filled else []

    def named_in(self, facts: spec.Facts | None, world: str = "") -> list[Origin]:
        return [self.made(world, phrase) for phrase in self.ids_in(facts)]

    def ids_in(self, facts: spec.Facts | None) -> list[str]:
        """Return the phrases that are ids of new rows."""
        phrases = [form for mention in facts.mentions for form in forms_of(mention)] + facts.avoids if facts else []
        return [phrase for phrase in phrases if phrase in self.generated]


def expect(
    stage: Stage, proposer: Proposer, steps: list[PlayedStep], reply: str | None, renamed: Mapping[str, str]
) -> Expectation:
    """Build the default expectation from steps that have just been played on the stage."""
    writes = []
    for world, changes in stage.changes().items():
        for change in changes:
            write = _write(stage, proposer, world, change, steps)
            if write.cells or write.operation != "set":
                writes.append(write)
    _tell_twins_apart(proposer, writes)
    order = {step.id: number for number, step in enumerate(steps)}
    writes.sort(key=lambda write: order[write.steps[0].id] if write.steps else len(order))
    expectation = Expectation(steps, reply, writes, [], renamed=renamed)
    expectation.reply_checks = [
        facts_with_ids(v, renamed) for v in stage.task.verifiers if isinstance(v, spec.ReplyVerifier)
    ]
    _name_new_rows(expectation)
    expectation.reply = _reply_facts(stage, proposer, expectation)
    if stage.task.infeasible is not None and reply:
        expectation.refusal = refusal_of(stage.task, reply, whole=not writes)
    elif reply and expectation.reply:
        expectation.stance = stance_of(stage.task.request, reply, expectation.reply)
    return expectation


def facts_with_ids(facts: F, renamed: Mapping[str, str]) -> F:
    """Return facts that were written with the gold's ids, with those of another right answer."""
    if not renamed:
        return facts
    mentions = [
        with_ids(each, renamed) if isinstance(each, str) else [with_ids(form, renamed) for form in each]
        for each in facts.mentions
    ]
    return facts.model_copy(update={"mentions": mentions, "avoids": [with_ids(each, renamed) for each in facts.avoids]})


def allow(stage: Stage, expectation: Expectation, gold: Expectation, rows: Mapping[Write, Row | None]) -> None:
    """Add the task's allowed writes to an expectation.

    Their conditions name new rows by the gold's ids. For an alternative, `rows` has its own row for each of those.
    """
    for stated in stage.task.demands.allowed:
        world = stated.world or stage.first_world
        allowed = stated.model_copy(update={"world": world}, deep=True)
        expectation.allowed.append(allowed)
        if (table := table_in(stage, world, allowed.table)) is None:
            continue
        for condition in allowed.conditions:
            if (origin := gold.named_by(world, table, condition)) and (row := rows.get(origin[0])):
                condition.value = row[origin[1]]
            if origin := expectation.named_by(world, table, condition):
                expectation.named_in_allowed.append(origin[0])


def apply_demand(write: Write, demand: spec.RowDemand) -> None:
    """Replace a write's default demands with the author's."""
    write.optional = demand.optional
    for name, cell_demand in demand.cells.items():
        if name in write.table.columns and write.operation != "delete":
            untouched = Cell(write.table.columns[name], write.row[name], write.row[name], EXACT)
            cell = write.cells.setdefault(name, untouched)
            cell.demand, cell.chosen = cell_demand, True


def _write(stage: Stage, proposer: Proposer, world: str, change: RowChange, played: list[PlayedStep]) -> Write:
    table, row = stage.worlds[world].tables[change.table], change.after or change.before or {}
    steps = [
        step
        for step in played
        if step.world == world and any(c.key == change.key and c.table == change.table for c in step.changes)
    ]
    if change.operation == "create":
        names = [
            name for name, column in table.columns.items() if is_compared(column) and not is_generated(table, column)
        ]
    else:
        names = changed_columns(table, change.before, row) if change.before and change.after else []
    write = Write(world, table, change.key, change.key, change.operation, row, steps)
    given = [value for step in steps for _, value in leaves(step.arguments)]
    for name in names:
        cell = Cell(table.columns[name], change.before[name] if change.before else None, row[name], EXACT)
        if cell.column.compare == "prose":
            _propose_prose(cell, proposer, given, is_new=change.operation == "create")
        elif stage.task.clock_ticks and is_instant(cell.column):
            cell.demand = _allow_for_ticks(cell, stage.task.clock, given)
        write.cells[name] = cell
    return write


def _propose_prose(cell: Cell, proposer: Proposer, given: list[object], *, is_new: bool) -> None:
    text, old = str(cell.after or ""), str(cell.before or "")
    if is_new and not any(isinstance(value, str) and value.strip() and value.strip() in text for value in given):
        # The gold had nothing to say here, and a new row has no old text to lose.
        cell.demand = FREE
    elif text.strip() and not proposer.is_dictated(text):
        cell.kept = kept_words(old, text)
        cell.demand = proposer.for_cell(text, old) if cell.kept or not old else proposer.for_edit(text, old)


def _tell_twins_apart(proposer: Proposer, writes: list[Write]) -> None:
    """Give new rows that differ only in prose a word each to mention, or one made twice would pass for both."""
    families: dict[tuple[object, ...], list[Write]] = {}
    for write in writes:
        if write.operation == "create" and _prose_of(write):
            exact = [(name, cell.after) for name, cell in write.cells.items() if isinstance(cell.demand, spec.Exact)]
            families.setdefault((write.world, write.table.name, *exact), []).append(write)
    for family in families.values():
        for write in family:
            prose = _prose_of(write)
            twins = [
                other.row
                for other in family
                if other is not write and not any(fault_in(other.row[name], prose[name], {}) for name in prose)
            ]
            for name, facts in prose.items() if twins else ():
                if own := proposer.own_words(write.row[name], [twin[name] for twin in twins]):
                    facts.mentions.append(own if len(own) > 1 else own[0])
                    break


def _prose_of(write: Write) -> dict[str, spec.Prose]:
    return {name: cell.demand for name, cell in write.cells.items() if isinstance(cell.demand, spec.Prose)}


def _allow_for_ticks(cell: Cell, clock: str, given: list[object]) -> spec.CellDemand:
    """Accept a range for a time read from a ticking clock, since it depends on how many calls came first."""
    start = typed(cell.column, clock)
    end = typed(cell.column, datetime.fromisoformat(start) + LONGEST_RUN)
    value = typed(cell.column, cell.after)
    from_clock = isinstance(value, str) and start <= value <= end and all(typed(cell.column, g) != value for g in given)
    return spec.Range(low=start, high=end) if from_clock else EXACT


def _name_new_rows(expectation: Expectation) -> None:
    made = Counter[tuple[str, str]]()
    for write in expectation.writes:
        if write.operation != "create":
            continue
        makers = (s.id for s in write.steps if any(c.key == write.key and c.before is None for c in s.changes))
        step = next(makers, write.key)
        made[step, write.table.name] += 1
        write.name = f"@{step}" + (f".{made[step, write.table.name]}" if made[step, write.table.name] > 1 else "")
        for name, column in write.table.columns.items():
            if is_generated(write.table, column) and (value := write.row[name]) is not None:
                token = value if isinstance(value, str) else f"{write.world}.{write.table.name}.{value}"
                expectation.generated[token] = (write, name)
                expectation.by_world.setdefault(write.world, {})[token] = (write, name)


def _reply_facts(stage: Stage, proposer: Proposer, expectation: Expectation) -> spec.Facts | None:
    task, reply = stage.task, expectation.gold_reply
    is_gold_reply = reply in (task.reply, task.reply and with_ids(task.reply, expectation.renamed))
    if task.demands.reply is not None and is_gold_reply:
        return facts_with_ids(task.demands.reply, expectation.renamed)
    checks = expectation.reply_checks
    if is_gold_reply and checks and all(map(has_facts, checks)):
        # The author has already said what matters in the reply.
        worded = next((check for check in checks if check.key_words), checks[0])
        return spec.Facts(
            mentions=[mention for check in checks for mention in check.mentions],
            avoids=[phrase for check in checks for phrase in check.avoids],
            key_words=worded.key_words,
            at_least=worded.at_least,
        )
    if not reply or not reply.strip():
        return None
    if task.infeasible is not None:
        return proposer.for_refusal(reply)
    if not expectation.writes or checks:
        return proposer.for_answer(reply, _choices_seen(stage, expectation.steps))
    return None


def _choices_seen(stage: Stage, steps: list[PlayedStep]) -> list[str]:
    tables = [table for world in stage.worlds.values() for table in world.tables.values()]
    choices = {
        (column.name, choice) for table in tables for column in table.columns.values() for choice in column.choices
    }
    seen = [(path[-1], value) for step in steps for path, value in leaves(step.answer.result) if path]
    return list(dict.fromkeys(str(value).replace("_", " ").lower() for name, value in seen if (name, value) in choices))
