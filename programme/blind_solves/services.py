"""Starting, playing and finishing a blind solve. While it is open, the task and its kin are hidden from the solver."""

from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from authoring import judging, selectors
from authoring.drafts import services as drafts
from authoring.drafts import states
from authoring.models import Solve, State, Submission, Task
from authoring.models.tasks import HoldsSpec
from authoring.notifications import notify
from core import audit
from core.access import allows, require
from core.models import Project, User
from goldsmith_runtime.agent.setup import visible_digest
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import offered_tools
from goldsmith_runtime.task_file.spec import MAX_STEPS, Call, Exchange, Run
from programme import comments
from programme.queues import claims, holdups
from programme.queues.lost_rights import drop
from worlds.inputs.fields import as_text, label_of

LEASE = timedelta(hours=2)


def waiting_for(person: User, project: Project) -> QuerySet[Submission]:
    """Return what this person could solve now, longest waiting first, even if they may see only their own tasks."""
    if not allows(person, project, "write") or not project.tasks.filter(state=State.AWAITING_SOLVE).exists():
        return Submission.objects.none()
    unseen = selectors.visible_tasks(None, project).exclude(selectors.seen_by(person))
    taken = Solve.objects.filter(revision=OuterRef("revision"), finished_at=None, expires_at__gt=timezone.now())
    return selectors.queued_submissions(unseen, State.AWAITING_SOLVE).exclude(Exists(taken)).order_by("pk")


def open_solve(person: User, project: Project) -> Solve | None:
    if not selectors.being_solved_by(person):
        return None
    return Solve.objects.filter(solver=person, revision__task__project=project, finished_at=None).first()


def get_solve(actor: User, pk: int) -> Solve:
    """Find a solve for its solver alone. Others read it on the task's review."""
    solve = get_object_or_404(Solve.objects.select_related("revision__task__project"), pk=pk, solver=actor)
    require(actor, solve.revision.task.project, "write")
    return solve


@transaction.atomic
def start_next(*, actor: User, project: Project) -> Solve | None:
    """Start a solve of the longest waiting task. Someone who has a solve open gets that one again."""
    require(actor, project, "write")
    claims.take_turn(project)
    if solve := open_solve(actor, project):
        return solve
    submission = waiting_for(actor, project).first()
    if submission is None:
        return None
    solve = submission.revision.solves.create(solver=actor, expires_at=timezone.now() + LEASE)
    _record(solve, "solve.started")
    return solve


def case_of(solve: Solve) -> Case:
    return judging.case_of(solve.revision.task.project, solve.revision.spec)


def facts_of(solve: Solve) -> dict[str, Exchange]:
    """Return all that the user would tell if asked. Show an answer only once it is in `solve.asked`."""
    persona = solve.revision.spec.persona
    facts = persona.facts if persona else {}
    return {name: Exchange(question=f"{label_of(name)}?", answer=as_text(fact)) for name, fact in facts.items()}


def run_of(solve: Solve) -> Run:
    """Return the solver's run, with each question that they asked attached to the call that followed it."""
    facts = facts_of(solve)
    calls = [
        call.model_copy(update={"exchanges": [facts[name] for name, before in solve.asked if before == position]})
        for position, call in enumerate(solve.run.calls)
    ]
    return Run(calls=calls, reply=solve.run.reply)


@transaction.atomic
def ask(*, actor: User, solve: Solve, fact: str) -> Exchange:
    solve = _locked(actor, solve)
    facts = facts_of(solve)
    if fact not in facts:
        raise UserError("The user knows nothing about that.")
    if fact not in dict(solve.asked):
        solve.asked.append([fact, len(solve.run.calls)])
        _save(solve, solve.run)
    return facts[fact]


@transaction.atomic
def add_call(*, actor: User, solve: Solve, position: int, call: Call) -> None:
    """Add a call to the solve. `position` is how many the solver has seen, so a form sent twice makes one call."""
    solve = _locked(actor, solve, position)
    if call.name not in {tool.name for tool in offered_tools(case_of(solve))}:
        raise UserError("Pick one of the tools on offer.")
    if position >= MAX_STEPS:
        raise UserError(f"A run can have {MAX_STEPS} steps.")
    _save(solve, Run(calls=[*solve.run.calls, Call(name=call.name, arguments=call.arguments)]))


@transaction.atomic
def take_back(*, actor: User, solve: Solve, position: int) -> None:
    """Remove the last call. The facts that the solver has asked for stay known."""
    solve = _locked(actor, solve, position)
    calls = solve.run.calls[:-1]
    solve.asked = [[name, min(before, len(calls))] for name, before in solve.asked]
    _save(solve, Run(calls=calls))


