"""The part of Goldsmith that a Harbor task needs, as a zip that Python runs. It is not to be had from PyPI."""

from functools import cache
from importlib.metadata import version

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
    paths = [path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    files = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return zip_bytes({"__main__.py": MAIN, **dict(sorted(files.items()))})


@cache
def pinned_libraries() -> str:
    """The versions that gave our verdicts."""
    return " ".join(f"{name}=={version(name)}" for name in LIBRARIES)
