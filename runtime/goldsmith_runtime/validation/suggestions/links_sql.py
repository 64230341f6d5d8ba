"""Write SQL for references to twins, which are new rows that look alike.

A query that finds such a row by its content finds its twins too, so two references could land on one row or on two,
whatever the gold has. For a few twins, the query here picks a different row for each, and tests the references again.
That takes a try for each order, so for more twins it compares the pattern of the references, with `pattern_sql`.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from goldsmith_runtime.judging.conditions import count_sql
from goldsmith_runtime.judging.expectation import Cell, Expectation, Write
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.task_file.spec import Facts
from goldsmith_runtime.validation.suggestions.outcome_sql import Goal, OutcomeSql, holds_sql
from goldsmith_runtime.validation.suggestions.pattern_sql import Pattern

FEW_PAIRINGS = 6
# A wrong run is tried in every pairing, and a query that runs out of time fails right runs too.
MAX_PAIRINGS = 720
MAX_JOINED = 60  # SQLite joins up to 64 tables
MAX_CHARACTERS = 150_000


@dataclass(frozen=True)
class Links:
    goal: Goal | None = None
    writes: list[Write] = field(default_factory=list)  # that it guards
    is_whole: bool = True  # False if some of the references are left unchecked


def links_in(world: str, expectation: Expectation, sql: OutcomeSql) -> Links:
    references = _references(world, expectation, sql)
    required = [(write, to) for write, _, to in references if write and not (write.optional or to.optional)]
    if not required:
        return Links(is_whole=not references)
    targets = list(dict.fromkeys(target for _, target in required))
    writes = list(dict.fromkeys(write for write, _ in required))
    pairings = _pairings(sql, targets)
    pattern = Pattern(sql, [*writes, *targets])
    is_whole = pattern.is_exact and all(cell in pattern.references for _, cell, _ in references)
    choices = []
    if pairings <= (FEW_PAIRINGS if is_whole else MAX_PAIRINGS) and len(targets) <= MAX_JOINED:
        choices.append((_query(world, expectation, sql, targets, writes), len(required) == len(references)))
    if pattern.references:
        choices.append((pattern.query(), is_whole))
    fitting = (Links((query, "equals", 1), writes, whole) for query, whole in choices if len(query) <= MAX_CHARACTERS)
    return next(fitting, Links(is_whole=False))


def _pairings(sql: OutcomeSql, targets: list[Write]) -> int:
    """Return the number of ways to pick a different row of a right run for each target."""
    alike = Counter((write.world, write.table.name, *sql.tests(write)) for write in sql.twins)
    picked = Counter((write.world, write.table.name, *sql.tests(write)) for write in targets)
    return math.prod(math.perm(alike[content], count) for content, count in picked.items())


def _references(world: str, expectation: Expectation, sql: OutcomeSql) -> list[tuple[Write | None, Cell | None, Write]]:
    """List the references to twins as write, cell and target. An allowed write's condition has only a target."""
    writes = [write for write in expectation.writes if write.world == world]
    found: list[tuple[Write | None, Cell | None, Write]] = [
        (write, cell, target) for write in writes for cell, target in _made_by(write, expectation, sql)
    ]
    found += [(None, None, target) for target in expectation.named_in_allowed]
    # For a lone reference any of the twins will do, unless they differ in where their own references lead.
    counts = Counter(sql.twins[write][0] for write, _, _ in found if write in sql.twins and sql.twins[write][1:])
    found = [(write, cell, target) for write, cell, target in found if target.world == world and target in sql.twins]
    counts.update(sql.twins[target][0] for _, _, target in found)
    return [(write, cell, target) for write, cell, target in found if counts[sql.twins[target][0]] > 1]


def _made_by(write: Write, expectation: Expectation, sql: OutcomeSql) -> Iterator[tuple[Cell, Write]]:
    """Yield a write's references to new rows, but not a text's mention of a row that another cell refers to."""
    referred = {target for target, _ in sql.plain_references(write).values()}
    for cell in write.cells.values():
        is_followed = isinstance(cell.demand, Facts) and expectation.generated.keys().isdisjoint(cell.demand.avoids)
        targets = dict(expectation.targets(write, cell))
        yield from ((cell, target) for target in targets if not (is_followed and target in referred))


def _query(world: str, expectation: Expectation, sql: OutcomeSql, targets: list[Write], writes: list[Write]) -> str:
    aliases = {target: f"new_row_{number}" for number, target in enumerate(targets, 1)}
    ids = {write: sql_name(column) for write, column in expectation.by_world[world].values()}
    inner = sql.inner(aliases)
    picks = [
        f"(SELECT * FROM {sql_name(t.table.name)}\nWHERE {' AND '.join(sql.tests(t)) or 'TRUE'}) AS {aliases[t]}"
        for t in targets
    ]
    tests = [
        f"{aliases[one]}.{ids[one]} != {aliases[other]}.{ids[other]}"
        for one, other in combinations(targets, 2)
        if other in sql.twins[one]
    ]
    for target in targets:
        if target in writes:
            own = [f"{ids[target]} = {aliases[target]}.{ids[target]}", *inner.tests(target)]
            tests.append(f"({count_sql(target.table, own)}) = 1")
    families = (family for family in sql.families(world) if any(write in writes for write in family))
    tests += [holds_sql(goal) for family in families if (goal := inner.goal(family))]
    return "SELECT EXISTS (SELECT 1\nFROM " + ",\n".join(picks) + "\nWHERE " + "\nAND ".join(tests) + ")"
