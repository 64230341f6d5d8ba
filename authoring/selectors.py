"""Reading tasks and their submissions."""

from collections.abc import Sequence
from functools import cache

from django.db.models import Case, CharField, Count, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from authoring.models import Comment, Decision, Review, Solve, Standards, State, Submission, Task
from authoring.secrecy.kinship import with_kin
from core.access import Actor, cached_on_user, require, role_of
from core.models import HOLDING, Project, Role, User
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.letters import folded

MAX_WORDS = 20  # of a search
UNDECIDED = (State.VALIDATING, State.AWAITING_SOLVE, State.IN_REVIEW)
HANDED_IN = (*UNDECIDED, State.APPROVED)  # so that there is nothing to submit
LACKS_SOLVE = Q(needs_solve=True, solve=None, solve_waiver="")  # a condition on submissions


def visible_tasks(actor: Actor, project: Project, *, archived: bool | None = False) -> QuerySet[Task]:
    """Return the tasks that the actor may know of. With `archived` None, they are archived or not."""
    tasks = project.tasks.all() if archived is None else project.tasks.filter(archived_at__isnull=not archived)
    return tasks.filter(visible_to(actor, project))


def visible_to(actor: Actor, project: Project, standards: Standards | None = None) -> Q:
    """Build a condition on the project's tasks: the actor may know of them. It is empty if they may know of all.

    Passing the project's `standards`, if they have just been read, usually saves a query.
    """
    require(actor, project, "view")
    if actor is None:
        return Q()
    is_open = standards is not None and standards.authors_see_all
    condition = written_by(actor) if not is_open and sees_only_own(actor, project) else Q()
    # Any page of a task could give its answer away to the person who is solving it blind.
    return condition & ~with_kin(solving) if (solving := being_solved_by(actor)) else condition


def matching(tasks: QuerySet[Task], search: str) -> QuerySet[Task]:
    """Keep the tasks that have every word of the search in their id, title or request."""
    for word in folded(search).split()[:MAX_WORDS]:
        tasks = tasks.filter(searched__contains=word)
    return tasks


def written_by(person: User) -> Q:
    """Build a condition on tasks: the person is their author or has edited them."""
    return Q(author=person) | Q(pk__in=Task.editors.through.objects.filter(user=person).values("task"))


def worked_on_by(person: User) -> Q:
    """Build a condition on tasks: the person wrote or submitted them, so may not review them."""
    submitted = Submission.objects.filter(submitted_by=person).values("revision__task")
    return written_by(person) | Q(pk__in=submitted)


def seen_by(person: User) -> Q:
    """Build a condition on tasks: the person knows something of their gold, so may not solve them blind."""
    first, *others = (
        rows.order_by()
        for rows in (
            Task.readers.through.objects.filter(user=person).values("task"),
            Task.editors.through.objects.filter(user=person).values("task"),
            Task.objects.filter(author=person).values("pk"),
            Submission.objects.filter(submitted_by=person).values("revision__task"),
            Review.objects.filter(reviewer=person).values("submission__revision__task"),
            Comment.objects.filter(author=person).values("task"),
            Solve.objects.filter(solver=person).values("revision__task"),
        )
    )
    return with_kin(first.union(*others))


def hidden_by_solves(person: User) -> QuerySet[Task]:
    """Return the tasks, of any project, that could give away what the person is solving blind."""
    return Task.objects.filter(with_kin(being_solved_by(person)))


def standards_of(project: Project) -> Standards:
    return Standards.objects.filter(project=project).first() or Standards(project=project)


def standards_loaded_with(task: Task) -> Standards:
    """Return the project's standards as `get_task` read them. Use `standards_of` after a write or a lock."""
    return getattr(task.project, "standards", None) or Standards(project_id=task.project_id)


@cached_on_user
def being_solved_by(person: User) -> list[int]:
    """Return the ids of the tasks of which the person has a blind solve open."""
    return list(Solve.objects.filter(solver=person, finished_at=None).values_list("revision__task", flat=True))


@cached_on_user
def sees_only_own(actor: User, project: Project) -> bool:
    return not actor.is_admin and role_of(actor, project) == Role.AUTHOR and not standards_of(project).authors_see_all


