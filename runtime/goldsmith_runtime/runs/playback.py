"""Playing many runs of one task. Writes that several runs begin with are made once, and the world branches there."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from goldsmith_runtime.runs.stage import Made, Stage
from goldsmith_runtime.runs.toolbox import WorldTool

PackedCall = tuple[str, str | None, dict[str, object], bool]  # name, world, arguments, whether the agent asked first


@dataclass(slots=True)
class _Run:
    number: int
    made: list[Made] = field(default_factory=list)
    # The calls that have an effect, each with its place in `made`.
    effects: list[tuple[WorldTool, dict[str, object], int]] = field(default_factory=list)


def play_together(stage: Stage, runs: list[list[PackedCall]]) -> Iterator[int]:
    """Yield the number of each run while the stage is as that run leaves it. Runs have only the tools on offer."""
    prepared = [_Run(number) for number in range(len(runs))]
    for run, calls in zip(prepared, runs, strict=True):
        for name, world, arguments, asked in calls:
            entry = stage.toolbox.find(name, world)
            if entry and entry.offered and stage.has_effect(entry):
                run.effects.append((entry, arguments, len(run.made)))
            run.made.append(Made(entry.name if entry else name, not (entry and entry.offered), asked))
    yield from _play_from(stage, prepared, 0)


def _play_from(stage: Stage, runs: list[_Run], done: int) -> Iterator[int]:
    """Play the rest of runs that share their first `done` effects, which have already been made."""
    while runs:
        forks: dict[str, list[_Run]] = defaultdict(list)
        for run in runs:
            if len(run.effects) == done:
                stage.made = run.made.copy()
                yield run.number
            else:
                entry, arguments, _ = run.effects[done]
                forks[f"{entry.name}{arguments!r}" if len(runs) > 1 else ""].append(run)
        # The largest fork goes last and needs no branch, which keeps the recursion shallow.
        *smaller, runs = sorted(forks.values(), key=len) or [[]]
        for fork in smaller:
            with stage.branch():
                _make(stage, fork, done)
                yield from _play_from(stage, fork, done + 1)
        if runs:
            _make(stage, runs, done)
        done += 1


def _make(stage: Stage, runs: list[_Run], index: int) -> None:
    entry, arguments, _ = runs[0].effects[index]
    if not stage.call(entry, arguments).ok and entry.tool.writes:
        for run in runs:
            place = run.effects[index][2]
            run.made[place] = run.made[place]._replace(refused=True)
