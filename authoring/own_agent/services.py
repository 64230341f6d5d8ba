"""Opening and closing an MCP address, listing and calling tools through it, and grading the attempt."""

import json
import secrets
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from authoring import judging
from authoring.models import Task
from authoring.own_agent.models import Attempt
from core import audit
from core.access import allows, require
from core.accounts.tokens import hash_of
from core.models import User
from goldsmith_runtime.agent.world_calls import brief
from goldsmith_runtime.engine.definition import Tool
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import offered_tools
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.task_file.spec import CallsVerifier, Verifier

MINUTES = 60
MAX_CALLS = 500
MAX_CALL_BYTES = 5_000_000  # of all calls together
MAX_REPLY_CHARACTERS = 100_000
UNHEARD = "Goldsmith did not hear whether the agent asked you first, so only you can tell."


class AddressClosed(UserError):
    def __init__(self) -> None:
        super().__init__("This address is closed or has expired. Get a new one from the task's page.")


def begin(*, actor: User, task: Task) -> str:
    """Open an address in place of the person's earlier one, and return its path. Only the token's hash is kept."""
    require(actor, task.project, "write")
    brief(judging.case_of(task.project, task.spec), "task")  # refuses a task that cannot be played
    token = secrets.token_urlsafe(32)
    with transaction.atomic():
        Task.objects.select_for_update().get(pk=task.pk)  # so that two clicks take turns
        Attempt.objects.filter(task=task, owner=actor).delete()
        closes_at = timezone.now() + timedelta(minutes=MINUTES)
        Attempt.objects.create(
            task=task, owner=actor, content=task.content, token_hash=hash_of(token), closes_at=closes_at
        )
        audit.record(actor=actor, project=task.project, action="address.opened", subject=task)
    return f"{reverse('own-agent-mcp')}?token={token}"  # in the query, which neither Django nor the server ever logs


def close(*, actor: User, task: Task) -> None:
    now = timezone.now()
    if Attempt.objects.filter(task=task, owner=actor, closes_at__gt=now).update(closes_at=now):
        audit.record(actor=actor, project=task.project, action="address.closed", subject=task)


def finish(*, actor: User, task: Task, reply: str) -> None:
    """Store the reply and close the address, so that the agent cannot go on once the verdicts are known."""
    require(actor, task.project, "write")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise UserError(f"A reply may have up to {MAX_REPLY_CHARACTERS:,} characters.")
    close(actor=actor, task=task)
    Attempt.objects.filter(task=task, owner=actor).update(reply=reply, graded=True)


def attempt_of(user: User, task: Task) -> Attempt | None:
    return Attempt.objects.filter(task=task, owner=user).first()


def grade_of(attempt: Attempt, case: Case) -> Grade:
    """Grade an attempt. Goldsmith does not hear the conversation, so whether the agent asked first stays open."""
    heard = [part for verifier in case.task.verifiers if (part := _without_asking(verifier))]
    grade = Episode(replace(case, task=case.task.model_copy(update={"verifiers": heard})), attempt.run).grade()
    verdicts = {verdict.verifier: verdict for verdict in grade.verdicts}
    for verifier in case.task.verifiers:
        rest = verdicts.get(verifier.id)
        if isinstance(verifier, CallsVerifier) and verifier.asks_before and (rest is None or rest.status == "pass"):
            verdicts[verifier.id] = Verdict(verifier.id, verifier.name, verifier.kind, "not_judged", message=UNHEARD)
    return Grade.of([verdicts[verifier.id] for verifier in case.task.verifiers], grade.refused_calls)


def _without_asking(verifier: Verifier) -> Verifier | None:
    if not isinstance(verifier, CallsVerifier) or not verifier.asks_before:
        return verifier
    return verifier.model_copy(update={"asks_before": []}) if verifier.required or verifier.forbidden else None


def address_with(token: str) -> "Address":
    """Find the open address that has this token. It works only while its owner may write in the project."""
    attempt = Attempt.objects.filter(token_hash=hash_of(token)).select_related("task__project", "owner").first()
    if attempt and attempt.is_open and attempt.owner.is_active and allows(attempt.owner, attempt.task.project, "write"):
        return Address(attempt)
    raise AddressClosed


@dataclass
class Address:
    attempt: Attempt

    @cached_property
    def _case(self) -> Case:
        return judging.case_of(self.attempt.task.project, self.attempt.spec)

    def offered(self) -> list[Tool]:
        return offered_tools(self._case)

    def call(self, name: str, arguments: dict[str, object]) -> Said:
        """Make a call and store it. If a parallel call was stored first, make this one again after it."""
        own = Attempt.objects.filter(pk=self.attempt.pk)
        while attempt := own.filter(closes_at__gt=timezone.now()).first():
            calls = [*json.loads(attempt.calls), {"name": name, "arguments": arguments}]
            if len(calls) > MAX_CALLS or len(stored := json.dumps(calls)) > MAX_CALL_BYTES:
                raise UserError(
                    f"An address takes up to {MAX_CALLS} calls, of {MAX_CALL_BYTES // 1_000_000} MB in all."
                )
            said = Episode(self._case, attempt.run).call(name, arguments)
            unchanged = own.filter(call_count=attempt.call_count, closes_at=attempt.closes_at)
            if unchanged.update(calls=stored, call_count=len(calls)):
                return said
        raise AddressClosed
