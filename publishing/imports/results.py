"""What an import says that it did. It keeps a short line for each task, and nothing of its content."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from django.db import DEFAULT_DB_ALIAS

from authoring.models import Task
from publishing.formats.notes import Note, grouped
from publishing.formats.reading.contents import FileNote

Outcome = Literal["created", "updated", "unchanged"]


@dataclass(frozen=True, slots=True)
class ImportedTask:
    id: int
    key: str
    title: str
    outcome: Outcome
    notes: list[str]

    @property
    def task(self) -> Task:
        """Return the task without a query. Its other fields are read when they are first used."""
        return Task.from_db(DEFAULT_DB_ALIAS, ["id", "key", "title"], [self.id, self.key, self.title])


@dataclass(frozen=True)
class ImportedData:
    kind: Literal["world", "seed", "policy"]
    name: str
    version: int
    outcome: Outcome
    world: str | None = None
    rows: int | None = None
    is_latest: bool = True


@dataclass(frozen=True)
class ImportResult:
    tasks: list[ImportedTask]
    data: list[ImportedData]
    no_longer_waiting: list[ImportedTask]  # earlier drafts whose seed or policy came now
    file_notes: list[FileNote]

    @property
    def task_notes(self) -> list[Note]:
        return grouped((line.key, note) for line in self.tasks for note in line.notes)

    @property
    def brought_nothing(self) -> bool:
        return all(line.outcome == "unchanged" for lines in (self.tasks, self.data) for line in lines)

    @property
    def summary(self) -> str:
        counts = Counter(line.outcome for line in self.tasks)
        words: dict[Outcome, str] = {"created": "new", "updated": "updated", "unchanged": "already here"}
        return ", ".join(f"{counts[outcome]:,} {word}" for outcome, word in words.items() if counts[outcome])
