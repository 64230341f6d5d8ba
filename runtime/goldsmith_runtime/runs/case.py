"""A task with everything that it pins, as one value that can cross to the sandbox."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.session import Session, open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import TaskSpec


@dataclass(frozen=True)
class Case:
    task: TaskSpec
    starts: dict[str, Start]  # by world
    policy: str = ""
    missing: list[str] = field(default_factory=list)  # a sentence for each thing that the project lacks

    @property
    def worlds(self) -> dict[str, World]:
        return {name: load_world(start.world_file) for name, start in self.starts.items()}

    def content(self) -> tuple[str, ...]:
        """Return a value that is equal for two cases only if every run goes the same way in both."""
        return self.task.digest(), repr(self.starts), self.policy, *self.missing


@contextmanager
def open_stage(case: Case) -> Iterator[Stage]:
    if case.missing:
        raise UserError(f"{case.task.id} cannot be played. {' '.join(case.missing)}")
    with ExitStack() as stack:
        yield Stage(case.task, {name: stack.enter_context(open_session(start)) for name, start in case.starts.items()})


@contextmanager
def open_case(case: Case, upto: int | None = None) -> Iterator[dict[str, Session]]:
    """Each world after the first `upto` gold steps, or after all of them."""
    with open_stage(case) as stage:
        stage.play(case.task.gold[:upto])
        yield stage.sessions
