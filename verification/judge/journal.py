"""The record of the calls that it takes to get one answer from a judge."""

import threading
from decimal import Decimal
from uuid import uuid4

from django.utils import timezone

from core.jobs.running import LEASE
from core.jobs.store import stored
from core.models import Project
from goldsmith_runtime.agent.asking import GaveUp
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Part
from goldsmith_runtime.providers.transcript import Turn
from verification.models import JudgeCall, Model
from verification.trials.limits import allowance, endpoint_for, wait_for_place


class JudgeJournal:
    def __init__(self, project: Project, model: Model, stopping: threading.Event) -> None:
        self.turns: list[Turn] = []
        self.call = uuid4()  # The latest. While it is under way, its lease has to be renewed.
        self._project, self._model, self._stopping = project, model, stopping

    def endpoint(self, part: Part) -> Endpoint:
        return endpoint_for(self._project, part, self._model)

    def begin_call(self, part: Part, least: Decimal, most: Decimal) -> Decimal:
        self.call = uuid4()
        return wait_for_place(lambda: stored(self._take_place, least, most))

    def end_call(self, turn: Turn) -> None:
        cost = turn.usage.cost if turn.usage else 0
        stored(JudgeCall.objects.filter(pk=self.call).update, held_until=None, cost=cost)

    def pause(self, seconds: float) -> None:
        self._stopping.wait(seconds)

    def _take_place(self, least: Decimal, most: Decimal) -> Decimal | None:
        if self._stopping.is_set():
            raise GaveUp("judge", "The judging was stopped.")
        JudgeCall.objects.filter(pk=self.call).delete()  # A commit whose answer was lost is made again.
        allowed = allowance(self._project, self._model, least, most)
        if allowed is not None:
            held = {"held_until": timezone.now() + LEASE, "reserved": allowed}
            JudgeCall.objects.create(pk=self.call, project=self._project, model=self._model, **held)
        return allowed
