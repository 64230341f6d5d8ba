"""Pins an imported task to its seeds, policy and acting user, at once or when those arrive."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache

from django.conf import settings

from authoring.models import Revision, Task
from authoring.pins import Pins, is_waiting
from core import blobs
from core.files.limits import BrokenFile
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.task_file.gym_context import domain_of
from goldsmith_runtime.task_file.origins import ENTERPRISE_WORLDS, ENTERPRISEOPS_GYM
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld, VariantWorld
from publishing.formats.enterpriseops_gym import reader as gym
from publishing.formats.enterpriseops_gym.task_config import AWAITED, mark_of
from publishing.formats.reading.contents import FoundPolicy, FoundSeed, FoundTask


@dataclass
class Arrivals:
    """The hashes under which the seeds and policies of one import were stored."""

    seeds: dict[tuple[str, str | None], str] = field(default_factory=dict)
    policies: dict[str | None, str] = field(default_factory=dict)  # by text
    renamed: dict[str | None, str] = field(default_factory=dict)  # by the hash that an export gave them
    undated: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)  # a seed's file and hash

    def add_seed(self, seed: FoundSeed, digest: str, *, is_dated: bool) -> None:
        """Record a seed's hash. Add its versions oldest first. `is_dated` says that an export gave it their order."""
        if not is_dated:
            other_file, other = self.undated.setdefault((seed.world, seed.name), (seed.file, digest))
            if other != digest:
                cause = f"{other_file} is a different seed with the same name, “{seed.name}”. Rename one of them."
                raise BrokenFile(seed.file, cause)
        self.seeds[seed.world, seed.name] = digest
        if seed.pinned_as:
            self.renamed[seed.pinned_as] = digest

    def add_policy(self, policy: FoundPolicy, digest: str) -> None:
        self.policies[policy.text] = digest
        if policy.pinned_as:
            self.renamed[policy.pinned_as] = digest


def joined(pins: Pins, found: FoundTask, arrivals: Arrivals, revisions: list[Revision]) -> tuple[TaskSpec, list[str]]:
    """Pin a task to what came with it, else to what an earlier import gave it, else to the latest. Add notes."""
    spec = found.spec.model_copy(update=deepcopy({"worlds": found.spec.worlds, "variants": found.spec.variants}))
    spec.policy_hash = arrivals.policies.get(found.policy_text) or arrivals.renamed.get(
        spec.policy_hash, spec.policy_hash
    )
    seeded: list[tuple[str, TaskWorld | VariantWorld]] = [(use.world, use) for use in spec.worlds]
    for world, use in [*seeded, *(pair for variant in spec.variants for pair in variant.worlds.items())]:
        use.seed_hash = arrivals.renamed.get(use.seed_hash, use.seed_hash)
        if use.seed_hash is None and (world, use.seed) in arrivals.seeds:
            use.seed_hash = arrivals.seeds[world, use.seed]
    for later in spec.worlds:
        later.policy_hash = arrivals.renamed.get(later.policy_hash, later.policy_hash)
    _keep_earlier_pins(revisions, spec, found)
    pinned = pins.pin(spec)
    notes = _moved_pins(spec, pinned)
    if found.layout == ENTERPRISE_WORLDS and pinned.policy is None:
        notes.append(
            "No policy.md came with it, so it has the world's own policy. Import the two together to keep its own."
        )
    if found.layout == ENTERPRISEOPS_GYM:
        described = [use.user for use in pinned.worlds]
        notes += _read_context(pinned)
        if any(before not in (None, use.user) for before, use in zip(described, pinned.worlds, strict=True)):
            notes.append("Its user_info and its context name different users. The context decides, as on its server.")
    return pinned, notes


def rejoined(pins: Pins, task: Task) -> TaskSpec | None:
    """Return a draft's content with what it was waiting for, if that has come."""
    if task.archived_at or not is_waiting(task.content):
        return None
    spec = pins.pin(task.spec)
    if spec.digest() == task.digest:
        return None
    if any(use.user is None for use in spec.worlds):
        _read_context(spec)
    return spec


