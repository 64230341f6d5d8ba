"""The worlds, seeds and policies that one import brings: checked first, and stored together with its tasks."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from authoring.pins import Pins
from core import blobs
from core.access import Actor
from core.files.limits import Allowance, BrokenFile
from core.files.scratch import Shelf
from core.models import Project
from core.writing import in_turn
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import made_world
from goldsmith_runtime.engine.seeds import PackedSeed, packed_from_json, packed_from_sql
from goldsmith_runtime.engine.world_files import bundled_names, pack_made
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import Lineage
from publishing.formats.reading.contents import Contents, FoundPolicy, FoundSeed, FoundWorld
from publishing.formats.reading.sources import Source, Sources
from publishing.imports.pinning import Arrivals
from publishing.imports.results import ImportedData, Outcome
from publishing.imports.version_order import versions_to_add
from worlds import services as worlds
from worlds.editor import services
from worlds.editor.sandboxed.beginning import Beginning
from worlds.models import OwnWorld, OwnWorldVersion, Policy, Seed, Version

Key = tuple[Literal["world", "seed", "policy"], str, str]  # its kind, its world if it is a seed, and its name
Loaded = tuple[FoundWorld, World]


@dataclass
class _Arriving:
    key: Key
    found: FoundWorld | FoundSeed | FoundPolicy
    digest: str
    content: Callable[[], bytes]
    source: Source
    row_counts: dict[str, int] = field(default_factory=dict)

    @property
    def was_edited(self) -> bool:
        return self.source.lineage is not None and self.source.lineage.hash not in (None, self.digest)

    @property
    def lineage(self) -> Lineage | None:
        return None if self.was_edited else self.source.lineage

    @property
    def came_for_tasks(self) -> bool:
        """Tell whether it is here only because exported tasks pin it, and not because someone chose it."""
        return self.source.export is not None and not self.was_edited


class ArrivingData:
    def __init__(
        self, project: Project, loaded: list[Loaded], contents: Contents, sources: Sources, outlines: dict[str, World]
    ) -> None:
        self._project = project
        self._all = [_world(found, world, sources) for found, world in loaded]
        # An export that names no versions of its seeds and policies still numbers those of its worlds.
        self._ranks: dict[str | None, int] = {}
        for one in self._all:
            if one.came_for_tasks and one.lineage:
                self._ranks[one.source.export] = max(one.lineage.version, self._ranks.get(one.source.export, 0))
        oldest_first = sorted(zip(self._all, loaded, strict=True), key=lambda pair: self._age(pair[0]))
        shelf, allowance = Shelf[bytes](), Allowance()
        for seed in contents.seeds:
            source = sources.of(seed.file)
            versions = [(one, world) for one, (_, world) in oldest_first if world.name == seed.world]
            beside = [world for one, world in versions if _came_together(one, seed, source)]
            packed = _fitted(seed, beside or [world for _, world in versions] or [outlines[seed.world]])
            allowance.spend(seed.file, size=len(packed.content))  # A line of SQL can make any number of rows.
            key: Key = ("seed", seed.world, seed.name)
            self._all.append(_Arriving(key, seed, packed.digest, shelf.keep(packed.content), source, packed.counts))
        self._all += [_policy(policy, sources) for policy in contents.policies]
        self._all.sort(key=lambda one: (["world", "seed", "policy"].index(one.key[0]), self._age(one)))
        self.arrivals = Arrivals()
        for one in self._all:
            if isinstance(one.found, FoundSeed):
                self.arrivals.add_seed(one.found, one.digest, is_dated=one.came_for_tasks or one.lineage is not None)
            elif isinstance(one.found, FoundPolicy):
                self.arrivals.add_policy(one.found, one.digest)

    def prepare(self) -> tuple[Pins, bool]:
        """Store the contents, which nothing refers to yet. Return the pins to come, and whether anything is new."""
        plan, histories = self._plan()
        for one, added in plan:
            if added:
                with in_turn():
                    blobs.put(one.content())
        return _PinsToCome(self._project, histories), any(added for _, added in plan)

    def store(self, actor: Actor) -> list[ImportedData]:
        """Store the new versions. Call this in a transaction, with the project's row locked."""
        outcomes: list[Outcome] = []
        for one, added in self._plan()[0]:
            outcomes.append("unchanged" if not added else "updated" if self._stored(one.key) else "created")
            if added:
                self._store(actor, one, added)
        return list(map(self._line, self._all, outcomes))

    def _plan(self) -> tuple[list[tuple[_Arriving, dict[int, str]]], dict[Key, dict[int, str]]]:
        """Return the versions that each arrival adds, and every history as it will then be."""
        plan, histories = [], {}
        open_to_all: set[Key] = set()  # Their latest came with Goldsmith, or from an export in this import.
        newer_exports: set[str | None] = set()
        numbered: set[str] = set()  # The hashes of the worlds that came with their numbers.
        for one in self._all:
            if one.key not in histories:
                stored = self._stored(one.key)
                histories[one.key] = {version.number: version.digest for version in stored}
                numbered |= {old.digest for old in stored if isinstance(old, OwnWorldVersion) and old.came_numbered}
                if stored and stored[0].bundled:
                    open_to_all.add(one.key)
            history = histories[one.key]
            seems_newer = one.key in open_to_all or (one.lineage is None and one.source.export in newer_exports)
            added = versions_to_add(
                history,
                one.digest,
                one.lineage,
                may_lead=seems_newer or not one.came_for_tasks,
                comparable=one.key[0] != "world" or (bool(history) and history[max(history)] in numbered),
            )
            history |= added
            if added and one.lineage:
                numbered.add(one.digest)
            plan.append((one, added))
            if added and one.came_for_tasks and history[max(history)] == one.digest:
                open_to_all.add(one.key)
                if one.key[0] == "world":
                    newer_exports.add(one.source.export)
        return plan, histories

    def _age(self, one: _Arriving) -> tuple[int, ...]:
        """Return a sort key: exports' unnumbered versions, then numbered versions, then files chosen by hand."""
        if one.lineage:
            return 1, one.lineage.version, not one.came_for_tasks
        return (0, self._ranks.get(one.source.export, 0)) if one.came_for_tasks else (2,)

    def _stored(self, key: Key) -> list[Version]:
        kind, world, name = key
        if kind == "seed":
            return list(worlds.seed_versions(self._project, world, name))
        return list((worlds.world_versions if kind == "world" else worlds.policy_versions)(self._project, name))

    def _store(self, actor: Actor, one: _Arriving, added: dict[int, str]) -> None:
        _, world, name = one.key
        owner: OwnWorld | Seed | Policy
        if isinstance(one.found, FoundWorld):
            last = max([*added, *(version.number for version in self._stored(one.key))])
            owner = _world_to_publish(actor, self._project, one.found, name, is_latest=added.get(last) == one.digest)
        elif isinstance(one.found, FoundSeed):
            owner = Seed.objects.select_for_update().get_or_create(project=self._project, world=world, name=name)[0]
        else:
            owner = Policy.objects.select_for_update().get_or_create(project=self._project, name=name)[0]
        for number, digest in added.items():
            fields: dict[str, Any] = {}
            if isinstance(owner, Seed):
                same = owner.versions.filter(digest=digest).first()
                fields["row_counts"] = same.row_counts if same else one.row_counts
            elif isinstance(owner, OwnWorld):
                fields["came_numbered"] = digest == one.digest and one.lineage is not None
            worlds.record_version(actor, owner, number, digest, **fields)

    def _line(self, one: _Arriving, outcome: Outcome) -> ImportedData:
        kind, world, name = one.key
        stored = self._stored(one.key)
        version = next(version for version in stored if version.digest == one.digest)
        rows = sum(one.row_counts.values()) if kind == "seed" else None
        return ImportedData(kind, name, version.number, outcome, world or None, rows, is_latest=version is stored[0])


