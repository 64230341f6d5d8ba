"""When a gold is played on other data, its ids change. What the task says about them has to change too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from verification.results import PlayedStep
from verification.spec import Step, TaskSpec
from verification.variants.substitution import JUDGED, Substitution

# A bare number or a common word could stand for anything, so only these are replaced inside texts and queries.
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z_-]*[0-9][\w-]*|\S+@\S+\.\w+")


def followed(task: TaskSpec, before: Sequence[PlayedStep], after: Sequence[PlayedStep]) -> TaskSpec:
    """`before` is the gold where it was written, and `after` the same steps where they now run."""
    outcomes: dict[str, set[str]] = defaultdict(set)
    for old, new in _pairs(task.gold, before, after):
        if isinstance(old, str) and isinstance(new, str) and _IDENTIFIER.fullmatch(old):
            outcomes[old].add(new)
    renamed = {old: min(new) for old, new in outcomes.items() if len(new) == 1 and old not in new}
    renamed = {old: new for old, new in renamed.items() if not _is_given(old, task.gold, before)}
    result = Substitution(renamed).in_task(task, JUDGED)
    for step, played in zip(result.gold, after, strict=True):
        step.arguments |= {name: played.arguments[name] for name in step.sources if name in played.arguments}
    keys = {
        (was.world, old.table, old.key): new.key
        for was, now in zip(before, after, strict=True)
        for old, new in zip(was.changes, now.changes, strict=False)
        if old.table == new.table
    }
    for demand, written in zip(result.demands.rows, task.demands.rows, strict=True):
        demand.row = keys.get((written.world or task.worlds[0].world, written.table, written.row), written.row)
    return result


def _is_given(value: str, gold: Sequence[Step], before: Sequence[PlayedStep]) -> bool:
    """Whether a step now has this value where it had another, as when two parameters swap."""
    return any(
        given == value and was.arguments.get(name) != value
        for step, was in zip(gold, before, strict=True)
        for name, given in step.arguments.items()
    )


def _pairs(
    gold: Sequence[Step], before: Sequence[PlayedStep], after: Sequence[PlayedStep]
) -> Iterator[tuple[Any, Any]]:
    """The cells of each record that a step writes or takes a value from, as they were and as they are."""
    answers = {step.id: (was.answer, now.answer) for step, was, now in zip(gold, before, after, strict=True)}
    for step, was, now in zip(gold, before, after, strict=True):
        records = [
            (old.after or old.before or {}, new.after or new.before or {})
            for old, new in zip(was.changes, now.changes, strict=False)
            if old.table == new.table
        ]
        for name, source in step.sources.items():
            if source.step in answers and source.path:
                field, (first, second) = source.path[-1], answers[source.step]
                old = _record_with(first.result, field, was.arguments.get(name))
                records.append((old, _record_with(second.result, field, now.arguments.get(name))))
        yield from ((old[name], new[name]) for old, new in records for name in old if name in new)


def _record_with(answer: Any, field: str | int, value: Any) -> dict[Any, Any]:
    if isinstance(answer, dict) and field in answer and answer[field] == value:
        return answer
    parts = answer.values() if isinstance(answer, dict) else answer if isinstance(answer, list) else ()
    return next(filter(None, (_record_with(part, field, value) for part in parts)), {})
