"""Starting, cancelling, retrying and regrading trials."""

from dataclasses import asdict
from decimal import Decimal
from itertools import product

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring.validation.variants import with_variants
from core import audit
from core.access import Actor, require
from core.jobs.running import LEASE
from core.models import Job, Project
from goldsmith_runtime.agent.setup import grading_digest, visible_digest
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from verification.models import Batch, Budget, Cause, Model, Outcome, Trial, store_spec
from verification.trials import readiness, scheduling
from verification.trials.examiners import named_by
from verification.trials.order import Order, unpriced
from verification.trials.selectors import budget_of, current_trials, judges_needed, spent, trials_of

MAX_BUDGET = Decimal(10_000_000)


def start(*, actor: Actor, project: Project, order: Order, then: str = "", hold: bool = False) -> Batch:
    """Start a batch. Each time it finishes, a job of the kind `then` is queued with {"batch": its id}.

    With `hold`, workers leave the trials to the caller, who passes them to `run_here`.
    """
    require(actor, project, "write")
    order, _ = readiness.check(project, order)
    return _start(actor, project, order, then, hold)


@transaction.atomic
def _start(actor: Actor, project: Project, order: Order, then: str, hold: bool) -> Batch:
    require_budget(project, order.unpriced)
    helpers = {"simulator": order.simulator, "judge": order.judge, "planner": order.planner}
    batch = Batch(project=project, started_by=actor, k=order.k, then=then, **helpers, **asdict(order.setup))
    if hold:
        batch.held_until += LEASE
    batch.save()
    tasks = []
    for spec in order.specs:
        visible = visible_digest(spec, with_plan=order.setup.plan == "expert")
        tasks.append({"task_key": spec.id, "visible": visible, **_graded_by(spec)})
    # Every task gets its first trial before any gets its second, in case the budget runs out.
    Trial.objects.bulk_create(
        Trial(batch=batch, project=project, model=model, number=number, position=position, **task)
        for position, (number, task, model) in enumerate(product(range(1, order.k + 1), tasks, order.models))
    )
    names = [model.name for model in order.models]
    _record(actor, project, "trials.started", f"batch {batch.pk}", models=names, trials=order.size)
    scheduling.dispatch(model.pk for model in order.models)
    return batch


@transaction.atomic
def cancel(*, actor: Actor, batch: Batch) -> int:
    """Cancel the batch's unfinished trials. A call that is under way is still saved and paid for."""
    require(actor, batch.project, "write")
    cancelled = scheduling.close_as_invalid(batch.trials.all(), Cause.CANCELLED, "The batch was cancelled.")
    _record(actor, batch.project, "trials.cancelled", f"batch {batch.pk}", trials=cancelled)
    return cancelled


@transaction.atomic
def retry(*, actor: Actor, project: Project, trials: QuerySet[Trial]) -> int:
    """Let the invalid ones among the trials go on from their last saved turn. A missing judge is now asked."""
    require(actor, project, "write")
    invalid = trials.filter(project=project, outcome=Outcome.INVALID)
    require_budget(project, unpriced(Model.objects.filter(pk__in=invalid.values("model"))))
    # One that was cancelled in the middle of a call has that call still to save.
    idle = invalid.exclude(calling__isnull=False, job__state=Job.State.RUNNING, job__overdue_at__gt=timezone.now())
    chosen = dict(idle.values_list("id", "model_id"))
    Trial.objects.filter(id__in=chosen, cause=Cause.SIMULATOR).update(ending="")  # It may have left too early.
    unjudged = Trial.objects.filter(id__in=chosen, cause=Cause.NO_JUDGE)
    Batch.objects.filter(id__in=unjudged.values("batch")).update(judge_prose=True)
    scheduling.reopen(Trial.objects.filter(id__in=chosen))
    scheduling.dispatch(set(chosen.values()))
    _record(actor, project, "trials.retried", project.slug, trials=len(chosen))
    return len(chosen)


