from authoring.data.sandboxed.reading import Moment
from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.sql import quoted


@sandboxed()
def page_of_rows(moment: Moment, name: str, offset: int, limit: int) -> tuple[int, list[Row]]:
    """Return how many rows the table has, and some of them. Secret columns read as empty."""
    with moment.open() as session:
        booleans = session.world.tables[name].booleans
        [(count,)] = session.query(f"SELECT COUNT(*) FROM {quoted(name)}").rows
        sql = f"SELECT * FROM {quoted(name)} ORDER BY rowid LIMIT ? OFFSET ?"
        found = session.query(sql, (limit, offset), max_rows=limit, masked=True)

    def typed(column: str, value: object) -> object:
        return bool(value) if column in booleans and value is not None else value

    return count, [
        {column: typed(column, value) for column, value in zip(found.columns, row, strict=True)} for row in found.rows
    ]