class _PinsToCome(Pins):
    """Pins tasks as the project will once an import's worlds, seeds and policies are stored."""

    def __init__(self, project: Project, histories: dict[Key, dict[int, str]]) -> None:
        super().__init__(project)
        self._histories = histories

    def seed_hash(self, world: str, name: str, digest: str | None) -> str | None:
        return self._among(("seed", world, name), digest) or super().seed_hash(world, name, digest)

    def policy_hash(self, name: str, digest: str | None) -> str | None:
        return self._among(("policy", "", name), digest) or super().policy_hash(name, digest)

    def world_hash(self, name: str, digest: str | None) -> str | None:
        return self._among(("world", "", name), digest) or super().world_hash(name, digest)

    def _among(self, key: Key, digest: str | None) -> str | None:
        if history := self._histories.get(key):
            return digest if digest in history.values() else history[max(history)]
        return None


def load_worlds(found: Iterable[FoundWorld]) -> list[Loaded]:
    loaded = []
    for one in found:
        try:
            world = made_world(pack_made(one.files))
        except UserError as error:
            raise BrokenFile(one.folder, str(error)) from None
        if world.name in bundled_names():
            raise BrokenFile(one.folder, f"Goldsmith has a world called {world.name}. Change the name in world.yaml.")
        loaded.append((one, world))
    return loaded


