"""Worlds that users made. Their SQL is opened only in the sandbox; other processes get a description."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.definition import CallContext, World, WorldError
from goldsmith_runtime.engine.loading import MADE, MAX_FILE_BYTES, world_from_files
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.values import NOT_TEXT

Files = dict[str, str]

MAX_FILES = 600
MAX_TOTAL_BYTES = 10_000_000
FILE_NAME = re.compile(r"schema\.sql|world\.yaml|tools/[A-Za-z0-9_-]{1,100}\.yaml")


def pack_made(files: Mapping[str, str]) -> bytes:
    """The same definition gives the same bytes, whatever its line ends."""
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


@lru_cache(maxsize=32)
def made_world(packed: bytes) -> World:
    """Raises a WorldError for a wrong definition. Outside the sandbox, the tools cannot be called."""
    if not sandbox.is_inside:
        return _described(packed)
    return world_from_files(files_of(packed))


@sandboxed()
def _described(packed: bytes) -> World:
    world = made_world(packed)
    return replace(world, tools={name: replace(tool, run=_not_here) for name, tool in world.tools.items()})


def _not_here(context: CallContext, arguments: Mapping[str, Any]) -> Any:
    raise RuntimeError(f"The tools of {context.world.name} run only in the sandbox.")
