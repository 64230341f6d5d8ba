"""A world as one archive, and worlds among the files of an import."""

import hashlib
from collections.abc import Iterable, Sequence

from core import audit, blobs
from core.access import Actor, require
from core.files.limits import BrokenFile
from core.models import Project
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import made_world
from goldsmith_runtime.engine.world_files import bundled_names, files_of, pack_made
from goldsmith_runtime.errors import UserError
from publishing.formats.bundle import zip_bytes
from publishing.formats.contents import FoundWorld
from publishing.formats.manifest import Lineage
from publishing.formats.world_folders import world_folder
from worlds import services as worlds
from worlds.editor import services
from worlds.editor.sandboxed.beginning import Beginning
from worlds.models import AnyVersion, OwnWorld

Loaded = tuple[FoundWorld, World]


def export_world(*, actor: Actor, world: OwnWorld) -> bytes:
    """The draft as a zip, with its policy and the latest version of each seed."""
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


def world_to_publish(actor: Actor, project: Project, found: FoundWorld, name: str, *, is_latest: bool) -> OwnWorld:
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


def _lineage(versions: Sequence[AnyVersion], content: bytes) -> Lineage:
    """Number the content after `versions`, which come newest first. If it is not the latest, it is the next."""
    digest, history = hashlib.sha256(content).hexdigest(), {one.number: one.digest for one in reversed(versions)}
    number = max(history, default=0) + (not versions or versions[0].digest != digest)
    return Lineage(version=number, hash=digest, earlier={each: own for each, own in history.items() if each < number})
