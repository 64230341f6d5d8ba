"""What the task page asks of a world. These run in the sandbox, so this module does not import Django."""

from collections.abc import Mapping

from verification.judging.case import Case, open_case
from worlds.engine.definition import Row
from worlds.engine.session import Session, open_session
from worlds.engine.state import Start
from worlds.engine.titles import search, titles

OPTIONS_SHOWN = 40


def search_rows(case: Case, world: str, upto: int, table: str, text: str) -> list[tuple[Row, str, str]]:
    """Matching rows, each with its title and a hint that tells look-alikes apart."""
    with open_case(case, upto) as sessions:
        return _search(sessions[world], table, text)


def search_start(start: Start, table: str, text: str) -> list[tuple[Row, str, str]]:
    with open_session(start) as session:
        return _search(session, table, text)


def row_titles(case: Case, world: str, keys: Mapping[str, list[str]]) -> dict[str, dict[str, str]]:
    """Before the gold."""
    with open_case(case, 0) as sessions:
        return {table: titles(sessions[world], table, wanted) for table, wanted in keys.items()}


def _search(session: Session, table: str, text: str) -> list[tuple[Row, str, str]]:
    return [(row, title, _hint(session, table, row)) for row, title in search(session, table, text, OPTIONS_SHOWN)]


def _hint(session: Session, table: str, row: Row) -> str:
    world = session.world
    columns = world.tables[table].columns.values()
    parts = [str(row[column.name]).replace("_", " ") for column in columns if column.choices and row[column.name]][:2]
    parts += [f"not {column.label.lower()}" for column in columns if column.name == "active" and not row[column.name]]
    if world.tenant_table and table != world.tenant_table and (tenant := row.get(world.tenant_column or "")):
        parts += titles(session, world.tenant_table, [tenant]).values()
    return " · ".join(parts)
