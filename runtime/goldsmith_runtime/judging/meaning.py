"""Compare times in zones, and repeat rules, by what they mean.

Matching tests one cell at a time, but a time means something only with its zone, and a rule only with its start. So a
run's row first takes the spelling of the right answer's row that means the same.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from goldsmith_runtime.engine.definition import Refusal, Row, Schedule, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.values import parsed_json
from goldsmith_runtime.engine.zones import read_time, wall, zone_named
from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.task_file.spec import Free

# A rule with no end is compared by this many occurrences, which for a daily one cover several changes of the clocks.
OCCURRENCES_COMPARED = 1_000

Span = tuple[date, date]  # two days, or two instants in UTC


class _Series(NamedTuple):
    """A repeat rule, with the start that it counts from."""

    rule: str
    start: str  # as the zone's clock shows it
    zone: str
    is_whole_days: bool


@dataclass(frozen=True)
class _Model:
    """A row of the right answer, whose spelling a run's row may take."""

    write: Write
    span: Span
    series: _Series | None


class Speller:
    """Respells runs' rows as one right answer has them. Make it while the worlds are as that answer left them."""

    def __init__(self, sessions: dict[str, Session], writes: list[Write]) -> None:
        self._sessions = sessions
        # By world and table, and then by span. Under None are those whose time the author has left open.
        self._models: dict[tuple[str, str], dict[Span | None, list[_Model]]] = {}
        heads: dict[object, Row] = {}
        for write in writes:
            schedule = write.table.schedule
            if not schedule or write.operation == "delete" or not (span := _span(schedule, write.row)):
                continue
            chosen = {name for name, cell in write.cells.items() if cell.chosen and not isinstance(cell.demand, Free)}
            if chosen.isdisjoint((schedule.start_zone, schedule.end_zone, schedule.rule)):
                model = _Model(write, span, self._series(write.world, write.table, schedule, write.row, heads))
                is_open = any(write.cells[n].chosen for n in (schedule.start, schedule.end) if n in write.cells)
                models = self._models.setdefault((write.world, write.table.name), defaultdict(list))
                models[None if is_open else span].append(model)

    def respell(self, changes: dict[str, list[RowChange]]) -> dict[str, list[RowChange]]:
        """Return a run's changes in the right answer's spelling. The worlds must still be as the run left them."""
        if not self._models:
            return changes
        heads: dict[object, Row] = {}
        return {world: [self._respelt(world, change, heads) for change in rows] for world, rows in changes.items()}

    def _respelt(self, world: str, change: RowChange, heads: dict[object, Row]) -> RowChange:
        models, row = self._models.get((world, change.table)), change.after
        table = self._sessions[world].world.tables[change.table]
        if not (models and row and (schedule := table.schedule) and (span := _span(schedule, row))):
            return change
        series = self._series(world, table, schedule, row, heads)
        alike = [
            model
            for model in (*models.get(span, ()), *models.get(None, ()))
            if model.write.operation == change.operation and (change.before is None or model.write.key == change.key)
            if _repeat_alike(series, model.series)
        ]
        if not alike:
            return change
        # Rows with one time can have different zones, as a meeting and the booking of its room can.
        spellings = [(_in_zones_of(schedule, row, model.write.row), model.write.cells) for model in alike]
        spelt, _ = min(spellings, key=lambda each: sum(each[0][name] != cell.after for name, cell in each[1].items()))
        return replace(change, after=spelt)

    def _series(
        self, world: str, table: Table, schedule: Schedule, row: Row, heads: dict[object, Row]
    ) -> _Series | None:
        """Return the series that a row starts or is an occurrence of. `heads` keeps the first row of each."""
        if not (schedule.rule and row[schedule.rule]):
            return None
        head = row
        if schedule.series and (key := row[schedule.series]) is not None:
            if (place := (world, table.name, key)) not in heads:
                heads[place] = self._sessions[world].rows(table.name, f"{quoted(schedule.series)} = ?", (key,), 1)[0]
            head = heads[place]
        span = _span(schedule, head)
        is_whole_days = span is not None and not isinstance(span[0], datetime)
        return _Series(
            str(row[schedule.rule]), str(head[schedule.start]), str(head[schedule.start_zone]), is_whole_days
        )


def spelt_between(table: Table, row: Row, start: Row | None, end: Row) -> Row:
    """Spell the times of a row on its way as it started with them if they have not moved, or else in its last zones."""
    if not ((schedule := table.schedule) and (span := _span(schedule, row)) and _span(schedule, end)):
        return row
    spelt = _in_zones_of(schedule, row, start if start and _span(schedule, start) == span else end)
    return row | {name: spelt[name] for name in schedule.times}


def _in_zones_of(schedule: Schedule, row: Row, model: Row) -> Row:
    """Return a row with the model's zones and rule, and with its own times as those zones' clocks show them."""
    spelt = row | {name: model[name] for name in (schedule.start_zone, schedule.end_zone, schedule.rule) if name}
    if (span := _span(schedule, row)) == _span(schedule, model):
        return spelt | {name: model[name] for name in schedule.times}
    for moment, (name, zone) in zip(span or (), schedule.edges, strict=True):
        if isinstance(moment, datetime):
            spelt[name] = wall(moment.astimezone(zone_named(model[zone])))
    return spelt


def _span(schedule: Schedule, row: Row) -> Span | None:
    """Return when a row takes place, or None if that cannot be read."""
    try:
        start, end = (read_time(str(row[name]), name, zone_named(str(row[zone]))) for name, zone in schedule.edges)
    except Refusal:
        return None
    if start.time() == end.time() == time() and start < end:
        return start.date(), end.date()
    return start.astimezone(UTC), end.astimezone(UTC)


def _repeat_alike(one: _Series | None, other: _Series | None) -> bool:
    if one == other or one is None or other is None:
        return one == other
    return _occurrences(one) is not None and _occurrences(one) == _occurrences(other)


@lru_cache(maxsize=64)
def _occurrences(series: _Series) -> tuple[object, ...] | None:
    """Return what tells a series from any other, or None if its rule cannot be read."""
    # Imported here, since dateutil is slow to load and few runs spell a rule in another way.
    from goldsmith_runtime.engine import recurrence

    lines = recurrence.lines_of(parsed_json(series.rule))
    try:
        zone = zone_named(series.zone)
        every = recurrence.starts(lines, read_time(series.start, "start", zone), zone)
        starts = list(islice(every, OCCURRENCES_COMPARED))
    except Refusal:
        return None
    # Where the comparing stops before the rule does, its end and the dates that it lists count as they are written.
    rest = recurrence.ends_and_dates(lines) if len(starts) == OCCURRENCES_COMPARED else ()
    return (*(start.date() if series.is_whole_days else start.timestamp() for start in starts), *rest)
