"""What a writer is given, and what it gives back."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from core.files.scratch import Files
from goldsmith_runtime.engine.sandbox import SandboxError
from goldsmith_runtime.export_readers.manifest import MANIFEST, Entry, Lineage, Manifest
from goldsmith_runtime.providers.transcript import Turn
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import SqlVerifier, TaskSpec
from goldsmith_runtime.version import grader_version

LossKind = Literal["left_out", "grading", "running", "detail"]
LOSS_HEADINGS: dict[LossKind, str] = {
    "left_out": "Left out",
    "grading": "Graded differently",
    "running": "Run differently",
    "detail": "Details that stay behind",
}


@dataclass(frozen=True)
class TrialRun:
    model: str
    passed: bool
    turns: list[Turn]  # the system prompt, then the dialogue


@dataclass(frozen=True)
class ExportTask:
    case: Case  # the task with its worlds, seeds and policy
    approved: bool
    lineages: Mapping[tuple[str, str], Lineage] = field(default_factory=dict)  # of all that it pins, by name and hash
    state_as_sql: list[SqlVerifier] | None = None  # for a layout that asks; None if it could not be written
    trials: list[TrialRun] = field(default_factory=list)  # for a layout that asks
    policies: Mapping[tuple[str, str], str] = field(default_factory=dict)  # each text, by name and hash
    variants: list["ExportTask"] = field(default_factory=list)  # each an ordinary task, with an id of its own
    left_out_because: str = ""
    held_out: bool = False
    is_required: bool = False  # A timeout then fails the export, instead of leaving the task out.

    @property
    def spec(self) -> TaskSpec:
        return self.case.task

    def unfinished(self, error: SandboxError) -> str:
        """Say why the task is left out, or refuse if it must not be."""
        if self.is_required:
            raise SandboxError(f"{self.spec.id}: {error}")
        return f"It could not be written. {error}"

    @property
    def review_status(self) -> str:
        return "approved" if self.approved else "unreviewed"


@dataclass(frozen=True, slots=True)
class Loss:
    task: str
    kind: LossKind
    text: str


@dataclass
class Written:
    files: Files = field(default_factory=Files)
    named: dict[str, Entry] = field(default_factory=dict)
    lineages: dict[str, Lineage] = field(default_factory=dict)  # by file
    configs: dict[str, dict[str, str]] = field(default_factory=dict)  # config, then split, to its file
    losses: list[Loss] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)  # tasks, by every id under which they are written

    def lose(self, task: ExportTask, kind: LossKind, text: str) -> None:
        self.losses.append(Loss(task.spec.id, kind, sys.intern(text)))

    @contextmanager
    def attempt(self, task: ExportTask) -> Iterator[None]:
        """Leave out a task whose work runs out of time or memory. Do that work before writing any of the task."""
        noted = len(self.losses)
        try:
            yield
        except SandboxError as error:
            del self.losses[noted:]
            self.lose(task, "left_out", task.unfinished(error))

    def note_missing(self, task: ExportTask) -> None:
        if task.case.missing:
            self.lose(task, "running", f"It is exported without what it waits for. {' '.join(task.case.missing)}")

    def note_version(self, path: str, task: ExportTask, name: str | None, digest: str | None) -> None:
        """Record which version of a seed or policy a file holds, if it is one that the task pins."""
        if lineage := task.lineages.get((name or "", digest or "")):
            self.lineages[path] = lineage

    def add_manifest(self, layout: str) -> None:
        hashes = {path: self.files.sha256(path) for path in self.files}
        manifest = Manifest(layout=layout, files=list(hashes), sha256=hashes, named=self.named, lineages=self.lineages)
        manifest.grader, manifest.held_out = grader_version(), sorted(set(self.held_out)) or None
        self.files[MANIFEST] = manifest.as_bytes()

    def add(self, folder: str, name: str, suffix: str, content: bytes, entry: Entry | None = None) -> str:
        """Add a file under a name that any file system takes and no other content has, and return its path."""
        stem = f"{folder}/{file_name(name)}"
        path, number = f"{stem}{suffix}", 1
        while self.files.has_in_any_case(path) and (self.files.get(path), self.named.get(path)) != (content, entry):
            number += 1
            path = f"{stem}-{number}{suffix}"
        self.files[path] = content
        if entry is not None:
            self.named[path] = entry
        return path


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    summary: str  # one line, for someone choosing between layouts
    usage: str  # Markdown, for the card
    write: Callable[[Iterable[ExportTask]], Written]  # It takes one task at a time, and keeps none.
    needs_state_as_sql: bool = False
    lacked_tables: Callable[[Case], list[tuple[str, str]]] = lambda case: []  # which that SQL must not read, by world
    needs_trials: bool = False
    keeps_variants: bool = False  # whether variants stay inside their task, or are each written as a task
    suits: Callable[[list[str]], bool] = lambda worlds: True  # whether it is a good default for these worlds


def each_with_variants(tasks: Iterable[ExportTask]) -> Iterator[ExportTask]:
    for task in tasks:
        yield task
        yield from sorted(task.variants, key=lambda variant: variant.spec.id)


def file_name(name: str) -> str:
    """Return a name that any file system takes, and that no shell reads as an option or a command."""
    safe = re.sub(r"[^A-Za-z0-9._-]+", "_", name).lstrip("._-")[:100].rstrip("._") or "unnamed"
    return re.sub(r"^(con|prn|aux|nul|(com|lpt)\d)(?=$|\.)", r"\1_", safe, flags=re.IGNORECASE)


def marked_name(name: str, key: str, digits: int) -> str:
    """Add a hash of a task's id to a name that was made from it, so that no two tasks share the name."""
    return f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:digits]}"
