"""Loads a world from its folder, or from the one file that the folder is packed into."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from goldsmith_runtime.engine.definition import World, WorldError
from goldsmith_runtime.engine.schema import read_schema
from goldsmith_runtime.engine.wording import shown

BUNDLED = Path(__file__).parent.parent / "bundled_worlds"
MAX_FILE_BYTES = 2_000_000
MADE = "!made"  # An entry that marks a packed world as a user's. It sorts first.


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/world.yaml"))


def bundled_folder(name: str) -> Path:
    if name not in bundled_names():
        raise WorldError(f"There is no world {shown(name)}. The worlds are: {', '.join(bundled_names())}.")
    return BUNDLED / name


@cache
def bundled_world(name: str) -> World:
    return _unpack(pack_world(bundled_folder(name)))


@cache
def bundled_outline(name: str) -> World:
    """The world without its tools, which take most of the time to load: for choosing among worlds."""
    return _outline({file: _read(bundled_folder(name) / file) for file in ("schema.sql", "world.yaml")})


@lru_cache(maxsize=32)
def load_world(world_file: Path) -> World:
    """The file is named by its content, so its path is enough to cache it by."""
    return _unpack(world_file.read_bytes())


def pack_world(folder: Path) -> bytes:
    """The definition files as one blob, the same on every system. The policy and the seeds have their own versions."""
    return json.dumps(files_in(folder), sort_keys=True).encode()


def files_in(folder: Path) -> dict[str, str]:
    paths = [folder / "schema.sql", folder / "world.yaml", *folder.glob("tools/*.yaml")]
    return {path.relative_to(folder).as_posix(): _read(path) for path in paths if path.is_file()}


def is_made(world_file: Path) -> bool:
    opening = f'{{"{MADE}"'.encode()
    with world_file.open("rb") as file:
        return file.read(len(opening)) == opening


def world_from_files(files: Mapping[str, str]) -> World:
    # Imported here, since a command that leaves the world to the sandbox would start slower for nothing.
    from goldsmith_runtime.engine.tools import load_tools

    world = _outline(files)
    tool_files = {name: text for name, text in files.items() if name.startswith("tools/")}
    return replace(world, tools=load_tools(tool_files, world))


def _outline(files: Mapping[str, str]) -> World:
    from goldsmith_runtime.engine.annotations import annotated_world  # For the same reason.

    for name in ("schema.sql", "world.yaml"):
        if name not in files:
            raise WorldError(f"{name} is missing from the world's folder.")
    schema = files["schema.sql"]
    return annotated_world(files["world.yaml"], schema, read_schema(schema))


@lru_cache(maxsize=32)
def _unpack(packed: bytes) -> World:
    files = json.loads(packed)
    if MADE in files:
        from goldsmith_runtime.engine.made import made_world

        return made_world(packed)
    return world_from_files(files)


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WorldError(f"{path.name}: a world's file may be up to {MAX_FILE_BYTES // 1_000_000} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise WorldError(f"{path.name}, byte {error.start}: save the file as UTF-8.") from None
