"""Brings files into a project: all of them, or if one is broken, none."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from django.db import transaction

from authoring import drafts
from authoring.formats.contents import Contents, FileNote, FoundPolicy, FoundSeed, FoundTask, FoundWorld
from authoring.formats.files import Allowance, BrokenFile, InputFile, gather
from authoring.formats.notes import Note, grouped
from authoring.formats.reading import read_files
from authoring.formats.world_folders import take_worlds
from authoring.making.archive import Loaded, load_worlds, store_world
from authoring.models import Task
from authoring.transfer.joining import Arrivals, join_waiting, joined, shortfalls
from core import audit
from core.access import Actor, require
from core.errors import UserError
from core.models import Project
from core.table_statistics import refresh_statistics
from verification.pins import Pins
from worlds import services as worlds
from worlds.engine.definition import World
from worlds.engine.seeds import PackedSeed, packed_from_json

Outcome = Literal["created", "updated", "unchanged"]
MANY_TASKS = 100


@dataclass(frozen=True)
class ImportedTask:
    task: Task
    outcome: Outcome
    notes: list[str]


@dataclass(frozen=True)
class ImportedData:
    kind: Literal["world", "seed", "policy"]
    name: str
    version: int
    outcome: Outcome
    world: str | None = None
    rows: int | None = None


@dataclass(frozen=True)
class ImportResult:
    tasks: list[ImportedTask]
    data: list[ImportedData]
    no_longer_waiting: list[Task]  # earlier drafts whose seed or policy came now
    file_notes: list[FileNote]

    @property
    def task_notes(self) -> list[Note]:
        return grouped((line.task.key, note) for line in self.tasks for note in line.notes)

    @property
    def brought_nothing(self) -> bool:
        return all(line.outcome == "unchanged" for lines in (self.tasks, self.data) for line in lines)

    @property
    def summary(self) -> str:
        counts = Counter(line.outcome for line in self.tasks)
        words: dict[Outcome, str] = {"created": "new", "updated": "updated", "unchanged": "already here"}
        return ", ".join(f"{counts[outcome]:,} {word}" for outcome, word in words.items() if counts[outcome])


def import_files(
    *, actor: Actor, project: Project, files: Iterable[InputFile], world: str | None = None
) -> ImportResult:
    require(actor, project, "write")
    found, rest = take_worlds(gather(files))
    arriving = load_worlds(found)
    outlines = worlds.outlines_of(project)
    contents = _contents(rest, outlines, arriving, world)
    # Read before the transaction, so that a slow seed keeps nobody else from saving.
    seeds, allowance = [], Allowance()
    for seed in contents.seeds:
        seeds.append((seed, packed := _fitted(seed, outlines, arriving)))
        allowance.spend(seed.file, size=len(packed.content))  # A line of SQL can make any number of rows.
    with transaction.atomic():
        # Two imports of the same files at once must still give one copy.
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        arrivals = Arrivals()
        data = [_store_world(actor, project, *one) for one in arriving]
        data += [_store_seed(actor, project, seed, packed, arrivals) for seed, packed in seeds]
        data += [_store_policy(actor, project, policy, arrivals) for policy in contents.policies]
        no_longer_waiting = join_waiting(actor, project) if data else []
        pins, taken = Pins(project), set(project.tasks.values_list("key", flat=True))
        tasks = [_store_task(actor, pins, task, arrivals, task.spec.id not in taken) for task in contents.tasks]
        audit.record(actor=actor, project=project, action="import.made", subject=project.slug, tasks=len(tasks))
        if len(tasks) >= MANY_TASKS:
            transaction.on_commit(refresh_statistics, robust=True)
    return ImportResult(tasks, data, no_longer_waiting, contents.notes)


def _contents(
    files: list[InputFile], outlines: dict[str, World], arriving: list[Loaded], world: str | None
) -> Contents:
    """With the seeds and policies in the folders of the worlds that arrive."""
    known = outlines | {loaded.name: loaded for _, loaded in arriving}
    contents = read_files(files, known, world, may_be_empty=bool(arriving))
    for found, loaded in arriving:
        contents.seeds += [FoundSeed(file, name, loaded.name, content) for file, name, content in found.seeds]
        if found.policy:
            contents.policies.append(FoundPolicy(f"{found.folder}/policy.md", loaded.name, found.policy))
    return contents


def _fitted(seed: FoundSeed, outlines: dict[str, World], arriving: list[Loaded]) -> PackedSeed:
    """Packed for the version of its world that it was exported from, or else for the latest."""
    *earlier, latest = [world for _, world in arriving if world.name == seed.world] or [outlines[seed.world]]
    for world in earlier:
        with suppress(BrokenFile):
            if (packed := _packed(seed, world)).digest == seed.pinned_as:
                return packed
    return _packed(seed, latest)


def _store_world(actor: Actor, project: Project, found: FoundWorld, world: World) -> ImportedData:
    version, is_new = store_world(actor, project, found, world.name)
    outcome: Outcome = "unchanged" if not is_new else "created" if version.number == 1 else "updated"
    return ImportedData("world", world.name, version.number, outcome)


def _packed(seed: FoundSeed, world: World) -> PackedSeed:
    try:
        if isinstance(seed.content, str):
            return worlds.read_sql_seed(world, seed.content)
        return packed_from_json(world, seed.content)
    except UserError as error:
        raise BrokenFile(seed.file, str(error)) from None


def _store_seed(
    actor: Actor, project: Project, seed: FoundSeed, packed: PackedSeed, arrivals: Arrivals
) -> ImportedData:
    version = worlds.find_seed(project, seed.world, seed.name, packed.digest)
    outcome: Outcome = "unchanged"
    if version is None:
        try:
            version = worlds.save_packed_seed(
                actor=actor, project=project, world=seed.world, name=seed.name, packed=packed
            )
        except UserError as error:
            raise BrokenFile(seed.file, str(error)) from None
        outcome = "created" if version.number == 1 else "updated"
    arrivals.add_seed(seed, version.digest)
    return ImportedData("seed", seed.name, version.number, outcome, seed.world, version.row_count)


def _store_policy(actor: Actor, project: Project, policy: FoundPolicy, arrivals: Arrivals) -> ImportedData:
    version = worlds.find_policy(project, policy.name, hashlib.sha256(policy.text.encode()).hexdigest())
    outcome: Outcome = "unchanged"
    if version is None:
        try:
            version = worlds.save_policy(actor=actor, project=project, name=policy.name, text=policy.text)
        except UserError as error:
            raise BrokenFile(policy.file, str(error)) from None
        outcome = "created" if version.number == 1 else "updated"
    arrivals.add_policy(policy, version.digest)
    return ImportedData("policy", policy.name, version.number, outcome)


def _store_task(actor: Actor, pins: Pins, found: FoundTask, arrivals: Arrivals, is_new: bool) -> ImportedTask:
    try:
        spec, notes = joined(pins, found, arrivals, is_new=is_new)
        if is_new:
            task = drafts.import_new(actor, pins.project, spec)
            return ImportedTask(task, "created", [*shortfalls(spec), *found.notes, *notes])
        task, outcome = drafts.import_task(actor=actor, project=pins.project, spec=spec)
    except UserError as error:
        raise BrokenFile(found.file, str(error), f"task {found.spec.id}") from None
    if outcome == "updated":
        notes.append("It replaced a different task with the same id, which is kept in the task's history.")
    elif task.archived_at:
        notes.append("It was imported before and has been archived since. Restore it on its page.")
    elif outcome == "unchanged" and task.digest != spec.digest():
        notes.append("It was imported before and has been changed here since. Those changes were kept.")
    return ImportedTask(task, outcome, [*shortfalls(task.spec), *found.notes, *notes])
