"""Find the records that a run uses and makes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeGuard

from goldsmith_runtime.engine.definition import Argument, Reference, Row, Table, Tool
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.engine.titles import search, title_of
from goldsmith_runtime.english import says
from goldsmith_runtime.judging.prose.proposal import told_by_user
from goldsmith_runtime.judging.values import is_generated, sql_name
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import Path, leaves, source_key
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file import marks
from goldsmith_runtime.task_file.spec import Step, TaskSpec

MOST_FOUND = 200
# A bare number or a common word could stand for anything, but these name one record wherever they stand.
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z_-]*[0-9][\w-]*|\S+@\S+\.\w+")


def is_identifier(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) < 300 and bool(_IDENTIFIER.fullmatch(value))


def is_address(value: object) -> bool:
    return is_identifier(value) and "@" in value


def told(task: TaskSpec) -> str:
    return "\n".join(told_by_user(task))


@dataclass(frozen=True)
class Record:
    """A row that is there before the run."""

    world: str
    table: Table
    row: Row
    title: str
    is_person: bool

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.world, self.table.name, self.table.key_of(self.row)

    @property
    def ids(self) -> dict[str, object]:
        """The cells that tell this record from every other row, by column."""
        unique = {self.table.key, *self.table.unique}
        return {
            name: self.row[name]
            for name, column in self.table.columns.items()
            if self.row[name] is not None and not (column.secret or column.references or column.choices)
            if (name,) in unique or column.pattern or is_address(self.row[name])
        }

    @property
    def names(self) -> dict[str, str]:
        """The names that a text may use: the title, and for a person the first name or the surname alone."""
        words = self.title.split()
        if not self.is_person or len(words) < 2:
            return {"title": self.title}
        in_two = len(self.table.title) == 2
        first, last = [str(self.row[name]) for name in self.table.title] if in_two else (words[0], words[-1])
        return {"title": self.title, "first": first, "last": last}

    def is_named_in(self, text: str) -> bool:
        return any(says(text, name) for name in [*self.names.values(), *filter(is_identifier, self.ids.values())])


class NewId(NamedTuple):
    """An id or a number that the world gave to a row which the run made."""

    world: str
    target: Reference
    value: Any


class Place(NamedTuple):
    """Where a step uses a record."""

    step: str
    argument: str  # as in `sources`, or empty for the one record that the step finds or changes


@dataclass
class Survey:
    """A played run, with the records that it used and the ids that it generated."""

    steps: list[PlayedStep]
    used: dict[Place, Record] = field(default_factory=dict)
    made: dict[str, NewId] = field(default_factory=dict)  # by the mark that would stand for it

    def before(self, position: int) -> dict[str, Answer]:
        return {step.id: step.answer for step in self.steps[:position]}


def survey(stage: Stage, steps: Sequence[Step]) -> Survey:
    """Play the steps, and leave the stage as it was."""
    with stage.branch():
        found = Survey(stage.play(steps))
    for step in found.steps:
        if entry := stage.toolbox.find(step.name, step.world):
            used = _used(stage, entry.tool, step)
            found.used |= {Place(step.id, argument): record for argument, record in used if record}
            found.made |= _made(stage, step)
    return found


def given_values(tool: Tool, arguments: Mapping[str, object]) -> Iterator[tuple[Path, Argument, object]]:
    """Yield each plain value in a call, also inside lists and objects, with the argument that describes it."""
    for path, value in leaves(arguments):
        argument = tool.arguments.get(str(path[0]))
        for part in path[1:]:
            if argument:
                argument = argument.item or next((one for one in argument.fields if one.name == part), argument)
        if argument and not isinstance(value, bool):
            yield path, argument, value


def find(stage: Stage, world: str, target: Reference, value: object) -> Record | None:
    rows = stage.sessions[world].rows(target.table, f"{sql_name(target.column)} = ?", (str(value),), 2)
    return record_of(stage, world, target.table, rows[0]) if len(rows) == 1 else None


def stands_for_id(stage: Stage, world: str, argument: Argument, value: object) -> bool:
    """Say whether it is an address where an id belongs, as when a calendar is given by its owner's address."""
    return bool(argument.references and is_address(value) and not find(stage, world, argument.references, value))


def searched(stage: Stage, world: str, table: str, text: str) -> list[Record]:
    """Return the records that hold every word of the text, those that have them in their title first."""
    rows = search(stage.sessions[world], table, text, MOST_FOUND)
    return [record_of(stage, world, table, row) for row, _ in rows]


def record_of(stage: Stage, world: str, table: str, row: Row) -> Record:
    session = stage.sessions[world]
    title = title_of(session, table, row)
    return Record(world, session.world.tables[table], row, title, table == session.world.user_table)


def acting_user(stage: Stage, world: str) -> Record | None:
    session = stage.sessions.get(world)
    return record_of(stage, world, session.world.user_table, session.user) if session and session.user else None


def referred(stage: Stage, record: Record) -> dict[str, Record]:
    """Return the records that this one refers to, by column."""
    targets = {name: to for name, to in record.table.references.items() if not record.table.columns[name].choices}
    found = {name: find(stage, record.world, to, record.row[name]) for name, to in targets.items()}
    return {name: other for name, other in found.items() if other}


def rows_in(table: Table, answer: object, path: Path) -> Iterator[tuple[Path, Row]]:
    """Yield the table's rows in an answer, each with its path."""
    if isinstance(answer, dict) and all(name in answer for name in table.key):
        yield path, answer
    elif isinstance(answer, dict | list):
        for place, part in answer.items() if isinstance(answer, dict) else enumerate(answer):
            yield from rows_in(table, part, [*path, place])


def _used(stage: Stage, tool: Tool, step: PlayedStep) -> Iterator[tuple[str, Record | None]]:
    world = stage.worlds[step.world]
    for path, argument, value in given_values(tool, step.arguments):
        if argument.references and not (argument.choices or stands_for_id(stage, step.world, argument, value)):
            yield source_key(path), find(stage, step.world, argument.references, value)
        elif argument.title_of:
            named = [one for one in searched(stage, step.world, argument.title_of, str(value)) if one.title == value]
            yield source_key(path), named[0] if len(named) == 1 else None
        elif is_address(value):
            people = world.tables[world.user_table]
            for name in [name for name in people.columns if "mail" in name][:1]:
                yield source_key(path), find(stage, step.world, Reference(people.name, name), value)
    if table := world.tables.get(tool.table):
        changed = {change.key for change in step.changes if change.table == table.name}
        keys = changed if tool.writes else {table.key_of(row) for _, row in rows_in(table, step.answer.result, [])}
        if len(keys) == 1 and (row := stage.sessions[step.world].row(table.name, keys.pop())):
            yield "", record_of(stage, step.world, table.name, row)


def _made(stage: Stage, step: PlayedStep) -> Iterator[tuple[str, NewId]]:
    counts = Counter[str]()
    for change in step.changes:
        if change.before is not None or change.after is None:
            continue
        counts[change.table] += 1
        maker = step.id if counts[change.table] == 1 else f"{step.id}.{counts[change.table]}"
        table = stage.worlds[step.world].tables[change.table]
        for name, column in table.columns.items():
            value = change.after[name]
            if value is None or not is_generated(table, column):
                continue
            # A bare number that no answer shows, such as a log entry's, is not what a text means by that number.
            if is_identifier(value) or any(value == shown for _, shown in leaves(step.answer.result)):
                yield marks.missing(table.name, name, maker), NewId(step.world, Reference(table.name, name), value)
