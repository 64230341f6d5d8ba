"""Fills a project with thousands of distinct tasks, in bulk, with the records that writing and reviewing them leave.

Import it once Django is set up.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import cycle, islice

from django.db import connection, transaction
from django.db.models import F, Model, OuterRef, Subquery
from django.utils import timezone

from authoring import judging
from authoring.drafts import labels
from authoring.drafts import services as drafts
from authoring.drafts.states import settle
from authoring.models import Claim, Comment, Notification, Review, Revision, Snapshot, State, Submission, Task
from authoring.samples import sample_sets, sample_tasks
from authoring.secrecy import kinship
from authoring.validation import reports
from core.models import AuditEntry, Job, Membership, Project, User
from core.writing import refresh_statistics
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from programme.review.services import VALIDATE

# A programme that is well under way.
UNDER_WAY = {
    State.APPROVED: 60,
    State.DRAFT: 15,
    State.IN_REVIEW: 12,
    State.CHANGES_REQUESTED: 7,
    State.NEEDS_FIXES: 3,
    State.REJECTED: 3,
}
SENT_BACK_ONCE = 0.25  # of the submitted tasks, which so have two revisions
LASTS = timedelta(weeks=20)
AT_ONCE = 500
FAULTY_SAMPLE = "sample-weak"  # fails validation on purpose
# A column of each world's people that no sample depends on.
SPARE_COLUMN = {"calendar": "picture", "csm": "phone", "erp": "job_title", "hr": "phone", "itsm": "phone"}


def add_people(project: Project, role: str, count: int) -> list[User]:
    people = User.objects.bulk_create(
        User(name=f"{role.capitalize()} {n}", email=f"{role}{n}@{project.slug}.example") for n in range(1, count + 1)
    )
    Membership.objects.bulk_create(Membership(project=project, user=person, role=role) for person in people)
    return people


def sound_samples(project: Project) -> list[TaskSpec]:
    samples = [spec for one in sample_sets() for spec in sample_tasks(one.name) if spec.id != FAULTY_SAMPLE]
    return [judging.pin(project, spec) for spec in samples]


def distinct_tasks(project: Project, count: int) -> Iterator[TaskSpec]:
    """The samples of every world in turn. No two share an id, a title, a request or a starting state."""
    for number, sample in enumerate(islice(cycle(sound_samples(project)), count), 1):
        use = sample.worlds[0].model_copy(deep=True)
        row = use.changes.setdefault(bundled_world(use.world).user_table, {}).setdefault(use.user or "", {"set": {}})
        next(iter(row.values()))[SPARE_COLUMN[use.world]] = f"+1902{number:07}"
        words = {"title": f"{sample.title} {number}", "request": f"{sample.request} Thanks, from desk {number}."}
        yield sample.model_copy(update={"id": f"{sample.id}.{number}", "worlds": [use, *sample.worlds[1:]], **words})


def fill(
    project: Project,
    count: int,
    authors: Sequence[User],
    reviewers: Sequence[User],
    shares: Mapping[State, int] = UNDER_WAY,
) -> None:
    """Add tasks to the project. `shares` weighs the states that they are left in. The result is deterministic."""
    filler = _Filler(project, authors, reviewers, submits=set(shares) != {State.DRAFT})
    states = filler.chance.choices(list(shares), list(shares.values()), k=count)
    start = timezone.now() - LASTS - timedelta(days=3)
    for number, (spec, state) in enumerate(zip(distinct_tasks(project, count), states, strict=True), 1):
        filler.add_task(spec, state, start + LASTS * number / count)
        if number % AT_ONCE == 0 or number == count:
            filler.store()
    _date_back(project)
    refresh_statistics()
    settle(project.tasks.all())
    with connection.cursor() as cursor:  # as the server would have done by itself over the months
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


class _Filler:
    def __init__(self, project: Project, authors: Sequence[User], reviewers: Sequence[User], *, submits: bool) -> None:
        self.project, self.authors, self.reviewers = project, authors, reviewers
        self.chance = random.Random(0)
        self.rows: dict[type[Model], list[Model]] = defaultdict(list)  # each model comes after those that it refers to
        # A task is given the report of the sample that it was made from.
        self.reports = {spec.id: self._report(spec) for spec in sound_samples(project)} if submits else {}

    def add_task(self, spec: TaskSpec, state: State, begun: datetime) -> None:
        author = self.chance.choice(self.authors)
        task = Task(project=self.project, key=spec.id, author=author, created_at=begun, **drafts.columns_of(spec))
        self._add(task, Task.editors.through(task=task, user=author), *labels.labels_of(task, spec))
        self._add(*kinship.marks_of(task, spec))
        task.version, task.updated_at = 0, begun
        self._edit(task, "Created the task", spec.model_copy(update={"request": "", "gold": []}))
        for step in spec.gold:  # Each also leaves a snapshot in real use, which only the history page reads.
            self._audit(task, author, "task.edited", summary=f"Recorded the step “{step.name}”", digest=task.digest)
        number = 1
        if state != State.DRAFT and self.chance.random() < SENT_BACK_ONCE:
            self._edit(task, "Edited the request", spec.model_copy(update={"plan": ""}))
            self._submit(task, number, State.CHANGES_REQUESTED)
            number += 1
        self._edit(task, "Edited the request", spec)
        if state != State.DRAFT:
            self._submit(task, number, state)

    @transaction.atomic
    def store(self) -> None:
        for model, rows in self.rows.items():
            model._default_manager.bulk_create(rows, batch_size=AT_ONCE)
            rows.clear()

    def _edit(self, task: Task, summary: str, spec: TaskSpec) -> None:
        when, columns = task.updated_at + timedelta(minutes=self.chance.randint(5, 90)), drafts.columns_of(spec)
        task.content, task.digest, task.updated_at = columns["content"], columns["digest"], when
        task.version += 1
        saved = {"version": task.version, "content": task.content, "author": task.author, "summary": summary}
        self._add(Snapshot(task=task, saved_at=when, **saved))
        action = "task.edited" if task.version > 1 else "task.created"
        self._audit(task, task.author, action, summary=summary, digest=task.digest)

    def _submit(self, task: Task, number: int, state: State) -> None:
        when = task.updated_at + timedelta(minutes=1)
        revision = Revision(task=task, number=number, digest=task.digest, content=task.content)
        ran = {"state": Job.State.DONE, "attempts": 1, "created_at": when, "overdue_at": when, "finished_at": when}
        job = Job(project=self.project, actor=task.author, kind=VALIDATE, queue="validation", **ran)
        validated = {"report": self.reports[task.key.rpartition(".")[0]], "accepted": state != State.NEEDS_FIXES}
        validated["grader"] = grader_version()
        submission = Submission(revision=revision, submitted_by=task.author, job=job, validated_at=when, **validated)
        self._add(revision, job, submission)
        self._audit(task, task.author, "task.submitted", digest=task.digest, revision=number)
        if state not in (State.NEEDS_FIXES, State.IN_REVIEW):
            self._review(task, submission, state, when + timedelta(hours=self.chance.randint(1, 24)))

    def _review(self, task: Task, submission: Submission, decision: State, when: datetime) -> None:
        reviewer, number = self.chance.choice(self.reviewers), submission.revision.number
        comment = "" if decision == State.APPROVED else "The request leaves out something that the gold relies on."
        self._add(
            Claim(submission=submission, reviewer=reviewer, expires_at=when),
            Review(submission=submission, reviewer=reviewer, decision=decision, comment=comment),
            Notification(project=self.project, recipient=task.author, task=task, text=decision.label, is_read=True),
        )
        self._audit(task, reviewer, "review.claimed", revision=number)
        self._audit(task, reviewer, f"task.{decision}", digest=task.digest, revision=number)
        if comment:
            self._add(Comment(task=task, anchor="step/s1", subject="Step 1", author=reviewer, text=comment))
            self._audit(task, reviewer, "comment.added", anchor="step/s1", digest=task.digest)

    def _audit(self, task: Task, actor: User | None, action: str, **details: object) -> None:
        where = {"project": self.project, "subject": task.key, "at": task.updated_at}
        self._add(AuditEntry(actor=actor, action=action, details=details, **where))

    def _add(self, *rows: Model) -> None:
        for row in rows:
            self.rows[type(row)].append(row)

    def _report(self, spec: TaskSpec) -> str:
        return reports.packed(judging.validate(judging.case_of(self.project, spec)))


def _date_back(project: Project) -> None:
    """Correct the columns that take the present time when a row is made, whatever they are given."""
    submissions = Submission.objects.filter(revision__task__project=project)
    submissions.update(submitted_at=F("validated_at") - timedelta(seconds=2))
    claims = Claim.objects.filter(submission=OuterRef("submission"), reviewer=OuterRef("reviewer"))
    Review.objects.filter(submission__in=submissions).update(decided_at=Subquery(claims.values("expires_at")))
