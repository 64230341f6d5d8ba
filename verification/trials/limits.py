"""The limits on each call to a model: the model's number of calls at once, and the project's budget."""

import random
import time
from collections.abc import Callable
from decimal import Decimal

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from core.jobs.store import stored
from core.models import Job, Project
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Part
from verification.model_keys import endpoint_of
from verification.models import Budget, JudgeCall, Model, Trial
from verification.trials.selectors import budget_of, spent

LOOK_AGAIN_SECONDS = 1.0


def endpoint_for(project: Project, part: Part, model: Model) -> Endpoint:
    """Return the endpoint of the model that plays a part, or raise GaveUp if it cannot be called."""
    if model.is_removed:  # It may have a key in the environment, and stored trials that are graded again name it.
        raise GaveUp(part, f"{model.name} has been removed, so it is not called.")
    # An edit or a retry can bring in a judge whose price was not asked for when the batch started.
    if part != "agent" and model.price is None and stored(budget_of, project) is not None:
        raise GaveUp(part, f"This project has a budget, so an admin must first give a price for {model.name}.")
    try:
        return endpoint_of(model)
    except UserError as error:
        raise GaveUp(part, str(error)) from None


def wait_for_place(take: Callable[[], Decimal | None]) -> Decimal:
    """Call `take` until it gives an allowance."""
    wait = LOOK_AGAIN_SECONDS / 16
    while (allowed := take()) is None:
        time.sleep(wait * random.uniform(0.5, 1))
        wait = min(2 * wait, LOOK_AGAIN_SECONDS)
    return allowed


def allowance(project: Project, model: Model, least: Decimal, most: Decimal, trial: int = 0) -> Decimal | None:
    """Return what a call may cost, or None if it must wait. Record the call in the same transaction.

    `trial` is the id of the trial that makes the call, if one does.
    """
    # The lock makes processes count and take places in turn.
    limit = Model.objects.select_for_update(no_key=True).values_list("max_calls", flat=True).get(pk=model.pk)
    # The calls of a process that was killed drop out when its lease runs out.
    now = timezone.now()
    running = {"job__state": Job.State.RUNNING, "job__attempts": F("calling_attempt"), "job__overdue_at__gt": now}
    trials = Trial.objects.filter(calling__isnull=False, **running).exclude(pk=trial)
    others = JudgeCall.objects.filter(held_until__gt=now)
    if trials.filter(calling=model).count() + others.filter(model=model).count() >= limit:
        return None
    return _affordable(project, least, most, trials, others)


def _affordable(
    project: Project, least: Decimal, most: Decimal, *under_way: QuerySet[Trial] | QuerySet[JudgeCall]
) -> Decimal | None:
    """Return what the budget lets the call cost, or None if it must wait for others to end.

    Calls mostly cost far less than is set aside for them, so near the end of a budget they go one at a time.
    """
    locked = Budget.objects.select_for_update(no_key=True).filter(project=project)
    budget = locked.values_list("dollars", flat=True).first() if most else None
    if budget is None:
        return most
    # In this order, a call that ends between the sums is counted twice rather than not at all.
    sums = (calls.filter(project=project).aggregate(total=Sum("reserved", default=0)) for calls in under_way)
    set_aside = sum((each["total"] for each in sums), Decimal(0))
    left = budget - spent(project)
    if least > left:
        raise OverBudget(f"The next call could take the project past its budget of ${budget:,.2f}.")
    return None if set_aside and most > left - set_aside else min(most, left)
