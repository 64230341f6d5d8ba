"""Work out which earlier answer a value came from, when the author picked or typed it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from authoring.following_values.records import (
    Place,
    Record,
    Survey,
    acting_user,
    given_values,
    is_identifier,
    survey,
    told,
)
from goldsmith_runtime.engine.definition import Argument, Reference, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.english import says
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.sources import Path, leaves, source_key, table_of, values_at
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import Source, Step

_ONESELF = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Mm]yself|[Mm]ine)\b")


class Sighting(NamedTuple):
    """One place in an answer that shows a value."""

    position: int
    step: PlayedStep
    path: Path


@sandboxed()
def link_gold(case: Case) -> list[Step]:
    """Return the gold with a source for each value that an earlier answer gave."""
    with open_stage(case) as stage:
        return linked(stage, case.policy, case.task.gold, survey(stage, case.task.gold))


def linked(stage: Stage, policy: str, steps: list[Step], played: Survey) -> list[Step]:
    """Return the steps with the sources that their run shows. A source that a step already has stays as it is."""
    linker, result = _Linker(stage, policy, played), []
    for position, (step, one) in enumerate(zip(steps, played.steps, strict=True)):
        found = {key: source for key, source in linker.sources(one) if key.split(".")[0] not in step.sources}
        result.append(step.model_copy(update={"arguments": one.arguments, "sources": found | step.sources}))
        linker.read(position, one)
    return result


class _Linker:
    def __init__(self, stage: Stage, policy: str, played: Survey) -> None:
        self._stage, self._played = stage, played
        self._told, self._policy = told(stage.task), f"{policy}\n{stage.task.policy_addition}"
        self._sightings: dict[str, list[Sighting]] = defaultdict(list)
        self._new_ids = set(played.made.values())

    def read(self, position: int, step: PlayedStep) -> None:
        # A value was not found in an answer that repeats what its step was given, or in a write that shows it again.
        given = {str(value) for _, value in leaves(step.arguments)}
        for path, value in leaves(step.answer.result):
            is_news = str(value) not in given and not (step.changes and self._sightings[str(value)])
            if is_news or self._is_new_id(step, path, value):
                self._sightings[str(value)].append(Sighting(position, step, path))

    def sources(self, step: PlayedStep) -> Iterator[tuple[str, Source]]:
        entry = self._stage.toolbox.find(step.name, step.world)
        for path, argument, value in given_values(entry.tool, step.arguments) if entry else ():
            if argument.choices or not (argument.references or argument.title_of or is_identifier(value)):
                continue
            record = self._played.used.get(Place(step.id, source_key(path)))
            if found := self._origin(step.world, argument, value, record):
                yield source_key(path), Source(step=found.step.id, path=found.path)

    def _origin(self, world: str, argument: Argument, value: object, record: Record | None) -> Sighting | None:
        fitting = [one for one in self._sightings.get(str(value), ()) if self._fits(one, world, argument, value)]
        # An id can be deleted and given out again, so the latest maker counts.
        if makers := [one for one in fitting if self._is_new_id(one.step, one.path, value)]:
            return makers[-1]
        if not str(value).isdecimal() and says(self._told, str(value)):
            return None
        own = [one for one in fitting if self._is_own_id(one)]
        for one in own:
            if Place(one.step.id, "") in self._played.used:
                return one
        # Someone whom the request names may also be, by chance, the caller of the incident that was just opened.
        if record and self._is_named(record):
            fitting = own
        wanted = argument.column or argument.name
        # A lookup is a likelier source than a write, a short list than a long one, and an early answer than a late.
        return min(
            fitting,
            key=lambda one: (bool(one.step.changes), _rivals(one), one.position, _field(one.path) != wanted),
            default=None,
        )

    def _fits(self, sighting: Sighting, world: str, argument: Argument, value: object) -> bool:
        """Say whether the value there names the same record. A bare number could be any table's id, or an amount."""
        same_world = sighting.step.world == world
        if is_identifier(value):
            # Two worlds can each have a USER_001, but an address is the same everywhere.
            return same_world or "@" in value or argument.references is None
        # Some tools take a record by its name, which answers show under many headings.
        is_name = isinstance(value, str) and not value.isdecimal()
        return same_world and (is_name or self._target(sighting) == argument.references)

    def _target(self, sighting: Sighting) -> Reference | None:
        table, name = self._column(sighting)
        return table.references.get(name, Reference(table.name, name)) if table else None

    def _is_own_id(self, sighting: Sighting) -> bool:
        table, name = self._column(sighting)
        return table is not None and name not in table.references

    def _column(self, sighting: Sighting) -> tuple[Table | None, str]:
        """Return the table and column that a value in an answer belongs to. The table is None if there is none."""
        if not (sighting.path and isinstance(name := sighting.path[-1], str)):
            return None, ""
        row = next(values_at(sighting.step.answer.result, sighting.path[:-1], any_position=False))
        table = table_of(self._stage.worlds[sighting.step.world], row) if isinstance(row, dict) else None
        return table if table and name in table.columns else None, name

    def _is_named(self, record: Record) -> bool:
        me = acting_user(self._stage, record.world)
        if (me and me.identity == record.identity and _ONESELF.search(self._told)) or says(self._policy, record.title):
            return True
        return record.is_named_in(self._told)

    def _is_new_id(self, step: PlayedStep, path: Path, value: object) -> bool:
        return any(
            change.before is None and change.after and change.after.get(_field(path)) == value
            for change in step.changes
            if (step.world, Reference(change.table, _field(path)), value) in self._new_ids
        )


def _rivals(sighting: Sighting) -> int:
    """Count the values that stand at the same place in the rows of a list."""
    return len(set(map(str, values_at(sighting.step.answer.result, sighting.path, any_position=True))))


def _field(path: Path) -> str:
    return next((part for part in reversed(path) if isinstance(part, str)), "")
