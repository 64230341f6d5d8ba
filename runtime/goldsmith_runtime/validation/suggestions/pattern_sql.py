"""Write SQL that compares the pattern of the references among new rows with the gold's, without pairing the rows.

Each row starts with a mark (a hash) for its content. In each round it gets a new one, from its own and from those of
the rows that it refers to or that refer to it. Once a round tells no more rows apart, the marks identify every tree and
chain. They cannot tell two small rings from a large one, so where there is a ring, a row's first mark also counts the
rows that are connected to it. The query adds the last marks up, and the same sum is worked out here for the gold.
"""

import zlib
from collections import Counter, defaultdict
from functools import cached_property

from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.values import sql_list, sql_name, sql_value
from goldsmith_runtime.task_file.spec import Exact
from goldsmith_runtime.validation.suggestions.outcome_sql import OutcomeSql, any_of

# With a second prime, different marks cannot have equal sums for a reason of algebra. Products stay within 64 bits.
PRIME, OTHER_PRIME = 1_000_000_007, 998_244_353
MAX_FAMILIES = 400  # SQLite takes up to 500 parts in a UNION


class Pattern:
    """The plain references out of the families of some writes, as far as every right run has the same ones."""

    def __init__(self, sql: OutcomeSql, writes: list[Write]) -> None:
        self._sql = sql
        self._asked = self._families_of(writes)
        self.references: dict[Cell, tuple[Write, Write, str]] = {  # the write, its target, and the column with the id
            cell: (write, *origin)
            for family in self._asked[:MAX_FAMILIES]
            for write in family
            for cell, origin in sql.plain_references(write).items()
            if self._is_settled(family, cell.column.name)
        }
        self._edges: dict[Write, set[tuple[int, Write]]] = defaultdict(set)
        for cell, (write, target, _) in self.references.items():
            label = _mark(cell.column.name)
            self._edges[write] |= {(0, write), (label, target)}
            self._edges[target] |= {(0, target), (PRIME - label, write)}
        self._families = self._families_of(list(self._edges))
        self._first_marks = {write: _mark(f"rows {n}") for n, family in enumerate(self._families) for write in family}

    @cached_property
    def is_exact(self) -> bool:
        """Whether a run whose rows have the right content and the gold's sum must have the gold's references."""
        if not all(map(self._is_uniform, self._asked)):
            return False
        marks, _ = self._last_marks
        return all(self._rings_in(group) <= 1 or len({marks[w] for w in group}) == len(group) for group in self._groups)

    def query(self) -> str:
        lookups: dict[str, str] = {}
        inner = self._sql.inner({}, lookups)
        rows = [
            f"SELECT {_name(first.table.name, 'rowid')}, rowid, {self._first_marks[first]},"
            f" {int(first in self._sql.twins)} FROM {sql_name(first.table.name)}"
            f"\nWHERE {any_of([inner.tests(write) for write in [first, *others]])}"
            for first, *others in self._families
        ]
        marks, rounds = self._last_marks
        return _QUERY.format(
            lookups="".join(f"{name} AS (SELECT * FROM {found}),\n" for found, name in lookups.items()),
            rows="\nUNION ALL ".join(rows),
            links="\nUNION ALL ".join(self._links_sql()),
            prime=PRIME,
            first_marks=_MARKS_WITH_RINGS if self._has_ring else _MARKS,
            new_mark=_mixed_sql("(value + label)"),
            rounds=rounds,
            last_mark=_mixed_sql("value"),
            total=sum(map(_mixed, marks.values())),
        )

    def _links_sql(self) -> list[str]:
        holders = defaultdict(set)
        for cell, (write, target, key) in self.references.items():
            holders[write.table.name, cell.column.name, target.table.name, key].add(self._first_marks[write])
        return [
            f"SELECT found_rows.name, {_mark(column)}, {_name(to, 'target.rowid')}"
            f" FROM found_rows\n  CROSS JOIN {sql_name(table)} AS source ON source.rowid = found_rows.place"
            f"\n  CROSS JOIN {sql_name(to)} AS target ON target.{sql_name(key)} = source.{sql_name(column)}"
            f"\n  WHERE found_rows.mark IN {sql_list(sorted(marks))}"
            for (table, column, to, key), marks in holders.items()
        ]

    def _families_of(self, writes: list[Write]) -> list[list[Write]]:
        families = (self._sql.twins.get(write, [write]) for write in writes)
        return list({family[0]: family for family in families}.values())

    def _is_settled(self, family: list[Write], column: str) -> bool:
        """Say whether every right run has as many of these rows as the gold, each with a reference in the column."""
        first = family[0]
        if first.operation == "create" and self._sql.allows(first.world, first.table, "create"):
            return False
        return all(not write.optional and isinstance(write.cells[column].demand, Exact) for write in family)

    def _is_uniform(self, family: list[Write]) -> bool:
        """Say whether the rows are all required, and differ only in the references that are compared."""
        contents = set()
        for write in family:
            cells = [cell for cell in write.cells.values() if cell not in self.references]
            contents.add(tuple(test for cell in cells for test in self._sql.cell_tests(write, cell)))
        return len(contents) == 1 and not any(write.optional for write in family)

    @cached_property
    def _groups(self) -> list[set[Write]]:
        """The connected groups of twins, not counting paths through a row that has no twin."""
        groups, left = [], {write for write in self._edges if write in self._sql.twins}
        while left:
            group = [left.pop()]
            for write in group:
                reached = left.intersection(other for _, other in self._edges[write])
                left -= reached
                group += reached
            groups.append(set(group))
        return groups

    def _rings_in(self, group: set[Write]) -> int:
        ends = sum(other in group for write in group for label, other in self._edges[write] if label)
        return ends // 2 - len(group) + 1

    @cached_property
    def _has_ring(self) -> bool:
        return any(map(self._rings_in, self._groups))

    @cached_property
    def _last_marks(self) -> tuple[dict[Write, int], int]:
        """The marks after the first round that tells no more rows apart, and the number of that round."""
        sizes = Counter({write: len(group) for group in self._groups if self._has_ring for write in group})
        marks, rounds = {write: self._first_marks[write] + sizes[write] for write in self._edges}, 0
        while True:
            count, rounds = len(set(marks.values())), rounds + 1
            marks = {
                write: sum(_mixed(marks[other] + label) for label, other in edges) % PRIME
                for write, edges in self._edges.items()
            }
            if len(set(marks.values())) <= count:
                return marks, rounds


