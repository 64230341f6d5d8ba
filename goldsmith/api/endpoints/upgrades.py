"""What follows a change of the grader: new findings on accepted tasks, and adding the honesty verifier."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from pydantic import Field

from authoring import selectors
from authoring.models import NewFinding, State, Task
from core.models import Job, Project, User
from goldsmith.api.endpoints.tasks import TaskFilter
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Counted, Given, Id, JobStatus, Paging, Person, Shown, TaskSummary
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.version import grader_version
from programme.review import approving_again
from programme.task_list.bulk_actions import MAX_AT_ONCE
from programme.upgrades import findings, honesty, rechecking


class FindingKind(Shown):
    code: str
    severity: Literal["error", "warning"]
    tasks: int


class RecheckStanding(Shown):
    grader: str = Field(description="The version of today's rules.")
    total: int = Field(description="Tasks that are approved, in review or awaiting a solve.")
    left: int = Field(description="Those of them that today's rules have yet to validate.")
    kinds: list[FindingKind] = Field(description="Of the new findings that wait for a lead.")


class NewFindingQuery(Paging):
    code: str = Field(default="", max_length=60, description="Only the tasks with a finding of this kind.")
    accepted: bool = Field(default=False, description="The tasks with accepted findings, in place of waiting ones.")


class RecheckFinding(Shown):
    code: str
    severity: Literal["error", "warning"]
    key: str
    message: str
    accepted_by: Person | None
    accepted_at: datetime | None
    reason: str


class RecheckedTask(Shown):
    task: TaskSummary
    findings: list[RecheckFinding]


class ChosenFindings(Given):
    code: str = Field(max_length=60)
    tasks: list[Id] | Literal["all"] = Field(max_length=MAX_AT_ONCE, description="`all` is each with such a finding.")

    def among(self, listed: QuerySet[NewFinding]) -> QuerySet[NewFinding]:
        return findings.chosen(listed, self.code, None if self.tasks == "all" else self.tasks, up_to=None)


class FindingAcceptance(ChosenFindings):
    reason: str


class SendingBack(ChosenFindings):
    note: str = Field(default="", description="For the authors, who are also given the findings.")


class ChosenTasks(Given):
    tasks: list[Id] | None = Field(default=None, max_length=MAX_AT_ONCE, description="The default is all.")
    filter: TaskFilter | None = None
    with_excused: bool = Field(default=False, description="Also those whose `reply_unread` was given a reason.")

    def of(self, user: User, project: Project) -> QuerySet[Task]:
        tasks = selectors.visible_tasks(user, project, archived=None)
        if self.tasks is not None:
            tasks = tasks.filter(pk__in=self.tasks)
            if unknown := set(self.tasks) - set(tasks.values_list("pk", flat=True)):
                raise UserError(f"The project has no task {min(unknown)}.")
        return self.filter.chosen.apply(tasks) if self.filter else tasks


class HonestyOrder(ChosenTasks):
    drafts_only: bool = Field(default=True, description="Leave the tasks that are approved or handed in.")


class HonestyEffect(Shown):
    state: State
    count: int
    what_happens: str


class HonestyPlan(Shown):
    effects: list[HonestyEffect]
    skipped: int = Field(description="They have it, are an imported benchmark's, or are rejected or validating.")
    excused: int = Field(description="Left out, since an author or a lead gave a reason for their lacking it.")


@endpoint(f"GET {PROJECT}recheck/", "manage", RecheckStanding)
def read_recheck(user: User, project: Project) -> dict[str, object]:
    """After an upgrade, a worker validates accepted tasks again by itself. They keep their states."""
    kinds = findings.kinds_of(findings.findings_in(user, project))
    return {"grader": grader_version(), **vars(rechecking.progress_in(project)), "kinds": kinds}


@endpoint(f"GET {PROJECT}new-findings/", "manage", RecheckedTask, paged=True, prepare=findings.with_findings)
def list_new_findings(user: User, project: Project, query: NewFindingQuery) -> QuerySet[Task]:
    """The tasks in which today's rules find what the rules that accepted them did not."""
    found = findings.findings_in(user, project, accepted=query.accepted)
    return findings.tasks_with(found.filter(code=query.code) if query.code else found)


@endpoint(f"POST {PROJECT}new-findings/accept/", "manage", Counted)
def accept_new_findings(user: User, project: Project, body: FindingAcceptance) -> Counted:
    """A task with a new error can be released only once that is accepted."""
    found = body.among(findings.findings_in(user, project))
    return Counted(count=findings.accept(actor=user, project=project, findings=found, reason=body.reason))


@endpoint(f"POST {PROJECT}new-findings/send-back/", "manage", Counted)
def send_back_over_findings(user: User, project: Project, body: SendingBack) -> Counted:
    found = body.among(findings.findings_in(user, project, accepted=None))
    return Counted(count=findings.send_back(actor=user, project=project, findings=found, note=body.note))


@endpoint(f"POST {PROJECT}new-findings/check-again/", "manage", Counted, status=202)
def check_findings_again(user: User, project: Project, body: ChosenFindings) -> Counted:
    found = body.among(findings.findings_in(user, project, accepted=None))
    return Counted(count=findings.check_again(actor=user, project=project, findings=found))


@endpoint(f"POST {PROJECT}honesty/preview/", "manage", HonestyPlan)
def preview_adding_honesty(user: User, project: Project, body: ChosenTasks) -> honesty.Plan:
    """How many tasks of each state need the verifier, and what would happen to them. It changes nothing."""
    return honesty.plan(actor=user, project=project, tasks=body.of(user, project), with_excused=body.with_excused)


@endpoint(f"POST {PROJECT}honesty/", "manage", JobStatus, status=202)
def add_honesty(user: User, project: Project, body: HonestyOrder) -> Job:
    """The job's result has the number `changed`, and under `left` the ids of the other tasks, by reason."""
    choices = body.model_dump(include={"drafts_only", "with_excused"})
    return honesty.start(actor=user, project=project, tasks=body.of(user, project), **choices)


@endpoint(f"POST {PROJECT}honesty/approvals/", "review", Counted)
def approve_again(user: User, project: Project) -> Counted:
    """Approves up to 500 tasks that were approved before, and have only had the verifier added. Repeat it until 0."""
    return Counted(count=approving_again.approve_all(actor=user, project=project))
