"""Every write to a project's own world goes through here."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from django.core.cache import cache
from django.db import transaction
from django.shortcuts import get_object_or_404

from core import audit, blobs
from core.access import Actor, allows, require
from core.models import Project
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import load_world, made_world
from goldsmith_runtime.engine.seeds import PackedSeed
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.wording import no_such
from goldsmith_runtime.engine.world_files import Files, bundled_names, files_of, pack_made
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from worlds import services as worlds
from worlds.editor.dependants import follow_in_guards, require_user_columns
from worlds.editor.editing import set_settings
from worlds.editor.names import name_for
from worlds.editor.renaming import follow_in_files, renames_between
from worlds.editor.sandboxed import fitting, trying
from worlds.editor.sandboxed.beginning import Beginning
from worlds.editor.sandboxed.sources import read_source
from worlds.models import OwnWorld, OwnWorldVersion
from worlds.signals import world_published
from worlds.spreadsheets.sheets import MAX_FILE_BYTES

MAX_WORLDS = 200
MAX_TITLE = 100


def get_own_world(actor: Actor, project: Project, name: str) -> OwnWorld:
    require(actor, project, "view")
    return get_object_or_404(project.worlds.select_related("owner"), name=name)


def may_edit(actor: Actor, world: OwnWorld) -> bool:
    return allows(actor, world.project, "write" if actor and world.owner == actor else "manage")


def require_editor(actor: Actor, world: OwnWorld) -> None:
    require(actor, world.project, "write" if actor and world.owner == actor else "manage")


def draft_of(world: OwnWorld) -> World:
    return load_world(blobs.path(world.digest))


def draft_files(world: OwnWorld) -> Files:
    return files_of(blobs.get(world.digest))


def is_published(world: OwnWorld) -> bool:
    """Say whether the draft, with its policy, is what new tasks get."""
    latest = world.versions.first()
    return latest is not None and latest.digest == world.digest and policy_of(world) == published_policy(world)


def policy_of(world: OwnWorld) -> str:
    """Return the draft's policy. Until someone edits it, that is the project's policy of the world's name."""
    return published_policy(world) if world.policy is None else world.policy


def published_policy(world: OwnWorld) -> str:
    policy = worlds.find_policy(world.project, world.name)
    return policy.text if policy else ""


def seed_files(world: OwnWorld) -> dict[str, Path]:
    latest = {seed.name: seed.digest for seed in worlds.seeds_of(world.project, world.name)}
    return {name: blobs.path(digest) for name, digest in (world.first_seeds | latest).items()}


