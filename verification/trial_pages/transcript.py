"""A trial as its page shows it: the transcript, and the gold beside it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from authoring import judging
from authoring.pins import pinned_worlds
from authoring.task_page.steps import ShownStep, show_steps, tool_of
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.providers.transcript import Turn
from goldsmith_runtime.results import Verdict
from verification.models import Outcome, Trial
from verification.trial_pages.gold_comparison import Comparison, compare
from verification.trials.selectors import case_as_tried
from worlds.inputs.fields import label_of


@dataclass(frozen=True)
class Entry:
    """A turn, and for a call that reached the world, what it did and how it stands to the gold."""

    turn: Turn
    step: ShownStep | None = None
    likeness: str = ""
    parts_here: bool = False


@dataclass(frozen=True)
class GoldEntry:
    step: ShownStep
    made: bool
    parts_here: bool


@dataclass(frozen=True)
class Reading:
    entries: list[Entry]
    gold: list[GoldEntry]
    comparison: Comparison
    parting: str  # empty while there is nothing to say
    verdicts: list[Verdict]  # with expected and actual as text

    @property
    def ends_elsewhere(self) -> bool:
        return any(verdict.kind == "state" and verdict.status == "fail" for verdict in self.verdicts)


def read(trial: Trial) -> Reading:
    """Lay a trial out beside the version of its task that it was last graded by, which may not be the draft."""
    spec = trial.spec
    worlds = pinned_worlds(spec)
    gold = Episode.of_gold(judging.case_of(trial.project, spec)).state()
    played = Episode(case_as_tried(trial), trial.run).state()
    passed, verdicts = trial.current_outcome == Outcome.PASS, trial.current_verdicts
    comparison = compare(worlds, gold.steps, played.steps, trial.turns, passed=passed)
    calls, steps = show_steps(worlds, played), show_steps(worlds, gold, spec.gold)
    made = {pair.step for position, pair in comparison.pairs.items() if played.steps[position].answer.ok}
    made |= {pair.step for pair in comparison.pairs.values() if spec.gold[pair.step].expect_refusal}
    missed = comparison.missed_step if trial.ending and comparison.parting_call is None else None
    return Reading(
        entries=list(_entries(trial.turns, calls, comparison, worlds)),
        gold=[GoldEntry(step, position in made, position == missed) for position, step in enumerate(steps)],
        comparison=comparison,
        parting=_parting(trial, calls, steps, comparison, worlds) if spec.gold or spec.reply else "",
        verdicts=[replace(one, expected=_text(one.expected), actual=_text(one.actual)) for one in verdicts],
    )


def _entries(
    turns: list[Turn], calls: list[ShownStep], comparison: Comparison, worlds: Mapping[str, World]
) -> Iterator[Entry]:
    numbered = enumerate(calls)
    for turn in turns:
        if turn.reached_the_world:
            position, call = next(numbered)
            yield Entry(turn, call, _likeness(call, comparison, worlds), position == comparison.parting_call)
        elif turn.role != "judge":  # Its reasons are in the verdicts.
            yield Entry(turn)


def _likeness(call: ShownStep, comparison: Comparison, worlds: Mapping[str, World]) -> str:
    if (pair := comparison.pairs.get(call.number - 1)) is None:
        return "Not in the gold"
    if not pair.differing:
        return f"As gold step {pair.step + 1}"
    arguments = tool.arguments if (tool := tool_of(worlds, call.played)) else {}
    labels = [arguments[name].label if name in arguments else label_of(name) for name in pair.differing]
    return f"Differs from gold step {pair.step + 1} in {', '.join(labels)}"


def _parting(
    trial: Trial, calls: list[ShownStep], steps: list[ShownStep], comparison: Comparison, worlds: Mapping[str, World]
) -> str:
    if comparison.parting_call is not None:
        call = calls[comparison.parting_call]
        return f"It parts from the gold at call {call.number}, “{call.label}”. {_likeness(call, comparison, worlds)}."
    if not trial.ending:
        return ""
    if comparison.missed_step is not None:
        step = steps[comparison.missed_step]
        return f"It never made gold step {step.number}, “{step.label}”."
    return "Wording aside, it changes what the gold changes and nothing else."


def _text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
