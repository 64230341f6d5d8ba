"""Finds and stores worlds, seeds and policies. What a world brings appears in a project when it is first asked for."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from core import audit, blobs
from core.access import Actor, require
from core.models import Project
from goldsmith_runtime.engine import seeds
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import bundled_world, load_world
from goldsmith_runtime.engine.seeds import PackedSeed, Rows
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, bundled_outline, pack_world
from goldsmith_runtime.errors import UserError
from worlds.caching import cached_once_found
from worlds.models import (
    MAX_NAME_LENGTH,
    AnyVersion,
    OwnWorld,
    OwnWorldVersion,
    Policy,
    PolicyVersion,
    Seed,
    SeedVersion,
    WorldVersion,
)

MAX_POLICY_CHARACTERS = 1_000_000


def world_names(project: Project) -> list[str]:
    """List the bundled worlds, then those that the project has published."""
    own = OwnWorldVersion.objects.filter(world__project=project).order_by("world__name")
    return list(dict.fromkeys([*bundled_names(), *own.values_list("world__name", flat=True)]))


def own_version(project: Project | None, name: str, digest: str | None = None) -> OwnWorldVersion | None:
    """Find the latest version of the project's own world, or the one with that hash."""
    if project is None or not (_is_name(name) and _is_name(digest or name)):
        return None
    versions = OwnWorldVersion.objects.filter(world__project=project, world__name=name)
    return (versions.filter(digest=digest) if digest else versions).first()


def world_hash(name: str, project: Project | None = None) -> str | None:
    """Return the hash of the world's current version, which stays loadable, or None if there is no such world.

    A project's own world comes first, in case an upgrade brings one of its name.
    """
    if own := own_version(project, name):
        return own.digest
    return bundled_hash(name, project)


def bundled_hash(name: str, project: Project | None = None) -> str | None:
    """Return the hash of a bundled world, which is stored if it is new, or None if there is no such world."""
    if name not in bundled_names():
        return None
    packed = _packed_world(name)
    digest = _digest(packed)
    if not is_world_version(name, digest, project):
        with transaction.atomic():
            WorldVersion.objects.get_or_create(digest=blobs.put(packed), defaults={"name": name})
    return digest


def is_world_version(name: str, digest: str, project: Project | None = None) -> bool:
    if not (_is_name(name) and _is_name(digest)):
        return False
    return _has_world(project, name, digest) if project else _is_bundled(name, digest)


def world_file(digest: str) -> Path:
    # A task file can name any hash, such as that of a policy which someone wrote to look like a world.
    if not (_is_name(digest) and _is_world(digest)):
        raise UserError(f"No version of a world has the hash {shown(digest)}.")
    return blobs.path(digest)


def get_world(digest: str) -> World:
    """Load a world by a hash from `world_hash` or from a stored task. This does not check whose the world is."""
    return load_world(world_file(digest))


def current_world(name: str, project: Project | None = None) -> World:
    own = own_version(project, name)
    return load_world(blobs.path(own.digest)) if own else bundled_world(name)


def outlines_of(project: Project) -> dict[str, World]:
    """Return the project's worlds, for choosing among them. The bundled ones come without their tools."""
    return {
        name: current_world(name, project) if own_version(project, name) else bundled_outline(name)
        for name in world_names(project)
    }


def publish_world(*, actor: Actor, world: OwnWorld, packed: bytes) -> OwnWorldVersion:
    """Add a version, unless the latest is the same. The caller has checked the definition, and holds the lock."""
    version: OwnWorldVersion = _add_version(actor, world, packed, bundled=False)
    return version


def save_seed(*, actor: Actor, project: Project, world: str, name: str, rows: Rows) -> SeedVersion:
    """Add a version of a seed, unless the latest has the same rows. They must fit the current world."""
    require(actor, project, "write")
    packed = seeds.packed_from_json(current_world(world, project), rows)
    return save_packed_seed(actor=actor, project=project, world=world, name=name, packed=packed)


def save_packed_seed(*, actor: Actor, project: Project, world: str, name: str, packed: PackedSeed) -> SeedVersion:
    require(actor, project, "write")
    check_name(name, "seed")
    _offer_seed(project, world, name)
    return _store_seed(actor, project, world, name, packed)