def _mark(text: str) -> int:
    return _mixed(zlib.crc32(text.encode()))


def _mixed(number: int) -> int:
    return number * number % PRIME * number % OTHER_PRIME


def _mixed_sql(number: str) -> str:
    return f"{number} * {number} % {PRIME} * {number} % {OTHER_PRIME}"


def _name(table: str, rowid: str) -> str:
    return f"{sql_value(table + ':')} || {rowid}"


# Some servers take only what starts with SELECT.
_QUERY = """\
SELECT (WITH RECURSIVE
{lookups}found_rows(name, place, mark, is_twin) AS ({rows}),
row_links(source, label, target) AS ({links}),
row_edges(source, label, target) AS (
  SELECT source, label, target FROM row_links UNION SELECT target, {prime} - label, source FROM row_links
  UNION SELECT source, 0, source FROM row_links UNION SELECT target, 0, target FROM row_links),
{first_marks},
/* In each round, a row's mark takes in the marks of the rows that it is linked with. */
marking(round, marks) AS (
  SELECT 0, (SELECT json_group_object(name, mark) FROM first_marks)
  UNION ALL SELECT round + 1, (SELECT json_group_object(source, mark) FROM (
    SELECT source, sum({new_mark}) % {prime} AS mark
    FROM json_each(marks) CROSS JOIN row_edges ON target = key GROUP BY source))
  FROM marking WHERE round < {rounds})
/* The gold's marks have this sum. */
SELECT sum({last_mark}) IS {total} FROM marking, json_each(marks) WHERE round = {rounds})"""
_MARKS = "first_marks(name, mark) AS (SELECT name, mark FROM found_rows)"
_MARKS_WITH_RINGS = """\
twin_edges(source, target) AS (SELECT DISTINCT source, target FROM row_edges
  WHERE label AND target IN (SELECT name FROM found_rows WHERE is_twin)),
/* The first of the rows that hang together reaches them all, so the others can stop early. */
together(name, other) AS (SELECT name, name FROM found_rows WHERE is_twin
  UNION SELECT name, target FROM together JOIN twin_edges ON source = other WHERE target > name),
first_marks(name, mark) AS (
  SELECT name, mark + COALESCE(size, 0) FROM found_rows LEFT JOIN (
    SELECT other, max(size) AS size
    FROM together JOIN (SELECT name, COUNT(*) AS size FROM together GROUP BY name) USING (name) GROUP BY other
  ) ON other = name)"""
