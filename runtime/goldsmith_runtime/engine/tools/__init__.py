"""Tools declared in YAML, compiled once into SQL and plain closures. Nothing in a declaration runs as Python."""

import re
from collections.abc import Mapping
from contextlib import closing

from goldsmith_runtime.engine.definition import Tool, World, WorldError
from goldsmith_runtime.engine.tools.building import build_tool
from goldsmith_runtime.engine.tools.declaration import read_tool
from goldsmith_runtime.engine.tools.snippets import Rehearsal
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml

_TOOL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")  # what every model provider accepts


def load_tools(files: Mapping[str, str], world: World) -> dict[str, Tool]:
    """Build the tools of these files, by name. A wrong one is refused with its file, its name and the cause."""
    tools: dict[str, Tool] = {}
    with closing(Rehearsal(world.tables)) as rehearsal:
        for path in sorted(files):
            place = f"{world.name}/{path}"
            try:
                bodies = read_yaml(files[path]) or {}
                if not isinstance(bodies, dict):
                    raise WorldError("a tool file holds each tool under its name")
                for name, body in bodies.items():
                    place = f"{world.name}/{path}, tool {name}"
                    if not isinstance(name, str) or not _TOOL_NAME.fullmatch(name):
                        raise WorldError("a tool's name is up to 64 letters, digits, - and _")
                    if name in tools:
                        raise WorldError("another file declares a tool of this name")
                    tools[name] = build_tool(name, read_tool(body), world, rehearsal)
            except WorldError as error:
                raise WorldError(f"{place}: {error}") from error
    return tools
