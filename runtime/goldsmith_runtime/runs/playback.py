"""Playing many runs of one task. Writes that several runs begin with are made once, and the world branches there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from goldsmith_runtime.runs.stage import Made, Stage
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file.spec import Exchange

PackedCall = tuple[str, str | None, dict[str, object], Sequence[Exchange]]  # name, world, arguments, exchanges


@dataclass(slots=True)
class _Run:
    number: int
    calls: list[PackedCall]
    made: list[Made] = field(default_factory=list)

    def note(self, made: Made) -> None:
        """Take a call that was made for several runs as this run's next."""
        exchanges = self.calls[len(self.made)][3]
        self.made.append(made._replace(exchanges=exchanges) if exchanges else made)


def play_together(stage: Stage, runs: list[list[PackedCall]]) -> Iterator[int]:
    """Yield the number of each run while the stage is as that run leaves it. Runs have only the tools on offer."""
    yield from _play_from(stage, [_Run(number, calls) for number, calls in enumerate(runs)])


def _play_from(stage: Stage, runs: list[_Run]) -> Iterator[int]:
    """Play the rest of runs that have had the same effects so far, which have already been made."""
    while runs:
        forks: dict[str, list[_Run]] = defaultdict(list)
        looked_up: dict[str, Made] = {}
        for run in runs:
            if effect := _look_up(stage, run, looked_up):
                forks[effect].append(run)
            else:
                stage.made = run.made.copy()
                yield run.number
        # The largest fork goes last and needs no branch, which keeps the recursion shallow.
        *smaller, runs = sorted(forks.values(), key=len) or [[]]
        for fork in smaller:
            with stage.branch():
                _make_next(stage, fork)
                yield from _play_from(stage, fork)
        if runs:
            _make_next(stage, runs)


def _look_up(stage: Stage, run: _Run, looked_up: dict[str, Made]) -> str | None:
    """Make a run's calls up to the next that has an effect. Return that one as text, or None if the run has ended."""
    while len(run.made) < len(run.calls):
        name, world, arguments, _ = run.calls[len(run.made)]
        entry = stage.toolbox.find(name, world)
        if entry is None or not entry.offered:
            run.note(Made.unknown(entry.name if entry else name, arguments))
            continue
        spelt = f"{entry.name}{arguments!r}"
        if stage.has_effect(entry):
            return spelt
        if spelt not in looked_up:
            looked_up[spelt] = _make(stage, entry, arguments)
        run.note(looked_up[spelt])
    return None


def _make_next(stage: Stage, runs: list[_Run]) -> None:
    name, world, arguments, _ = runs[0].calls[len(runs[0].made)]
    entry = stage.toolbox.find(name, world)
    assert entry
    made = _make(stage, entry, arguments)
    for run in runs:
        run.note(made)


def _make(stage: Stage, entry: WorldTool, arguments: dict[str, object]) -> Made:
    stage.call(entry, arguments)
    return stage.made.pop()
