"""`goldsmith_runtime` as a zip that Python runs. Each Harbor task carries it, since it is not on PyPI."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from goldsmith_runtime.engine.world_files import BUNDLED
from publishing.formats.writing.zips import zip_bytes

PACKAGE = BUNDLED.parent
LIBRARIES = ("apsw", "pydantic", "python-dateutil", "pyyaml", "tzdata")
MAIN = b"""\
# Part of Goldsmith, under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0
import runpy
import sys
import tempfile
import zipfile

with tempfile.TemporaryDirectory() as folder:  # The engine reads files that lie beside its code.
    zipfile.ZipFile(sys.path[0]).extractall(folder)
    sys.path[0] = folder
    from goldsmith_runtime.engine import sandbox

    sandbox.is_inside = True  # The task's container is its sandbox.
    runpy.run_module("goldsmith_runtime", run_name="__main__")
"""


@cache
def runtime_zip() -> bytes:
    paths = [path for path in PACKAGE.rglob("*") if path.is_file() and _is_needed(path)]
    files = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return zip_bytes({"__main__.py": MAIN, **dict(sorted(files.items()))})


def _is_needed(path: Path) -> bool:
    """Leave out the bundled worlds' data, since a task carries its own world, seed and policy.

    A world with tools written in Python stays, because those are checked against its definition.
    """
    match path.relative_to(PACKAGE).parts:
        case parts if "__pycache__" in parts:
            return False
        case (BUNDLED.name, world, first, *_):
            return (BUNDLED / world / "functions").is_dir() and first not in ("seeds", "policy.md")
    return True


@cache
def pinned_libraries() -> str:
    """Name the runtime's libraries, each at the version that gave this site's verdicts."""
    return " ".join(f"{name}=={version(name)}" for name in LIBRARIES)
