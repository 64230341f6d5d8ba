"""Times the world engine on the bundled ITSM seed, as it is and with 100,000 more incidents.

Run it from the project's root: python -m benchmarks.engine
"""

import hashlib
import json
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import Rows, pack_seed, seed_from_json
from goldsmith_runtime.engine.session import Session, open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.world_files import bundled_folder, pack_world

MORE_INCIDENTS = 100_000
CALLS = [
    ("find_incident_by_number", {"number": "INC-000039"}),
    ("get_user", {"user_id": "USER_003"}),
    ("update_incident", {"incident_id": "INC_039", "impact": "high", "assigned_to": "USER_003"}),
    ("create_incident", {"caller_id": "USER_019", "short_description": "The label printer jams"}),
]


def milliseconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append((perf_counter() - began) * 1000)
    return statistics.median(times)


def stored(folder: Path, content: bytes) -> Path:
    path = folder / hashlib.sha256(content).hexdigest()
    path.write_bytes(content)
    return path


def grown(rows: Rows, more: int) -> Rows:
    first = rows["incident"][0]
    copies = [first | {"incident_id": f"INC_{n}", "number": f"INC-{n:06}"} for n in range(1000, 1000 + more)]
    return rows | {"incident": rows["incident"] + copies}


def reopen(start: Start) -> None:
    with open_session(start) as session:
        assert not session.problems, session.problems


def play(session: Session) -> None:
    with session.branch():
        for name, arguments in CALLS:
            answer = session.call(name, arguments)
            assert answer.ok, answer.error
        assert session.query("SELECT count(DISTINCT row_key) FROM run_changes").rows == [(2,)]


def measure(start: Start) -> dict[str, float]:
    edited = replace(start, changes={"incident": {"INC_036": {"set": {"caller_id": "USER_035"}}}})
    figures = {
        "first opening": milliseconds(lambda: reopen(start)),
        "opening again": milliseconds(lambda: reopen(start), 21),
        "opening with changes": milliseconds(lambda: reopen(edited), 21),
    }
    with open_session(start) as session:
        return figures | {"four calls, a query and a rollback": milliseconds(lambda: play(session), 501)}


def main(folder: Path) -> None:
    world_file = stored(folder, pack_world(bundled_folder("itsm")))
    world = load_world(world_file)
    rows = seed_from_json(world, json.loads((bundled_folder("itsm") / "seeds/harbourline.json").read_bytes()))
    for seed in (rows, grown(rows, MORE_INCIDENTS)):
        print(f"{sum(map(len, seed.values())):,} rows")
        seed_file = stored(folder, pack_seed(world, seed))
        for name, time in measure(Start(world_file, seed_file, "USER_001", "2026-03-02", tenants=("ORG_001",))).items():
            print(f"  {name}: {time:.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
