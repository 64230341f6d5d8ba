"""Submitting, claiming, deciding and commenting."""

from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring import selectors
from authoring.models import Comment, Decision, Review, State, Submission, Task
from core.models import Project, User
from goldsmith.api.editing import case_of
from goldsmith.api.endpoints.validation import Validation, validation_of
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Id, JobStatus, Person, Shown, TaskSummary, Versioned
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Grade
from goldsmith_runtime.task_file.spec import Run
from programme import comments
from programme.blind_solves.services import run_of, waive
from programme.queues import claims, holdups
from programme.review import services


class RevisionName(Shown):
    number: int
    digest: str


class TaskSubmission(Shown):
    id: int
    state: State
    revision: RevisionName
    submitted_by: Person | None
    submitted_at: datetime
    approvals_needed: int
    needs_solve: bool
    solve_waiver: str = Field(description="Why a lead sent it to review without its blind solve, if one did.")
    waived_by: Person | None
    job: JobStatus | None


class NewReview(Versioned):
    decision: Decision
    comment: str = ""
    checked: list[str] = Field(default=[], description="The lines of the project's checklist that hold.")
    trials_answer: str = Field(default="", description="Why it is sound. Needed to approve a task sorted as suspect.")
    submission_id: Id | None = Field(default=None, description="The one that you read. A later one is not decided.")


class SolveWaiver(Versioned):
    reason: str


class TaskReview(Shown):
    id: int
    submission_id: int
    reviewer: Person
    decision: Decision
    comment: str
    checked: list[str]
    trials_answer: str
    decided_at: datetime
    lapsed_because: str = Field(description="Why an approval stopped counting. Empty while it counts.")


class SolveHearing(Shown):
    solver: Person
    run: Run
    note: str
    grade: Grade


class NewComment(Given):
    anchor: str = Field(description="step/ID, verifier/ID or row/WORLD/TABLE/KEY.")
    text: str
    version: Id | None = Field(default=None, description="The one that you read. A part changed since is refused.")


class Resolution(Given):
    resolved: bool


class TaskComment(Shown):
    id: int
    anchor: str
    subject: str
    text: str
    author: Person
    created_at: datetime
    resolved_by: Person | None


@endpoint("GET tasks/<int:task>/submissions/", "view", TaskSubmission, paged=True)
def list_submissions(task: Task) -> QuerySet[Submission]:
    return selectors.submissions_of(task)


@endpoint("POST tasks/<int:task>/submissions/", "write", TaskSubmission, status=202)
def submit_task(user: User, task: Task, body: Versioned) -> Submission:
    """A worker validates it. Submitting twice gives one submission."""
    return selectors.submissions_of(task).get(pk=services.submit(actor=user, task=task, version=body.version).pk)


@endpoint("GET tasks/<int:task>/submissions/<int:submission>/validation/", "view", Validation)
def read_submitted_validation(task: Task, submission: int) -> Validation:
    found = get_object_or_404(selectors.submissions_of(task), pk=submission)
    if not found.report:
        raise UserError("This submission has not been validated.")
    return validation_of(services.report_of(found))


@endpoint("GET tasks/<int:task>/blind-solve/", "view", SolveHearing)
def read_blind_solve(task: Task) -> dict[str, object] | None:
    """The finished solve of what is now submitted, graded by the present verifiers."""
    submission = selectors.current_submission(task)
    if submission is None or submission.solve is None:
        return None
    solve, run = submission.solve, run_of(submission.solve)
    return {
        "solver": solve.solver,
        "run": run,
        "note": solve.note,
        "grade": Episode(case_of(task), run).grade(),
    }


@endpoint("POST tasks/<int:task>/blind-solve/waiver/", "manage", TaskSubmission)
def waive_blind_solve(user: User, task: Task, body: SolveWaiver) -> Submission:
    """Sends this one task to review without the solve that it is waiting for."""
    return waive(actor=user, task=task, **body.model_dump())


@endpoint("GET projects/<slug:project>/held-up/", "manage", TaskSummary, paged=True)
def list_held_up_tasks(user: User, project: Project) -> QuerySet[Task]:
    """Those that wait for a blind solve or an approval that nobody can give, or for an author who has left."""
    return holdups.held_up(project, selectors.visible_tasks(user, project)).select_related("author").defer("content")


@endpoint("POST projects/<slug:project>/claims/", "review", TaskSummary)
def claim_next_task(user: User, project: Project) -> Task | None:
    """It is yours for 30 minutes. If you hold one already, you get that one."""
    task = claims.claim_next(actor=user, project=project)
    return selectors.get_task(user, task.pk) if task else None


@endpoint("PUT tasks/<int:task>/claim/", "review")
def renew_claim(user: User, task: Task) -> None:
    claims.renew(actor=user, task=task)


@endpoint("DELETE tasks/<int:task>/claim/", "review")
def release_claim(user: User, task: Task) -> None:
    claims.release(actor=user, task=task)


@endpoint("GET tasks/<int:task>/reviews/", "view", TaskReview, paged=True)
def list_reviews(task: Task) -> QuerySet[Review]:
    return selectors.reviews_of(task)


@endpoint("POST tasks/<int:task>/reviews/", "review", TaskReview, status=201)
def review_task(user: User, task: Task, body: NewReview) -> Review:
    """Nobody who worked on the task may."""
    return services.decide(actor=user, task=task, **body.model_dump(mode="json"))


@endpoint("GET tasks/<int:task>/comments/", "view", TaskComment, paged=True)
def list_comments(task: Task) -> QuerySet[Comment]:
    return task.comments.select_related("author", "resolved_by")


@endpoint("POST tasks/<int:task>/comments/", "write", TaskComment, status=201)
def add_comment(user: User, task: Task, body: NewComment) -> Comment:
    return comments.add_comment(actor=user, task=task, **body.model_dump())


@endpoint("PATCH tasks/<int:task>/comments/<int:comment>/", "write", TaskComment)
def resolve_comment(user: User, task: Task, comment: int, body: Resolution) -> Comment:
    comments.resolve(actor=user, comment=get_object_or_404(task.comments, pk=comment), resolved=body.resolved)
    return task.comments.get(pk=comment)
