"""Where runs are played: a task's open worlds, and what the current run has done to them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.state import Answer, RowChange
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import followed_arguments
from goldsmith_runtime.runs.toolbox import Toolbox, WorldTool
from goldsmith_runtime.task_file.spec import Exchange, Run, Step, TaskSpec


class Made(NamedTuple):
    """One call of a run."""

    name: str
    entry: WorldTool | None  # None if there is no such tool on offer
    arguments: Mapping[str, object]
    answer: Answer | None  # None for a lookup that was not worth making
    exchanges: Sequence[Exchange] = ()
    wrote: tuple[int, int] = (0, 0)  # its session's moments before and after it

    @classmethod
    def unknown(cls, name: str, arguments: Mapping[str, object]) -> "Made":
        return cls(name, None, arguments, Answer(False, error=f"There is no tool named {name} on offer."))

    @property
    def has_written(self) -> bool:
        return self.wrote[0] < self.wrote[1]

    @property
    def was_done(self) -> bool:
        """Whether it counts as a call of its tool. A lookup that finds nothing has still been made."""
        return self.entry is not None and (not self.entry.tool.writes or bool(self.answer and self.answer.ok))


class Stage:
    def __init__(self, task: TaskSpec, sessions: dict[str, Session]) -> None:
        self.task = task
        self.sessions = sessions
        self.worlds = {name: session.world for name, session in sessions.items()}
        self.first_world = next(iter(sessions))
        self.toolbox = Toolbox(self.worlds, task.tools)
        self.made: list[Made] = []
        self._deleted: set[tuple[str, str, str]] = set()

    def session_of(self, world: str | None) -> Session:
        """Return a world's session. A verifier that names no world means the first."""
        if (session := self.sessions.get(world or self.first_world)) is None:
            raise UserError(f"The task has no world named {world}.")
        return session

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Undo whatever is played inside, at the end."""
        made, deleted = list(self.made), set(self._deleted)
        with ExitStack() as stack:
            for session in self.sessions.values():
                stack.enter_context(session.branch())
            try:
                yield
            finally:
                self.made, self._deleted = made, deleted

    def call(self, entry: WorldTool, arguments: Mapping[str, object], exchanges: Sequence[Exchange] = ()) -> Answer:
        session = self.sessions[entry.world]
        began, answer = session.moment, session.call(entry.tool.name, arguments)
        self.made.append(Made(entry.name, entry, arguments, answer, exchanges, (began, session.moment)))
        if answer.ok and entry.tool.action == "delete":
            self._deleted.update((entry.world, c.table, c.key) for c in session.last_changes() if c.after is None)
        return answer

    def has_effect(self, entry: WorldTool) -> bool:
        """Say whether a call changes what later calls do. A lookup does only if it moves the clock."""
        return entry.tool.writes or self.task.clock_ticks

    def act(self, entry: WorldTool, arguments: Mapping[str, object], exchanges: Sequence[Exchange] = ()) -> bool:
        """Make a call whose answer nobody reads, and say whether it was accepted."""
        if self.has_effect(entry):
            return self.call(entry, arguments, exchanges).ok
        self.made.append(Made(entry.name, entry, arguments, None, exchanges))
        return True

    def play(self, steps: Sequence[Step], *, offered_only: bool = False) -> list[PlayedStep]:
        """Play steps and keep all that they answer and change, going on after a refusal."""
        played, answers = [], dict[str, Answer]()
        for step in steps:
            entry = self.toolbox.find(step.name, step.world)
            arguments = followed_arguments(step, answers)
            changes: list[RowChange] = []
            if entry and (entry.offered or not (offered_only or step.expect_refusal)):
                answer = self.call(entry, arguments, step.exchanges)
                if answer.ok and entry.tool.writes:
                    changes = self.sessions[entry.world].last_changes()
            else:
                answer = Answer(False, error=f"There is no tool named {step.name}{' on offer' if entry else ''}.")
                self.made.append(Made(entry.name if entry else step.name, None, arguments, answer, step.exchanges))
            answers[step.id] = answer
            world = entry.world if entry else self.first_world
            played.append(PlayedStep(step.id, step.name, world, arguments, answer, changes))
        return played

    def changes_of(self, call: Made) -> list[RowChange]:
        return self.sessions[call.entry.world].changes_between(*call.wrote) if call.entry else []

    def changes(self) -> dict[str, list[RowChange]]:
        changes = {name: session.changes() for name, session in self.sessions.items()}
        # A new row can take the id of one just deleted, which is two writes although it looks like one edit.
        for world, rows in changes.items() if self._deleted else ():
            for row in [r for r in rows if r.before and r.after and (world, r.table, r.key) in self._deleted]:
                halves = [
                    RowChange(row.table, row.key, row.before, None),
                    RowChange(row.table, row.key, None, row.after),
                ]
                changes[world] = [other for other in changes[world] if other is not row] + halves
        return changes


def steps_of(run: Run) -> list[Step]:
    return [Step(id=f"s{number}", **dict(call)) for number, call in enumerate(run.calls, 1)]
