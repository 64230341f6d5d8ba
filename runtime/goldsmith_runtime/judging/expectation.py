"""What counts as right: the gold's changes, with the author's demands applied to them.

State matching, the assay and suggested SQL all read the same `Expectation`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from goldsmith_runtime.engine.definition import Column, Row, SqlValue, Table
from goldsmith_runtime.engine.titles import listed_keys
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.answers import Value
from goldsmith_runtime.judging.prose.edits import holds_old
from goldsmith_runtime.judging.rows import table_in
from goldsmith_runtime.judging.values import pieces, typed, with_ids
from goldsmith_runtime.results import Leeway, PlayedStep
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file import spec

F = TypeVar("F", bound=spec.Facts)

EXACT, FREE, ANY_TEXT = spec.Exact(), spec.Free(), spec.Prose()


@dataclass(eq=False)
class Cell:
    """One cell that the gold writes, and what a right run has to put in it."""

    column: Column
    before: SqlValue
    after: SqlValue
    demand: spec.CellDemand
    chosen: bool = False  # by the author
    # An exact demand that the author did not choose is met in more ways. A "dictated" text may be added to an old
    # note. An "untold" cell is one that nobody gave a value for, so the judge decides on any other.
    leeway: Leeway | None = None
    may_be_empty: bool = False  # a text of a new row, which the judge may find that nobody asked for
    twin_texts: frozenset[str] = frozenset()  # what new rows that are otherwise alike have here, as `plain` text

    @property
    def wording(self) -> spec.Prose | None:
        """What is demanded of a text that need not be the gold's to the letter."""
        return self.demand if isinstance(self.demand, spec.Prose) else ANY_TEXT if self.leeway == "dictated" else None

    @property
    def keeps_old_text(self) -> bool:
        stated = self.wording and self.wording.old_text
        return stated == "keep" if stated else holds_old(self.before, self.after)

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
    twins: list["Write"] = field(default_factory=list, repr=False)  # the new rows that differ only in text, with it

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
    value: Value | None = None  # what the request asks for, if it is a plain question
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


def facts_with_ids(facts: F, renamed: Mapping[str, str]) -> F:
    """Return facts that were written with the gold's ids, with those of another right answer."""
    if not renamed:
        return facts
    mentions = [
        with_ids(each, renamed) if isinstance(each, str) else [with_ids(form, renamed) for form in each]
        for each in facts.mentions
    ]
    avoids, claims = ([with_ids(each, renamed) for each in texts] for texts in (facts.avoids, facts.claims))
    return facts.model_copy(update={"mentions": mentions, "avoids": avoids, "claims": claims})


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
            cell.demand, cell.chosen, cell.leeway = cell_demand, True, None
            cell.may_be_empty = False
