"""SQL for references to new rows that look alike.

A query that finds such a row by its content finds its twins too, so two references could land on one row or on two,
whatever the gold has. This one picks a different row for each, and asks for the references again.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

from verification.judging.conditions import count_sql
from verification.judging.expectation import Expectation, Write
from verification.judging.matching import MAX_PAIRINGS
from verification.judging.outcome_sql import Goal, OutcomeSql, holds_sql
from verification.judging.values import sql_name

MAX_JOINED = 60  # SQLite joins up to 64 tables
MAX_CHARACTERS = 50_000


@dataclass(frozen=True)
class Links:
    goal: Goal | None = None
    writes: list[Write] = field(default_factory=list)  # that it guards
    is_whole: bool = True  # False if some of the references are left unchecked


def links_in(world: str, expectation: Expectation, sql: OutcomeSql) -> Links:
    references = _references(world, expectation, sql)
    required = [(write, target) for write, target in references if write and not (write.optional or target.optional)]
    if not required:
        return Links(is_whole=not references)
    targets = list(dict.fromkeys(target for _, target in required))
    writes = list(dict.fromkeys(write for write, _ in required))
    # A wrong run is tried in every pairing, and a query that runs out of time fails right runs too.
    pairings = math.prod(map(math.factorial, Counter((t.table.name, *sql.tests(t)) for t in targets).values()))
    if pairings > MAX_PAIRINGS or len(targets) > MAX_JOINED:
        return Links(is_whole=False)
    query = _query(world, expectation, sql, targets, writes)
    if len(query) > MAX_CHARACTERS:
        return Links(is_whole=False)
    return Links((query, "equals", 1), writes, is_whole=len(required) == len(references))


def _references(world: str, expectation: Expectation, sql: OutcomeSql) -> list[tuple[Write | None, Write]]:
    """Each with the write that makes it, or None if it is the condition of an allowed write."""
    found: list[tuple[Write | None, Write]] = [
        (write, target)
        for write in expectation.writes
        if write.world == world
        for cell in write.cells.values()
        for target in dict(expectation.targets(write, cell))
    ]
    values = [str(c.value) for allowed in expectation.allowed if allowed.world == world for c in allowed.conditions]
    found += [(None, expectation.generated[value][0]) for value in values if value in expectation.generated]
    found = [(write, target) for write, target in found if target.world == world and target in sql.twins]
    # For a lone reference, any of the twins will do.
    counts = Counter(sql.twins[target][0] for _, target in found)
    return [(write, target) for write, target in found if counts[sql.twins[target][0]] > 1]


def _query(world: str, expectation: Expectation, sql: OutcomeSql, targets: list[Write], writes: list[Write]) -> str:
    aliases = {target: f"new_row_{number}" for number, target in enumerate(targets, 1)}
    ids = {write: sql_name(column) for write, column in expectation.generated.values()}
    inner = sql.with_aliases(aliases)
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
