"""Goldsmith's own layout: task files, with each version of a seed, a policy or a project's own world that they pin."""

from collections.abc import Iterator
from pathlib import Path

from authoring.formats.layout import ExportTask, Layout, Written, each_with_variants, file_name
from authoring.formats.manifest import Entry
from authoring.formats.text import json_bytes
from worlds.engine.loading import is_made
from worlds.engine.made import files_of
from worlds.engine.seeds import unpack_seed

SEEDS_FOLDER = "seeds"


def write(tasks: list[ExportTask]) -> Written:
    written = Written()
    for path, approved in (("tasks.json", True), ("unreviewed-tasks.json", False)):
        if chosen := [task.spec.to_json() for task in tasks if task.approved is approved]:
            written.files[path] = json_bytes(chosen)
    for task in each_with_variants(tasks):
        written.note_missing(task)
    for path, content, entry in pinned_files(tasks):
        written.files[path] = content
        if entry:
            written.named[path] = entry
    return written


def pinned_files(tasks: list[ExportTask]) -> Iterator[tuple[str, bytes, Entry | None]]:
    """The seeds, policies and worlds, each with its path. One at a time, since the seeds may be many and large."""
    seeds: dict[tuple[str, str, int, str], Path] = {}
    policies: dict[tuple[str, int, str], str] = {}
    for task in each_with_variants(tasks):
        for use in task.spec.worlds:
            if use.seed and use.seed_hash and (start := task.case.starts.get(use.world)):
                seeds[use.world, use.seed, task.versions.get(use.seed_hash, 0), use.seed_hash] = start.seed_file
        for (name, digest), text in task.policies.items():
            policies[name, task.versions[digest], digest] = text
    paths = Written()  # It needs no content to tell files apart, since each entry has its hash.
    # Oldest first, so that the same version is the latest after an import.
    for (world, name, _, digest), seed_file in sorted(seeds.items()):
        entry = Entry(name=name, world=world, hash=digest)
        path = paths.add(f"{SEEDS_FOLDER}/{file_name(world)}", name, ".json", b"", entry)
        yield path, json_bytes(unpack_seed(seed_file.read_bytes())), entry
    for (name, _, digest), text in sorted(policies.items()):
        entry = Entry(name=name, hash=digest)
        yield paths.add("policies", name, ".md", b"", entry), text.encode(), entry
    for path, content in _worlds(tasks).items():
        yield path, content, None


def _worlds(tasks: list[ExportTask]) -> dict[str, bytes]:
    """A folder for each version, named so that the oldest is imported first."""
    used = {
        (name, start.world_file, task.versions.get(start.world_file.name, 0))
        for task in tasks
        for name, start in task.case.starts.items()
    }
    return {
        f"worlds/{file_name(name)}-{number:04}/{path}": text.encode()
        for name, file, number in used
        if is_made(file)
        for path, text in files_of(file.read_bytes()).items()
    }


GOLDSMITH = Layout(
    name="goldsmith",
    title="Goldsmith",
    summary="Every part of every task, to import into another Goldsmith.",
    usage="""\
```sh
goldsmith import path/to/this/folder
```

Approved tasks are in `tasks.json` and drafts in `unreviewed-tasks.json`. `seeds/`, `policies/` and `worlds/` hold
each version that a task uses, but for the bundled worlds. Reviews and history are no part of a task, so every
task arrives as a draft.""",
    write=write,
    keeps_variants=True,
)
