"""Keeps each task's `state` and `submission_id` in step with its submissions, which decide them."""

from django.db import transaction
from django.db.models import CharField, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from authoring import selectors
from authoring.models import State, Task


@transaction.atomic(savepoint=False)
def settle(tasks: QuerySet[Task]) -> None:
    """Update the tasks' states. Call this in the transaction that changes a submission, its review or its job."""
    # Once it has the locks, the update sees all that other transactions did to these tasks.
    locked = list(tasks.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk", flat=True))
    latest = selectors.of_this_content()
    state = Coalesce(Subquery(latest.values("state")[:1]), Value(State.DRAFT), output_field=CharField())  # type: ignore[misc]
    Task.objects.filter(pk__in=locked).update(state=state, submission_id=Subquery(latest.values("pk")[:1]))


@transaction.atomic(savepoint=False)
def settle_one(task: Task) -> None:
    """Do what `settle` does for one task, with statements that are much quicker to build."""
    row = Task.objects.filter(pk=task.pk)
    latest = selectors.current_submission(row.select_for_update(no_key=True).only("digest").get())
    row.update(state=latest.state if latest else State.DRAFT, submission_id=latest.pk if latest else None)
