"""Loads a whole world, with its tools."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NoReturn

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.definition import CallContext, World
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.world_files import MADE, bundled_folder, files_of, outline_from_files, pack_world


@cache
def bundled_world(name: str) -> World:
    return _unpack(pack_world(bundled_folder(name)))


@lru_cache(maxsize=32)
def load_world(world_file: Path) -> World:
    """Load a packed world. Its file is named by its content, so the path is enough to cache it by."""
    return _unpack(world_file.read_bytes())


@lru_cache(maxsize=32)
def made_world(packed: bytes) -> World:
    """Load a world that a user made, or raise a WorldError.

    Its SQL is opened only in the sandbox. Other processes get a description, whose tools cannot be called.
    """
    return world_from_files(files_of(packed)) if sandbox.is_inside else _described(packed)


def world_from_files(files: Mapping[str, str]) -> World:
    # Imported here, since a command that leaves the world to the sandbox would start slower for nothing.
    from goldsmith_runtime.engine.tools import load_tools

    world = outline_from_files(files)
    tool_files = {name: text for name, text in files.items() if name.startswith("tools/")}
    return replace(world, tools=load_tools(tool_files, world))


@lru_cache(maxsize=32)
def _unpack(packed: bytes) -> World:
    files = json.loads(packed)
    return made_world(packed) if MADE in files else world_from_files(files)


@sandboxed()
def _described(packed: bytes) -> World:
    world = made_world(packed)
    return replace(world, tools={name: replace(tool, run=_not_here) for name, tool in world.tools.items()})


def _not_here(context: CallContext, arguments: object) -> NoReturn:
    raise RuntimeError(f"The tools of {context.world.name} run only in the sandbox.")
