"""A world as one archive, and worlds among the files of an import."""

from collections.abc import Iterable

from authoring.formats.bundle import zip_bytes
from authoring.formats.contents import FoundWorld
from authoring.formats.files import BrokenFile
from authoring.formats.world_folders import world_folder
from authoring.making import services
from authoring.making.sandboxed.beginning import Beginning
from core import audit, blobs
from core.access import Actor, require
from core.errors import UserError
from core.models import Project
from worlds import services as worlds
from worlds.engine.definition import World
from worlds.engine.loading import bundled_names
from worlds.engine.made import files_of, made_world, pack_made
from worlds.models import OwnWorld, OwnWorldVersion

Loaded = tuple[FoundWorld, World]


def export_world(*, actor: Actor, world: OwnWorld) -> bytes:
    """The draft as a zip, with its policy and the latest version of each seed."""
    require(actor, world.project, "view")
    packed = blobs.get(world.digest)
    fitted = services.fitted_seeds(world, packed, services.seed_files(world))
    seeds = {name: seed.content for name, seed in fitted.items()}
    audit.record(actor=actor, project=world.project, action="world.exported", subject=world.name, digest=world.digest)
    return zip_bytes(world_folder(world.name, files_of(packed), services.policy_of(world), seeds))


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


def store_world(actor: Actor, project: Project, found: FoundWorld, name: str) -> tuple[OwnWorldVersion, bool]:
    """Publishes it, unless the project has this version. Says whether it is new. Unpublished edits are kept."""
    packed = pack_made(found.files)
    digest = blobs.put(packed)
    if known := worlds.own_version(project, name, digest):
        return known, False
    world = project.worlds.select_for_update().filter(name=name).first()
    if world is None:
        world = services.insert_world(actor, project, name, Beginning(found.files, {}, []))
    elif not services.may_edit(actor, world):
        raise BrokenFile(found.folder, f"this is a new version of the world {name}, which only a lead can publish.")
    elif (latest := world.versions.first()) is None and digest != world.digest:
        raise BrokenFile(found.folder, f"the project has an unpublished world called {name}. Publish or delete it.")
    elif latest and latest.digest == world.digest:
        services.store_draft(actor, world, world.edits, "Imported a new version", digest=digest)
    return worlds.publish_world(actor=actor, world=world, packed=packed), True
