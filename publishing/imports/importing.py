"""Brings files into a project: all of them, or if one is broken or the import is stopped, none."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import DatabaseError

from authoring.held_out import services as holdout
from authoring.secrecy.kinship import gather_all_requests
from core import audit
from core.access import Actor, allows, require
from core.jobs.in_process import run_here
from core.jobs.progress import Progress
from core.models import Project
from core.writing import in_turn, refresh_statistics
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import MANIFEST
from publishing.formats.detection import read_files
from publishing.formats.goldsmith.world_folders import take_worlds
from publishing.formats.reading.contents import FileNote, FoundPolicy, FoundSeed
from publishing.formats.reading.files import InputFile, gather
from publishing.formats.reading.sources import Sources
from publishing.hub.datasets import dataset_files
from publishing.imports.arriving_data import ArrivingData, load_worlds
from publishing.imports.holding_area import HoldingArea, discard_abandoned
from publishing.imports.results import ImportResult
from publishing.imports.staging import Staging
from worlds import services as worlds

MANY_TASKS = 100
ATTEMPTS = 10


def import_files(
    *,
    actor: Actor,
    project: Project,
    files: Iterable[InputFile],
    world: str | None = None,
    encoding: str = "",
    progress: Progress | None = None,
) -> ImportResult:
    """Import files into a project. The person may name the seeds' `world`, and the `encoding` of non-Unicode text."""
    require(actor, project, "write")
    progress = progress or Progress()
    progress.begin("Reading the files")
    gathered = gather(files)
    sources = Sources(gathered)
    found, rest = take_worlds(gathered, encoding)
    loaded, outlines = load_worlds(found), worlds.outlines_of(project)
    known = outlines | {own.name: own for _, own in loaded}
    contents = read_files(rest, known, world, encoding=encoding, may_be_empty=bool(loaded), on_task=progress.step)
    for folder, own in loaded:
        contents.seeds += [FoundSeed(file, name, own.name, content) for file, name, content in folder.seeds]
        contents.notes += folder.notes
        if folder.policy:
            contents.policies.append(FoundPolicy(f"{folder.folder}/policy.md", own.name, folder.policy))
    arriving = ArrivingData(project, loaded, contents, sources, outlines)
    pins, brings_data = arriving.prepare()
    held_out = sources.held_out_among(contents.tasks)
    discard_abandoned()
    with HoldingArea(actor, project) as holding:
        staging = Staging(actor, pins, holding, contents.tasks, arriving.arrivals, progress)
        staging.stage_all(with_waiting=brings_data)
        if staging.count >= MANY_TASKS:
            refresh_statistics()
        holding.read_ahead()
        for _ in range(ATTEMPTS):
            with in_turn():
                # Two imports of the same files at once must still give one copy.
                Project.objects.select_for_update(no_key=True).get(pk=project.pk)
                if not (overtaken := holding.overtaken()):
                    require(actor, project, "write")
                    data = arriving.store(actor)
                    regrade = holding.move()
                    if held_out and not allows(actor, project, "manage"):  # Only a lead holds out existing tasks.
                        unchanged = {line.key for line in staging.lines.values() if line.outcome == "unchanged"}
                        held_out = [key for key in held_out if key not in unchanged]
                    if held_out:
                        contents.notes.append(FileNote(MANIFEST, holdout.hold_imported(actor, project, held_out)))
                    count = len(contents.tasks)
                    audit.record(actor=actor, project=project, action="import.made", subject=project.slug, tasks=count)
                    break
            staging.stage_again(overtaken)
        else:
            raise UserError(f"Someone is editing the task {overtaken[0]}. Nothing was imported. Try again later.")
        with suppress(DatabaseError):  # The import stands, and this is done again before any task leaves.
            gather_all_requests()
        if regrade:
            progress.begin("Grading the tasks’ trials again", total=0)
            with suppress(DatabaseError):  # The import stands, and a worker takes the job.
                run_here(regrade)
    if staging.count >= MANY_TASKS:
        refresh_statistics()
    return ImportResult(list(staging.lines.values()), data, list(staging.joined.values()), contents.notes)


def import_dataset(
    *, actor: Actor, project: Project, dataset: str, revision: str | None = None, **choices: Any
) -> ImportResult:
    """Import a dataset from Hugging Face. `choices` are passed to `import_files`."""
    with dataset_files(actor=actor, project=project, dataset=dataset, revision=revision) as files:
        return import_files(actor=actor, project=project, files=files, **choices)
