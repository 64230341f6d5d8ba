"""A running trial's record in the database, and the limits that each of its calls must keep to."""

import json
import random
import time
from decimal import Decimal

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from core.jobs.running import still_ours
from core.jobs.store import stored
from core.models import Job
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Part
from goldsmith_runtime.providers.transcript import Turn
from verification.model_keys import endpoint_of
from verification.models import Budget, Model, SavedTurn, Trial
from verification.trials.selectors import budget_of, spent

LOOK_AGAIN_SECONDS = 1.0


class NoLongerOurs(Exception):
    """The trial was cancelled, or has gone to another worker."""


class StoredJournal:
    def __init__(self, trial: Trial, job: Job) -> None:
        self.trial, self.job = trial, job
        self.turns = list(trial.turns)
        self._saved = len(self.turns)
        self._examiners = trial.examiners
        # The trial, unless this attempt of its job has been given up for lost. With a subquery and not a join, an
        # update stays one statement that checks the row which it has locked.
        self.ours = Trial.objects.filter(pk=trial.pk, job__in=still_ours(job))
        self._open = self.ours.filter(outcome="")
        running = Trial.objects.filter(job__state=Job.State.RUNNING, job__attempts=F("calling_attempt"))
        self._others = running.exclude(pk=trial.pk)

    def endpoint(self, part: Part) -> Endpoint:
        model = self._model(part)
        # An edit or a retry can bring in a judge whose price was not asked for when the batch started.
        if part != "agent" and model.price is None and stored(budget_of, self.trial.project) is not None:
            raise GaveUp(part, f"This project has a budget, so an admin must first give a price for {model.name}.")
        try:
            return endpoint_of(model)
        except UserError as error:
            raise GaveUp(part, str(error)) from None

    def begin_call(self, part: Part, least: Decimal, most: Decimal) -> Decimal:
        wait = LOOK_AGAIN_SECONDS / 16
        while (allowed := stored(self._take_place, self._model(part), least, most)) is None:
            self._saved = len(self.turns)
            time.sleep(wait * random.uniform(0.5, 1))
            wait = min(2 * wait, LOOK_AGAIN_SECONDS)
        self._saved = len(self.turns)
        return allowed

    def end_call(self, turn: Turn) -> None:
        self.turns.append(turn)
        self.save()

    def pause(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, LOOK_AGAIN_SECONDS))
            stored(self._require_ours)

    def save(self) -> None:
        """Save the new turns and what they cost, and give up the trial's place among the calls."""
        stored(self._save)
        self._saved = len(self.turns)

    def _model(self, part: Part) -> Model:
        return self.trial.model if part == "agent" else self._examiners[part]

    def _save(self) -> None:
        usages = [turn.usage for turn in self.turns if turn.usage]
        totals = {name: sum(getattr(u, name) for u in usages) for name in ("input_tokens", "output_tokens", "cost")}
        self._write(self.ours, calling=None, ending=self.trial.ending, **totals)

    def _write(self, trial: QuerySet[Trial], **columns: object) -> None:
        if not trial.update(**columns):
            raise NoLongerOurs
        texts = (json.dumps(turn.model_dump(mode="json", exclude_defaults=True)) for turn in self.turns[self._saved :])
        new = [SavedTurn(trial=self.trial, number=n, content=text) for n, text in enumerate(texts, self._saved)]
        # A commit whose answer was lost is made again, so a turn may be there already.
        SavedTurn.objects.bulk_create(new, ignore_conflicts=True)

    def _require_ours(self) -> None:
        if not self._open.exists():
            raise NoLongerOurs

    def _take_place(self, model: Model, least: Decimal, most: Decimal) -> Decimal | None:
        """Return what the call may cost, or None if it must wait."""
        # The lock makes workers count and take places in turn.
        limit = Model.objects.select_for_update(no_key=True).values_list("max_calls", flat=True).get(pk=model.pk)
        allowed = self._affordable(least, most) if self._other_calls(calling=model).count() < limit else None
        place = {"calling": None if allowed is None else model, "calling_attempt": self.job.attempts}
        self._write(self._open, reserved=allowed or Decimal(0), **place)
        return allowed

    def _other_calls(self, **conditions: object) -> QuerySet[Trial]:
        """Return the other trials that are calling a model. A killed worker's drop out when its lease runs out."""
        return self._others.filter(job__overdue_at__gt=timezone.now(), **conditions)

    def _affordable(self, least: Decimal, most: Decimal) -> Decimal | None:
        """Return what the budget lets the call cost, or None if it must wait for others to end.

        Calls mostly cost far less than is set aside for them, so near the end of a budget they go one at a time.
        """
        locked = Budget.objects.select_for_update(no_key=True).filter(project=self.trial.project_id)
        budget = locked.values_list("dollars", flat=True).first() if most else None
        if budget is None:
            return most
        # In this order, a call that ends between the two sums is counted twice rather than not at all.
        under_way = self._other_calls(project=self.trial.project_id, calling__isnull=False)
        set_aside: Decimal = under_way.aggregate(total=Sum("reserved", default=0))["total"]
        left = budget - spent(self.trial.project)
        if least > left:
            raise OverBudget(f"The next call could take the project past its budget of ${budget:,.2f}.")
        return None if set_aside and most > left - set_aside else min(most, left)
