"""One page of a table: searched, filtered and sorted."""

import math
from dataclasses import dataclass, field

from authoring.data.sandboxed import layout
from authoring.data.sandboxed.reading import Moment, Titles, titles_around, without_secrets
from authoring.data.sandboxed.related import Referrers, referrers_of
from goldsmith_runtime.engine.definition import Column, Row, Table, World
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.sql.searching import holds_word
from goldsmith_runtime.engine.state import Changes, SeedProblem
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.judging.conditions import where_sql
from goldsmith_runtime.judging.values import sql_list, sql_value
from goldsmith_runtime.letters import folded
from goldsmith_runtime.task_file.spec import Condition

PAGE_ROWS = 50
SAMPLE_ROWS = 100
MAX_WORDS = 8


@dataclass(frozen=True)
class View:
    """Which rows and columns of a table a page asks for, and in what order."""

    table: str
    search: str = ""
    filters: list[Condition] = field(default_factory=list)
    only_changed: bool = False
    sort: str = ""
    descending: bool = False
    all_columns: bool = False
    page: int | None = None  # None: the page that holds `marked`, or else the first
    marked: str = ""  # the key of the row to point out
    is_open: bool = False  # whether that row's panel is open

    @property
    def narrows(self) -> bool:
        return bool(self.search or self.filters or self.only_changed)


@dataclass(frozen=True)
class Grid:
    counts: dict[str, int]
    matching: int
    page: int
    rows: list[Row]
    columns: list[str]
    tucked_away: list[str]
    changes: Changes  # the task's against its seed, or the gold's so far
    marked: Row | None
    referrers: list[Referrers]
    titles: Titles
    problems: list[SeedProblem]


@sandboxed()
def read_grid(moment: Moment, view: View) -> Grid:
    with moment.open() as session:
        world, table = session.world, session.world.tables[view.table]
        changes = _changes(moment, session)
        counts = {name: session.db.execute(f"SELECT count(*) FROM {quoted(name)}").get for name in world.tables}
        matching, page, rows = _page(session, table, view, changes, counts[table.name])
        marked = session.row(table.name, view.marked) if view.marked else None
        sample = session.rows(table.name, limit=SAMPLE_ROWS)
        ordered = layout.by_use(world, table, sample)
        shown = (
            ordered if view.all_columns else layout.worth_showing(table, ordered, sample + rows, _wanted(view, changes))
        )
        named = [*rows, *filter(None, [marked]), *({one.column: one.value} for one in view.filters if one.value)]
        return Grid(
            counts=counts,
            matching=matching,
            page=page,
            rows=[without_secrets(table, row) for row in rows],
            columns=[column.name for column in shown],
            tucked_away=[column.name for column in ordered if column not in shown],
            changes=changes,
            marked=marked and without_secrets(table, marked),
            referrers=referrers_of(session, table, marked) if marked and view.is_open else [],
            titles=titles_around(session, [(table, row) for row in named]),
            problems=session.problems,
        )


def all_rows(moment: Moment, session: Session, view: View) -> list[Row]:
    """Return the rows of all pages of the view."""
    table = session.world.tables[view.table]
    where, order = _where(session, table, view, _changes(moment, session)), _order(session.world, table, view)
    return list(storage.select(session.db, table, f"{where} ORDER BY {order}").values())


def _changes(moment: Moment, session: Session) -> Changes:
    if moment.upto is None:
        return moment.case.starts[moment.world].changes
    return as_task_changes(session.world, session.changes())


def _wanted(view: View, changes: Changes) -> set[str]:
    edits = [entry.get("set") for entry in changes.get(view.table, {}).values()]
    edited = [name for values in edits if isinstance(values, dict) for name in values if not name.endswith(layout.COPY)]
    return {view.sort, *(condition.column for condition in view.filters), *edited}