def finish(*, actor: User, solve: Solve, reply: str, note: str = "") -> Grade:
    """Grade the run and end the solve. Whatever the grade, a task that is waiting for it goes on to review.

    The grade's claims come without `shown`, which quotes the gold: a solver may have no right to see the task.
    """
    comments.check_length(reply)
    comments.check_length(note)
    if not (solve.run.calls or reply):
        raise UserError("Do the task first, or reply to the user with why it cannot be done.")
    task = solve.revision.task
    # Before the transaction, so that nobody waits for the sandbox.
    grade = Episode(case_of(solve), Run(calls=run_of(solve).calls, reply=reply or None)).grade()
    with transaction.atomic():
        task = Task.objects.select_for_update().get(pk=task.pk)  # or a submission made now could miss this solve
        solve = _locked(actor, solve, len(solve.run.calls))
        solve.note, solve.finished_at = note, timezone.now()
        _save(solve, Run(calls=solve.run.calls, reply=reply or None))
        for submission in selectors.submissions_of(task).filter(solve=None, state__in=selectors.UNDECIDED):  # type: ignore[misc]
            if fits(solve, submission.revision):
                Submission.objects.filter(pk=submission.pk).update(solve=solve)
        states.settle_one(task)
        _record(solve, "solve.finished", passed=grade.passed, rules_passed=grade.rules_passed)
        holdups.report(task.project, Task.objects.filter(pk=task.pk))
        if grade.passed is False and fits(solve, task):
            text = f"The blind solve of “{task.title}” by {actor.name} disagrees with its verifiers."
            notify(actor=actor, project=task.project, people=[task.author], task=task, text=text)
    verdicts = [replace(one, claims=[replace(claim, shown={}) for claim in one.claims]) for one in grade.verdicts]
    return replace(grade, verdicts=verdicts)


@transaction.atomic
def give_up(*, actor: User, solve: Solve) -> None:
    """End the solve without a result, so that the task goes to someone else."""
    drop(_locked(actor, solve), actor=actor, action="solve.given_up")


@transaction.atomic
def waive(*, actor: User, task: Task, version: int, reason: str) -> Submission:
    """Send one task to review without the solve that it is waiting for. Its reviewer reads the reason."""
    require(actor, task.project, "manage")
    task = drafts.locked(task, version)
    submission = selectors.current_submission(task)
    if submission is None or submission.state != State.AWAITING_SOLVE:
        raise UserError("This task is not waiting for a blind solve. Reload the page.")
    comments.check_length(reason)
    if not (reason := reason.strip()):
        raise UserError("Say why it goes to review without a blind solve.")
    Submission.objects.filter(pk=submission.pk).update(solve_waiver=reason, waived_by=actor)
    states.settle_one(task)
    details = {"reason": reason, "revision": submission.revision.number}
    audit.record(actor=actor, project=task.project, action="solve.waived", subject=task.key, **details)
    text = f"{actor.name} sent “{task.title}” to review without a blind solve."
    notify(actor=actor, project=task.project, people=[task.author, submission.submitted_by], task=task, text=text)
    holdups.report(task.project, Task.objects.filter(pk=task.pk), actor=actor)
    return selectors.submissions_of(task).get(pk=submission.pk)


def solve_for(task: Task) -> Solve | None:
    finished = Solve.objects.filter(revision__task=task, finished_at__isnull=False).select_related("revision")
    return next((solve for solve in finished.order_by("pk") if fits(solve, task)), None)


def fits(solve: Solve, content: HoldsSpec) -> bool:
    """Say whether the solve counts for this content, which it does for as long as an agent would see the same."""
    return visible_digest(solve.revision.spec, with_plan=False) == visible_digest(content.spec, with_plan=False)


def _locked(actor: User, solve: Solve, position: int | None = None) -> Solve:
    require(actor, solve.revision.task.project, "write")
    current = get_object_or_404(Solve.objects.select_for_update(), pk=solve.pk, solver=actor)
    if current.finished_at:
        raise UserError("This solve is finished.")
    if position not in (None, len(current.run.calls)):
        raise UserError("This solve has moved on since the page was loaded. Reload it.")
    return current


def _save(solve: Solve, run: Run) -> None:
    solve.content, solve.expires_at = run.model_dump_json(exclude_defaults=True), timezone.now() + LEASE
    solve.save()


def _record(solve: Solve, action: str, **details: object) -> None:
    task, number = solve.revision.task, solve.revision.number
    audit.record(actor=solve.solver, project=task.project, action=action, subject=task.key, revision=number, **details)
