"""Loads the worlds among an import's files, and stores them as the project's own."""

from collections.abc import Iterable

from core import blobs
from core.access import Actor
from core.files.limits import BrokenFile
from core.models import Project
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import made_world
from goldsmith_runtime.engine.world_files import bundled_names, pack_made
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.contents import FoundWorld
from worlds.editor import services
from worlds.editor.sandboxed.beginning import Beginning
from worlds.models import OwnWorld

Loaded = tuple[FoundWorld, World]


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