def create_world(
    *, actor: Actor, project: Project, title: str, file: str, data: bytes, answers: Mapping[str, str] | None = None
) -> OwnWorld:
    """Make a world from SQL, a SQLite file or a workbook."""
    require(actor, project, "manage")
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{file} is larger than {MAX_FILE_BYTES // 10**6} MB.")
    name = _free_name(project, title)
    beginning = read_source(file, data, name, title, dict(answers or {}))
    return insert_world(actor, project, name, beginning)


def copy_world(*, actor: Actor, project: Project, title: str, source: str) -> OwnWorld:
    """Copy a world with its seeds and policy. A lead's copy is the project's; anyone else's is theirs until adopted."""
    require(actor, project, "write")
    digest = worlds.world_hash(source, project)
    if digest is None:
        raise UserError(no_such("world", source, worlds.world_names(project)).capitalize() + ".")
    name, files = _free_name(project, title), files_of(blobs.get(digest))
    set_settings(files, name=name, title=title)
    seeds = {seed.name: blobs.get(seed.digest) for seed in worlds.seeds_of(project, source)}
    policy = worlds.find_policy(project, source)
    fields = {"copy_of": source, "copied_digest": digest, "policy": policy.text if policy else None}
    return insert_world(actor, project, name, Beginning(files, seeds, []), **fields)


def insert_world(actor: Actor, project: Project, name: str, beginning: Beginning, **fields: object) -> OwnWorld:
    packed = pack_made(beginning.files)
    made_world(packed)
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        if project.worlds.count() >= MAX_WORLDS:
            raise UserError(f"A project may have up to {MAX_WORLDS} worlds of its own.")
        _require_free(project, name)
        world = project.worlds.create(
            name=name,
            digest=blobs.put(packed),
            first_seeds={seed: blobs.put(rows) for seed, rows in beginning.seeds.items()},
            notes=beginning.notes,
            owner=None if allows(actor, project, "manage") else actor,
            **fields,
        )
        audit.record(actor=actor, project=project, action="world.created", subject=name, digest=world.digest)
    return world


def edit_world(
    *, actor: Actor, world: OwnWorld, edits: int, summary: str, change: Callable[[Files], object], **fields: object
) -> None:
    """Apply `change` to the draft's files, if the editor has seen its latest edit and the result is sound."""
    require_editor(actor, world)
    _require_seen(world, edits)
    files, before = draft_files(world), draft_of(world)
    change(files)
    after = made_world(pack_made(files))
    if after.name != world.name:
        raise UserError(f"world.yaml, name: a world keeps its name, {world.name}. Copy it to get another.")
    require_user_columns(files, before, after)
    follow_in_files(files, before, after)
    follow_in_guards(files, before, after)
    packed = pack_made(files)
    made_world(packed)
    if after.schema != before.schema or renames_between(before, after):
        fitted_seeds(world, packed, seed_files(world), held_to=before)
    store_draft(actor, world, edits, summary, digest=blobs.put(packed), **fields)


def edit_files(*, actor: Actor, world: OwnWorld, edits: int, texts: Mapping[str, str]) -> None:
    """Give these files a new text each. An empty file of tools is removed."""

    def change(files: Files) -> None:
        if unknown := texts.keys() - files.keys():
            raise UserError(f"The world has no file called {min(unknown)[:80]}.")
        files.update(texts)
        for name in [name for name, text in files.items() if name.startswith("tools/") and not text.strip()]:
            del files[name]
        before, after = draft_of(world).tables, made_world(pack_made(files)).tables
        if replaced := fitting.replaced_columns(before, after):
            fitting.require_empty(seed_files(world), replaced)

    edit_world(actor=actor, world=world, edits=edits, summary="Edited the files", change=change)


def fitted_seeds(
    world: OwnWorld, packed: bytes, sources: dict[str, Path], *, held_to: World | None = None
) -> dict[str, PackedSeed]:
    """Fit the world's seeds to a draft. A row may not lose a value that was allowed in the version `held_to`."""
    renames = renames_between(_written_for(world), made_world(packed))
    return fitting.fit_seeds(packed, sources, renames, held_to.tables if held_to else None)


def edit_policy(*, actor: Actor, world: OwnWorld, edits: int, text: str) -> None:
    require_editor(actor, world)
    worlds.check_policy_length(text)
    store_draft(actor, world, edits, "Changed the policy", policy=text.replace("\0", ""))


def publish(*, actor: Actor, world: OwnWorld, edits: int) -> OwnWorldVersion:
    """Publish the draft for new tasks, with its policy and its seeds fitted to it. Other tasks stay as they are."""
    require_editor(actor, world)
    packed, project, sources = blobs.get(world.digest), world.project, seed_files(world)
    fitted = fitted_seeds(world, packed, sources, held_to=_written_for(world))
    with transaction.atomic():
        _locked(world, edits)
        if seed_files(world) != sources:
            raise UserError("One of its seeds changed just now. Publish it again.")
        version = worlds.publish_world(actor=actor, world=world, packed=packed)
        for name, seed in fitted.items():
            worlds.save_packed_seed(actor=actor, project=project, world=world.name, name=name, packed=seed)
        # A new world gets a policy even if it is empty, since a task that pins none gets the first that is written.
        if world.policy is not None or (version.number == 1 and worlds.find_policy(project, world.name) is None):
            worlds.save_policy(actor=actor, project=project, name=world.name, text=world.policy or "")
        store_draft(actor, world, edits, f"Published version {version.number}", first_seeds={}, notes=[], policy=None)
        world_published.send(OwnWorld, actor=actor, project=project)
    return version


def adopt(*, actor: Actor, world: OwnWorld, edits: int) -> None:
    """Make someone's copy one of the project's worlds, which only leads edit."""
    require(actor, world.project, "manage")
    store_draft(actor, world, edits, "Adopted it for the project", owner=None)


def adopt_into_original(*, actor: Actor, world: OwnWorld, edits: int) -> OwnWorld:
    """Put a copy's tables, tools and policy in the draft of the world that it was taken from."""
    require(actor, world.project, "manage")
    _require_seen(world, edits)
    original = world.project.worlds.filter(name=world.copy_of).first()
    if original is None:
        raise UserError("This is not a copy of one of the project’s own worlds.")
    if original.digest != world.copied_digest or original.policy is not None or _has_newer_policy(original, world):
        raise UserError(f"{original} has changed since this copy was taken, and would lose those changes.")

    def change(files: Files) -> None:
        files.clear()
        files |= draft_files(world)
        set_settings(files, name=original.name, title=draft_of(original).title)

    policy = policy_of(world) if policy_of(world) != policy_of(original) else None
    summary = f"Adopted {world}"
    edit_world(actor=actor, world=original, edits=original.edits, summary=summary, change=change, policy=policy)
    return original


def _has_newer_policy(original: OwnWorld, copy: OwnWorld) -> bool:
    """Say whether the original has had a policy published since the copy was taken, which the copy lacks."""
    policy = worlds.find_policy(original.project, original.name)
    if policy is None or policy.text == policy_of(copy):
        return False
    copied = copy.project.audit_entries.filter(action="world.created", subject=copy.name)
    return not copied.filter(at__gt=policy.created_at).exists()


@transaction.atomic
def delete_world(*, actor: Actor, world: OwnWorld, edits: int) -> None:
    require_editor(actor, world)
    if _locked(world, edits).versions.exists():
        raise UserError("A published world is kept, since tasks and releases may pin it.")
    audit.record(actor=actor, project=world.project, action="world.deleted", subject=world.name)
    world.delete()


def start_of(world: OwnWorld, user: str | None = None) -> Start:
    """Return a start made of the draft and its first seed, for trying tools."""
    sources = dict(list(seed_files(world).items())[:1])
    # The fitted seed is cached, since a picker asks for it at each keystroke.
    key = f"fitted:{world.digest}:{world.versions.count()}:{''.join(file.name for file in sources.values())}"
    if not blobs.exists(seed := cache.get(key, "")):
        fitted = fitted_seeds(world, blobs.get(world.digest), sources)
        cache.set(key, seed := blobs.put(next((one.content for one in fitted.values()), b"{}")))
    return Start(blobs.path(world.digest), blobs.path(seed), user, DEFAULT_CLOCK)


def try_tool(
    *, actor: Actor, world: OwnWorld, tool: str, arguments: dict[str, object], user: str | None
) -> trying.Tried:
    """Call a tool of the draft, and keep nothing that it writes."""
    require(actor, world.project, "write")
    if tool not in (tools := draft_of(world).tools):
        raise UserError(no_such("tool", tool, tools).capitalize() + ".")
    return trying.try_tool(start_of(world, user), tool, arguments)


def _written_for(world: OwnWorld) -> World | None:
    """Return the version that the world's stored seeds fit: the latest, or else the one that it was copied from."""
    digest = latest.digest if (latest := world.versions.first()) else world.copied_digest
    return load_world(blobs.path(digest)) if digest else None


def _free_name(project: Project, title: str) -> str:
    if not 0 < len(title) <= MAX_TITLE or not title.isprintable():
        raise UserError(f"Give the world a name of up to {MAX_TITLE} characters, on one line.")
    taken = {*bundled_names(), *project.worlds.values_list("name", flat=True)}
    # A title in another script leaves nothing to name the world by.
    name = name_for(title, "world", () if re.search("[A-Za-z]", title) else taken)
    _require_free(project, name)
    return name


def _require_free(project: Project, name: str) -> None:
    if name in bundled_names() or project.worlds.filter(name=name).exists():
        raise UserError(f"There is already a world called {name}. Give this one another name.")


def _require_seen(world: OwnWorld, edits: int) -> None:
    if world.edits != edits:
        raise UserError(
            f"Nothing was saved, since the world has changed after you opened this page. {world.last_edit}."
            " Copy what you typed, and reload the page."
        )


def _locked(world: OwnWorld, edits: int) -> OwnWorld:
    current = get_object_or_404(OwnWorld.objects.select_for_update(), pk=world.pk)
    _require_seen(current, edits)
    return current


@transaction.atomic
def store_draft(actor: Actor, world: OwnWorld, edits: int, summary: str, **fields: object) -> None:
    _locked(world, edits)
    fields |= {"edits": edits + 1, "last_edit": f"{actor.name if actor else 'The operator'}: {summary}"[:300]}
    for name, value in fields.items():
        setattr(world, name, value)
    world.save(update_fields=list(fields))
    details = {"summary": summary[:300], "digest": world.digest}
    audit.record(actor=actor, project=world.project, action="world.edited", subject=world.name, **details)
