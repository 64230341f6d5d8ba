"""The processor time and memory that a site has used, as Linux's /proc gives it."""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from django.db import connection

TICKS = os.sysconf("SC_CLK_TCK")


def seconds_used(server: int) -> Counter[str]:
    used: Counter[str] = Counter()
    _add_family(server, "Web", _parents(), used)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pid FROM pg_stat_activity WHERE datname = current_database()")
            for (pid,) in cursor.fetchall():
                with suppress(OSError):  # The server may be on another machine.
                    if "postgres" in Path(f"/proc/{pid}/comm").read_text():
                        used["PostgreSQL"] += _ticks(pid)
    return Counter({part: ticks / TICKS for part, ticks in used.items()} | {"The benchmark": time.process_time()})


def own_seconds(pid: int) -> float:
    """Return a process's processor time, without that of its children that are still running."""
    return _ticks(pid) / TICKS


def peak_megabytes(pid: int) -> float:
    """The sum of the highest that the process and each of its living descendants have reached."""
    with suppress(FileNotFoundError, ProcessLookupError, IndexError):  # It has just ended.
        own = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(peak_megabytes(int(child)) for child in children.split())
    return 0


def _add_family(pid: int, part: str, parents: dict[int, int], used: Counter[str]) -> None:
    with suppress(OSError):
        words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
        if "worker" in words:
            part = "Workers, with their sandboxes"
        elif part == "Web" and any("sandbox.child" in word for word in words):
            part = "The web's sandboxes"
        used[part] += _ticks(pid)
    for child in (child for child, parent in parents.items() if parent == pid):
        _add_family(child, part, parents, used)


def _parents() -> dict[int, int]:
    parents = {}
    for pid in (int(folder.name) for folder in Path("/proc").glob("[0-9]*")):
        with suppress(OSError):
            parents[pid] = int(_status(pid)[1])
    return parents


def _ticks(pid: int) -> int:
    """Return a process's clock ticks, with those of its children that have ended."""
    return sum(map(int, _status(pid)[11:15]))


def _status(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
