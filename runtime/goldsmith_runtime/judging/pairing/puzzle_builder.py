"""Turn an expectation and a run's changes into a `Puzzle`. It has to demand exactly what `cells.meets` does."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.titles import listed_keys
from goldsmith_runtime.judging.cells import prose_fault
from goldsmith_runtime.judging.conditions import holds
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.expectation import Cell, Expectation, F, Origin, Write
from goldsmith_runtime.judging.pairing.puzzle import NO_ROW, Demand, Link, Puzzle, Rows, Way
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.values import same
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.task_file.spec import AllowedWrite, Condition, Facts, Prose

Place = tuple[str, str, str]  # a world, a table and an operation
Source = tuple[Place, str]  # the rows of a place, and one column of them
REPLY: Source = (("", "", "reply"), "text")


@dataclass(frozen=True, slots=True)
class Found:
    """A row of the run that must be paired with a write, or else be covered by an allowed write."""

    place: Place
    row: Row
    takers: frozenset[Write] = frozenset()  # the writes whose demands it meets, references apart
    excuses: tuple[AllowedWrite, ...] = ()  # those that cover it if their conditions hold
    table: Table | None = None


class PuzzleBuilder:
    """Builds one run's puzzle. `known` caches the outcomes of tests on values, which the next run mostly repeats."""

    def __init__(
        self, expectation: Expectation, writes: list[Write], found: list[Found], known: dict[Any, Any]
    ) -> None:
        self._expectation, self._known = expectation, known
        self._numbers = {write: number for number, write in enumerate(writes)}
        self._found = dict(enumerate(found, 1))
        self._places: dict[Place, dict[int, Row]] = defaultdict(dict)
        for number, each in self._found.items():
            self._places[each.place][number] = each.row
        self._links: dict[Hashable, Link] = {}
        self._rows: dict[Hashable, Rows] = {}

    def puzzle(self, linked: set[Cell]) -> Puzzle:
        by_takers = defaultdict(list)
        for number, found in self._found.items():
            by_takers[found.takers].append(number)
        taking: dict[Write, list[int]] = defaultdict(list)
        for takers, numbers in by_takers.items():
            for write in takers:
                taking[write] += numbers
        options, demands = [], []
        for write in self._numbers:
            own = [demand for cell in write.cells.values() if cell in linked for demand in self._demands(write, cell)]
            rows = frozenset(taking[write]).intersection(*(frozenset().union(*(w.rows for w in d)) for d in own))
            options.append(rows | {NO_ROW} if write.optional and write.operation == "create" else rows)
            demands.append(own)
        return Puzzle(range(1, len(self._found) + 1), options, demands, list(self._excuses()))

    def with_reply(self, puzzle: Puzzle, facts: Facts, reply: str) -> Puzzle:
        """Return the puzzle with the reply as one more row, which one more write has to take."""
        row = puzzle.rows.stop
        self._places[REPLY[0]] = {row: {REPLY[1]: reply}}
        options = frozenset({row} if fault_in(reply, self._without_ids(facts), {}) is None else ())
        demands = list(self._mentions(REPLY, facts))
        return Puzzle(range(1, row + 1), [*puzzle.options, options], [*puzzle.demands, demands], puzzle.excuse)

    def _demands(self, write: Write, cell: Cell) -> list[Demand]:
        source, demand = (write.place, cell.column.name), cell.demand
        if isinstance(demand, Prose):
            rest = self._without_ids(demand)
            has_own_facts = rest.mentions or cell.before or cell.twin_texts
            name = (repr(rest), cell.before, cell.after if has_own_facts else None, cell.twin_texts, cell.may_be_empty)
            rows = self._where(
                source, name, lambda text: not prose_fault(self._expectation, write.world, cell, rest, text, {})
            )
            return [[Way(rows)], *self._mentions(source, demand)]
        return [[self._equals(write.world, source, cell.column, value) for value in cell.accepted]]

    def _equals(self, world: str, source: Source, column: Column, value: object) -> Way:
        if listed := self._expectation.listed(world, column, value):
            old = frozenset(key for key, origin in listed.items() if not origin)
            rows = self._where(source, (old, len(listed)), partial(_lists_all, column, old, len(listed)))
            names = partial(_lists, column)
            return Way(rows, tuple(self._reference(source, "lists", names, new) for new in listed.values() if new))
        if quoting := self._expectation.quoting(world, column, value):
            form = re.compile("".join(_any_id_like(piece) if new else re.escape(piece) for piece, new in quoting))
            rows = self._where(source, form, lambda text: bool(form.fullmatch(str(text))))
            quoted = enumerate((new for _, new in quoting if new), 1)
            return Way(
                rows, tuple(self._reference(source, (form, n), partial(_quotes, form, n), new) for n, new in quoted)
            )
        if origin := self._expectation.origin(world, column, value):
            return Way(self._all(source), (self._reference(source, "is", partial(same, column), origin),))
        return Way(self._where(source, ("is", repr(value)), partial(same, column, value)))

    def _without_ids(self, facts: F) -> F:
        ids = self._expectation.generated.keys()
        mentions = [mention for mention in facts.mentions if ids.isdisjoint(forms_of(mention))]
        return facts.model_copy(update={"mentions": mentions, "avoids": [p for p in facts.avoids if p not in ids]})

    def _mentions(self, source: Source, facts: Facts) -> Iterator[Demand]:
        ids = self._expectation.generated

        def way(phrase: str, *, is_barred: bool = False) -> Way:
            if phrase not in ids:
                return Way(self._where(source, ("mentions", phrase), partial(_is_in, phrase)))
            origin = self._expectation.made(source[0][0], phrase)
            return Way(self._all(source), (self._reference(source, "in", _is_in, origin, is_barred=is_barred),))

        for forms in map(forms_of, facts.mentions):
            if not ids.keys().isdisjoint(forms):
                yield list(map(way, forms))
        yield from ([way(phrase, is_barred=True)] for phrase in facts.avoids if phrase in ids)

    def _excuses(self) -> Iterator[Way]:
        for allowed in self._expectation.allowed:
            covered = {n: found for n, found in self._found.items() if any(allowed is a for a in found.excuses)}
            if not covered:
                continue
            first = next(iter(covered.values()))
            assert first.table
            origins = [(c, self._expectation.named_by(first.place[0], first.table, c)) for c in allowed.conditions]
            plain = [condition for condition, origin in origins if not origin]
            rows = frozenset(number for number, found in covered.items() if holds(first.table, plain, found.row))
            yield Way(rows, tuple(self._condition(first.place, first.table, c, new) for c, new in origins if new))

    def _condition(self, place: Place, table: Table, condition: Condition, origin: Origin) -> tuple[Link, int]:
        is_barred = condition.operator == "is_not"
        asked = condition.model_copy(update={"operator": "is"}) if is_barred else condition

        def names(key: object, value: object) -> bool:
            return holds(table, [asked.model_copy(update={"value": str(key)})], {condition.column: value})

        name = ("condition", asked.operator)
        return self._reference((place, condition.column), name, names, origin, is_barred=is_barred)

    def _all(self, source: Source) -> Rows:
        return self._where(source, "all", lambda value: True)

    def _where(self, source: Source, name: Hashable, test: Callable[[object], bool]) -> Rows:
        """Return the rows whose value passes the test. `name` is the key under which its outcomes are cached."""
        if (source, name) not in self._rows:
            passes = self._known.setdefault((source, name), {})
            values = self._values(source)
            passes.update({value: test(value) for value in values.values() if value not in passes})
            self._rows[source, name] = frozenset(row for row, value in values.items() if passes[value])
        return self._rows[source, name]

    def _reference(
        self,
        source: Source,
        name: Hashable,
        names: Callable[[object, object], bool],
        origin: Origin,
        *,
        is_barred: bool = False,
    ) -> tuple[Link, int]:
        """Return a link and its target. `names` tests a value for an id, and `name` is that test's key in the cache."""
        target = (origin[0].place, origin[1])
        key = (source, name, target, is_barred)
        if key not in self._links:
            ids = {value: row for row, value in self._values(target).items() if value is not None}
            found = self._known.setdefault((source, name, frozenset(ids)), {})
            named = {}
            for row, value in self._values(source).items():
                if value not in found:
                    found[value] = [each for each in ids if names(each, value)]
                named[row] = frozenset([ids[each] for each in found[value]])
            self._links[key] = Link(named, is_barred)
        return self._links[key], self._numbers[origin[0]]

    def _values(self, source: Source) -> dict[int, object]:
        place, column = source
        return {number: row.get(column) for number, row in self._places[place].items()}


def _is_in(phrase: object, text: object) -> bool:
    return occurs(str(phrase), spaced(str(text or "")))


def _any_id_like(key: str) -> str:
    return "(" + re.sub(r"\d+", r"\\d+", re.escape(key)) + ")"


def _quotes(form: re.Pattern[str], group: int, key: object, text: object) -> bool:
    found = form.fullmatch(str(text))
    return found is not None and found[group] == key


def _lists(column: Column, key: object, value: object) -> bool:
    return str(key) in listed_keys(column, value)


def _lists_all(column: Column, keys: frozenset[str], length: int, value: object) -> bool:
    listed = set(listed_keys(column, value))
    return keys <= listed and len(listed) == length
