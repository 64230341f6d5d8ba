"""Makes a finished export: a layout's files with their card and their manifest."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from core.files.scratch import Files
from goldsmith_runtime.errors import UserError
from publishing.formats.notes import Note, grouped
from publishing.formats.writing.card import card
from publishing.formats.writing.layout import LOSS_HEADINGS, ExportTask, Layout, Loss, each_with_variants


@dataclass(frozen=True)
class Summary:
    losses: dict[str, list[Note]]  # by heading
    statuses: dict[str, str]  # by task: approved, unreviewed or left_out
    parents: dict[str, str]  # the task of each variant that is written as a task
    held_out: list[str] = field(default_factory=list, kw_only=True)  # the held-out tasks that were written
    kept_back: list[str] = field(default_factory=list, kw_only=True)  # the held-out tasks that were left out

    @property
    def approved(self) -> int:
        return list(self.statuses.values()).count("approved")

    @property
    def drafts(self) -> int:
        return list(self.statuses.values()).count("unreviewed")

    @property
    def left_out(self) -> int:
        return len(self.statuses) - self.total

    @property
    def total(self) -> int:
        return self.approved + self.drafts


@dataclass(frozen=True)
class Bundle(Summary):
    files: Files
    configs: dict[str, dict[str, str]]


class NothingFits(UserError):
    def __init__(self, message: str, losses: dict[str, list[Note]]) -> None:
        super().__init__(message)
        self.losses = losses


def bundle(layout: Layout, tasks: Iterable[ExportTask], title: str, footer: str = "") -> Bundle:
    """Write tasks, which must come in the order of their ids. `footer` is added to the end of the card."""
    statuses: dict[str, str] = {}
    origins: dict[str, str] = {}
    parents: dict[str, str] = {}
    withheld: list[Loss] = []
    held_out: list[str] = []

    def noted() -> Iterator[ExportTask]:
        for task in tasks if layout.keeps_variants else each_with_variants(tasks):
            statuses[task.spec.id] = task.review_status
            if task.held_out:
                held_out.append(task.spec.id)
            if task.spec.origin:
                origins[task.spec.id] = sys.intern(task.spec.origin.format)
            parents.update((variant.spec.id, task.spec.id) for variant in task.variants)
            if task.left_out_because:
                withheld.append(Loss(task.spec.id, "left_out", task.left_out_because))
            else:
                yield task

    written = layout.write(noted())
    written.losses += withheld
    losses = {
        heading: notes
        for kind, heading in LOSS_HEADINGS.items()
        if (notes := grouped((loss.task, loss.text) for loss in written.losses if loss.kind == kind))
    }
    statuses |= {loss.task: "left_out" for loss in written.losses if loss.kind == "left_out"}
    kept = {key: status for key, status in statuses.items() if status != "left_out"}
    if not kept:
        reasons = " ".join(note.text for note in losses[LOSS_HEADINGS["left_out"]][:3])
        raise NothingFits(f"None of these tasks can be written in the {layout.title} layout. {reasons}", losses)
    files, sources = written.files, Counter(origin for key, origin in origins.items() if key in kept)
    files["README.md"] = (card(title, layout, kept, sources, written.configs, losses, held_out) + footer).encode()
    written.held_out += held_out
    written.add_manifest(layout.name)
    return Bundle(losses, statuses, parents, files, written.configs, held_out=held_out)
