"""Read rows from a task's worlds, and name them for messages."""

from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, SqlValue, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.titles import listed_keys, title_of
from goldsmith_runtime.english import shortened, shown
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.runs.stage import Stage


def table_in(stage: Stage, world: str | None, name: str) -> Table | None:
    """Find a table that a task file names, if it exists. No world means the first."""
    found = stage.worlds.get(world or stage.first_world)
    return found.tables.get(name) if found else None


def select_rows(session: Session, table: Table, rest: str, parameters: list[SqlValue], limit: int) -> list[Row]:
    """Return whole rows of a table. `rest` is the SQL after its name, such as a WHERE clause."""
    result = session.query(f"SELECT * FROM {sql_name(table.name)} {rest} LIMIT {limit}", parameters, max_rows=limit)
    return [dict(zip(result.columns, values, strict=True)) for values in result.rows]


def referred_row(session: Session, column: Column, value: Any) -> Row | None:
    if column.references is None or value is None:
        return None
    table = session.world.tables[column.references.table]
    if table.key == (column.references.column,):
        return session.row(table.name, str(value))
    rows = select_rows(session, table, f"WHERE {sql_name(column.references.column)} = ?", [value], 1)
    return rows[0] if rows else None


def values_around(session: Session, table: Table, row: Row) -> list[str]:
    """List what a row and the rows that it refers to hold, apart from their prose."""
    rows = [(table, row)]
    for name, target in table.references.items():
        if other := referred_row(session, table.columns[name], row[name]):
            rows.append((session.world.tables[target.table], other))
    return [
        str(value)
        for own, cells in rows
        for name, value in cells.items()
        if value is not None and own.columns[name].compare != "prose" and not own.columns[name].stamp
    ]


def spoken_title(table: Table, row: Row, title: str) -> str:
    """Shorten a title so that it does not run into the sentence around it, as in "INC-000038 (Printer jam)"."""
    number = str(row[table.title[0]]) if table.title and table.columns[table.title[0]].pattern else ""
    if number and title.startswith(f"{number} "):
        return f"{number} ({shortened(title.removeprefix(number).lstrip(' ·'))})"
    return shortened(title)


class RowNames:
    """Names rows, and the cells that refer to them, as the worlds stand at the time of asking."""

    def __init__(self, sessions: dict[str, Session]) -> None:
        self._sessions = sessions

    def title(self, world: str, table: Table, row: Row) -> str:
        return spoken_title(table, row, title_of(self._sessions[world], table, row))

    def row_name(self, world: str, table: Table, row: Row) -> str:
        """Name a row with its kind, as in "user Aisha Williams"."""
        return f"{table.noun} {self.title(world, table, row)}"

    def value(self, world: str, column: Column, value: object) -> str:
        """Spell a cell as a person reads it, with a name in place of an id."""
        session = self._sessions[world]
        if column.references and not column.choices and (row := referred_row(session, column, value)):
            return self.title(world, session.world.tables[column.references.table], row)
        names = [self.listed_row(world, column, key) for key in listed_keys(column, value)]
        return ", ".join(names) or shown(column, value)

    def listed_row(self, world: str, column: Column, key: str) -> str:
        """Name one row of a cell that lists rows."""
        session = self._sessions[world]
        table = session.world.tables[column.lists or ""]
        row = session.row(table.name, key)
        return self.title(world, table, row) if row else key
