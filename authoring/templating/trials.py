"""Lets the task's other pages show its sort, and any page show a trial's figures."""

from collections import Counter
from decimal import Decimal

from authoring.trials.sortings import rule_of, sorting_of
from authoring.workbench.page import TaskPage
from core.templating import rendered
from verification.batches.selectors import current_trials, trials_of
from verification.models import Outcome
from verification.trials.setup import Setup


def dollars(amount: Decimal) -> str:
    return "under $0.01" if 0 < amount < Decimal("0.005") else f"${amount:,.2f}"


def trials_card(page: TaskPage, on_its_page: bool = False, even_if_empty: bool = False) -> str:
    """The task's sort with its evidence, and who drafted its gold."""
    sorting = sorting_of(page.project, page.spec)
    outcomes = Counter[str]()
    if trials_of.exists(page.project, page.spec.id):
        as_written = {f"batch__{name}": value for name, value in vars(Setup()).items()}
        outcomes.update(current_trials(page.project, page.spec).filter(**as_written).values_list("outcome", flat=True))
    return rendered(
        "trials/parts/card.html",
        page=page,
        task=page.task,
        on_its_page=on_its_page,
        even_if_empty=even_if_empty,
        sorting=sorting,
        has_rule=rule_of(page.project) is not None,
        evidence=page.project.trials.filter(pk__in=sorting.evidence).select_related("model") if sorting else [],
        valid=outcomes[Outcome.PASS] + outcomes[Outcome.FAIL],
        passed=outcomes[Outcome.PASS],
    )