def _page(session: Session, table: Table, view: View, changes: Changes, count: int) -> tuple[int, int, list[Row]]:
    """Return how many rows match, the page's number and its rows."""
    db, name = session.db, quoted(table.name)
    order = _order(session.world, table, view)
    places: list[int] | None = None
    if view.narrows:
        # One scan gives both the count and the page.
        found = db.execute(f"SELECT rowid FROM {name} WHERE {_where(session, table, view, changes)} ORDER BY {order}")
        places = [place for (place,) in found]
        count = len(places)
    page = view.page or (1 if view.narrows or view.sort else _page_of(session, table, view.marked))
    page = max(1, min(page, math.ceil(count / PAGE_ROWS)))
    first = (page - 1) * PAGE_ROWS
    if places is None:
        found = db.execute(f"SELECT rowid FROM {name} ORDER BY {order} LIMIT ? OFFSET ?", (PAGE_ROWS, first))
        places = [place for (place,) in found]
    else:
        places = places[first : first + PAGE_ROWS]
    rows = storage.holding(db, table, "rowid", places)
    return count, page, [rows[place] for place in places]


def _page_of(session: Session, table: Table, key: str) -> int:
    for place in storage.with_key(session.db, table, key) if key else ():
        before: int = session.db.execute(f"SELECT count(*) FROM {quoted(table.name)} WHERE rowid < ?", [place]).get
        return before // PAGE_ROWS + 1
    return 1


def _where(session: Session, table: Table, view: View, changes: Changes) -> str:
    tests = [where_sql(table, view.filters)]
    if view.only_changed:
        places = [place for key in changes.get(table.name, {}) for place in storage.with_key(session.db, table, key)]
        tests.append(f"rowid IN ({', '.join(map(str, places))})")
    tests += [_holds(session, table, word) for word in view.search.split()[:MAX_WORDS]]
    return " AND ".join(tests)


def _holds(session: Session, table: Table, word: str) -> str:
    """Build SQL that tests whether the word is in a row, or in the name of a row that it refers to.

    Choices and references are matched once, not once a row, and most of them then need no test at all.
    """
    tests, own = [], []
    for name, column in table.columns.items():
        if column.references:
            target = session.world.tables[column.references.table]
            named = holds_word([column.references.column, *target.title], word)
            found = f"SELECT {quoted(column.references.column)} FROM {quoted(target.name)} WHERE {named}"
            if session.db.execute(f"SELECT EXISTS ({found})").get:
                tests.append(f"{quoted(name)} IN ({found})")
        elif column.choices:
            if choices := [one for one in column.choices + column.former_choices if folded(word) in folded(one)]:
                tests.append(f"{quoted(name)} IN {sql_list(choices)}")
        elif not (column.secret or column.type == "boolean" or layout.is_bookkeeping(table, column)):
            own.append(name)
    return f"({' OR '.join([*tests, holds_word(own, word) if own else 'FALSE'])})"


def _order(world: World, table: Table, view: View) -> str:
    if not view.sort:
        return "rowid"
    key = _sort_key(world, table, table.columns[view.sort])
    return f"{key} {'DESC' if view.descending else 'ASC'} NULLS LAST, rowid"


def _sort_key(world: World, table: Table, column: Column) -> str:
    name = quoted(column.name)
    if column.choices:  # in the order that the schema lists them, which is usually a lifecycle or a scale
        ranks = " ".join(f"WHEN {sql_value(choice)} THEN {rank}" for rank, choice in enumerate(column.choices))
        return f"CASE {name} {ranks} END"
    if column.references:
        target = world.tables[column.references.table]
        match = f"other.{quoted(column.references.column)} = {quoted(table.name)}.{name}"
        title = f"concat_ws(' ', {', '.join(map(quoted, target.title))})"
        return f"(SELECT {title} FROM {quoted(target.name)} AS other WHERE {match}) COLLATE NOCASE"
    if column.pattern:  # so that INC_1000 comes after INC_999
        return f"format('%30s', {name})"
    return f"datetime({name})" if column.type == "instant" else f"{name} COLLATE NOCASE"
