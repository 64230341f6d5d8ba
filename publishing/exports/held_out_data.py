"""Finds the data of held-out tasks where it has been copied into other tasks or into seeds."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from django.db.models import QuerySet

from authoring.data.seeds.services import SHARED
from authoring.held_out.selectors import is_held_out
from authoring.models import Mark, Publication, Revision, Snapshot, Split, Task
from authoring.secrecy.kinship import own_mark, with_variants
from core import blobs
from core.models import Project
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from publishing.models import ReleasedTask
from worlds.services import find_seed

# Shorter text, such as a status or a name, is the same in unrelated tasks.
TELLING_WORDS = 4


class Secrets:
    """The texts that held-out tasks add to their seeds, and the seeds saved from them, less what is published."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._texts: dict[str, str] = {}  # each text, to the id of the task that wrote it
        self._saved: dict[tuple[str, str | None], tuple[int, str]] = {}  # by seed: the first version, and the task
        self._seed_faults: dict[tuple[str, str | None, str | None], str | None] = {}
        held_out = project.tasks.filter(is_held_out())
        released = ReleasedTask.objects.filter(split__name=Split.HELD_OUT, revision__task__in=held_out)
        for found in (held_out.exclude(hold=None), Revision.objects.filter(pk__in=released.values("revision"))):
            for one in found.iterator():
                self._texts |= dict.fromkeys(_written_in(one.spec), one.spec.id)
        self._add_copies(held_out)
        saves: list[tuple[TaskWorld, str]] = []
        for saved in Snapshot.objects.filter(task__in=held_out, summary__startswith=SHARED).iterator():
            before = saved.task.snapshots.filter(version__lt=saved.version).latest("version").spec
            self._texts |= dict.fromkeys(_written_in(before), before.id)
            saves += [(use, before.id) for use in saved.spec.worlds if use not in before.worlds]
        published = self._drop_published() if self._texts or saves else {}
        for use, owner in saves:
            seed, first = (use.world, use.seed), (self._number(use), owner)
            if first[0] > published.get(seed, -1):
                self._saved[seed] = min(first, self._saved.get(seed, first))

    def digest(self) -> str:
        """Return a hash that changes when the secrets do, or nothing if there are none."""
        secrets = sorted([*self._texts, *map(str, self._saved.items())])
        return hashlib.sha256(ascii(secrets).encode()).hexdigest() if secrets else ""

    def given_away_by(self, spec: TaskSpec) -> str | None:
        if not (self._texts or self._saved):
            return None
        for use in _starts(spec):
            if owner := self._owner_of(_changed_texts(use)):
                return f"has seed changes that repeat those of the held-out task {owner}."
            if (pin := (use.world, use.seed, use.seed_hash)) not in self._seed_faults:
                self._seed_faults[pin] = self._owner_in_seed(use)
            if owner := self._seed_faults[pin]:
                return f"uses the seed {use.seed}, which holds changes made by the held-out task {owner}."
        return None

    def _add_copies(self, held_out: QuerySet[Task]) -> None:
        """Add the changes of tasks that another task's hold covers, except those copied from tasks not held out."""
        copies = held_out.filter(hold=None)
        free = {own_mark(pk): pk for pk in self._project.tasks.exclude(is_held_out()).values_list("pk", flat=True)}
        sources = defaultdict(list)
        for pk, value in Mark.objects.filter(task__in=copies).values_list("task", "value"):
            if value in free:
                sources[pk].append(free[value])
        for copy in copies.iterator():
            if written := _written_in(copy.spec):
                taken = (_written_in(source.spec) for source in Task.objects.filter(pk__in=sources[copy.pk]))
                self._texts |= dict.fromkeys(written.difference(*taken), copy.key)

    def _drop_published(self) -> dict[tuple[str, str | None], int]:
        """Forget the texts that published revisions have, and return each seed's latest published version."""
        publications = Publication.objects.filter(task__project=self._project)
        seeds, texts, latest = {}, set[str](), dict[tuple[str, str | None], int]()
        for revision in Revision.objects.filter(pk__in=publications.values("revision")).iterator():
            for use in _starts(revision.spec):
                texts |= _changed_texts(use)
                seeds[use.world, use.seed, use.seed_hash] = use
        for use in seeds.values():
            texts |= _seed_texts(use.seed_hash)
            latest[use.world, use.seed] = max(self._number(use), latest.get((use.world, use.seed), 0))
        self._texts = {text: owner for text, owner in self._texts.items() if text not in texts}
        return latest

    def _owner_in_seed(self, use: TaskWorld) -> str | None:
        first, owner = self._saved.get((use.world, use.seed), (0, None))
        if owner and self._number(use) >= first:
            return owner
        return self._owner_of(_seed_texts(use.seed_hash)) if self._texts else None

    def _owner_of(self, texts: Iterable[str]) -> str | None:
        return min((self._texts[text] for text in texts if text in self._texts), default=None)

    def _number(self, use: TaskWorld) -> int:
        version = find_seed(self._project, use.world, use.seed or "", use.seed_hash)
        return version.number if version else 0


def _starts(spec: TaskSpec) -> list[TaskWorld]:
    """Return the worlds of a task and of its variants, which can have seeds of their own."""
    return [use for each in with_variants(spec) for use in each.worlds]


def _written_in(spec: TaskSpec) -> set[str]:
    """Return the texts that the task's changes bring to its seeds."""
    return {text for use in _starts(spec) for text in _changed_texts(use) if text not in _seed_texts(use.seed_hash)}


def _changed_texts(use: TaskWorld) -> set[str]:
    edits = (edit for rows in use.changes.values() for change in rows.values() for edit in change.values())
    return set(_telling(edit for edit in edits if isinstance(edit, dict)))


@lru_cache(maxsize=4)
def _seed_texts(digest: str | None) -> frozenset[str]:
    tables = unpack_seed(blobs.get(digest)).values() if digest else ()
    return frozenset(_telling(row for rows in tables for row in rows))


def _telling(rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    for row in rows:
        yield from (text for text in row.values() if isinstance(text, str) and len(text.split()) >= TELLING_WORDS)
