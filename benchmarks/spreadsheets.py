"""Times writing a large table and reading it back through the sandbox: python -m benchmarks.spreadsheets [ROWS]."""

import json
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.world_files import bundled_folder, pack_world
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from worlds.spreadsheets.reading import read_for_starts
from worlds.spreadsheets.writing import write_csv, write_xlsx


def main(count: int, folder: Path) -> None:
    world = bundled_world("itsm")
    seed = json.loads((bundled_folder("itsm") / "seeds/harbourline.json").read_bytes())
    start = Start(folder / "world", folder / "seed", None, DEFAULT_CLOCK)
    start.world_file.write_bytes(pack_world(bundled_folder("itsm")))
    start.seed_file.write_bytes(pack_seed(world, seed))
    for name in ("configuration_item", "incident"):
        table = world.tables[name]
        patterns = {column.name: column.pattern for column in table.columns.values() if column.pattern}
        rows = [
            row | {column: pattern.format(number) for column, pattern in patterns.items()}
            for number, row in enumerate(islice(cycle(seed[name]), count), 1)
        ]
        for write in (write_csv, write_xlsx):
            began = perf_counter()
            data = write(table, rows)
            written = perf_counter()
            reading = read_for_starts([start], name, data)
            read = perf_counter()
            if [row.values for row in reading.rows] != rows:
                sys.exit(f"{name} did not read back unchanged.")
            size = f"{len(table.columns)} columns, {len(data) / 1e6:.0f} MB"
            print(f"{name}, {write.__name__} ({size}): write {written - began:.1f} s, read {read - written:.1f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch))
