"""Reading rows for a page: at the right moment, with names for their references, and without their secrets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.session import Session, open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import listed_keys, title_of, titles
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.case import Case

Titles = dict[str, dict[str, str]]  # by table, then key


@dataclass(frozen=True)
class Moment:
    """One of a task's worlds, at the start or after `upto` gold steps."""

    case: Case
    world: str
    upto: int | None = None

    @contextmanager
    def open(self) -> Iterator[Session]:
        if self.upto is None:
            with open_session(self.case.starts[self.world]) as session:
                yield session
        else:
            with Episode.of_gold(self.case, self.upto).opened() as stage:
                yield stage.sessions[self.world]


def open_whole(start: Start) -> AbstractContextManager[Session]:
    """Open the data with every tenant's rows, since a task's ids and references must hold among them all."""
    return open_session(replace(start, tenants=None))


def open_seed(start: Start) -> AbstractContextManager[Session]:
    return open_session(replace(start, tenants=None, changes={}))


def existing(session: Session, table: Table, key: str) -> Row:
    row = session.row(table.name, key)
    if row is None:
        raise UserError(f"There is no {in_sentence(table.label)} {key[:80]}. It may have been deleted.")
    return row


def without_secrets(table: Table, row: Row) -> Row:
    return {name: value for name, value in row.items() if not table.columns[name].secret}


def titles_around(session: Session, rows: Iterable[tuple[Table, Row]]) -> Titles:
    """Return the names of these rows and of the rows that they refer to."""
    found: Titles = defaultdict(dict)
    wanted: dict[str, set[str]] = defaultdict(set)
    for table, row in rows:
        if all(name in row for name in table.key):
            found[table.name][table.key_of(row)] = title_of(session, table, row)
        for name, reference in table.references.items():
            if row.get(name) is not None:
                wanted[reference.table].add(str(row[name]))
        for name, column in table.columns.items():
            if column.lists:
                wanted[column.lists].update(listed_keys(column, row.get(name)))
    for name, keys in wanted.items():
        found[name] |= titles(session, name, keys - found[name].keys())
    return dict(found)
