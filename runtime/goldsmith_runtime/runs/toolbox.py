"""The tools of a task's worlds, under the names that an agent calls them by."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from goldsmith_runtime.engine.definition import Tool, World


class WorldTool(NamedTuple):
    name: str  # `<world>__<tool>` when two worlds have a tool of one name
    world: str
    tool: Tool
    offered: bool


class Toolbox:
    def __init__(self, worlds: Mapping[str, World], offered: list[str] | None) -> None:
        uses = Counter(name for world in worlds.values() for name in world.tools)
        chosen = None if offered is None else set(offered)
        self._worlds = set(worlds)
        self.tools: list[WorldTool] = []
        self._by_name: dict[str, WorldTool] = {}
        for world_name, world in worlds.items():
            for name, tool in world.tools.items():
                qualified = f"{world_name}__{name}"
                is_offered = chosen is None or name in chosen or qualified in chosen
                entry = WorldTool(qualified if uses[name] > 1 else name, world_name, tool, is_offered)
                self.tools.append(entry)
                self._by_name[qualified] = self._by_name[entry.name] = entry
        self.unknown = [name for name in offered or [] if name not in uses and name not in self._by_name]

    def find(self, name: str, world: str | None = None) -> WorldTool | None:
        if world and world not in self._worlds:
            return None
        return (world and self._by_name.get(f"{world}__{name}")) or self._by_name.get(name)

    def on_offer(self, name: str, world: str | None = None) -> WorldTool | None:
        entry = self.find(name, world)
        return entry if entry and entry.offered else None

    @property
    def offered(self) -> list[WorldTool]:
        return [entry for entry in self.tools if entry.offered]
