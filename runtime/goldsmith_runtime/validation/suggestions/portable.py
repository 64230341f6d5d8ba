"""Rewrite suggested SQL for a database that has no `run_changes` view.

The new query works out the changed rows itself, from checksums of the starting data that it carries. A table that it
names has a checksum for each row and each column that it names. Any other table has just one.
"""

import re
from collections.abc import Iterator

from goldsmith_runtime.engine.definition import Column, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import is_compared, sql_name, sql_value
from goldsmith_runtime.task_file.gym_context import domain_of
from goldsmith_runtime.task_file.spec import SqlVerifier

PRIME = 2_147_483_647
MOST_LINES = 100_000
_VIEW = re.compile(r"\brun_changes\b", re.IGNORECASE)


def reads_changes(query: str | None) -> bool:
    return bool(_VIEW.search(query or ""))


def portable(session: Session, verifier: SqlVerifier) -> SqlVerifier:
    """Rewrite one verifier, with the session at its start. Raise a UserError if no query within the limits will do."""
    if not verifier.suggested:  # Other queries may count the view's lines, which the rewrite does not keep.
        raise UserError("It was written by hand.")
    unchecked = (session.world.audit_trail, *domain_of(session.world.name).lacks)
    tables = [table for table in session.world.tables.values() if table.name not in unchecked]
    checksums = _checksums(tables, verifier.query)
    query = f"WITH RECURSIVE\n{checksums}\nSELECT table_name, row_key, checksum FROM sums_now ORDER BY 1, 2, part"
    found = session.query(query, max_rows=MOST_LINES)
    if found.truncated:
        raise UserError("The tables that it reads have too many rows.")
    rows: dict[tuple[str, str], str] = {}
    for table, key, checksum in found.rows:
        rows[table, key] = rows.get((table, key), "") + checksum
    start = ",\n".join(f"({sql_value(table)},{sql_value(key)},'{sums}')" for (table, key), sums in rows.items())
    body = verifier.query.replace("FROM run_changes", "FROM changed_rows")
    # Some servers take only what starts with SELECT.
    query = f"SELECT (WITH RECURSIVE\n{checksums},\n{_CHANGED_ROWS.format(start=start)}\n{body}\n) AS result"
    session.query(query)  # raises if it is too long or too slow
    return verifier.model_copy(update={"query": query})


def _checksums(tables: list[Table], query: str) -> str:
    """Write the SQL that hashes the tables. SQLite has no hash, so text is spelt in digits and folded 18 at a time."""
    digits = "hex(content)"
    for number, letter in enumerate("9ABCDEF"):
        digits = f"replace({digits}, '{letter}', '9{number}')"
    parts = "\n  UNION ALL ".join(part for table in tables for part in _parts(table, query))
    return f"""\
row_parts(table_name, row_key, part, column_name, content) AS (
  {parts}),
folding(table_name, row_key, part, column_name, rest, folded) AS (
  SELECT table_name, row_key, part, column_name, {digits}, length(content) FROM row_parts
  UNION ALL SELECT table_name, row_key, part, column_name, substr(rest, 19),
    (folded * 48271 + CAST(substr(rest, 1, 18) AS INTEGER)) % {PRIME} FROM folding WHERE rest != ''),
sums_now AS (
  SELECT table_name, row_key, part, column_name, printf('%08x', sum(folded * folded % {PRIME}) % {PRIME}) AS checksum
  FROM folding WHERE rest = '' GROUP BY table_name, row_key, part, column_name)"""


def _parts(table: Table, query: str) -> Iterator[str]:
    """Yield a SELECT for each part of a row. Part 0 is the key and every column that the query does not name."""
    by_row = sql_value(table.name) in query
    columns = [column for column in table.columns.values() if column.name in table.key or is_compared(column)]
    named = [c for c in columns if by_row and c.name not in table.key and sql_value(c.name) in query]
    key = f"CAST({_joined(map(sql_name, table.key), ':')} AS TEXT)" if by_row else "''"
    parts = [("", [column for column in columns if column not in named]), *((c.name, [c]) for c in named)]
    for number, (name, held) in enumerate(parts):
        place = f"{sql_value(table.name)}, {key}, {number}, {sql_value(name)}"
        yield f"SELECT {place}, {_joined(map(_spelt, held), ',')} FROM {sql_name(table.name)}"


def _spelt(column: Column) -> str:
    """Write a cell as text that is the same whether a server stores 12 or 12.0, in any version of SQLite."""
    name = sql_name(column.name)
    return f"typeof({name} * 1.0) || printf('%.12g', {name})" if column.type == "number" else f"quote({name} || '')"


def _joined(texts: Iterator[str], between: str) -> str:
    return f" || '{between}' || ".join(texts)


_CHANGED_ROWS = """\
sums_before(table_name, row_key, checksums) AS (VALUES
{start}),
changed_rows(table_name, row_key, operation, column_name) AS (
  SELECT table_name, row_key, CASE WHEN checksums IS NULL THEN 'create' ELSE 'set' END, column_name
  FROM sums_now LEFT JOIN sums_before USING (table_name, row_key)
  WHERE (checksums IS NULL AND part = 0) OR substr(checksums, 8 * part + 1, 8) != checksum
  UNION ALL SELECT table_name, row_key, 'delete', ''
  FROM (SELECT table_name, row_key FROM sums_before EXCEPT SELECT table_name, row_key FROM sums_now))"""
