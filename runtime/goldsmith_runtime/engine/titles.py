"""Gives rows the titles that people know them by, and searches them."""

from collections.abc import Iterable

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.sql.searching import holds_word
from goldsmith_runtime.engine.values import parsed_json

_MAX_WORDS = 8


def title_of(session: Session, table: str | Table, row: Row, *, follow: bool = True) -> str:
    """Return a row's title, such as "Aisha Williams". With `follow`, a reference in it is shown by its row's title."""
    table, parts = _table(session, table), []
    for column in table.title:
        value = row.get(column)
        if value is None or value == "":
            continue
        if follow and (reference := table.references.get(column)):
            for other in session.rows(reference.table, f"{quoted(reference.column)} = ?", (value,)):
                value = title_of(session, reference.table, other, follow=False)
        parts.append(str(value))
    separator = " · " if table.references.keys() & table.title else " "
    return separator.join(parts) or table.key_of(row)


def titles(session: Session, table: str | Table, keys: Iterable[str]) -> dict[str, str]:
    """Return the title of each row by its key, leaving out keys that have no row."""
    name = _table(session, table).name
    return {key: title_of(session, name, row) for key in keys if (row := session.row(name, str(key)))}


def listed_keys(column: Column, value: object) -> list[str]:
    """Return the keys in a cell that lists rows of another table. A cell that holds anything else has none."""
    items = parsed_json(value) if column.lists else None
    return [str(item) for item in items] if isinstance(items, list) else []


def search(session: Session, table: str | Table, text: str, limit: int) -> list[tuple[Row, str]]:
    """Find the rows that hold every word, with their titles. Matches of the key come first, then of the title."""
    table = _table(session, table)
    words = text.split()[:_MAX_WORDS]
    exact = session.row(table.name, text.strip())
    found = {table.key_of(exact): exact} if exact else {}
    anywhere = [name for name, column in table.columns.items() if column.type == "text" and not column.secret]
    for columns in ((*table.key, *table.title), (*table.title, *anywhere)):
        if len(found) < limit:
            condition = " AND ".join(_holds(session, table, columns, word) for word in words)
            for row in session.rows(table.name, condition or "1", (), limit):
                found.setdefault(table.key_of(row), row)
    return [(row, title_of(session, table, row)) for row in list(found.values())[:limit]]


def _holds(session: Session, table: Table, columns: Iterable[str], word: str) -> str:
    tests = []
    for column in dict.fromkeys(columns):
        tests.append(holds_word([column], word))
        if column in table.title and (reference := table.references.get(column)):
            named = holds_word(session.world.tables[reference.table].title, word)
            tests.append(
                f"{quoted(column)} IN (SELECT {quoted(reference.column)} FROM {quoted(reference.table)} WHERE {named})"
            )
    return f"({' OR '.join(tests)})"


def _table(session: Session, table: str | Table) -> Table:
    return session.world.tables[table] if isinstance(table, str) else table