def get_task(actor: Actor, pk: int) -> Task:
    """Find a task that the actor may see, even an archived one, so that it can be read and restored."""
    task = get_object_or_404(Task.objects.select_related("project__standards"), pk=pk)
    if task.project.slug.startswith(HOLDING):  # An import's tasks are nobody's until it has ended.
        raise Http404
    if visible := visible_to(actor, task.project, standards_loaded_with(task)):
        get_object_or_404(Task.objects.only("pk"), visible, pk=pk)
    return task


def submissions() -> QuerySet[Submission]:
    """Return all submissions, newest first, each with its `state`."""
    return _submissions_with_state().all()


@cache  # It is slow to build.
def _submissions_with_state() -> QuerySet[Submission]:
    reviews = Review.objects.filter(submission=OuterRef("pk"), lapsed_because="").order_by()
    objection = reviews.exclude(decision=Decision.APPROVED).values("decision")[:1]
    approvals = reviews.values("submission").annotate(count=Count("pk")).values("count")
    decided = Coalesce(
        Subquery(objection),
        Case(When(approvals_needed__lte=Subquery(approvals), then=Value(State.APPROVED))),
        Value(State.IN_REVIEW),
        output_field=CharField(),
    )
    state = Case(
        When(LACKS_SOLVE, accepted=True, then=Value(State.AWAITING_SOLVE)),
        When(accepted=True, then=decided),
        When(accepted=False, then=Value(State.NEEDS_FIXES)),
        When(job__state="failed", then=Value(State.DRAFT)),
        default=Value(State.VALIDATING),
        output_field=CharField(),
    )
    return Submission.objects.annotate(state=state)  # type: ignore[no-redef]


def of_this_content() -> QuerySet[Submission]:
    """Build a subquery for tasks: the submissions of each draft as it stands, newest first."""
    return submissions().filter(revision__task=OuterRef("pk"), revision__digest=OuterRef("digest"))


def current_submissions(tasks: QuerySet[Task], *states: str) -> QuerySet[Submission]:
    """Return the submissions that put these tasks in one of these states, going by the reviews themselves."""
    current = tasks.annotate(current=Subquery(of_this_content().values("pk")[:1])).values("current")
    return submissions().filter(pk__in=current, state__in=states)  # type: ignore[misc]


def queued_submissions(tasks: QuerySet[Task], state: str) -> QuerySet[Submission]:
    """Do what `current_submissions` does for one state, many times quicker, by the tasks' stored copy of it."""
    return Submission.objects.filter(pk__in=tasks.filter(state=state).values("submission_id"))


def submissions_of(task: Task) -> QuerySet[Submission]:
    return submissions().filter(revision__task=task).select_related("revision", "job", "submitted_by")


def current_submission(task: Task) -> Submission | None:
    """Find the latest submission of the draft as it stands."""
    submitted = submissions().filter(revision__task=task, revision__digest=task.digest)
    if found := submitted.select_related("revision").first():
        found.revision.task = task
    return found


def reviews_of(task: Task) -> QuerySet[Review]:
    """Return the reviews of every revision of the task, newest first."""
    return Review.objects.filter(submission__revision__task=task).select_related("reviewer", "submission__revision")


def tasks_named(project: Project, keys: Sequence[str]) -> list[Task]:
    """Find the tasks that a command names, in its order, or every task when it names none."""
    tasks = visible_tasks(None, project)
    if not keys:
        return list(tasks.order_by("pk"))
    found = {task.key: task for task in tasks.filter(key__in=keys)}
    if unknown := [key for key in keys if key not in found]:
        if archived := visible_tasks(None, project, archived=True).filter(key__in=unknown).first():
            raise UserError(f"The task {archived.key} is archived. Restore it on its page first.")
        raise UserError(f"The project {project.slug} has no task called {', '.join(unknown)}.")
    return [found[key] for key in dict.fromkeys(keys)]


def holder_of(submission: Submission) -> User | None:
    claim = submission.claims.filter(expires_at__gt=timezone.now()).select_related("reviewer").first()
    return claim.reviewer if claim else None


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 19
