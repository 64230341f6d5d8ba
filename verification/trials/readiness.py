"""What would make a batch's trials invalid or unfair, found before any is paid for."""

from collections.abc import Iterator
from dataclasses import replace

from authoring.pins import Pins, pinned_worlds
from core.models import Project
from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.agent.setup import EXAMINERS
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.calls import check_endpoint
from goldsmith_runtime.providers.endpoint import COMMON_TOOL_LIMIT, BadSetting
from goldsmith_runtime.providers.prompts import Examiner
from verification.trials.examiners import named_by, with_examiners
from verification.trials.order import Order

OWN_PARTS: dict[Examiner, str] = {"judge": "judges itself", "simulator": "plays its own user"}


def check(project: Project, order: Order) -> tuple[Order, list[str]]:
    """Return the order with its tasks pinned, and what the person who starts it should know.

    Raises a UserError if it cannot run.
    """
    order = replace(with_examiners(project, order), specs=list(map(Pins(project).pin, order.specs)))
    named = named_by(project)
    for part, model in order.examiners.items():
        if model in (named.judge, named.simulator) and not model.is_offered:
            raise UserError(f"The project's {EXAMINERS[part]}, {model}, has been removed. A lead can name another.")
    for model in {*order.models, *order.examiners.values()}:
        try:
            check_endpoint(model.endpoint)
        except BadSetting as error:
            raise UserError(f"An admin must change the settings of {model.name}. {error}") from None
    return order, [*_check_tools(order), *_self_examined(order)]


def _check_tools(order: Order) -> Iterator[str]:
    count, task = max((len(tools_with_distractors(s, pinned_worlds(s), order.setup.tools)), s.id) for s in order.specs)
    offer = f"The task {task} would offer {count:,} tools"
    for model in order.models:
        if (limit := model.tool_limit) and count > limit:
            raise UserError(f"{offer}, and {model.name} takes at most {limit:,}. Offer fewer, or try another model.")
        if not limit and count > COMMON_TOOL_LIMIT:
            yield (
                f"{offer}, and some providers take at most {COMMON_TOOL_LIMIT}. "
                f"If that of {model.name} does, those trials will be invalid."
            )


def _self_examined(order: Order) -> Iterator[str]:
    for model in order.models:
        if acts := [words for part, words in OWN_PARTS.items() if order.examiners.get(part) == model]:
            yield f"{model} {' and '.join(acts)}. For a fair comparison, a lead can name a model that is not on trial."
