"""A world's definition files: read from a folder, or packed into the one blob that is stored."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from goldsmith_runtime.engine.definition import World, WorldError
from goldsmith_runtime.engine.values import NOT_TEXT
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.engine.world_files.schema import read_schema

Files = dict[str, str]  # each file's text by its path in the world's folder

BUNDLED = Path(__file__).parents[2] / "bundled_worlds"
MAX_FILES = 600
MAX_FILE_BYTES = 2_000_000
MAX_TOTAL_BYTES = 10_000_000
FILE_NAME = re.compile(r"schema\.sql|world\.yaml|tools/[A-Za-z0-9_-]{1,100}\.yaml")
MADE = "!made"  # The entry that marks a packed world as made by a user. It sorts first.


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/world.yaml"))


def bundled_folder(name: str) -> Path:
    if name not in bundled_names():
        raise WorldError(f"There is no world {shown(name)}. The worlds are: {', '.join(bundled_names())}.")
    return BUNDLED / name


@cache
def bundled_outline(name: str) -> World:
    """Load a bundled world without its tools, which take most of the time."""
    return outline_from_files({file: _read(bundled_folder(name) / file) for file in ("schema.sql", "world.yaml")})


def pack_world(folder: Path) -> bytes:
    """Pack the definition files into bytes that are the same on every system. Policies and seeds are stored apart."""
    return json.dumps(files_in(folder), sort_keys=True).encode()


def files_in(folder: Path) -> Files:
    paths = [folder / "schema.sql", folder / "world.yaml", *folder.glob("tools/*.yaml")]
    return {path.relative_to(folder).as_posix(): _read(path) for path in paths if path.is_file()}


def is_made(world_file: Path) -> bool:
    opening = f'{{"{MADE}"'.encode()
    with world_file.open("rb") as file:
        return file.read(len(opening)) == opening


def outline_from_files(files: Mapping[str, str]) -> World:
    # Imported here, since a command that leaves the world to the sandbox would load PyYAML for nothing.
    from goldsmith_runtime.engine.world_files.world_yaml import annotated_world

    for name in ("schema.sql", "world.yaml"):
        if name not in files:
            raise WorldError(f"{name} is missing from the world's folder.")
    schema = files["schema.sql"]
    return annotated_world(files["world.yaml"], schema, read_schema(schema))


def pack_made(files: Mapping[str, str]) -> bytes:
    """Check and pack the files of a user's world. Line ends make no difference to the bytes."""
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_TOTAL_BYTES:
        raise WorldError(f"A world may have up to {MAX_FILES} files, and {MAX_TOTAL_BYTES // 10**6} MB in all.")
    for name, text in files.items():
        if not FILE_NAME.fullmatch(name):
            raise WorldError(f"{name[:120]}: a world's files are schema.sql, world.yaml and tools/<plain_name>.yaml.")
        if len(text) > MAX_FILE_BYTES:
            raise WorldError(f"{name}: a world's file may be up to {MAX_FILE_BYTES // 10**6} MB.")
        if NOT_TEXT.search(text):
            raise WorldError(f"{name}: it holds a character that is not text.")
    plain = {name: re.sub("\r\n?", "\n", text.lstrip("\ufeff")) for name, text in files.items()}
    return json.dumps({MADE: "", **plain}, sort_keys=True).encode()


def files_of(packed: bytes) -> Files:
    return {name: text for name, text in json.loads(packed).items() if name != MADE}


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WorldError(f"{path.name}: a world's file may be up to {MAX_FILE_BYTES // 1_000_000} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise WorldError(f"{path.name}, byte {error.start}: save the file as UTF-8.") from None
