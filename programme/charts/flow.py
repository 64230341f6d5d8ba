"""Charts of how tasks move through validation and review."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from statistics import median
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from authoring import selectors
from authoring.models import Review, State, Task
from core.charts import Chart, Point, Series

WEEKS = 10
SENT_BACK = (State.CHANGES_REQUESTED, State.REJECTED)
DECIDED = (State.APPROVED, *SENT_BACK)


class Round(NamedTuple):
    """One submission, with the times at which it moved on."""

    task: int
    author: int | None
    author_name: str | None
    state: str
    created: datetime
    submitted: datetime
    validated: datetime | None
    solved: datetime | None
    last_review: datetime | None


def flow_charts(tasks: QuerySet[Task]) -> list[Chart]:
    last_review = Subquery(Review.objects.filter(submission=OuterRef("pk")).values("decided_at")[:1])
    submissions = selectors.submissions().filter(revision__task__in=tasks.values("pk")).order_by("pk")
    of_task = [f"revision__task{field}" for field in ("", "__author", "__author__name")]
    times = ["revision__task__created_at", "submitted_at", "validated_at", "solve__finished_at"]
    # As text, since Django takes ten times as long to read a time, and there are tens of thousands.
    texts = [Cast(time, TextField()) for time in times]
    rows = submissions.values_list(*of_task, "state", *texts, Cast(last_review, TextField()))
    rounds = [Round._make([*row[:4], *map(_instant, row[4:])]) for row in rows]
    return [funnel(tasks.count(), rounds), throughput(rounds), time_in_state(rounds), rework(rounds)]


def funnel(written: int, rounds: Sequence[Round]) -> Chart:
    reached = {
        "Begun": written,
        "Submitted": len({one.task for one in rounds}),
        "Passed validation": len(
            {o.task for o in rounds if o.state in (State.AWAITING_SOLVE, State.IN_REVIEW, *DECIDED)}
        ),
        "Reviewed": len({one.task for one in rounds if one.last_review}),
        "Approved": len({one.task for one in rounds if one.state == State.APPROVED}),
    }
    points = [
        Point(label, [count], f"{count:,} · {count / written:.0%}") for label, count in reached.items() if written
    ]
    return Chart("Funnel", [Series("Tasks")], points, "Tasks that have ever got this far.")


def throughput(rounds: Sequence[Round]) -> Chart:
    counts = Counter(
        (_monday(one.last_review), one.state) for one in rounds if one.last_review and one.state in DECIDED
    )
    weeks = [_monday(timezone.now()) - timedelta(weeks=back) for back in reversed(range(WEEKS))]
    points = [Point(f"{week.day} {week:%b}", [counts[week, state] for state in DECIDED]) for week in weeks]
    series = [Series("Approved", "green"), Series("Changes requested", "yellow"), Series("Rejected", "red")]
    note = "Decisions in the week that starts on each date."
    return Chart("Throughput", series, points if counts else [], note, "No task has been decided yet.")


def time_in_state(rounds: Sequence[Round]) -> Chart:
    stays: dict[str, list[float]] = defaultdict(list)
    for state, start, end in _stays(rounds):
        if start and end and end >= start:
            stays[state].append((end - start).total_seconds())
    medians = {state.label: median(stays[state]) for state in State if stays[state]}
    points = [Point(label, [seconds / 3600], _duration(seconds)) for label, seconds in medians.items()]
    note = "The median, of the tasks that have moved on from it."
    return Chart("Time in each state", [Series("Hours", "purple")], points, note, "No task has been submitted yet.")


def rework(rounds: Sequence[Round]) -> Chart:
    decided: dict[tuple[int | None, str], Counter[str]] = defaultdict(Counter)
    for one in rounds:
        if one.state in DECIDED:
            decided[one.author, one.author_name or "No author"][one.state] += 1
    points = [
        Point(
            name,
            [100 * states[state] / states.total() for state in SENT_BACK],
            f"{states.total() - states[State.APPROVED]:,} of {states.total():,}",
        )
        for (_, name), states in decided.items()
    ]
    points.sort(key=lambda point: (-sum(point.values), point.label))
    series = [Series("Changes requested, %", "yellow"), Series("Rejected, %", "red")]
    note = "The share of decisions that sent a task back."
    return Chart("Rework by author", series, points, note, "No task has been decided yet.", scale=100)


def _stays(rounds: Sequence[Round]) -> Iterator[tuple[str, datetime | None, datetime | None]]:
    previous: dict[int, Round] = {}
    for one in rounds:
        before = previous.get(one.task)
        if before is None:
            yield State.DRAFT, one.created, one.submitted
        elif before.state in (State.NEEDS_FIXES, State.CHANGES_REQUESTED):
            yield before.state, before.last_review or before.validated, one.submitted
        previous[one.task] = one
        yield State.VALIDATING, one.submitted, one.validated
        yield State.AWAITING_SOLVE, one.validated, one.solved
        if one.state in DECIDED:
            yield State.IN_REVIEW, max(filter(None, [one.submitted, one.validated, one.solved])), one.last_review


def _instant(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None


def _monday(instant: datetime) -> date:
    return instant.date() - timedelta(days=instant.weekday())


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"
