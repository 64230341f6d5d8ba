"""How far batches have come, and which of their trials are stale."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Count, Q, QuerySet, Sum

from authoring.models import Task
from authoring.validation.variants import names_by_visible
from core.models import Job, Project
from verification.difficulty_filter.filtering import SORT
from verification.models import Batch, Outcome, Trial
from verification.reports.wording import describe
from verification.trials.selectors import current_outcome, outdated


@dataclass
class Tally:
    batch: Batch
    outcomes: Counter[str] = field(default_factory=Counter)  # "" for those not done
    models: set[str] = field(default_factory=set)
    cost: Decimal = Decimal(0)
    rows: list["Row"] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.outcomes.total()

    @property
    def done(self) -> int:
        return self.size - self.outcomes[""]

    @property
    def title(self) -> str:
        return ", ".join(sorted(self.models))

    @property
    def setup(self) -> str:
        return describe(self.batch.setup)

    @property
    def can_retry(self) -> bool:
        return self.outcomes[Outcome.INVALID] > 0 and not (self.rows and all(row.stale for row in self.rows))

    @property
    def by_filter(self) -> bool:
        return self.batch.then == SORT


@dataclass(frozen=True)
class Row:
    trial: Trial
    task: Task
    stale: bool
    variant: str

    @property
    def why(self) -> str:
        if self.trial.is_outdated:
            return "The grading rules have changed, so it is being graded again."
        if self.trial.outcome == Outcome.INVALID:
            return self.trial.get_cause_display()
        if self.trial.ending == "out_of_steps":
            return "It ran out of steps."
        failed = [verdict for verdict in self.trial.verdicts if verdict.status == "fail"]
        return failed[0].message if failed and self.trial.outcome else ""


def batches_of(trials: QuerySet[Trial]) -> QuerySet[Batch]:
    return Batch.objects.filter(pk__in=trials.values("batch")).select_related("started_by")


def tallies(batches: Iterable[Batch], trials: QuerySet[Trial]) -> list[Tally]:
    """Sum up each batch, counting only the given trials."""
    found = {batch.pk: Tally(batch) for batch in batches}
    groups = trials.filter(batch__in=found).order_by().values_list("batch", "model__name", current_outcome())
    for batch, model, outcome, count, cost in groups.annotate(Count("pk"), Sum("cost")):
        found[batch].outcomes[outcome] += count
        found[batch].models.add(model)
        found[batch].cost += cost
    return list(found.values())


def rows(tasks: Iterable[Task], trials: Iterable[Trial]) -> list[Row]:
    """Build a row for each of the trials that is of one of these tasks."""
    by_key = {task.key: task for task in tasks}
    seen = {key: names_by_visible(task.project, task.spec) for key, task in by_key.items()}
    own = ((trial, seen[trial.task_key].get(trial.visible)) for trial in trials if trial.task_key in by_key)
    return [Row(trial, by_key[trial.task_key], variant is None, variant or "") for trial, variant in own]


def worth_retrying(batch: Batch, tasks: QuerySet[Task]) -> QuerySet[Trial]:
    """Return the batch's invalid trials of these tasks, without the stale ones, which are not worth paying for."""
    invalid = batch.trials.filter(outcome=Outcome.INVALID)
    tried = tasks.filter(key__in=invalid.values("task_key"))
    return invalid.filter(pk__in=[row.trial.pk for row in rows(tried, invalid) if not row.stale])


def is_busy(project: Project, trials: QuerySet[Trial]) -> bool:
    """Say whether a page of these trials should keep polling. A sort comes a moment after its last trial."""
    sorting = Job.objects.filter(project=project, kind=SORT, state__in=[Job.State.QUEUED, Job.State.RUNNING])
    return any_unfinished(trials) or sorting.exists()


def any_unfinished(trials: QuerySet[Trial]) -> bool:
    return trials.filter(Q(outcome="") | outdated()).exists()
