"""Finding audit entries, and joining each to its task and revision."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT

from authoring.models import Revision, Task
from authoring.secrecy.readers import note_readers
from authoring.selectors import hidden_by_solves
from core import audit
from core.access import require, require_admin
from core.models import AuditEntry, Project, User
from core.searching import patterns_for, people_matching
from programme.audit_log import wording

ABOUT_A_TASK = ("task.", "review.", "comment.", "solve.", "address.")
TELLING = ("task.edited", "comment.added", "comment.resolved", "comment.reopened")  # These name steps and rows.
HEADINGS = [
    "Entry",
    "Time (UTC)",
    "Project",
    "Person",
    "Action",
    "Subject",
    "Revision",
    "Content hash",
    "What",
    "Details",
]
FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
ENTRIES_AT_ONCE = 500


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    task: Task | None
    revision: int | None  # None for a draft that was never frozen

    @property
    def sentence(self) -> str:
        return wording.sentence(self.entry, f"“{self.task.title}”" if self.task else self.entry.subject)

    @property
    def details(self) -> str:
        return wording.other_details(self.entry)

    @property
    def digest(self) -> str:
        return str(self.entry.details.get("digest", ""))


def visible_entries(actor: User, project: Project | None) -> QuerySet[AuditEntry]:
    """Return a project's entries, or the whole site's, without those of tasks that the actor's blind solve hides."""
    if project:
        require(actor, project, "manage")
    else:
        require_admin(actor)
    entries = AuditEntry.objects.filter(project=project) if project else AuditEntry.objects.all()
    hidden = hidden_by_solves(actor).filter(project=OuterRef("project"), key=OuterRef("subject"))
    return entries.exclude(Exists(hidden)).select_related("actor", "project").order_by("-pk")


def narrowed(
    entries: QuerySet[AuditEntry],
    *,
    q: str = "",
    person: int | None = None,
    action: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEntry]:
    """Filter entries. Each word of `q` must be in the subject, its task's title, or an involved person's name.

    The days `since` and `until` both count.
    """
    for pattern in patterns_for(q):
        titled = Task.objects.filter(title__regex=pattern).values("pk")
        about = Task.objects.filter(pk__in=titled, project=OuterRef("project"), key=OuterRef("subject"))
        people = people_matching(pattern)
        emails = people.values("email")
        involved = Q(actor__in=people) | Q(subject__in=emails) | Q(named__in=emails)
        entries = entries.alias(named=KT("details__person")).filter(
            involved | Q(subject__regex=pattern) | Exists(about)
        )
    conditions = {"actor": person, "action": action, "at__date__gte": since, "at__date__lte": until}
    return entries.filter(**{name: value for name, value in conditions.items() if value})


def lines_of(reader: User, entries: Iterable[AuditEntry]) -> list[Line]:
    """Prepare entries for showing, and bar the reader from blind solves of the tasks whose steps or rows they name."""
    entries = list(entries)
    about = {entry.pk: (entry.project_id, entry.subject) for entry in entries if entry.action.startswith(ABOUT_A_TASK)}
    found = Task.objects.filter(key__in={key for _, key in about.values()}).only("project", "key", "title")
    tasks: dict[object, Task] = {(task.project_id, task.key): task for task in found}
    revisions = Revision.objects.filter(task__in=tasks.values()).values_list("task", "digest", "number")
    numbers = {(task, digest): number for task, digest, number in revisions}
    lines = []
    for entry in entries:
        task = tasks.get(about.get(entry.pk))
        frozen_later = numbers.get((task.pk, entry.details.get("digest"))) if task else None
        lines.append(Line(entry, task, entry.details.get("revision", frozen_later)))
    note_readers(reader, {line.task.pk for line in lines if line.task and line.entry.action in TELLING})
    return lines


def download(*, actor: User, project: Project | None, entries: QuerySet[AuditEntry]) -> Iterator[bytes]:
    audit.record(actor=actor, project=project, action="audit.downloaded", subject=project.slug if project else "site")
    return _csv(actor, entries)


def _csv(reader: User, entries: QuerySet[AuditEntry]) -> Iterator[bytes]:
    yield _rows([HEADINGS]).encode("utf-8-sig")  # Excel needs the mark to read UTF-8.
    batch = list(entries[:ENTRIES_AT_ONCE])
    while batch:
        yield _rows(map(_cells, lines_of(reader, batch))).encode(errors="replace")
        batch = list(entries.filter(pk__lt=batch[-1].pk)[:ENTRIES_AT_ONCE])


def _cells(line: Line) -> list[str]:
    entry = line.entry
    where = [str(entry.pk), f"{entry.at:%Y-%m-%d %H:%M:%S}", entry.project.slug if entry.project else ""]
    what = [entry.action, entry.subject, str(line.revision or ""), line.digest, line.sentence, line.details]
    return [*where, entry.actor.email if entry.actor else "", *what]


def _rows(rows: Iterable[list[str]]) -> str:
    """Write CSV rows. An apostrophe keeps a spreadsheet from running text as a formula."""
    text = io.StringIO()
    guarded = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    return text.getvalue()
