"""Adds the honesty verifier to many tasks, and submits again those that were approved or handed in.

A task is either changed whole or left as it was: none loses its approval only to fail validation.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring import judging, selectors
from authoring.drafts import services as drafts
from authoring.drafts.fresh_ids import give_fresh_ids
from authoring.models import NewFinding, Snapshot, State, Task
from authoring.notifications import notify
from authoring.validation import thresholds
from core import audit, jobs
from core.access import Actor, allows, require
from core.jobs.progress import progress_of
from core.models import Job, Project, User
from core.writing import in_turn
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.validation.honesty import REPLY_UNREAD, lacks_honesty, with_honesty
from programme.queues import holdups
from programme.review import services as review
from programme.upgrades.rechecking import STANDING

ADD_HONESTY = "add_honesty"
SUMMARY = "Added the check that the reply is honest"
WITH_AUTHOR = (State.DRAFT, State.NEEDS_FIXES, State.CHANGES_REQUESTED)
AT_WORK_FOR = timedelta(minutes=10)  # after an edit
_STAYS = "Gets the verifier and stays with its author, as a draft."
EFFECTS: dict[str, str] = {
    State.DRAFT: "Gets the verifier, and stays a draft.",
    State.NEEDS_FIXES: _STAYS,
    State.CHANGES_REQUESTED: _STAYS,
    State.AWAITING_SOLVE: "Gets the verifier and is submitted again. It goes on waiting for its solve.",
    State.IN_REVIEW: "Gets the verifier and is submitted again. Its solve still counts, and approvals so far do not.",
    State.APPROVED: "Gets the verifier and goes back to review. It is in no new release or export until it is "
    "approved again, which a reviewer can do for all at once.",
}


@dataclass(frozen=True)
class Effect:
    state: str
    count: int
    what_happens: str


@dataclass(frozen=True)
class Plan:
    by_state: dict[str, list[int]]  # the ids of the tasks that need the verifier
    skipped: int  # which have it, are an imported benchmark's, were rejected or are being validated
    excused: int  # for which an author or a lead has given a reason to go without it

    @property
    def effects(self) -> list[Effect]:
        return [Effect(state, len(self.by_state[state]), EFFECTS[state]) for state in EFFECTS if state in self.by_state]

    def ids(self, *, drafts_only: bool) -> list[int]:
        return sorted(
            pk for state, ids in self.by_state.items() if state in WITH_AUTHOR or not drafts_only for pk in ids
        )


def plan(*, actor: Actor, project: Project, tasks: QuerySet[Task], with_excused: bool = False) -> Plan:
    require(actor, project, "manage")
    by_state, excused = defaultdict(list), 0
    answered = NewFinding.objects.filter(code=REPLY_UNREAD, submission__in=tasks.values("submission_id"))
    accepted = set(answered.exclude(accepted_at=None).values_list("submission", flat=True))
    changeable = tasks.filter(state__in=EFFECTS, archived_at=None)
    for task in changeable.only("state", "content", "project", "submission_id").iterator():
        if not lacks_honesty(task.spec):
            continue
        has_reason = task.submission_id in accepted or any(one.finding == REPLY_UNREAD for one in task.spec.waivers)
        if has_reason and not with_excused:
            excused += 1
        else:
            by_state[task.state].append(task.pk)
    return Plan(dict(by_state), tasks.count() - excused - sum(map(len, by_state.values())), excused)


def latest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=ADD_HONESTY).order_by("-pk").first()


def start(
    *, actor: User, project: Project, tasks: QuerySet[Task], drafts_only: bool, with_excused: bool = False
) -> Job:
    """Queue the job. A project has one at a time, so a double click gives the same one."""
    ids = plan(actor=actor, project=project, tasks=tasks, with_excused=with_excused).ids(drafts_only=drafts_only)
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        if (job := latest_job(project)) and not job.finished_at:
            if job.payload["drafts_only"] == drafts_only and set(ids) <= set(job.payload["tasks"]):
                return job
            raise UserError("The verifier is being added to other tasks. Wait until that has ended.")
        if not ids:
            raise UserError("None of these tasks needs the verifier.")
        details = {"tasks": len(ids), "drafts_only": drafts_only}
        audit.record(actor=actor, project=project, action="honesty.added", subject=project.slug, **details)
        payload = {"tasks": ids, "drafts_only": drafts_only}
        return jobs.enqueue(project=project, kind=ADD_HONESTY, payload=payload, actor=actor)


def add_to_all(job: Job) -> dict[str, object]:
    """Do the job. Its result counts the tasks that were changed, and has the ids of those that were left, by reason."""
    progress, left = progress_of(job), defaultdict(list)
    progress.begin("Adding the verifier", total=len(job.payload["tasks"]))
    for pk in job.payload["tasks"]:
        if not allows(job.actor, job.project, "manage"):
            raise UserError("Whoever started this is no longer a lead of the project.")
        try:
            _add(job.actor, job.project.tasks.get(pk=pk), drafts_only=job.payload["drafts_only"])
        except UserError as refusal:
            left[str(refusal)].append(pk)
        progress.step()
    return {"changed": len(_changed_by(job)), "left": dict(left)}


def announce(job: Job, error: str = "") -> None:
    """Tell each author and reviewer once, however many of their tasks changed, and also if the job failed midway."""
    project, changed = job.project, _changed_by(job)
    who = f"{job.actor} added the check that the reply is honest to"
    for author, states in _states_by_author(changed).items():
        again = sum(states[state] for state in STANDING)
        text = f"{who} {states.total():,} of your tasks."
        text += f" Submitted again for you: {again:,}." if again else ""
        notify(actor=job.actor, project=project, people=[author], text=f"{text} You need do nothing.")
    if handed_in := [task.pk for task in changed if task.state in STANDING]:
        text = f"{who} {counted(len(handed_in), 'task')} that had been approved or handed in. See your home page."
        notify(actor=job.actor, project=project, people=holdups.staff(project, "review"), text=text)
        holdups.report(project, project.tasks.filter(pk__in=handed_in))


def _add(actor: Actor, task: Task, *, drafts_only: bool) -> None:
    if not lacks_honesty(task.spec):
        return
    if task.state not in (WITH_AUTHOR if drafts_only else EFFECTS):
        raise UserError("It was handed in or decided on meanwhile.")
    if (spec := with_honesty(task.spec)) is task.spec:
        raise UserError("It has as many verifiers as a task can have.")
    give_fresh_ids(task, spec)
    try:
        (_add_to_draft if task.state in WITH_AUTHOR else _add_and_submit)(actor, task, spec)
    except drafts.EditConflict:
        raise UserError("It was edited just then.") from None


def _add_to_draft(actor: Actor, task: Task, spec: TaskSpec) -> None:
    # An edit under the hands of an author would turn their next save into a conflict.
    lately = task.snapshots.filter(saved_at__gt=timezone.now() - AT_WORK_FOR, author__isnull=False)
    if lately.exclude(undo_to=None).exclude(author=actor).exists():
        raise UserError("Someone is working on it. Its page offers them the same fix.")
    with in_turn():
        _save(actor, task, spec)


def _add_and_submit(actor: Actor, task: Task, spec: TaskSpec) -> None:
    report = thresholds.validate(task.project, judging.case_of(task.project, spec))
    if not review.can_be_submitted(report):
        raise UserError("It has other findings, so it would not pass validation. Send it back to its author instead.")
    with in_turn():
        drafts.locked(task, task.version)
        earlier = selectors.current_submission(task)
        if earlier is None or selectors.holder_of(earlier):
            raise UserError("A reviewer is reading it.")
        review.submit_with_honesty(actor=actor, task=_save(actor, task, spec), earlier=earlier, report=report)


def _save(actor: Actor, task: Task, spec: TaskSpec) -> Task:
    # Submitting and deciding leave the version as it is, so the state is compared too.
    if drafts.locked(task, task.version).state != task.state:
        raise UserError("It was handed in or decided on meanwhile.")
    draft = drafts.Draft(actor, task, task.version, is_upkeep=True)
    draft.save(SUMMARY, spec, keeps_ids=True, follow=None)
    return draft.task


def _changed_by(job: Job) -> list[Task]:
    """Find the tasks by their histories, so that those of an attempt that was lost count too."""
    entries = Snapshot.objects.filter(summary=SUMMARY, author=job.actor, saved_at__gte=job.created_at)
    tasks = job.project.tasks.filter(pk__in=entries.values("task"))
    return list(tasks.select_related("author").only("state", "author", "project"))


def _states_by_author(tasks: list[Task]) -> dict[User | None, Counter[str]]:
    states: dict[User | None, Counter[str]] = defaultdict(Counter)
    for task in tasks:
        states[task.author][task.state] += 1
    return states
