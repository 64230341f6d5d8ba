"""What must not leave with a release, although it can be hidden inside a task or a seed that may."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from django.db.models import Max, Q, QuerySet

from authoring.formats.text import json_cell
from authoring.models import Release, ReleasedTask, Revision, Snapshot, Split, Task
from authoring.releases.contents import specs_of
from authoring.seeds.services import SHARED
from core import blobs
from core.errors import UserError
from core.models import Project
from verification.spec import TaskSpec, TaskWorld
from verification.variants.expanding import expand
from worlds.engine.seeds import unpack_seed
from worlds.services import find_seed

# Shorter text, such as a status or a name, is the same in unrelated tasks.
TELLING_WORDS = 4
FAULTS_SHOWN = 10


def check(release: Release) -> None:
    """Raises a UserError that says which tasks to mend."""
    secrets, writers = _Secrets(release), _writers(release.project)
    faults = []
    for split in release.splits.all():
        for spec in specs_of(split):
            text = json_cell(spec.to_json())
            if any(name.search(text) for name in writers[spec.id]):
                faults.append(f"{spec.id} holds the name or address of someone who wrote it. Take that out.")
            if split.name == Split.PUBLIC and (fault := secrets.given_away_by(spec)):
                faults.append(f"{spec.id} {fault} Hold both out, or leave {spec.id} out of the release.")
    refuse(faults)


def refuse(faults: list[str]) -> None:
    if faults:
        more = [f"And {len(faults) - FAULTS_SHOWN:,} more."] if len(faults) > FAULTS_SHOWN else []
        raise UserError("\n".join([*faults[:FAULTS_SHOWN], *more]))


class _Secrets:
    """The seed changes of the held-out tasks, also those that they have since saved as a seed."""

    def __init__(self, release: Release) -> None:
        self._project = release.project
        self._texts: dict[str, str] = {}  # to the task that wrote it
        self._saved: dict[tuple[str, str | None], tuple[int, str]] = {}  # by seed: the first version, and the task
        self._seed_faults: dict[tuple[str, str | None, str | None], str | None] = {}
        held_out = Revision.objects.filter(pk__in=_held_out(release).values("revision"))
        for revision in held_out.iterator():
            self._add_changes(revision.spec)
        for saved in Snapshot.objects.filter(task__in=held_out.values("task"), summary__startswith=SHARED).iterator():
            before = saved.task.snapshots.filter(version__lt=saved.version).latest("version").spec
            self._add_changes(before)
            for use in saved.spec.worlds:
                if use not in before.worlds:
                    first = (self._number(use), before.id)
                    self._saved[use.world, use.seed] = min(first, self._saved.get((use.world, use.seed), first))

    def given_away_by(self, spec: TaskSpec) -> str | None:
        for use in _starts(spec):
            if owner := self._owner_of(_changed_texts(use)):
                return f"has seed changes that repeat those of the held-out task {owner}."
            if (pin := (use.world, use.seed, use.seed_hash)) not in self._seed_faults:
                self._seed_faults[pin] = self._owner_in_seed(use)
            if owner := self._seed_faults[pin]:
                return f"uses the seed {use.seed}, which holds changes made by the held-out task {owner}."
        return None

    def _add_changes(self, spec: TaskSpec) -> None:
        for use in _starts(spec):
            if written := _changed_texts(use):
                self._texts |= dict.fromkeys(written - _seed_texts(use.seed_hash), spec.id)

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


def _held_out(release: Release) -> QuerySet[ReleasedTask]:
    """A task that an earlier release held out stays a secret until a release makes it public."""
    so_far = ReleasedTask.objects.filter(split__release__project=release.project, split__release__lte=release.pk)
    counted = so_far.filter(Q(split__release=release) | Q(split__release__built_at__isnull=False))
    latest = counted.values("revision__task").annotate(latest=Max("pk")).values("latest")
    return ReleasedTask.objects.filter(pk__in=latest, split__name=Split.HELD_OUT)


def _starts(spec: TaskSpec) -> list[TaskWorld]:
    """A variant can have a seed of its own."""
    return [use for each in (spec, *(expand(spec, variant) for variant in spec.variants)) for use in each.worlds]


def _changed_texts(use: TaskWorld) -> set[str]:
    edits = (edit for rows in use.changes.values() for change in rows.values() for edit in change.values())
    return set(_telling(edit for edit in edits if isinstance(edit, dict)))


@lru_cache(maxsize=4)
def _seed_texts(digest: str | None) -> frozenset[str]:
    tables = unpack_seed(blobs.get(digest)).values() if digest else ()
    return frozenset(_telling(row for rows in tables for row in rows))


def _telling(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for row in rows:
        yield from (text for text in row.values() if isinstance(text, str) and len(text.split()) >= TELLING_WORDS)


def _writers(project: Project) -> dict[str, list[re.Pattern[str]]]:
    """By task. A name of one word is too often an ordinary word, or someone else's."""
    patterns = defaultdict(list)
    editors = Task.editors.through.objects.filter(task__project=project)
    for key, name, email in editors.values_list("task__key", "user__name", "user__email").iterator():
        spellings = [re.escape(email)]
        if len(words := name.split()) > 1:
            spellings.append(r"[\s._-]".join(map(re.escape, words)))
        patterns[key].append(re.compile(rf"(?:(?<![^\W_])|(?<=\\n))({'|'.join(spellings)})(?![^\W_])", re.IGNORECASE))
    return patterns
