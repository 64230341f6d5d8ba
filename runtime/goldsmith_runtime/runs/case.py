"""A task with everything that it pins, as one value that can cross to the sandbox."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld

WorldFiles = tuple[Path, Path] | str  # the packed world and the packed seed, or a sentence that says what is missing


@dataclass(frozen=True)
class Case:
    task: TaskSpec
    starts: dict[str, Start]  # by world
    policy: str = ""
    missing: list[str] = field(default_factory=list)  # a sentence for each thing that it pins and that was not found

    @property
    def worlds(self) -> dict[str, World]:
        return {name: load_world(start.world_file) for name, start in self.starts.items()}

    def content(self) -> tuple[str, ...]:
        """Return a value that is equal for two cases only if every run goes the same way in both."""
        return self.task.digest(), repr(self.starts), self.policy, *self.missing

    def require_whole(self) -> None:
        if self.missing:
            raise UserError(f"{self.task.id} cannot be played. {' '.join(self.missing)}")


def case_from(task: TaskSpec, files_of: Callable[[TaskWorld], WorldFiles], policy: str) -> Case:
    """Put a task together with the files of its worlds and seeds, and the text of its policies."""
    starts, missing = {}, []
    for use in task.worlds:
        found = f"The task lists the world {use.world} twice." if use.world in starts else files_of(use)
        if isinstance(found, str):
            missing.append(found)
        else:
            tenants = None if use.tenants is None else tuple(use.tenants)
            starts[use.world] = Start(*found, use.user, task.clock, task.clock_ticks, tenants, use.changes)
    return Case(task, starts, policy, missing)


def policy_pins(task: TaskSpec) -> list[tuple[str, str | None]]:
    """List the name and hash of each policy that the agent is handed, in order."""
    later = [(use.world, use.policy_hash) for use in task.worlds[1:] if has_own_policy(task, use)]
    return [(task.policy or task.worlds[0].world, task.policy_hash), *later]


def has_own_policy(task: TaskSpec, later: TaskWorld) -> bool:
    """Say whether a later world brings its policy. In a task that names a policy, it does only if that is pinned."""
    return task.policy is None or later.policy_hash is not None


@contextmanager
def open_stage(case: Case) -> Iterator[Stage]:
    case.require_whole()
    with ExitStack() as stack:
        yield Stage(case.task, {name: stack.enter_context(open_session(start)) for name, start in case.starts.items()})
