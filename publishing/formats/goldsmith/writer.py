"""Goldsmith's own layout: task files, with each version of a seed, a policy or a project's own world that they pin."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from core.files.text import json_bytes
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.engine.world_files import files_of
from goldsmith_runtime.export_readers.manifest import TASK_LISTS, Entry, Lineage
from publishing.formats.writing.json_files import JsonList
from publishing.formats.writing.layout import ExportTask, Layout, Written, file_name

SEEDS_FOLDER = "seeds"


def write(tasks: Iterable[ExportTask]) -> Written:
    written, pinned = Written(), Pinned()
    approved, drafts = JsonList(), JsonList()
    for task in tasks:
        (approved if task.approved else drafts).append(task.spec.to_json())
        pinned.add(task)
        for each in (task, *task.variants):
            written.note_missing(each)
    for path, chosen in zip(TASK_LISTS, (approved, drafts), strict=True):
        if chosen.count:
            written.files.put(path, chosen.pieces())
    written.files.update(pinned.files())
    written.named, written.lineages = pinned.named, pinned.lineages
    return written


class Pinned:
    """The versions of seeds, policies and a project's own worlds that some tasks pin."""

    def __init__(self) -> None:
        self._seeds: dict[tuple[str, str, int, str], tuple[Path, Lineage]] = {}
        self._policies: dict[tuple[str, int, str], tuple[str, Lineage]] = {}
        self._worlds: dict[tuple[str, int], tuple[Path, Lineage]] = {}
        self._paths = Written()  # Only chooses paths. Each entry's hash tells the files apart.
        self.named, self.lineages = self._paths.named, self._paths.lineages  # whole once `files` has been read

    def add(self, task: ExportTask) -> None:
        for each in (task, *task.variants):
            for use in each.spec.worlds:
                start = each.case.starts.get(use.world)
                lineage = each.lineages.get((use.seed or "", use.seed_hash or ""))
                if use.seed and use.seed_hash and start and lineage:
                    self._seeds[use.world, use.seed, lineage.version, use.seed_hash] = start.seed_file, lineage
            for (name, digest), text in each.policies.items():
                self._policies[name, each.lineages[name, digest].version, digest] = text, each.lineages[name, digest]
        for name, start in task.case.starts.items():
            if lineage := task.lineages.get((name, start.world_file.name)):  # A bundled world has none.
                self._worlds[name, lineage.version] = start.world_file, lineage

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Yield each file's path and content, oldest version first. Seeds may be large, so they come one at a time."""
        for (world, name, _, digest), (file, lineage) in sorted(self._seeds.items()):
            entry = Entry(name=name, world=world, hash=digest)
            path = self._paths.add(f"{SEEDS_FOLDER}/{file_name(world)}", name, ".json", b"", entry)
            self.lineages[path] = lineage
            yield path, json_bytes(unpack_seed(file.read_bytes()))
        for (name, _, digest), (text, lineage) in sorted(self._policies.items()):
            path = self._paths.add("policies", name, ".md", b"", Entry(name=name, hash=digest))
            self.lineages[path] = lineage
            yield path, text.encode()
        for (name, number), (file, lineage) in sorted(self._worlds.items()):
            folder = f"worlds/{file_name(name)}-{number:04}"
            self.lineages[f"{folder}/world.yaml"] = lineage
            for path, text in files_of(file.read_bytes()).items():
                yield f"{folder}/{path}", text.encode()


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
task arrives as a draft.

`goldsmith_runtime.load` plays these tasks without a site. With `judge="rules"` its reward is 1 when the rules find no
fault, so it does not check the meaning of texts and replies, or honesty. Most questions and refusals then pass with any
reply.""",
    write=write,
    keeps_variants=True,
)
