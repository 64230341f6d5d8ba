"""Times `goldsmith import` of a 4 MB SQL seed and of a 40 MB one, start-up included.

Run it from the project's root, with DATABASE_URL set: python -m benchmarks.seeds
"""

import json
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from goldsmith_runtime.engine.definition import Column, Table
from goldsmith_runtime.engine.sql import literal
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_outline
from tests.site import Site, throwaway_database

WORLD = "itsm"
SMALL_MB, LARGE_MB = 4, 40
ROUNDS = 3
MOST_SECONDS, MOST_TIMES = 2, 12
# Published seeds have one INSERT for a table, and a database's dump has one for a row.
SHAPES = {"An INSERT for each table": False, "An INSERT for each row": True}


def spelt(table: Table, column: Column, value: Any, copy: int) -> str:
    """Write a value as SQL. Each copy of a row has keys of its own, and refers to the rows of its own copy."""
    if value is None:
        return "NULL"
    if column.type == "instant":
        return f"datetime({literal(value)})"
    is_name = column.references or any(column.name in names for names in (table.key, *table.unique))
    return literal(f"{value}{copy:04}" if is_name else value)


def seed_sql(copies: range, *, row_by_row: bool) -> str:
    """Write the world's own seed that many times over, as SQL."""
    seed = json.loads((bundled_folder(WORLD) / "seeds" / "harbourline.json").read_bytes())
    statements = []
    for name, table in bundled_outline(WORLD).tables.items():
        opening = f"INSERT INTO {name} ({', '.join(table.columns)}) VALUES"
        rows = [
            f"({', '.join(spelt(table, column, row.get(column.name), copy) for column in table.columns.values())})"
            for copy in copies
            for row in seed[name]
        ]
        statements += [f"{opening} {row};" for row in rows] if row_by_row else [opening, ",\n".join(rows) + ";"]
    return "\n".join(statements)


def write_seed(file: Path, megabytes: int, first_copy: int, *, row_by_row: bool) -> Path:
    one, two = (len(seed_sql(range(copies), row_by_row=row_by_row)) for copies in (1, 2))
    copies = range(first_copy, first_copy + math.ceil(megabytes * 1e6 / (two - one)))
    file.write_text(seed_sql(copies, row_by_row=row_by_row), encoding="utf-8")
    return file


def seconds_to_import(files: list[Path]) -> list[float]:
    """Time the import of each file in turn, beginning with an empty home and database."""
    taken = []
    with tempfile.TemporaryDirectory() as folder, throwaway_database() as variables:
        site = Site(Path(folder), variables)
        for file in files:
            began = time.monotonic()
            ended = site.run("import", file, "--json")
            taken.append(time.monotonic() - began)
            assert ended.returncode == 0 and json.loads(ended.stdout)["outcome"] == "created", ended.stderr
    return taken


def measure(folder: Path, *, row_by_row: bool) -> bool:
    # No two have the same rows, since content that is stored already is not stored again.
    files = [
        write_seed(folder / f"{number}.sql", megabytes, number, row_by_row=row_by_row)
        for number, megabytes in enumerate((SMALL_MB, SMALL_MB, LARGE_MB))
    ]
    first, small, large = map(statistics.median, zip(*(seconds_to_import(files) for _ in range(ROUNDS)), strict=True))
    print(f"  {SMALL_MB} MB: {small:.2f} s (mark: under {MOST_SECONDS} s), or {first:.2f} s as a site's first command")
    print(f"  {LARGE_MB} MB: {large:.2f} s, {large / small:.1f} times as long (mark: at most {MOST_TIMES})")
    return small < MOST_SECONDS and large <= MOST_TIMES * small


def main() -> int:
    met = True
    for shape, row_by_row in SHAPES.items():
        print(f"{shape}, median of {ROUNDS}:")
        with tempfile.TemporaryDirectory() as folder:
            met &= measure(Path(folder), row_by_row=row_by_row)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
