"""Inputs that are past one limit each, and where they can be, well within the others. See `benchmarks.refusals`."""

import io
import json
import sqlite3
import struct
import zipfile
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

import openpyxl
import pyarrow
import pyarrow.parquet

MB = 1_000_000
TASK = {"format": "goldsmith-task/1", "id": "a", "worlds": [{"world": "itsm", "seed": "harbourline"}]}
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n{})"
SHEET = "xl/worksheets/sheet1.xml"

Way = Literal["import", "read-rows", "grade", "new task", "new world", "visitor", "gym seed", "gym query", "MCP"]


@dataclass(frozen=True)
class Oversized:
    name: str
    way: Way
    file: str
    make: Callable[[], bytes]
    refusal: str  # words that it must have


def empty_lists(megabytes: int) -> bytes:
    return b"[" + b"[]," * (megabytes * MB // 3) + b"[]]"


def task(**more: Any) -> bytes:
    return json.dumps(TASK | more, separators=(",", ":")).encode()


def zipped(members: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def understated() -> bytes:
    """Build a zip whose list of members says that 400 MB of spaces are 1,000 bytes."""
    data = bytearray(zipped({"a.json": b" " * 400 * MB}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 1000)
    return bytes(data)


def crowded() -> bytes:
    """Build a zip that lists one member 1,800,000 times."""
    data = zipped({"a": b""})
    start, end = data.rindex(b"PK\x01\x02"), data.rindex(b"PK\x05\x06")
    listing, ending = data[start:end] * 1_800_000, bytearray(data[end:])
    struct.pack_into("<I", ending, 12, len(listing))
    return data[:start] + listing + ending


def parquet(column: Any) -> bytes:
    table = pyarrow.table({"raw": column})
    pyarrow.parquet.write_table(
        table, output := io.BytesIO(), compression="zstd", store_schema=False, dictionary_pagesize_limit=10 * MB
    )
    return output.getvalue()


def repeated(count: int) -> Any:
    """Build a column that repeats one megabyte, which Parquet stores once."""
    return pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, count), ["x" * MB])


def in_one_cell(values: Any) -> Any:
    return pyarrow.ListArray.from_arrays([0, len(values)], values)


def workbook(part: str, before: bytes, added: bytes) -> bytes:
    book = openpyxl.Workbook()
    book.worksheets[0].append(["name"])
    book.save(output := io.BytesIO())
    with zipfile.ZipFile(output) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {part: parts[part].replace(before, added + before, 1)})


def world(about: str) -> bytes:
    return zipped({"w/schema.sql": b"CREATE TABLE t (id INTEGER PRIMARY KEY);", "w/world.yaml": about.encode()})


def aliases() -> str:
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x'] * 10)}]" for n in range(12)]
    return "\n".join(lines)


def roles(value: str, last: int | None = None) -> bytes:
    counting = COUNTING.format(f" WHERE i < {last}" if last else "")
    return f"INSERT INTO role (role_id, name) {counting} SELECT 'ROLE_' || i, {value} FROM n;".encode()


def database() -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")
        db.execute(f"INSERT INTO t {COUNTING.format(' WHERE i < 3000000')} SELECT i FROM n")
        db.commit()
        return db.serialize()


def request(**fields: Any) -> bytes:
    return json.dumps(fields).encode()


ROW = b"<row><c><v>1</v></c></row>"
ENDLESS = f"{COUNTING.format('')} SELECT max(i) FROM n"
HOARDING = f"{COUNTING.format('')} SELECT printf('%.*c', 5000000, 'x') || i AS x FROM n ORDER BY x"

