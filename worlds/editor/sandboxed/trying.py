"""Trying a tool of a draft, and finding a row of its first seed."""

from collections import defaultdict
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Reference
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.state import Answer, RowChange, Start
from goldsmith_runtime.engine.titles import title_of, titles
from goldsmith_runtime.english import listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.sources import leaves
from worlds.spreadsheets.cells.lookup import Names, SessionLookup
from worlds.spreadsheets.sheets import BadCell, in_quotes


@dataclass(frozen=True)
class Tried:
    answer: Answer
    changes: list[RowChange]
    titles: dict[str, dict[str, str]]
    user: str


@sandboxed()
def try_tool(start: Start, name: str, arguments: dict[str, object]) -> Tried:
    """Call a tool. With no user named, act as the seed's first, or as nobody in particular if it has none."""
    with open_session(start) as session:
        world = session.world
        users = world.tables[world.user_table]
        session.user = session.user or next(iter(session.rows(users.name, limit=1)), None)
        user = title_of(session, users, session.user) if session.user else "nobody"
        session.user = session.user or dict.fromkeys(users.columns)
        answer, changes = session.call(name, arguments), session.changes()
        cells = [(world.tools[name].table, path[-1], value) for path, value in leaves(answer.result) if path]
        rows = [(change.table, row) for change in changes for row in (change.before, change.after) if row]
        wanted = defaultdict(set)
        for table, column, value in [*cells, *((table, *cell) for table, row in rows for cell in row.items())]:
            if target := world.tables[table].references.get(str(column)):
                wanted[target.table].add(str(value))
        found = defaultdict(dict, {table: titles(session, table, keys) for table, keys in wanted.items()})
        for change in changes:
            found[change.table][change.key] = title_of(session, change.table, change.after or change.before or {})
        return Tried(answer, changes, dict(found), user)


@sandboxed()
def key_for(start: Start, target: Reference, name: str) -> str:
    """Return the key of the one row that a name or an id stands for."""
    with open_session(start) as session:
        try:
            keys = list(Names(SessionLookup(session), target).find(name))
        except BadCell as error:
            raise UserError(f"{in_quotes(name)} {error}") from None
    if len(keys) > 1:
        raise UserError(f"More than one row goes by {in_quotes(name)}. Give its id: {listed(map(str, keys), 'or')}.")
    return str(keys[0])
