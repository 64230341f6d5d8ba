"""Adds and removes a task's worlds, so that all its parts still mean what they did."""

from collections.abc import Iterator, Mapping

from authoring.drafts.services import Draft
from authoring.pins import pinned_worlds
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import AllowedWrite, Call, CallsVerifier, RowDemand, TaskSpec, TaskWorld, Verifier
from worlds.services import find_policy, find_seed, get_world, world_hash

MAX_WORLDS = 8
Worlds = Mapping[str, World]


def add_world(draft: Draft, world: str, seed: str, user: str | None = None) -> None:
    draft.require_write()
    project = draft.task.project
    digest, found = world_hash(world, project), find_seed(project, world, seed)
    if digest is None or found is None:
        raise UserError(f"The project has no world {shown(world)} with a seed called {shown(seed)}.")
    policy, added = find_policy(project, world), get_world(digest)
    use = TaskWorld(world=world, seed=seed, user=user, world_hash=digest, seed_hash=found.digest)
    use.policy_hash = policy.digest if policy else None
    with draft.editing(f"Added {added.title}") as spec:
        add(spec, use, {world: added} | all_worlds(spec))


def remove_world(draft: Draft, world: str) -> None:
    with draft.editing(f"Removed the world {world}") as spec:
        _remove(spec, world, pinned_worlds(spec))


def all_worlds(spec: TaskSpec) -> dict[str, World]:
    for use in spec.worlds:
        if use.world_hash is None:
            raise UserError(f"The task {spec.id} uses the world {use.world}, which this site does not have.")
    return pinned_worlds(spec)


def add(spec: TaskSpec, use: TaskWorld, worlds: Worlds) -> None:
    """Add a world. `worlds` must hold the task's own and the new one."""
    if any(own.world == use.world for own in spec.worlds):
        raise UserError(f"This task already has {worlds[use.world].title}.")
    if len(spec.worlds) >= MAX_WORLDS:
        raise UserError(f"A task may have up to {MAX_WORLDS} worlds.")
    before = {own.world: worlds[own.world] for own in spec.worlds}
    rename_tools(spec, before, {**before, use.world: worlds[use.world]})
    spec.worlds.append(use)


def _remove(spec: TaskSpec, name: str, worlds: Worlds) -> None:
    """Remove a world with its steps, demands and verifiers. `worlds` may lack one that the site does not have."""
    first, kept = spec.worlds[0].world, [use for use in spec.worlds if use.world != name]
    if not kept:
        raise UserError("A task needs at least one world.")
    toolbox = Toolbox(worlds, None)

    def stays(tool: str, world: str | None) -> bool:
        entry = toolbox.find(tool, world)
        return (entry.world if entry else world) != name

    spec.gold = [step for step in spec.gold if stays(step.name, step.world)]
    for run in spec.alternatives:
        run.calls = [call for call in run.calls if stays(call.name, call.world)]
    for verifier in spec.verifiers:
        if isinstance(verifier, CallsVerifier):
            for tools in _tool_lists(verifier):
                tools[:] = [tool for tool in tools if stays(tool, verifier.world)]
    spec.verifiers = [verifier for verifier in spec.verifiers if _survives(verifier, name, first)]
    spec.demands.rows = [row for row in spec.demands.rows if (row.world or first) != name]
    spec.demands.allowed = [write for write in spec.demands.allowed if (write.world or first) != name]
    rename_tools(spec, worlds, {world: worlds[world] for world in worlds if world != name})
    for verifier in spec.verifiers:
        verifier.world = None if verifier.world == name else verifier.world
    for variant in spec.variants:
        variant.worlds.pop(name, None)
    if name == first and kept[0].policy_hash:
        spec.policy, spec.policy_hash, kept[0].policy_hash = None, kept[0].policy_hash, None
    spec.worlds = kept


def rename_tools(spec: TaskSpec, before: Worlds, after: Worlds) -> None:
    """Rename the task's tools for another set of worlds. A name that two worlds share gets its world before it."""
    old, new = Toolbox(before, spec.tools), Toolbox(after, None)

    def renamed(name: str, world: str | None) -> str:
        entry = old.find(name, world)
        found = entry and new.find(entry.tool.name, entry.world)
        return found.name if found else name

    calls: list[Call] = [*spec.gold, *(call for run in spec.alternatives for call in run.calls)]
    for call in calls:
        call.name = renamed(call.name, call.world)
    for verifier in spec.verifiers:
        if isinstance(verifier, CallsVerifier):
            for tools in _tool_lists(verifier):
                tools[:] = [renamed(tool, verifier.world) for tool in tools]
    if spec.tools is not None:
        spec.tools = [renamed(entry.name, None) for entry in old.offered if entry.world in after] + old.unknown


def name_first_world(spec: TaskSpec) -> None:
    """Name the world in demands and queries that leave it unsaid, for when it will no longer be the first."""
    for part in _of_one_world(spec):
        part.world = part.world or spec.worlds[0].world


def _of_one_world(spec: TaskSpec) -> Iterator[RowDemand | AllowedWrite | Verifier]:
    yield from spec.demands.rows
    yield from spec.demands.allowed
    yield from filter(_has_query, spec.verifiers)


def _has_query(verifier: Verifier) -> bool:
    return bool(getattr(verifier, "query", None))


def _survives(verifier: Verifier, removed: str, first: str) -> bool:
    if isinstance(verifier, CallsVerifier):
        return any(_tool_lists(verifier))
    return not _has_query(verifier) or (verifier.world or first) != removed


def _tool_lists(verifier: CallsVerifier) -> tuple[list[str], ...]:
    return verifier.required, verifier.forbidden, verifier.asks_before