def find_seed(project: Project, world: str, name: str, digest: str | None = None) -> SeedVersion | None:
    """Find a seed's latest version, or the one with that hash."""
    if not all(map(_is_name, (world, name, digest or name))):
        return None
    if digest and (pinned := _pinned_seed(project, world, name, digest)):
        return pinned
    _offer_seed(project, world, name)
    return _pinned_seed(project, world, name, digest) if digest else _seed_versions(project, world, name).first()


def seeds_of(project: Project, world: str) -> list[SeedVersion]:
    """List the latest version of each seed, in order of name."""
    for name in _bundled_seeds(world):
        _offer_seed(project, world, name)
    versions = SeedVersion.objects.select_related("seed").filter(seed__project=project, seed__world=world)
    return list({version.name: version for version in versions.order_by("seed__name", "number")}.values())


def save_policy(*, actor: Actor, project: Project, name: str, text: str) -> PolicyVersion:
    """Add a version of a policy, unless the latest has the same text."""
    require(actor, project, "write")
    check_name(name, "policy")
    check_policy_length(text)
    _offer_policy(project, name)
    return _store_policy(actor, project, name, text.encode(errors="replace"))


def check_policy_length(text: str) -> None:
    if len(text) > MAX_POLICY_CHARACTERS:
        raise UserError(f"A policy may have up to {MAX_POLICY_CHARACTERS:,} characters.")


def find_policy(project: Project, name: str, digest: str | None = None) -> PolicyVersion | None:
    """Find a policy's latest version, or the one with that hash. A world's own policy has the world's name."""
    if not all(map(_is_name, (name, digest or name))):
        return None
    if digest and (pinned := _pinned_policy(project, name, digest)):
        return pinned
    _offer_policy(project, name)
    return _pinned_policy(project, name, digest) if digest else _policy_versions(project, name).first()


def policies_of(project: Project) -> list[PolicyVersion]:
    """List the latest version of each policy, in order of name."""
    for name in bundled_names():
        _offer_policy(project, name)
    versions = PolicyVersion.objects.select_related("policy").filter(policy__project=project)
    return list({version.name: version for version in versions.order_by("policy__name", "number")}.values())


def world_versions(project: Project, name: str) -> list[OwnWorldVersion]:
    """Return the versions of a project's own world. Like those of seeds and policies, they come newest first."""
    return list(OwnWorldVersion.objects.filter(world__project=project, world__name=name))


def seed_versions(project: Project, world: str, name: str) -> list[SeedVersion]:
    _offer_seed(project, world, name)
    return list(_seed_versions(project, world, name))


def policy_versions(project: Project, name: str) -> list[PolicyVersion]:
    _offer_policy(project, name)
    return list(_policy_versions(project, name))


def hashes_before(version: AnyVersion) -> dict[int, str]:
    """Return the hash of each earlier version, by its number."""
    if isinstance(version, OwnWorldVersion):
        owner: OwnWorld | Seed | Policy = version.world
    else:
        owner = version.seed if isinstance(version, SeedVersion) else version.policy
    return dict(owner.versions.filter(number__lt=version.number).order_by("number").values_list("number", "digest"))


@cached_once_found
def _is_world(digest: str) -> bool:
    return any(kind.filter(digest=digest).exists() for kind in (WorldVersion.objects, OwnWorldVersion.objects))


def _is_bundled(name: str, digest: str) -> bool:
    return WorldVersion.objects.filter(name=name, digest=digest).exists()


@cached_once_found
def _has_world(project: Project, name: str, digest: str) -> bool:
    return _is_bundled(name, digest) or bool(own_version(project, name, digest))


def _seed_versions(project: Project, world: str, name: str) -> QuerySet[SeedVersion]:
    return SeedVersion.objects.select_related("seed").filter(seed__project=project, seed__world=world, seed__name=name)


@cached_once_found
def _pinned_seed(project: Project, world: str, name: str, digest: str) -> SeedVersion | None:
    return _seed_versions(project, world, name).filter(digest=digest).first()


