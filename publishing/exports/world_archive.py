"""Exports one of a project's own worlds as a zip."""

import hashlib
from collections.abc import Sequence

from core import audit, blobs
from core.access import Actor, require
from goldsmith_runtime.engine.world_files import files_of
from goldsmith_runtime.export_readers.manifest import Lineage
from publishing.formats.goldsmith.world_folders import world_folder
from publishing.formats.writing.zips import zip_bytes
from worlds import services as worlds
from worlds.editor import services
from worlds.models import AnyVersion, OwnWorld


def export_world(*, actor: Actor, world: OwnWorld) -> bytes:
    """Zip a world's draft, with its policy and the latest version of each seed."""
    require(actor, world.project, "view")
    packed = blobs.get(world.digest)
    fitted = services.fitted_seeds(world, packed, services.seed_files(world))
    seeds = {name: seed.content for name, seed in fitted.items()}
    audit.record(actor=actor, project=world.project, action="world.exported", subject=world.name, digest=world.digest)
    project, name, policy = world.project, world.name, services.policy_of(world)
    lineages = {
        "world.yaml": _lineage(worlds.world_versions(project, name), packed),
        "policy.md": _lineage(worlds.policy_versions(project, name), policy.encode()),
        **{f"seeds/{seed}": _lineage(worlds.seed_versions(project, name, seed), rows) for seed, rows in seeds.items()},
    }
    return zip_bytes(world_folder(name, files_of(packed), policy, seeds, lineages))


def _lineage(versions: Sequence[AnyVersion], content: bytes) -> Lineage:
    """Number the content after `versions`, which come newest first. If it is not the latest, it is the next."""
    digest, history = hashlib.sha256(content).hexdigest(), {one.number: one.digest for one in reversed(versions)}
    number = max(history, default=0) + (not versions or versions[0].digest != digest)
    return Lineage(version=number, hash=digest, earlier={each: own for each, own in history.items() if each < number})