def shortfalls(spec: TaskSpec) -> list[str]:
    """Return a note for each thing that a task still lacks."""
    notes = []
    for use in spec.worlds:
        if use.world_hash is None:
            notes.append(f"It is a draft that waits for the world “{use.world}”, which this Goldsmith does not have.")
        elif use.seed is None:
            notes.append("It names no seed. Choose one on the task's page.")
        elif use.seed_hash is None:
            notes.append(f"It is a draft that waits for the seed “{use.seed}”. Import a file of that name.")
    if spec.policy and spec.policy_hash is None:
        notes.append(
            f"It is a draft that waits for the policy “{spec.policy}”. Import it as policies/{spec.policy}.md."
        )
    if not (spec.gold or spec.infeasible or spec.reply):
        notes.append("It is a draft with no gold run. Record one on the task's page.")
    return notes


def _keep_earlier_pins(revisions: list[Revision], spec: TaskSpec, found: FoundTask) -> None:
    """Reuse an earlier import's pins, or the same file would undo edits whenever a seed or a world had changed."""
    before = next((old.spec for old in revisions if all(use.seed_hash for use in old.spec.worlds)), None)
    if before is None:
        return
    if found.layout == ENTERPRISE_WORLDS and spec.policy is None:
        spec.policy = before.policy
    if spec.policy == before.policy:
        spec.policy_hash = spec.policy_hash or before.policy_hash
    for use, earlier in zip(spec.worlds, before.worlds, strict=False):
        if (use.world, use.seed) == (earlier.world, earlier.seed):
            use.world_hash = use.world_hash or earlier.world_hash
            use.seed_hash = use.seed_hash or earlier.seed_hash
            use.policy_hash = use.policy_hash or earlier.policy_hash


def _moved_pins(given: TaskSpec, pinned: TaskSpec) -> list[str]:
    pins = [("its policy", given.policy_hash, pinned.policy_hash)]
    for before, after in zip(given.worlds, pinned.worlds, strict=True):
        pins.append((f"the world “{before.world}”", before.world_hash, after.world_hash))
        pins.append((f"the seed “{before.seed}”", before.seed_hash, after.seed_hash))
    return [
        f"It was written for a version of {what} that is not here, and now has the latest. Validate it again."
        for what, old, new in pins
        if old and new and old != new
    ]


def _read_context(spec: TaskSpec) -> list[str]:
    """Fill in what an EnterpriseOps-Gym task says in terms of its world and seed, and return notes on its tokens."""
    leftovers, awaited, notes = gym.leftovers_of(spec), {}, []
    for use in spec.worlds:
        header, server = domain_of(use.world).user_header or "", leftovers.servers.get(use.world)
        token, address = leftovers.awaited_users.get(use.world), server.headers.get(header) if server else None
        mark, user = token or (address and mark_of(address)), None
        if mark and use.world_hash and use.seed_hash:
            user = _users_by_mark(use.world_hash, use.seed_hash, settings.SECRET_KEY).get(mark)
        use.user = user or use.user
        if token and not user:
            cause = "it is nobody's in the seed" if use.seed_hash else "no seed shows that it is a made-up user's"
            notes.append(f"The token in context.{header} was dropped, since {cause}.")
        if token and not use.user and not use.seed_hash:
            awaited[use.world] = token
    if spec.origin and awaited != leftovers.awaited_users:
        fields = {key: value for key, value in spec.origin.fields.items() if key != AWAITED}
        spec.origin = spec.origin.model_copy(update={"fields": fields | ({AWAITED: awaited} if awaited else {})})
    loaded = [_world_with(use.world_hash) for use in spec.worlds if use.world_hash]
    if spec.tools is None and len(loaded) == len(spec.worlds) and (withheld := leftovers.settings.restricted_tools):
        spec.tools = [tool for world in loaded for tool in world.tools if tool not in withheld]
    return notes


@lru_cache(maxsize=16)
def _world_with(world_hash: str) -> World:
    """Load a world from its blob, which exists even before the import has stored the world's version."""
    return load_world(blobs.path(world_hash))


@lru_cache(maxsize=4)
def _users_by_mark(world_hash: str, seed_hash: str, site_key: str) -> dict[str, str]:
    """Map the mark of each user's token or address to their id. `site_key` is only part of the cache's key."""
    world = _world_with(world_hash)
    column, rows = domain_of(world.name).user_column, unpack_seed(blobs.get(seed_hash)).get(world.user_table, [])
    return {
        mark_of(str(row[column])): world.tables[world.user_table].key_of(row) for row in rows[::-1] if row.get(column)
    }
