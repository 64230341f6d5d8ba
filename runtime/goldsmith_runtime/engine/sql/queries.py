"""Runs one read-only query that a user wrote."""

from collections.abc import Mapping, Sequence

import apsw

from goldsmith_runtime.engine.definition import SqlValue
from goldsmith_runtime.engine.sql import error_offset
from goldsmith_runtime.engine.sql.guard import Guard, Rights
from goldsmith_runtime.engine.sql.tokens import statement_start, statements
from goldsmith_runtime.engine.state import QueryResult
from goldsmith_runtime.errors import UserError

SECONDS = 1.5
MAX_ROWS = 1000
MAX_SQL_CHARACTERS = 200_000
MAX_RESULT_CHARACTERS = 20_000_000

Parameters = Sequence[SqlValue] | Mapping[str, SqlValue]


class QueryError(UserError):
    """A query failed. `offset` is the character at fault, where SQLite knows it."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


class QueryTimeout(QueryError):
    def __init__(self, message: str = f"The query ran for more than {SECONDS:g} seconds and was stopped.") -> None:
        super().__init__(message)


def run_query(guard: Guard, sql: str, parameters: Parameters, rights: Rights, max_rows: int) -> QueryResult:
    # SQLite asks the authorizer only when it prepares a statement, and prepared statements are cached by their text.
    # This opening keeps a query from reusing one that was prepared with other rights.
    opening = "/* masked */" if rights.hidden else "/* query */"
    text = opening + _one_statement(sql)
    columns: list[str] = []

    def describe(cursor: apsw.Cursor, *_: object) -> bool:
        if cursor.is_explain or not cursor.is_readonly or not cursor.get_description():
            raise QueryError(_sentence(rights.rule))
        columns.extend(name for name, _ in cursor.get_description())
        return True

    cursor = guard.db.cursor()
    cursor.exec_trace = describe
    guard.begin(rights, SECONDS, watch=sql)
    try:
        return _result(columns, cursor.execute(text, parameters or None), max_rows)
    except apsw.InterruptError:
        raise QueryTimeout from None
    except (apsw.Error, MemoryError) as error:
        offset = error_offset(error, text)
        raise QueryError(_sentence(guard.explain(error)), offset and offset - len(opening)) from None
    except UnicodeError:
        raise QueryError("The query or its result holds text that is not valid Unicode.") from None
    finally:
        guard.end()
        cursor.close(force=True)


def _one_statement(sql: str) -> str:
    if len(sql) > MAX_SQL_CHARACTERS:
        raise QueryError(f"A query may have up to {MAX_SQL_CHARACTERS:,} characters.")
    if "\0" in sql:
        raise QueryError("The query holds a zero byte.", sql.index("\0"))
    if statement_start(sql) == len(sql):
        raise QueryError("The query is empty.")
    if ";" not in (bare := sql.rstrip("; \t\r\n")):
        return bare
    (start, first), *others = statements(sql)
    if others:
        raise QueryError("A query is one statement, and this has a second.", others[0][0])
    return " " * start + first


def _result(columns: list[str], cursor: apsw.Cursor, max_rows: int) -> QueryResult:
    rows: list[tuple[SqlValue, ...]] = []
    size = 0
    for row in cursor:
        if len(rows) == max_rows or size > MAX_RESULT_CHARACTERS:
            return QueryResult(columns, rows, truncated=True)
        size += sum([len(value) for value in row if isinstance(value, str | bytes)])
        rows.append(row)
    return QueryResult(columns, rows)


def _sentence(clause: str) -> str:
    return f"The query failed: {clause[:300]}."
