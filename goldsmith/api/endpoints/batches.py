"""Starting and stopping trials, and what limits them."""

from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring.selectors import visible_tasks
from core.models import Project, User
from goldsmith.api.reading import cleaned
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Counted, Given, Id, Person, Shown
from goldsmith_runtime.agent.setup import FaultChoice, PlanChoice, Setup, ToolChoice
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import rule_of
from verification.models import Batch
from verification.trial_pages import progress
from verification.trial_pages.forms import (
    BudgetForm,
    ExaminersForm,
    RuleForm,
    StartForm,
    budget_values,
    examiner_values,
    rule_values,
)
from verification.trials import estimates, services
from verification.trials.examiners import name_examiners, named_by
from verification.trials.order import Order
from verification.trials.selectors import budget_of, spent


class BatchOrder(Given):
    task: Id | None = Field(default=None, description="One task, in place of `tasks`.")
    tasks: str = Field(default="all", description="all, in_review, approved or planned.")
    models: list[Id] = Field(max_length=100)
    k: Id = 1
    variants: bool = Field(default=False, description="Also try each task's variants.")
    tools: ToolChoice = "task"
    plan: PlanChoice = "none"
    fault: FaultChoice = "none"
    single_request: bool = False
    judge_prose: bool = Field(
        default=True, description="If false, a trial that needs a judge is invalid until retried."
    )
    max_steps: Id | None = None
    simulator: Id | None = Field(default=None, description="In place of the project's.")
    judge: Id | None = Field(default=None, description="In place of the project's.")
    planner: Id | None = None

    def order(self, user: User, project: Project) -> Order:
        form = StartForm(self.model_dump())
        cleaned(form)
        return form.order(user, project)


class CostEstimate(Shown):
    trials: int
    cost: Decimal
    unpriced: list[str]
    budget_left: Decimal | None
    exceeds_budget: bool
    cautions: list[str]


class TrialBatch(Shown):
    id: int
    k: int
    setup: Setup
    started_by: Person | None
    created_at: datetime
    finished_at: datetime | None


class NewBudget(Given):
    dollars: Decimal | None = Field(description="Null lifts the limit.")


class Spending(Shown):
    dollars: Decimal | None
    spent: Decimal


class SortingRule(Given):
    models: list[Id] = Field(max_length=100)
    k: int = 4
    hard_below: int = 20
    easy_above: int = 80
    helper: Id | None = Field(default=None, description="The project's judge and simulated user, if one model is both.")


class ProjectExaminers(Given):
    judge: Id | None = None
    simulator: Id | None = None


@endpoint(f"GET {PROJECT}batches/", "view", TrialBatch, paged=True)
def list_batches(project: Project) -> QuerySet[Batch]:
    return project.batches.select_related("started_by").order_by("-pk")


@endpoint(f"POST {PROJECT}batches/", "write", TrialBatch, status=202)
def start_batch(user: User, project: Project, body: BatchOrder) -> Batch:
    """This calls models, which costs money."""
    return services.start(actor=user, project=project, order=body.order(user, project))


@endpoint(f"POST {PROJECT}batches/estimate/", "view", CostEstimate)
def estimate_batch(user: User, project: Project, body: BatchOrder) -> estimates.Estimate:
    return estimates.estimate(actor=user, project=project, order=body.order(user, project))


@endpoint(f"GET {PROJECT}batches/<int:batch>/", "view", TrialBatch)
def read_batch(project: Project, batch: int) -> Batch:
    return get_object_or_404(project.batches, pk=batch)


@endpoint(f"POST {PROJECT}batches/<int:batch>/cancel/", "write", Counted)
def cancel_batch(user: User, project: Project, batch: int) -> Counted:
    return Counted(count=services.cancel(actor=user, batch=read_batch(project, batch)))


@endpoint(f"POST {PROJECT}batches/<int:batch>/retry/", "write", Counted)
def retry_batch(user: User, project: Project, batch: int) -> Counted:
    """Its invalid trials go on, unless their task has changed."""
    trials = progress.worth_retrying(read_batch(project, batch), visible_tasks(user, project))
    return Counted(count=services.retry(actor=user, project=project, trials=trials))


@endpoint(f"POST {PROJECT}batches/<int:batch>/judge/", "manage", Counted)
def judge_batch_again(user: User, project: Project, batch: int) -> Counted:
    """The project's judge rules on its trials, in place of the one that it had. No agent is called."""
    return Counted(count=services.judge_again(actor=user, batch=read_batch(project, batch)))


@endpoint(f"GET {PROJECT}budget/", "view", Spending, values=budget_values)
def read_budget(project: Project) -> Spending:
    return Spending(dollars=budget_of(project), spent=spent(project))


@endpoint(f"PUT {PROJECT}budget/", "manage", Spending, values=budget_values)
def set_budget(user: User, project: Project, body: NewBudget) -> Spending:
    services.set_budget(actor=user, project=project, **cleaned(BudgetForm(body.model_dump())))
    return read_budget(project)


@endpoint(f"GET {PROJECT}examiners/", "view", ProjectExaminers, values=examiner_values)
def read_examiners(project: Project) -> ProjectExaminers:
    """The models that judge and play the user in the project's trials."""
    named = named_by(project)
    return ProjectExaminers(judge=named.judge_id, simulator=named.simulator_id)


@endpoint(f"PUT {PROJECT}examiners/", "manage", ProjectExaminers, values=examiner_values)
def set_examiners(user: User, project: Project, body: ProjectExaminers) -> ProjectExaminers:
    name_examiners(actor=user, project=project, **cleaned(ExaminersForm(body.model_dump())))
    return read_examiners(project)


def _helper_of(project: Project) -> int | None:
    named = named_by(project)
    return named.judge_id if named.judge_id == named.simulator_id else None


@endpoint(f"GET {PROJECT}sorting-rule/", "view", SortingRule, values=rule_values)
def read_sorting_rule(project: Project) -> dict[str, object] | None:
    """The filter that sorts each submitted task by its trials."""
    rule = rule_of(project)
    if rule is None:
        return None
    numbers = {"k": rule.k, "hard_below": rule.hard_below, "easy_above": rule.easy_above}
    return {"models": [model.pk for model in rule.agents.all()], "helper": _helper_of(project), **numbers}


@endpoint(f"PUT {PROJECT}sorting-rule/", "manage", values=rule_values)
def set_sorting_rule(user: User, project: Project, body: SortingRule) -> None:
    filtering.set_rule(actor=user, project=project, **cleaned(RuleForm(body.model_dump())))
    if "helper" in body.model_fields_set and body.helper != _helper_of(project):
        set_examiners(user, project, ProjectExaminers(judge=body.helper, simulator=body.helper))


@endpoint(f"DELETE {PROJECT}sorting-rule/", "manage", values=rule_values)
def turn_sorting_off(user: User, project: Project) -> None:
    filtering.turn_off(actor=user, project=project)
