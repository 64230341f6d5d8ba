"""Merges what an appended task's agent is given into the draft: its worlds, data, policy, tools and request."""

from typing import Any

from authoring.data.worlds import edits as task_worlds
from authoring.data.worlds.edits import Worlds
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Persona, TaskSpec, TaskWorld


def merge(spec: TaskSpec, other: TaskSpec, worlds: Worlds) -> None:
    """Add the other task's setting to `spec`. In both, tools get the names that they have among all the worlds."""
    if (spec.clock, spec.clock_ticks) != (other.clock, other.clock_ticks):
        raise UserError(f"The clocks differ, and the other task’s is {other.clock}. Give both the same, in Request.")
    if other.policy not in (None, spec.policy):
        raise UserError(f"The other task follows the policy {other.policy}. Choose it for this one too, in Request.")
    for use in other.worlds:
        if own := next((own for own in spec.worlds if own.world == use.world), None):
            _merge_world(own, use, worlds[use.world])
        else:
            policy = other.policy_hash if use is other.worlds[0] else use.policy_hash
            task_worlds.add(spec, use.model_copy(update={"policy_hash": policy}), worlds)
    task_worlds.rename_tools(other, {use.world: worlds[use.world] for use in other.worlds}, worlds)
    if spec.tools is not None:
        spec.tools = _both(spec.tools, [step.name for step in other.gold] if other.tools is None else other.tools)
    for name in ("request", "policy_addition"):
        setattr(spec, name, joined(getattr(spec, name), getattr(other, name)))
    spec.infeasible = joined(spec.infeasible, other.infeasible) or spec.infeasible
    spec.policy_sections = _both(spec.policy_sections, other.policy_sections)
    spec.persona = _persona(spec.persona, other.persona)


def joined(first: str | None, second: str | None) -> str:
    return "\n\n".join(dict.fromkeys(text for text in (first, second) if text))


def _both(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))


def _merge_world(own: TaskWorld, other: TaskWorld, world: World) -> None:
    if own.seed != other.seed:
        raise UserError(
            f"In {world.title}, this task starts from the seed {own.seed} and the other from {other.seed}. "
            "Give both the same seed, in Data."
        )
    if (own.seed_hash, own.world_hash) != (other.seed_hash, other.world_hash):
        what = world.title if own.seed_hash == other.seed_hash else f"the seed {own.seed}"
        raise UserError(f"The tasks are on different versions of {what}. Move the older one first, in its Data.")
    own.user = own.user or other.user
    own.tenants = None if own.tenants is None or other.tenants is None else _both(own.tenants, other.tenants)
    for table, rows in other.changes.items():
        mine = own.changes.setdefault(table, {})
        for key, change in rows.items():
            label = world.tables[table].label if table in world.tables else table
            mine[key] = _one_change(mine.get(key, change), change, f"{label} {key}")


def _one_change(mine: dict[str, Any], theirs: dict[str, Any], row: str) -> dict[str, Any]:
    if mine == theirs:
        return mine
    first, second, clash = mine.get("set"), theirs.get("set"), row
    if isinstance(first, dict) and isinstance(second, dict):
        column = next((name for name in first if second.get(name, first[name]) != first[name]), None)
        if column is None:
            return {"set": first | second}
        clash = f"the {column.replace('_', ' ')} of {row}"
    raise UserError(f"Both tasks change the data, and they disagree on {clash}. Take back one of the changes, in Data.")


def _persona(own: Persona | None, other: Persona | None) -> Persona | None:
    if own is None or other is None:
        return own or other
    for name, fact in other.facts.items():
        if own.facts.get(name, fact) != fact:
            raise UserError(f"The two users say different things about “{name}”. Rename one of the facts, in Request.")
    return own.model_copy(update={"facts": own.facts | other.facts, "guidance": joined(own.guidance, other.guidance)})
