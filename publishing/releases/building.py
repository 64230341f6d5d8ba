"""The job that writes a release's files and reads them back."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from django.db import transaction
from django.utils import timezone

from authoring.models import Split
from authoring.pins import Pins
from core import audit, blobs
from core.jobs.progress import Progress, progress_of
from core.models import Job
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import LAYOUTS_FOLDER, MANIFEST, Manifest
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from publishing.exports.exporting import for_export
from publishing.formats.goldsmith.task_table import table_bytes
from publishing.formats.goldsmith.writer import GOLDSMITH, Pinned
from publishing.formats.layouts import LAYOUTS
from publishing.formats.notes import Note, grouped
from publishing.formats.writing.bundle import NothingFits, bundle
from publishing.formats.writing.card import plain
from publishing.formats.writing.layout import LOSS_HEADINGS, ExportTask, Layout
from publishing.models import Release, ReleasedTask, ReleaseSplit
from publishing.releases import leak_checks, new_errors
from publishing.releases.card import Findings, canary_line, card
from publishing.releases.read_back import read_back
from publishing.releases.read_back_process import TASKS_FOLDER, content_digest
from publishing.releases.selectors import Built, built_of, grader_of
from publishing.releases.split_tasks import parts_of, specs_of
from publishing.releases.trials import frozen_trials

TASKS_IN_A_LAYOUT = 1500  # Each file is stored whole, so a larger split gets several.


def build(job: Job) -> None:
    release = Release.objects.get(pk=job.payload["release"])
    tasks = ReleasedTask.objects.filter(split__release=release).count()
    if grader_of(release) not in (None, grader_version()):
        raise UserError(
            "It was built with another version of the grader, so building it again would give other files. The release "
            "keeps those that it has. For this version's verdicts, make a new release."
        )
    progress = progress_of(job)
    if release.built_at is None:
        new_errors.check(release, progress)
    progress.begin("Looking for what must not leave", total=tasks * (2 + len(release.layouts)))
    leak_checks.check(release)
    built = {split: _Builder(split, progress).build() for split in release.splits.all()}
    with transaction.atomic():
        if Release.objects.filter(pk=release.pk, built_at=None).update(built_at=timezone.now()):
            for split, result in built.items():
                split.built_blob = blobs.put(result.model_dump_json().encode())
                split.save(update_fields=["built_blob"])
            audit.record(actor=job.actor, project=job.project, action="release.built", subject=release.version)
    for split in release.splits.all():
        if differing := sorted(set(built_of(split).files.items()) ^ set(built[split].files.items())):
            raise UserError(
                f"Building it again gave other bytes for {differing[0][0]}, as an upgrade of Goldsmith or its "
                "libraries can. The release keeps the files that it had."
            )


class _Builder:
    """Builds one split's files. It is given nothing of the other split."""

    def __init__(self, split: ReleaseSplit, progress: Progress) -> None:
        self.split, self.release, self.progress = split, split.release, progress
        progress.begin(f"{split.get_name_display()}: gathering the trials")
        self.is_held_out = split.name == Split.HELD_OUT
        self.trials = frozen_trials(split)
        self.pins = Pins(self.release.project)
        self.found = Findings(self.trials.figures, self.trials.ungraded)
        self.files: dict[str, str] = {}  # each path's blob
        self.pinned = Pinned()
        self.digests: dict[str, str] = {}  # by task
        self.size = 0

    def build(self) -> Built:
        self._begin("writing the tasks")
        self._write_tasks()
        self._begin("importing the files into an empty store, and replaying every gold")
        to_import = {**self.files, MANIFEST: blobs.put(self._manifest())}
        self.found.idle = read_back(to_import, self.digests, self.progress.step)
        for path, digest in self.trials.files.items():
            self._add(path, blobs.get(digest))
            self._declare(path.split("/")[1], "train", path)
        for name in self.release.layouts:
            self._begin(f"writing the layout {LAYOUTS[name].title}")
            self._write_layout(LAYOUTS[name])
        self._add("README.md", card(self.split, self.found).encode())
        self._add(MANIFEST, self._manifest())
        return Built(
            files=dict(sorted(self.files.items())),
            size=self.size,
            tasks=len(self.digests),
            idle_passes=self.found.idle.passed,
            losses=self.found.losses,
            grader=grader_version(),
        )

    def _write_tasks(self) -> None:
        by_pins: dict[object, TaskSpec] = {}
        for number, specs in enumerate(parts_of(self.split)):
            path = f"{TASKS_FOLDER}/test-{number:05}.parquet"
            self._add(path, table_bytes(specs, canary_line(self.release)))
            self._declare("tasks", "test", path)
            for spec in specs:
                own = tuple((use.world_hash, use.seed, use.seed_hash, use.policy_hash) for use in spec.worlds)
                others = frozenset((use.seed, use.seed_hash) for one in spec.variants for use in one.worlds.values())
                by_pins.setdefault((own, others, spec.policy, spec.policy_hash), spec)
                self.digests[spec.id] = content_digest(spec)
                self.found.add(spec)
                self.progress.step()
        # One task stands for all that have its worlds, seeds and policies.
        for spec in by_pins.values():
            self.pinned.add(for_export(self.pins, spec, GOLDSMITH, True, [], is_required=True))
        for path, content in self.pinned.files():
            self._add(path, content)

    def _write_layout(self, layout: Layout) -> None:
        specs, parts = specs_of(self.split), math.ceil(len(self.digests) / TASKS_IN_A_LAYOUT)
        losses: dict[str, list[Note]] = defaultdict(list)
        taken = set(self.found.configs)
        for number in range(1, parts + 1):
            folder = f"{LAYOUTS_FOLDER}/{layout.name}{f'/part-{number:02}' if parts > 1 else ''}"
            for heading, notes in self._write_part(layout, islice(specs, TASKS_IN_A_LAYOUT), folder, taken).items():
                losses[heading] += notes
        self.found.losses[layout.name] = {
            heading: grouped((task, note.text) for note in losses[heading] for task in note.tasks)
            for heading in LOSS_HEADINGS.values()
            if heading in losses
        }

    def _write_part(
        self, layout: Layout, specs: Iterable[TaskSpec], folder: str, taken: set[str]
    ) -> dict[str, list[Note]]:
        """Write a complete export into a folder, and return its losses. `taken` are the configs already declared."""
        title, footer = f"{self.release.title} {self.release.version}", f"\n{canary_line(self.release)}\n"
        try:
            export = bundle(layout, self._prepared(layout, specs), title, footer)
        except NothingFits as error:  # Another part, or the other split, may have tasks that do fit.
            self._add(f"{folder}/README.md", f"{plain(str(error))}\n".encode())
            return error.losses
        stored = cache(blobs.put)  # Harbor's folders repeat most of their files.
        for path, content in export.files.items():
            self.files[f"{folder}/{path}"] = stored(content)
            self.size += len(content)
        for config, splits in export.configs.items():
            # `load_dataset` takes one kind of file from a card.
            if config not in taken and all(path.endswith(".parquet") for path in splits.values()):
                for split, path in splits.items():
                    self._declare(config, split, f"{folder}/{path}")
        return export.losses

    def _prepared(self, layout: Layout, specs: Iterable[TaskSpec]) -> Iterator[ExportTask]:
        for spec in specs:
            runs = self.trials.runs_of(spec.id) if layout.needs_trials else []
            yield for_export(self.pins, spec, layout, True, runs, is_required=True, held_out=self.is_held_out)
            self.progress.step()

    def _add(self, path: str, content: bytes) -> None:
        self.files[path] = blobs.put(content)
        self.size += len(content)

    def _declare(self, config: str, split: str, path: str) -> None:
        self.found.configs.setdefault(config, {}).setdefault(split, []).append(path)

    def _manifest(self) -> bytes:
        hashes = dict(sorted(self.files.items()))
        named, lineages = self.pinned.named, self.pinned.lineages
        held_out = list(self.digests) if self.is_held_out else None
        return Manifest(
            layout="release",
            grader=grader_version(),
            files=list(hashes),
            sha256=hashes,
            named=named,
            lineages=lineages,
            held_out=held_out,
        ).as_bytes()

    def _begin(self, work: str) -> None:
        self.progress.begin(f"{self.split.get_name_display()}: {work}")
