"""Keeps each task's `state` and `submission_id` in step with its submissions, which decide them."""

from typing import Any

from django.db import transaction
from django.db.models import CharField, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from authoring import selectors
from authoring.models import State, Task
from core.prepared import Blank, prepared


@transaction.atomic(savepoint=False)
def settle(tasks: QuerySet[Task]) -> None:
    """Call this in the transaction that changes a submission, a review of it or the ending of its job."""
    # Once it has the locks, the update sees all that other transactions did to these tasks.
    locked = list(tasks.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk", flat=True))
    latest = selectors.of_this_content()
    state = Coalesce(Subquery(latest.values("state")[:1]), Value(State.DRAFT), output_field=CharField())  # type: ignore[misc]
    Task.objects.filter(pk__in=locked).update(state=state, submission_id=Subquery(latest.values("pk")[:1]))


@transaction.atomic(savepoint=False)
def settle_one(task: Task) -> None:
    """The same in a fraction of the time, which counts in every submission, validation and decision."""
    [digest] = _locked_digest.all(task)
    submission, state = _latest.first(task, digest) or (None, State.DRAFT)
    Task.objects.filter(pk=task.pk).update(state=state, submission_id=submission)


@prepared
def _locked_digest(task: Blank) -> QuerySet[Task, str]:
    return Task.objects.select_for_update(no_key=True).filter(pk=task).values_list("digest", flat=True)


@prepared
def _latest(task: Blank, digest: Blank) -> QuerySet[Any, tuple[int, str]]:
    submissions: QuerySet[Any, Any] = selectors.submissions().filter(revision__task=task, revision__digest=digest)
    return submissions.values_list("pk", "state")
