"""Finds the stored versions of worlds, seeds and policies that tasks pin."""

import json
from functools import cache, partial

from core import blobs
from core.models import Project
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.runs.case import Case, WorldFiles, case_from, has_own_policy, policy_pins
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld, Variant
from worlds import services as worlds
from worlds.models import PolicyVersion


class Pins:
    """Looks up each version once, since many tasks share a few. It does not see versions that are stored later."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.find_seed = cache(partial(worlds.find_seed, project))
        self.own_version = cache(partial(worlds.own_version, project))
        self.text_of = cache(_text_of)
        self.before = cache(worlds.hashes_before)
        self._find_policy = cache(partial(worlds.find_policy, project))
        self._is_world_version = cache(partial(worlds.is_world_version, project=project))
        self._world_hash = cache(partial(worlds.world_hash, project=project))
        self._path = cache(blobs.path)

    def pin(self, spec: TaskSpec) -> TaskSpec:
        """Fill each missing or unknown hash with that of the project's latest version, or None if it has none."""
        pinned = [self._pinned(use) for use in spec.worlds]
        for position, use in enumerate(pinned):
            has_own = position > 0 and has_own_policy(spec, use)
            use.policy_hash = self.policy_hash(use.world, use.policy_hash) if has_own else None
        variants = [self._pinned_variant(variant) for variant in spec.variants]
        policy_hash = self.policy_hash(*policy_pins(spec)[0])
        return spec.model_copy(update={"worlds": pinned, "variants": variants, "policy_hash": policy_hash})

    def world_hash(self, name: str, digest: str | None) -> str | None:
        """Return `digest` if the project has that version, or else the hash of the latest."""
        return digest if digest and self._is_world_version(name, digest) else self._world_hash(name)

    def seed_hash(self, world: str, name: str, digest: str | None) -> str | None:
        seed = (self.find_seed(world, name, digest) if digest else None) or self.find_seed(world, name)
        return seed.digest if seed else None

    def policy_hash(self, name: str, digest: str | None) -> str | None:
        policy = self._pinned_or_latest(name, digest)
        return policy.digest if policy else None

    def policies_in(self, spec: TaskSpec) -> list[PolicyVersion]:
        """List the policies that the agent is handed, in order."""
        return [policy for name, digest in policy_pins(spec) if (policy := self._pinned_or_latest(name, digest))]

    def case_of(self, spec: TaskSpec) -> Case:
        case = case_from(spec, self._files, "\n\n".join(map(self.text_of, self.policies_in(spec))))
        if spec.policy is not None and self._pinned_or_latest(*policy_pins(spec)[0]) is None:
            case.missing.append(f"The project has no policy named {spec.policy}. Import it, or choose another.")
        return case

    def _pinned(self, use: TaskWorld) -> TaskWorld:
        seed_hash = self.seed_hash(use.world, use.seed, use.seed_hash) if use.seed else None
        return use.model_copy(update={"world_hash": self.world_hash(use.world, use.world_hash), "seed_hash": seed_hash})

    def _pinned_variant(self, variant: Variant) -> Variant:
        pinned = variant.model_copy(deep=True)
        for world, other in pinned.worlds.items():
            other.seed_hash = self._pinned(TaskWorld(world=world, seed=other.seed, seed_hash=other.seed_hash)).seed_hash
        return pinned

    def _files(self, use: TaskWorld) -> WorldFiles:
        use = self._pinned(use)
        if use.world_hash is None:
            return f"There is no world named {use.world}."
        if use.seed is None:
            return f"The task has no seed for {use.world}. Choose one."
        if use.seed_hash is None:
            return f"The project has no {use.world} seed named {use.seed}. Import it, or choose another."
        return self._path(use.world_hash), self._path(use.seed_hash)

    def _pinned_or_latest(self, name: str, digest: str | None) -> PolicyVersion | None:
        return (self._find_policy(name, digest) if digest else None) or self._find_policy(name)


def is_waiting(content: str) -> bool:
    """Say whether a stored task lacks a hash that `Pins.pin` fills once its world, seed or policy has arrived.

    It reads the task's text, since it is asked of every task and building a spec takes ten times as long.
    """
    task = json.loads(content)
    varied = [use for variant in task.get("variants", []) for use in variant.get("worlds", {}).values()]
    return (
        not task.get("policy_hash")
        or not all(use.get("world_hash") for use in task["worlds"])
        or any(use.get("seed") and not use.get("seed_hash") for use in (*task["worlds"], *varied))
    )


def pinned_worlds(spec: TaskSpec) -> dict[str, World]:
    """Return a stored task's worlds by name, without any that the site does not have."""
    return {use.world: worlds.get_world(use.world_hash) for use in spec.worlds if use.world_hash}


def _text_of(policy: PolicyVersion) -> str:
    return policy.text
