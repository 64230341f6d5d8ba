"""The part of Goldsmith that a Harbor task needs, as a zip that Python runs. It is not to be had from PyPI."""

from functools import cache
from importlib.metadata import version

from authoring.formats.bundle import zip_bytes
from worlds.engine.loading import BUNDLED

ROOT = BUNDLED.parents[1]
SOURCES = (
    "core/__init__.py",
    "core/errors.py",
    "core/letters.py",
    "verification/__init__.py",
    "verification/judging/**/*.py",
    "verification/origins.py",
    "verification/results.py",
    "verification/spec.py",
    "verification/standalone.py",
    "worlds/__init__.py",
    "worlds/bundled/__init__.py",
    "worlds/engine/**/*.py",
    "worlds/gym/__init__.py",
    "worlds/gym/context.py",
    "worlds/gym/protocol.py",
)
# A bundled world with tools written in Python is checked against its own definition when it is loaded.
OF_A_WORLD_WITH_FUNCTIONS = ("**/*.py", "schema.sql", "world.yaml", "tools/*.yaml")
LIBRARIES = ("apsw", "pydantic", "python-dateutil", "pyyaml", "tzdata")
MAIN = b"""\
# Part of Goldsmith, under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0
import sys
import tempfile
import zipfile

with tempfile.TemporaryDirectory() as folder:  # The engine reads files that lie beside its code.
    zipfile.ZipFile(sys.path[0]).extractall(folder)
    sys.path[0] = folder
    from verification.standalone import main

    main()
"""


@cache
def runtime_zip() -> bytes:
    paths = [path for pattern in SOURCES for path in ROOT.glob(pattern)]
    for functions in BUNDLED.glob("*/functions"):
        paths += [path for pattern in OF_A_WORLD_WITH_FUNCTIONS for path in functions.parent.glob(pattern)]
    files = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}
    return zip_bytes({"__main__.py": MAIN, **dict(sorted(files.items()))})


@cache
def pinned_libraries() -> str:
    """The versions that gave our verdicts."""
    return " ".join(f"{name}=={version(name)}" for name in LIBRARIES)