INPUTS = [
    Oversized("A file of 101 MB", "import", "a.json", lambda: b" " * 101 * MB, "larger than 100 MB"),
    Oversized("99 MB of `[[],[],…]`", "import", "a.json", lambda: empty_lists(99), "more than 5,000,000 values"),
    Oversized("JSON nested a million deep", "import", "a.json", lambda: b"[" * MB, "nested more than 64 deep"),
    Oversized("99 MB of JSON lines", "import", "a.jsonl", lambda: b"0\n" * 49 * MB, "1,000,000 lines"),
    Oversized("A task with 501 steps", "import", "a.json", lambda: task(gold=[{"name": "a"}] * 501), "up to 500 steps"),
    Oversized("A task with 4,000,000 tags", "import", "a.json", lambda: task(tags=[0] * 4 * MB), "1,000,000 values"),
    Oversized("A task with 900,000 faults", "import", "a.json", lambda: task(tags=[0] * 900_000), "do not fit"),
    Oversized("A zip of 400 MB of spaces", "import", "a.zip", lambda: zipped({"a.json": b" " * 400 * MB}), "100 MB"),
    Oversized("The same, stating 1,000 bytes", "import", "a.zip", understated, "damaged"),
    Oversized("A zip of 1,800,000 files", "import", "a.zip", crowded, "more than 100,000 files"),
    Oversized("A zip in a zip", "import", "a.zip", lambda: zipped({"b.zip": crowded()}), "no task, seed or policy"),
    Oversized(
        "A zip of seeds that are each within the limit",
        "import",
        "a.zip",
        lambda: zipped({f"{n}.json": b'{"role":' + empty_lists(7) + b"}" for n in range(50)}),
        "passes 25,000,000 values",
    ),
    Oversized("Parquet of 50 GB in rows", "import", "a.parquet", lambda: parquet(repeated(50_000)), "unpacks to over"),
    Oversized(
        "Parquet of 50 GB in one cell",
        "import",
        "a.parquet",
        lambda: parquet(in_one_cell(repeated(50_000))),
        "unpacks to over",
    ),
    Oversized(
        "Parquet of 20,000,000 nulls in one cell",
        "import",
        "a.parquet",
        lambda: parquet(in_one_cell(pyarrow.nulls(20 * MB, pyarrow.bool_()))),
        "unpacks to over",
    ),
    Oversized("YAML aliases for 10¹² values", "import", "a.zip", lambda: world(aliases()), "100,000 values"),
    Oversized("YAML nested a million deep", "import", "a.zip", lambda: world("[" * MB), "nest"),
    Oversized("2 MB of YAML values", "import", "a.zip", lambda: world(f"[{'0,' * 990_000}]"), "100,000 values"),
    Oversized("SQL for 1,000,001 rows", "import", "a.sql", lambda: roles("i", MB + 1), "1,000,000 rows"),
    Oversized("SQL for rows without end", "import", "a.sql", lambda: roles("i"), "1,000,000 rows"),
    Oversized("SQL for 5 MB a row", "import", "a.sql", lambda: roles("printf('%.*c', 5000000, 'x') || i"), "memory"),
    Oversized("CSV of 49,000,000 lines", "read-rows", "a.csv", lambda: b"a\n" * 49 * MB, "2,000,000 lines"),
    Oversized("CSV of 99 MB of commas", "read-rows", "a.csv", lambda: b"name" + b"," * 99 * MB, "10,000,000 cells"),
    Oversized("CSV of 200,001 rows", "read-rows", "a.csv", lambda: b"name\n" + b"a\n" * 200_001, "200,000 rows"),
    Oversized("Rows as 99 MB of `[[],[],…]`", "read-rows", "a.json", lambda: empty_lists(99), "5,000,000 values"),
    Oversized(
        "xlsx of 401 MB unpacked",
        "read-rows",
        "a.xlsx",
        lambda: workbook(SHEET, b"</sheetData>", b" " * 401 * MB),
        "more than 400 MB",
    ),
    Oversized(
        "xlsx of 1,000,000 rows",
        "read-rows",
        "a.xlsx",
        lambda: workbook(SHEET, b"</sheetData>", ROW * MB),
        "200,000 rows",
    ),
    Oversized(
        "xlsx of 9,000,000 cells in a row",
        "read-rows",
        "a.xlsx",
        lambda: workbook(SHEET, b"</row>", b"<c/>" * 9 * MB),
        "cells",
    ),
    Oversized(
        "xlsx of 20,000,000 styles",
        "read-rows",
        "a.xlsx",
        lambda: workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 20 * MB),
        "too many styles",
    ),
    Oversized("Runs as 99 MB of `[[],[],…]`", "grade", "a.jsonl", lambda: empty_lists(99), "20,000,000 values"),
    Oversized(
        "A run of 5,001 calls",
        "grade",
        "a.jsonl",
        lambda: request(task="a", calls=[{"name": "a"}] * 5001),
        "5,000 calls",
    ),
    Oversized("100 MB from a visitor", "visitor", "a.json", lambda: b" " * 100 * MB, "Sign in to send more"),
    Oversized("A body of 100 MB", "new task", "", lambda: b" " * 100 * MB, "more than Goldsmith takes"),
    Oversized("A body of 20 MB of `[[],[],…]`", "new task", "", lambda: empty_lists(20), "1,000,000 values"),
    Oversized("A SQLite file of 3,000,000 rows", "new world", "a.db", database, "1,000,000 rows"),
    Oversized(
        "A schema of 501 tables",
        "new world",
        "a.sql",
        lambda: b"".join(b"CREATE TABLE t%d (id INTEGER PRIMARY KEY);" % n for n in range(501)),
        "500 tables",
    ),
    Oversized(
        "A table made by a query without end",
        "new world",
        "a.sql",
        lambda: f"CREATE TABLE t AS {ENDLESS};".encode(),
        "5 seconds",
    ),
    Oversized("99 MB of `[[],[],…]` to the gym", "gym seed", "", lambda: empty_lists(99), "100,000 values"),
    Oversized("A query without end", "gym query", "", lambda: request(query=ENDLESS), "1.5 seconds"),
    Oversized("A query that sorts 5 MB a row", "gym query", "", lambda: request(query=HOARDING), "The query"),
    Oversized("An MCP message of 99 MB", "MCP", "", lambda: empty_lists(99), "up to 2 MB"),
]
