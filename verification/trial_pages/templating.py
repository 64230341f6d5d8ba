"""Lets the task's other pages show its sort, and any page show a trial's figures."""

from decimal import Decimal
from typing import NamedTuple

from authoring.task_page.page import TaskPage
from core.templating import rendered
from goldsmith_runtime.agent.setup import Setup
from verification.difficulty_filter.sortings import rule_of, sorting_of
from verification.models import Outcome
from verification.reports.selectors import examiners_of
from verification.reports.wording import who_plays
from verification.trials.selectors import current_trials, examined_by, outdated, trials_of


class Tally(NamedTuple):
    passed: int
    valid: int
    examiners: list[str]
    with_others: int


def dollars(amount: Decimal) -> str:
    return "under $0.01" if 0 < amount < Decimal("0.005") else f"${amount:,.2f}"


def trials_card(page: TaskPage, on_its_page: bool = False, even_if_empty: bool = False) -> str:
    """Render the card that shows the task's sort with its evidence, and who drafted its gold."""
    sorting = sorting_of(page.project, page.spec)
    return rendered(
        "verification/trial_pages/parts/card.html",
        page=page,
        task=page.task,
        on_its_page=on_its_page,
        even_if_empty=even_if_empty,
        sorting=sorting,
        has_rule=rule_of(page.project) is not None,
        evidence=page.project.trials.filter(pk__in=sorting.evidence).select_related("model") if sorting else [],
        tally=None if sorting or on_its_page else _tally(page),
    )


def _tally(page: TaskPage) -> Tally | None:
    """Count the valid trials of the task as written that had the same judge and simulated user as the latest."""
    if not trials_of(page.project, page.spec.id).exists():
        return None
    as_written = {f"batch__{name}": value for name, value in vars(Setup()).items()}
    valid = current_trials(page.project, page.spec).filter(outcome__in=[Outcome.PASS, Outcome.FAIL], **as_written)
    valid = valid.exclude(outdated())
    if (latest := valid.order_by("pk").last()) is None:
        return None
    alike = examined_by(valid, page.spec, {part: model.pk for part, model in latest.examiners.items()})
    count, examiners = alike.count(), who_plays(examiners_of(latest, page.spec, str))
    return Tally(alike.filter(outcome=Outcome.PASS).count(), count, examiners, valid.count() - count)