def _world_to_publish(actor: Actor, project: Project, found: FoundWorld, name: str, *, is_latest: bool) -> OwnWorld:
    """Return the locked world that gets an imported version. An unedited draft follows the latest."""
    digest = blobs.put(pack_made(found.files))
    world = project.worlds.select_for_update().filter(name=name).first()
    if world is None:
        return services.insert_world(actor, project, name, Beginning(found.files, {}, []))
    if not services.may_edit(actor, world):
        raise BrokenFile(found.folder, f"this is a new version of the world {name}, which only a lead can publish.")
    if (latest := world.versions.first()) is None and digest != world.digest:
        raise BrokenFile(found.folder, f"the project has an unpublished world called {name}. Publish or delete it.")
    if is_latest and latest and latest.digest == world.digest:
        services.store_draft(actor, world, world.edits, "Imported a new version", digest=digest)
    return world


def _world(found: FoundWorld, world: World, sources: Sources) -> _Arriving:
    content = partial(pack_made, found.files)
    source = sources.of(f"{found.folder}/world.yaml")
    return _Arriving(("world", "", world.name), found, hashlib.sha256(content()).hexdigest(), content, source)


def _policy(policy: FoundPolicy, sources: Sources) -> _Arriving:
    try:
        worlds.check_name(policy.name, "policy")
        worlds.check_policy_length(policy.text)
    except UserError as error:
        raise BrokenFile(policy.file, str(error)) from None
    digest = hashlib.sha256(policy.text.encode()).hexdigest()
    return _Arriving(("policy", "", policy.name), policy, digest, policy.text.encode, sources.of(policy.file))


def _came_together(world: _Arriving, seed: FoundSeed, source: Source) -> bool:
    if source.export is not None:
        return source.export == world.source.export
    return isinstance(world.found, FoundWorld) and seed.file.startswith(f"{world.found.folder}/")


def _fitted(seed: FoundSeed, versions: list[World]) -> PackedSeed:
    """Pack a seed for the version of its world that it was exported from, or else for the last."""
    *earlier, latest = versions
    for world in earlier:
        with suppress(BrokenFile):
            if (packed := _packed(seed, world)).digest == seed.pinned_as:
                return packed
    return _packed(seed, latest)


def _packed(seed: FoundSeed, world: World) -> PackedSeed:
    try:
        worlds.check_name(seed.name, "seed")
        content = seed.content()
        return packed_from_sql(world, content) if isinstance(content, str) else packed_from_json(world, content)
    except UserError as error:
        raise BrokenFile(seed.file, str(error)) from None