def _policy_versions(project: Project, name: str) -> QuerySet[PolicyVersion]:
    return PolicyVersion.objects.select_related("policy").filter(policy__project=project, policy__name=name)


@cached_once_found
def _pinned_policy(project: Project, name: str, digest: str) -> PolicyVersion | None:
    return _policy_versions(project, name).filter(digest=digest).first()


@cached_once_found
def _offer_seed(project: Project, world: str, name: str) -> bool:
    """Store a bundled seed in the project if it lacks it. Say whether there is such a seed."""
    if name not in _bundled_seeds(world):
        return False
    packed = _packed_seed(world, name)
    if _lacks_bundled(list(_seed_versions(project, world, name)), packed.content):
        _store_seed(None, project, world, name, packed, bundled=True)
    return True


@cached_once_found
def _offer_policy(project: Project, name: str) -> bool:
    """Store a bundled world's policy in the project if it lacks it. Say whether there is such a policy."""
    if name not in bundled_names() or not (file := bundled_folder(name) / "policy.md").is_file():
        return False
    content = file.read_text(encoding="utf-8").encode()
    if _lacks_bundled(list(_policy_versions(project, name)), content):
        _store_policy(None, project, name, content, bundled=True)
    return True


def _lacks_bundled(versions: list[SeedVersion] | list[PolicyVersion], content: bytes) -> bool:
    """Say whether the bundled content should become a new version. It never goes on top of the project's own."""
    return not versions or (versions[0].bundled and _digest(content) not in {version.digest for version in versions})


@transaction.atomic
def _store_seed(
    actor: Actor, project: Project, world: str, name: str, packed: PackedSeed, bundled: bool = False
) -> SeedVersion:
    seed, _ = Seed.objects.select_for_update().get_or_create(project=project, world=world, name=name)
    version: SeedVersion = _add_version(actor, seed, packed.content, bundled, row_counts=packed.counts)
    return version


@transaction.atomic
def _store_policy(actor: Actor, project: Project, name: str, content: bytes, bundled: bool = False) -> PolicyVersion:
    policy, _ = Policy.objects.select_for_update().get_or_create(project=project, name=name)
    version: PolicyVersion = _add_version(actor, policy, content, bundled)
    return version


def _add_version(actor: Actor, owner: Seed | Policy | OwnWorld, content: bytes, bundled: bool, **fields: object) -> Any:
    """Add a version, unless the latest is the same. The caller has locked the owner, so the number is free."""
    latest = owner.versions.first()
    if latest and (latest.digest == _digest(content) or (bundled and not latest.bundled)):
        return latest
    return record_version(actor, owner, latest.number + 1 if latest else 1, blobs.put(content), bundled, **fields)


def record_version(
    actor: Actor, owner: Seed | Policy | OwnWorld, number: int, digest: str, bundled: bool = False, **fields: object
) -> AnyVersion:
    """Add a version with this number. The caller has stored the content, and holds the lock on the owner."""
    if not bundled:
        action = {Seed: "seed.saved", Policy: "policy.saved", OwnWorld: "world.published"}[type(owner)]
        audit.record(actor=actor, project=owner.project, action=action, subject=owner, version=number, digest=digest)
    return owner.versions.create(number=number, digest=digest, bundled=bundled, created_by=actor, **fields)


@cache
def _packed_world(name: str) -> bytes:
    return pack_world(bundled_folder(name))


def _bundled_seeds(world: str) -> dict[str, Path]:
    files = bundled_folder(world).glob("seeds/*.json") if world in bundled_names() else ()
    return {file.stem: file for file in files}


@cache
def _packed_seed(world: str, name: str) -> PackedSeed:
    return seeds.packed_from_json(bundled_outline(world), json.loads(_bundled_seeds(world)[name].read_bytes()))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_name(text: str) -> bool:
    """Say whether the text can be a name. Task files can hold text that a database refuses even to look for."""
    return 0 < len(text) <= MAX_NAME_LENGTH and text.isprintable() and not text.isspace()


def check_name(name: str, kind: str) -> None:
    if not _is_name(name):
        raise UserError(
            f"A {kind}'s name is 1 to {MAX_NAME_LENGTH} ordinary characters on one line, unlike {shown(name)}."
        )
