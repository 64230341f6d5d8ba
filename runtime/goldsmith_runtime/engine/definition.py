"""What a loaded world is: its tables and its tools."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import apsw

from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.errors import UserError

SqlValue = str | int | float | bytes | None  # as SQLite takes and gives it
Json: TypeAlias = "str | int | float | Sequence[Json] | Mapping[str, Json] | None"
Row = dict[str, Any]  # Each cell has its column's type, which is known only once a world is loaded.
Given = dict[str, Any]  # a call's arguments, once they are checked
ValueType = Literal["text", "integer", "number", "boolean", "instant"]
Comparison = Literal["exact", "number", "instant", "prose", "ignored"]
Action = Literal["get", "list", "count", "create", "update", "delete"]


@dataclass(frozen=True)
class Reference:
    table: str
    column: str


@dataclass(frozen=True)
class State:
    """A row is in this state while one of its columns has one of these values."""

    column: str
    values: tuple[str | bool, ...]

    def holds_for(self, row: Row) -> bool:
        return row[self.column] in self.values


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    type: ValueType
    compare: Comparison
    required: bool = False  # never empty, though a default or a pattern may fill it
    default: SqlValue = None
    choices: tuple[str, ...] = ()
    former_choices: tuple[str, ...] = ()  # stored rows may hold these, but no tool writes them
    renamed_choices: tuple[tuple[str, str], ...] = ()  # each old name with its new one, the oldest first
    references: Reference | None = None
    pattern: str | None = None  # such as "INC_{:03}": the world numbers these itself
    numbered_by: str | None = None  # the column whose number the pattern repeats; None counts on its own
    stamp: Literal["created", "updated"] | None = None  # set from the clock
    secret: bool = False  # never in a tool's answer or on a page
    date_only: bool = False  # an instant that is written without its time
    json: bool = False  # text that holds a list or an object
    lists: str | None = None  # the table whose keys that list holds
    ordered: bool = False  # the order of its lists matters
    zone: bool = False  # text that names a time zone
    write_once: bool = False  # a value has its effect at once, so a run may not replace its own, even if it is ignored
    irreversible: tuple[str, ...] = ()  # the choices whose effect stays when the cell is changed back
    only_while: State | None = None  # outside this state of its row, the cell means nothing


@dataclass(frozen=True)
class Schedule:
    """The columns that together say when a row takes place. Its times are as the clocks of their zones show them."""

    start: str
    start_zone: str
    end: str
    end_zone: str
    rule: str | None = None  # holds a repeat rule
    series: str | None = None  # is shared by a series' first row and the rows of its occurrences

    @property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return (self.start, self.start_zone), (self.end, self.end_zone)

    @property
    def times(self) -> tuple[str, ...]:
        return self.start, self.start_zone, self.end, self.end_zone


@dataclass(frozen=True)
class Table:
    name: str
    label: str
    plural: str
    key: tuple[str, ...]
    columns: dict[str, Column]
    title: tuple[str, ...]  # the columns that name a row to a person
    unique: tuple[tuple[str, ...], ...] = ()
    irreversible: bool = False  # a new row has its effect at once, as a message has, and deleting it undoes nothing
    editable_while: State | None = None  # such a row may still be waiting to go out, so a correction may be in time
    schedule: Schedule | None = None

    def key_of(self, row: Mapping[str, object]) -> str:
        """Return the row's key as task files spell it."""
        return ":".join([str(row[column]) for column in self.key])

    @property
    def noun(self) -> str:
        """The label as it is written inside a sentence."""
        return in_sentence(self.label)

    @property
    def plural_noun(self) -> str:
        return in_sentence(self.plural)

    @cached_property
    def booleans(self) -> tuple[str, ...]:
        return tuple(name for name, column in self.columns.items() if column.type == "boolean")

    @cached_property
    def references(self) -> dict[str, Reference]:
        return {name: column.references for name, column in self.columns.items() if column.references}


@dataclass(frozen=True)
class Argument:
    name: str
    label: str
    type: ValueType | Literal["list", "object"]
    description: str = ""  # for the agent
    hint: str = ""  # for a form: the description, where it says more than the label does
    required: bool = False
    choices: tuple[str, ...] = ()
    references: Reference | None = None  # the value names an existing row by this column
    title_of: str | None = None  # the value is the title of a row of this table, and no one column holds it
    column: str | None = None  # the column of the tool's table that it sets or filters
    prose: bool = False
    item: "Argument | None" = None  # of a list
    fields: tuple["Argument", ...] = ()  # of an object


class WorldError(UserError):
    """A world's definition is wrong. The message names the file and the place in it."""


class Refusal(Exception):
    """A tool will not do what was asked. The message goes back to the agent."""


@dataclass(frozen=True)
class CallContext:
    """What a tool works with during one call."""

    db: apsw.Connection
    world: "World"
    user: Row
    now: str

    @property
    def tenant(self) -> SqlValue:
        return self.user.get(self.world.tenant_column or "")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    action: Action
    table: str
    arguments: dict[str, Argument]
    input_schema: dict[str, object]
    run: Callable[[CallContext, Mapping[str, object]], Json] = field(repr=False, compare=False)

    @property
    def writes(self) -> bool:
        return self.action in ("create", "update", "delete")


@dataclass(frozen=True)
class World:
    name: str
    title: str
    description: str
    schema: str
    tables: dict[str, Table]
    tools: dict[str, Tool]
    user_table: str
    tenant_table: str | None
    tenant_column: str | None
    sealed: bool = False  # tools reach only the rows of the acting user's tenant
    permissions: str | None = None  # a query for the acting user's permissions
    audit_trail: str | None = None  # the table in which every call's writes are logged

    @cached_property
    def secrets(self) -> frozenset[tuple[str, str]]:
        """The table and the name of each secret column."""
        return frozenset((t.name, c.name) for t in self.tables.values() for c in t.columns.values() if c.secret)

    @cached_property
    def names_irreversible_tables(self) -> bool:
        """Whether the world says which new rows cannot be taken back. If so, those of its other tables can."""
        return any(table.irreversible for table in self.tables.values())

    @cached_property
    def referrers(self) -> dict[str, list[tuple[Table, str]]]:
        """For each table, the tables and columns that refer to it."""
        found: dict[str, list[tuple[Table, str]]] = {name: [] for name in self.tables}
        for table in self.tables.values():
            for column, reference in table.references.items():
                found[reference.table].append((table, column))
        return found

    def tenant_column_of(self, table: Table) -> str | None:
        if table.name == self.tenant_table:
            return table.key[0]
        return self.tenant_column if self.tenant_column in table.columns else None

    def sealed_column_of(self, table: Table) -> str | None:
        return self.tenant_column_of(table) if self.sealed else None
