"""A running trial's record in the database."""

import json
import time
from decimal import Decimal

from django.db.models import QuerySet

from core.jobs.running import still_ours
from core.jobs.store import stored
from core.models import Job
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Part
from goldsmith_runtime.providers.transcript import Turn
from verification.models import Model, SavedTurn, Trial
from verification.trials.limits import LOOK_AGAIN_SECONDS, allowance, endpoint_for, wait_for_place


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

    def endpoint(self, part: Part) -> Endpoint:
        return endpoint_for(self.trial.project, part, self._model(part))

    def begin_call(self, part: Part, least: Decimal, most: Decimal) -> Decimal:
        def take() -> Decimal | None:
            allowed = stored(self._take_place, self._model(part), least, most)
            self._saved = len(self.turns)
            return allowed

        return wait_for_place(take)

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
        allowed = allowance(self.trial.project, model, least, most, self.trial.pk)
        place = {"calling": None if allowed is None else model, "calling_attempt": self.job.attempts}
        self._write(self._open, reserved=allowed or Decimal(0), **place)
        return allowed
