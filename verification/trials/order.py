"""The tasks, models and setup that someone asks a batch of trials for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.utils.functional import cached_property

from goldsmith_runtime.agent.setup import EXAMINERS, Setup
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.prompts import Examiner
from goldsmith_runtime.task_file.spec import TaskSpec
from verification.models import Model

MAX_K = 100
MAX_TRIALS = 50_000


@dataclass(frozen=True)
class Order:
    specs: Sequence[TaskSpec]
    models: Sequence[Model]
    k: int = 1
    setup: Setup = field(default_factory=Setup)
    # `with_examiners` fills the first two. With no planner, each model writes its own plan.
    simulator: Model | None = None
    judge: Model | None = None
    planner: Model | None = None

    def __post_init__(self) -> None:
        if not self.specs or not self.models:
            raise UserError("Trials need at least one task and one model.")
        if not 1 <= self.k <= MAX_K:
            raise UserError(f"The number of trials of each task must be from 1 to {MAX_K}.")
        if self.size > MAX_TRIALS:
            raise UserError(f"That is {self.size:,} trials. A batch holds at most {MAX_TRIALS:,}.")
        if self.setup.plan == "expert" and (bare := [spec.id for spec in self.specs if not spec.plan.strip()]):
            raise UserError(f"These tasks have no expert's plan to give: {', '.join(bare[:10])}.")

    @property
    def size(self) -> int:
        return len(self.specs) * len(self.models) * self.k

    @cached_property
    def examiners(self) -> dict[Examiner, Model]:
        """Return the models whose parts bear on some trial."""
        needed = {part for spec in self.specs for part in self.setup.examiners_for(spec)}
        return {part: model for part in EXAMINERS if part in needed and (model := getattr(self, part))}

    @property
    def unpriced(self) -> list[str]:
        return unpriced([*self.models, *self.examiners.values()])


def unpriced(models: Iterable[Model]) -> list[str]:
    """Name the models that have no price, whose calls would count as free."""
    return sorted({model.name for model in models if model.price is None})
