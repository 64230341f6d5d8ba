"""A running trial's record in the database, and the limits that each of its calls must keep to."""

import json
import random
import time
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from core.jobs.store import stored
from core.models import Job
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Part
from goldsmith_runtime.providers.transcript import Turn
from verification.model_keys import endpoint_of
from verification.models import Model, Trial
from verification.trials import ledger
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

    @property
    def ours(self) -> QuerySet[Trial]:
        """The trial, unless this attempt of its job has been given up for lost."""
        job = Job.objects.filter(pk=self.job.pk, attempts=self.job.attempts, state=Job.State.RUNNING)
        return Trial.objects.filter(pk=self.trial.pk, job__in=job)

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
        """Saves the new turns and what they cost, and gives up the trial's place among the calls."""
        stored(self._save)
        self._saved = len(self.turns)

    def _model(self, part: Part) -> Model:
        return self.trial.model if part == "agent" else self._examiners[part]

    def _save(self) -> None:
        usages = [turn.usage for turn in self.turns if turn.usage]
        totals = {name: sum(getattr(u, name) for u in usages) for name in ("input_tokens", "output_tokens", "cost")}
        self._write({"calling_id": None, "ending": self.trial.ending, **totals}, unless_closed=False)

    def _write(self, columns: dict[str, Any], *, unless_closed: bool) -> None:
        if not ledger.update_trial(self.trial.pk, self.job, columns, unless_closed=unless_closed):
            raise NoLongerOurs
        for number, turn in enumerate(self.turns[self._saved :], self._saved):
            ledger.insert_turn(self.trial.pk, number, json.dumps(turn.model_dump(mode="json", exclude_defaults=True)))

    def _require_ours(self) -> None:
        if not self.ours.filter(outcome="").exists():
            raise NoLongerOurs

    def _take_place(self, model: Model, least: Decimal, most: Decimal) -> Decimal | None:
        """Return what the call may cost, or None if it must wait."""
        allowed = self._affordable(least, most) if ledger.has_room(model.pk, self.trial.pk) else None
        calling = None if allowed is None else model.pk
        place = {"calling_id": calling, "calling_attempt": self.job.attempts, "reserved": allowed or Decimal(0)}
        self._write(place, unless_closed=True)
        return allowed

    def _affordable(self, least: Decimal, most: Decimal) -> Decimal | None:
        """Calls mostly cost far less than is set aside for them, so near the end of a budget they go one at a time."""
        budget = ledger.locked_budget(self.trial.project_id) if most else None
        if budget is None:
            return most
        # In this order, a call that ends between the two sums is counted twice rather than not at all.
        set_aside = ledger.set_aside(self.trial.project_id, self.trial.pk)
        left = budget - spent(self.trial.project)
        if least > left:
            raise OverBudget(f"The next call could take the project past its budget of ${budget:,.2f}.")
        return None if set_aside and most > left - set_aside else min(most, left)
