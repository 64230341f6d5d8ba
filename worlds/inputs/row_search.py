"""Finding rows by name, for a field that refers to one. This runs in the sandbox."""

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session, open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import search, titles

OPTIONS_SHOWN = 40


@sandboxed()
def search_start(start: Start, table: str, text: str) -> list[tuple[Row, str, str]]:
    with open_session(start) as session:
        return matching_rows(session, table, text)


def matching_rows(session: Session, table: str, text: str) -> list[tuple[Row, str, str]]:
    return [(row, title, _hint(session, table, row)) for row, title in search(session, table, text, OPTIONS_SHOWN)]


def _hint(session: Session, table: str, row: Row) -> str:
    world = session.world
    columns = world.tables[table].columns.values()
    parts = [str(row[column.name]).replace("_", " ") for column in columns if column.choices and row[column.name]][:2]
    parts += [f"not {column.label.lower()}" for column in columns if column.name == "active" and not row[column.name]]
    if world.tenant_table and table != world.tenant_table and (tenant := row.get(world.tenant_column or "")):
        parts += titles(session, world.tenant_table, [tenant]).values()
    return " · ".join(parts)
