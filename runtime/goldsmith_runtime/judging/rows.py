"""Finding rows by name, and names for rows, in the worlds as they now stand."""

from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.titles import listed_keys, title_of
from goldsmith_runtime.english import noun, shortened, shown
from goldsmith_runtime.judging.values import sql_name


def select_rows(session: Session, table: Table, rest: str, parameters: list[Any], limit: int) -> list[Row]:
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


def spoken_title(table: Table, row: Row, title: str) -> str:
    """A title that does not run into the sentence around it: "INC-000038 (Printer jam)"."""
    number = str(row[table.title[0]]) if table.title and table.columns[table.title[0]].pattern else ""
    if number and title.startswith(f"{number} "):
        return f"{number} ({shortened(title.removeprefix(number).lstrip(' ·'))})"
    return shortened(title)


class RowNames:
    def __init__(self, sessions: dict[str, Session]) -> None:
        self._sessions = sessions

    def title(self, world: str, table: Table, row: Row) -> str:
        return spoken_title(table, row, title_of(self._sessions[world], table, row))

    def row_name(self, world: str, table: Table, row: Row) -> str:
        """Such as "user Aisha Williams"."""
        return f"{noun(table)} {self.title(world, table, row)}"

    def value(self, world: str, column: Column, value: Any) -> str:
        """A cell as a person reads it: a name in place of an id."""
        session = self._sessions[world]
        if column.references and not column.choices and (row := referred_row(session, column, value)):
            return self.title(world, session.world.tables[column.references.table], row)
        return ", ".join(self.listed_row(world, column, key) for key in listed_keys(column, value)) or shown(
            column, value
        )

    def listed_row(self, world: str, column: Column, key: str) -> str:
        """The name of a row in a cell that lists rows."""
        session = self._sessions[world]
        table = session.world.tables[column.lists or ""]
        row = session.row(table.name, key)
        return self.title(world, table, row) if row else key
