from dataclasses import dataclass, field

from authoring.data.sandboxed.reading import Moment
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.sql.queries import QueryError

MAX_ROWS = 500
MAX_CELL_CHARACTERS = 500


@dataclass(frozen=True)
class Outcome:
    columns: list[str] = field(default_factory=list)
    rows: list[list[str | None]] = field(default_factory=list)
    truncated: bool = False
    error: str = ""
    offset: int | None = None


@sandboxed()
def run_query(moment: Moment, sql: str) -> Outcome:
    with moment.open() as session:
        try:
            result = session.query(sql, max_rows=MAX_ROWS, masked=True)
        except QueryError as error:
            return Outcome(error=str(error), offset=error.offset)
    return Outcome(result.columns, [[_text(value) for value in row] for row in result.rows], result.truncated)


def _text(value: object) -> str | None:
    if value is None:
        return None
    text = f"{len(value):,} bytes" if isinstance(value, bytes) else str(value)
    return text if len(text) <= MAX_CELL_CHARACTERS else text[:MAX_CELL_CHARACTERS] + "…"