def other_judge_for(batch: Batch) -> Model | None:
    """Return the project's judge, if another model's rulings decided, or were to decide, trials of this batch."""
    judge = named_by(batch.project).judge
    return judge if judge and judge.is_offered and judges_needed(batch.trials.all()) - {judge.pk} else None


@transaction.atomic
def judge_again(*, actor: Actor, batch: Batch) -> int:
    """Hand a finished batch to the project's judge, which then rules on each trial that needs one."""
    require(actor, batch.project, "manage")
    scheduling.lock_models(models := set(batch.trials.values_list("model", flat=True)))
    batch.refresh_from_db()
    if (judge := other_judge_for(batch)) is None:
        raise UserError("No trial of this batch was left to another judge than the one that the project names.")
    if batch.finished_at is None:
        raise UserError("This batch has unfinished trials. Wait for them, or cancel them first.")
    require_budget(batch.project, unpriced([judge]))
    Batch.objects.filter(pk=batch.pk).update(judge=judge)
    judged = batch.trials.filter(needs_judge=True)
    count = judged.count()
    scheduling.reopen(judged)
    scheduling.dispatch(models)
    _record(actor, batch.project, "trials.judged_again", f"batch {batch.pk}", judge=judge.name, trials=count)
    return count


def prepare_regrade(*, project: Project, spec: TaskSpec, **_: object) -> None:
    """Cache the variants for `regrade`. Call this before the transaction, which on SQLite holds up every save."""
    if spec.variants and trials_of(project, spec.id).exists():
        with_variants(project, [spec])


@transaction.atomic
def regrade(*, project: Project, spec: TaskSpec, **_: object) -> int:
    """Grade the task's current trials again if what they are graded by has changed. No agent is called.

    This follows from an edit, so the editor's rights have been checked.
    """
    if not trials_of(project, spec.id).exists():
        return 0
    return sum(_regrade(project, each) for each in with_variants(project, [spec]))


def _regrade(project: Project, spec: TaskSpec) -> int:
    stale = list(current_trials(project, spec).exclude(grading=grading_digest(spec)).values_list("id", flat=True))
    if not stale:
        return 0
    # A trial that is still running looks at this before it stores its verdicts.
    Trial.objects.filter(id__in=stale).update(**_graded_by(spec))
    graded = list(Trial.objects.filter(id__in=stale).exclude(ending="").exclude(outcome="").select_related("project"))
    scheduling.reopen(Trial.objects.filter(id__in=[trial.pk for trial in graded]))
    for trial in graded:
        scheduling.give_job(trial)
    return len(graded)


@transaction.atomic
def set_budget(*, actor: Actor, project: Project, dollars: Decimal | None) -> None:
    """Set the most that the project's trials may cost. None lifts the limit."""
    require(actor, project, "manage")
    if dollars is None:
        Budget.objects.filter(project=project).delete()
    elif dollars.is_finite() and 0 <= dollars <= MAX_BUDGET:
        Budget.objects.update_or_create(project=project, defaults={"dollars": dollars})
    else:
        raise UserError(f"A budget must be from $0 to ${MAX_BUDGET:,}.")
    _record(actor, project, "budget.set", project.slug, dollars=dollars)


def require_budget(project: Project, without_price: list[str]) -> None:
    """Refuse work that the budget has no room for, or could not count."""
    budget = budget_of(project)
    if budget is not None and (names := ", ".join(without_price)):
        raise UserError(f"This project has a budget, so an admin must first give a price for {names}.")
    if budget is not None and spent(project) >= budget:
        raise UserError(f"This project has spent its budget of ${budget:,.2f}. A lead can raise it.")


def _graded_by(spec: TaskSpec) -> dict[str, str]:
    return {"grading": grading_digest(spec), "spec_blob": store_spec(spec)}


def _record(actor: Actor, project: Project, action: str, subject: str, **details: object) -> None:
    audit.record(actor=actor, project=project, action=action, subject=subject, **details)
