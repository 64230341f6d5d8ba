"""Reads what a world starts from: SQL, a SQLite file or a workbook."""

import re
from contextlib import closing

import apsw

from core.files.text import decode
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS_FOR_A_FILE, sandboxed
from goldsmith_runtime.engine.seeds import MAX_ROWS, SQL_SECONDS
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.sql.guard import QUERY, Guard
from goldsmith_runtime.engine.sql.tokens import TEXT, statements, tokeniser
from goldsmith_runtime.engine.world_files.schema import read_schema
from goldsmith_runtime.errors import UserError
from worlds.editor.names import name_for
from worlds.editor.sandboxed.beginning import Beginning, Source, begin
from worlds.editor.sandboxed.questions import OpenQuestions
from worlds.editor.schema_text import with_column

_ROWS = re.compile(r"(INSERT|REPLACE|UPDATE|DELETE)\b", re.I)
_HARD_SPACE = tokeniser(r"[\xa0\u202f]")  # SQL that is pasted from a web page has these.
# What a dump holds besides its tables and rows.
_OF_A_DUMP = re.compile(
    r"""(BEGIN|COMMIT|END|PRAGMA|ANALYZE|DROP\s+(TABLE|INDEX))\b|(CREATE\s+TABLE|INSERT\s+INTO|DELETE\s+FROM)\s+["'`]?sqlite_""",
    re.I,
)


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def read_source(file: str, data: bytes, name: str, title: str, answers: dict[str, str]) -> Beginning:
    """Read a file as the kind that its content shows. `answers` settle a workbook's questions, or an encoding."""
    if data.startswith(b"\xd0\xcf\x11\xe0") or file.lower().endswith((".csv", ".tsv")):
        raise UserError(f"{file}: save it as an xlsx workbook with no password, with a sheet for each table.")
    is_workbook, is_database = data.startswith(b"PK\x03\x04"), data.startswith(b"SQLite format 3\0")
    text, note = ("", "") if is_workbook or is_database else decode(file, data, answers.get("encoding", ""))
    try:
        if is_workbook:
            from worlds.editor.sandboxed.workbooks import from_workbook  # openpyxl is slow to import

            return begin(from_workbook(data, answers), name, title)
        source = _from_database(data) if is_database else _from_sql(text)
        if note:
            source.notes.append(note)
        return begin(source, name, title)
    except OpenQuestions:
        raise
    except UserError as error:
        raise UserError(f"{file}, {re.sub('^schema.sql[,:] ', '', str(error))}") from None


def _from_sql(text: str) -> Source:
    """Split SQL into a schema and the first seed's statements. Both keep the file's line numbers, for errors."""
    text = re.sub("\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    text = _HARD_SPACE.sub(lambda found: " " if found["bare"] else found[0], text)
    schema, inserts, end = [], [], 0
    for start, statement in statements(text):
        whole, end = text[end:start] + statement, start + len(statement)
        blank = "\n" * whole.count("\n")
        is_kept, is_rows = not _OF_A_DUMP.match(statement), bool(_ROWS.match(statement))
        schema.append(whole if is_kept and not is_rows else blank)
        inserts.append(whole if is_kept and is_rows else blank)
    read_schema("".join(schema))  # While an error can still name its line in the file.
    tidy = re.sub(rf"({TEXT})|\n{{3,}}", lambda found: found[1] or "\n\n", "".join(schema)).strip() + "\n"
    return Source(tidy, inserts="".join(inserts))


def _from_database(data: bytes) -> Source:
    # These two bytes say that there is a write-ahead log, which a database in memory cannot have.
    try:
        guard = Guard(data[:18] + b"\1\1" + data[20:])
    except apsw.Error as error:
        raise UserError(f"the database cannot be read: {error}.") from None
    with closing(guard):
        guard.begin(QUERY, SQL_SECONDS)
        try:
            return _read_database(guard)
        except (apsw.Error, UnicodeDecodeError) as error:
            cause = guard.explain(error) if isinstance(error, apsw.Error) else "it holds text that is not valid"
            raise UserError(f"the database cannot be read: {cause}.") from None
        finally:
            guard.end()


def _read_database(guard: Guard) -> Source:
    source = Source("")
    listed = "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*' ORDER BY rowid"
    for kind, name, sql in [map(str, found) for found in guard.db.execute(listed)]:
        if kind in ("view", "trigger"):
            source.notes.append(f"The {kind} {name} was left out, since a world holds only tables.")
            continue
        if re.match(r"CREATE\s+VIRTUAL", sql, re.I):
            raise UserError(f"table {name}: a world cannot hold a virtual table. Drop it from a copy of the file.")
        sql = re.sub(r"(?i)\)\s*WITHOUT\s+ROWID$", ")", sql) + ";\n\n"
        if kind == "table":
            cursor = guard.db.execute(f"SELECT * FROM {quoted(name)} LIMIT {MAX_ROWS + 1}")
            rows = [dict(zip((c[0] for c in cursor.get_description()), row, strict=True)) for row in cursor]
            if not re.search(r"(?i)\bPRIMARY\s+KEY\b", sql):
                key = name_for(f"{name} id", "id", set(re.findall(r"\w+", sql.lower())))
                sql = with_column(sql, name, f"{key} INTEGER PRIMARY KEY")
                rows = [row | {key: number} for number, row in enumerate(rows, 1)]
                source.notes.append(f"The table {name} had no key, so {key} was added.")
            source.rows[name] = rows
        source.schema += sql
    return source
