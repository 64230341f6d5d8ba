"""Goldsmith's own layout: task files, with each version of a seed, a policy or a project's own world that they pin."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from authoring.formats.growing import JsonList
from authoring.formats.layout import ExportTask, Layout, Written, file_name
from authoring.formats.manifest import Entry
from authoring.formats.text import json_bytes
from worlds.engine.loading import is_made
from worlds.engine.made import files_of
from worlds.engine.seeds import unpack_seed

SEEDS_FOLDER = "seeds"


def write(tasks: Iterable[ExportTask]) -> Written:
    written, pinned = Written(), Pinned()
    approved, drafts = JsonList(), JsonList()
    for task in tasks:
        (approved if task.approved else drafts).append(task.spec.to_json())
        pinned.add(task)
        for each in (task, *task.variants):
            written.note_missing(each)
    for path, chosen in (("tasks.json", approved), ("unreviewed-tasks.json", drafts)):
        if chosen.count:
            written.files.put(path, chosen.pieces())
    for path, content, entry in pinned.files():
        written.files[path] = content
        if entry:
            written.named[path] = entry
    return written


class Pinned:
    """The versions of seeds, policies and a project's own worlds that some tasks pin."""

    def __init__(self) -> None:
        self._seeds: dict[tuple[str, str, int, str], Path] = {}
        self._policies: dict[tuple[str, int, str], str] = {}
        self._worlds: dict[tuple[str, int], Path] = {}

    def add(self, task: ExportTask) -> None:
        for each in (task, *task.variants):
            for use in each.spec.worlds:
                if use.seed and use.seed_hash and (start := each.case.starts.get(use.world)):
                    number = each.versions.get(use.seed_hash, 0)
                    self._seeds[use.world, use.seed, number, use.seed_hash] = start.seed_file
            for (name, digest), text in each.policies.items():
                self._policies[name, each.versions[digest], digest] = text
        for name, start in task.case.starts.items():
            self._worlds[name, task.versions.get(start.world_file.name, 0)] = start.world_file

    def files(self) -> Iterator[tuple[str, bytes, Entry | None]]:
        """Each with its path, oldest first. One at a time, since the seeds may be many and large."""
        paths = Written()  # It needs no content to tell files apart, since each entry has its hash.
        for (world, name, _, digest), seed_file in sorted(self._seeds.items()):
            entry = Entry(name=name, world=world, hash=digest)
            path = paths.add(f"{SEEDS_FOLDER}/{file_name(world)}", name, ".json", b"", entry)
            yield path, json_bytes(unpack_seed(seed_file.read_bytes())), entry
        for (name, _, digest), text in sorted(self._policies.items()):
            entry = Entry(name=name, hash=digest)
            yield paths.add("policies", name, ".md", b"", entry), text.encode(), entry
        for (name, number), file in self._worlds.items():
            if is_made(file):
                for path, text in files_of(file.read_bytes()).items():
                    yield f"worlds/{file_name(name)}-{number:04}/{path}", text.encode(), None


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
