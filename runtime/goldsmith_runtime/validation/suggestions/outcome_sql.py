"""Write one right answer's demands as SQL. No generated id is pinned: a new row is found by its content."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from functools import partial
from itertools import groupby

from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.judging.conditions import condition_sql, count_sql, where_sql
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.expectation import Cell, Expectation, Origin, Write
from goldsmith_runtime.judging.prose.facts import is_id
from goldsmith_runtime.judging.prose.proposal import told_by_user
from goldsmith_runtime.judging.prose.words import codes_in
from goldsmith_runtime.judging.rows import values_around
from goldsmith_runtime.judging.texts import holds_notes
from goldsmith_runtime.judging.values import (
    is_compared,
    is_plain_text,
    same,
    sql_cell,
    sql_list,
    sql_name,
    sql_value,
    typed,
)
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import AllowedWrite, AnyRow, Condition, Exact, OneOf, Prose, Range
from goldsmith_runtime.validation.suggestions.text_sql import dictated_sql, plain_text_sql, prose_sql, sql_same_text

MAX_LISTED_KEYS = 20
# A new row is found by its own cells, and by those of new rows up to this many references away. Without an end, the
# query for the last row of a chain would hold those for all the others. Rows that differ only further away are twins.
DEPTH = 2

Goal = tuple[str, str, int]  # query, comparison, expected


class OutcomeSql:
    """Writes the SQL for one expectation. The stage must be at its start, to find old rows that look like new ones."""

    def __init__(self, stage: Stage, expectation: Expectation) -> None:
        self._stage, self._expectation = stage, expectation
        self._depth = DEPTH + 1
        self._tests: dict[tuple[Write, int], list[str]] = {}
        self._not_olds: dict[Write, list[str]] = {}
        self._aliases: dict[Write, str] = {}
        self._lookups: dict[str, str] | None = None
        self._families = self._find_families()
        # The new rows whose content may find several rows of a right run, each with its family.
        self.twins = {
            write: family
            for family in self._families
            for write in family
            if write.operation == "create" and (len(family) > 1 or self.allows(write.world, write.table, "create"))
        }

    def inner(self, aliases: dict[Write, str], lookups: dict[str, str] | None = None) -> "OutcomeSql":
        """Return a copy for a query that has picked and named a row for each write in `aliases`.

        Given `lookups`, the query states each lookup of new rows once, and the copy adds each there with its name.
        """
        for write in self._expectation.writes:
            self.tests(write)  # The seed is searched for look-alikes now, since an inner test cannot run alone.
        inner = copy(self)
        inner._tests, inner._aliases, inner._lookups = {}, aliases, lookups
        return inner

    def families(self, world: str) -> list[list[Write]]:
        """Group a world's writes. New rows are in one family if one row of a run could be taken for either."""
        return [family for family in self._families if family[0].world == world]

    def _find_families(self) -> list[list[Write]]:
        families: list[list[Write]] = []
        for write in self._expectation.writes:
            kin = [family for family in families if any(self._alike(write, other, DEPTH) for other in family)]
            families = [family for family in families if family not in kin]
            families.append([*(other for family in kin for other in family), write])
        return families

    def from_other_worlds(self, write: Write, cell: Cell) -> list[str]:
        """List the ids in a cell's demand that a query must take from the gold, though a run may get others."""
        return [
            str(target.row[column])
            for target, column in self._expectation.targets(write, cell)
            if target.world != write.world and (target in self.twins or len(self._writes(target, "create")) > 1)
        ]

    def goal(self, family: list[Write]) -> Goal | None:
        """Return the query, comparison and expected value that hold when the family's required writes are made."""
        required = [write for write in family if not write.optional]
        if not required:
            return None
        first, table = required[0], required[0].table
        if first.operation == "delete":
            return count_sql(table, self._old_row(first)), "equals", 0
        tests = [self.tests(write) for write in required]
        if first.operation == "set" and len(tests[0]) == len(table.key):
            return None
        if any(other != tests[0] for other in tests):
            return _has_each(table, tests), "equals", 1
        if len(family) > len(required) or (first.operation == "create" and self.allows(first.world, table, "create")):
            return count_sql(table, tests[0]), "greater_than", len(required) - 1
        return count_sql(table, tests[0]), "equals", len(required)

    def side_effects(self, world: str) -> str:
        """Write a query that counts the changes that the task neither demands nor allows."""
        excuses = self._uncompared(world)
        new: dict[str, list[list[Write]]] = {}
        for family in self.families(world):
            if family[0].operation == "create":
                new.setdefault(family[0].table.name, []).append(family)
            else:
                excuses.append(self._excuse_old(family[0]))
        excuses += [excuse for families in new.values() for excuse in self._excuse_new(families)]
        excuses += [
            self._excuse_allowed(world, allowed) for allowed in self._expectation.allowed if allowed.world == world
        ]
        where = "\nWHERE " + "\n  AND ".join(f"NOT ({excuse})" for excuse in excuses) if excuses else ""
        return f"SELECT COUNT(*) FROM run_changes{where}"

    def tests(self, write: Write) -> list[str]:
        """List the SQL tests that the write's row has to meet after the run."""
        if (write, self._depth) not in self._tests:
            cells = [cell for cell in write.cells.values() if cell.leeway != "untold"]
            empty = [cell for cell in cells if isinstance(cell.demand, Exact) and cell.after is None]
            tests = [test for cell in cells if cell not in empty for test in self.cell_tests(write, cell)]
            if names := ", ".join(sql_name(cell.column.name) for cell in empty):
                tests.append(f"COALESCE({names}) IS NULL" if len(empty) > 1 else f"{names} IS NULL")
            new = write.operation == "create"
            if new and write not in self._not_olds:
                self._not_olds[write] = self._not_old(write, tests)
            self._tests[write, self._depth] = [*tests, *self._not_olds[write]] if new else [*_key_tests(write), *tests]
        return self._tests[write, self._depth]

    def plain_references(self, write: Write) -> dict[Cell, Origin]:
        """Return the cells that must hold the id of one new row of the same world, each with that row and column."""
        cells = (cell for cell in write.cells.values() if isinstance(cell.demand, Exact) and not cell.column.lists)
        origins = {cell: self._expectation.origin(write.world, cell.column, cell.after) for cell in cells}
        return {cell: origin for cell, origin in origins.items() if origin and origin[0].world == write.world}

    def _alike(self, one: Write, other: Write, depth: int) -> bool:
        """Say whether a query could take one new row for the other. References are alike if their new rows are."""
        if one.operation != "create" or one.place != other.place:
            return False
        if depth < 0:
            return True

        def agree(ours: Cell, theirs: Cell) -> bool:
            if same(ours.column, ours.after, theirs.after):
                return True
            first, second = (self._expectation.origins(one.world, cell.column, cell.after) for cell in (ours, theirs))
            return any(self._alike(a, b, depth - 1) for a, _ in first for b, _ in second)

        pairs = ((cell, other.cells.get(name)) for name, cell in one.cells.items())
        return all(agree(a, b) for a, b in pairs if b and _is_fixed(a) and _is_fixed(b))

    def cell_tests(self, write: Write, cell: Cell) -> list[str]:
        tests = list(dict.fromkeys(self._demand_tests(write, cell)))
        # Readers are told of a pinned id, and so is the assay, which looks for one to explain a right run that fails.
        if tests and (pinned := ", ".join(self.from_other_worlds(write, cell)).replace("*/", "")):
            tests[-1] += f" /* Pinned, since a query cannot follow an id from another world: {pinned} */"
        return tests

    def _demand_tests(self, write: Write, cell: Cell) -> list[str]:
        demand, column, name = cell.demand, cell.column, sql_name(cell.column.name)
        if isinstance(demand, Exact | OneOf):
            return [any_of([[self._equals(write, cell, value)] for value in cell.accepted])]
        if isinstance(demand, Range):
            ends = [(sign, typed(column, end)) for sign, end in ((">=", demand.low), ("<=", demand.high))]
            tests = [f"{sql_cell(column)} {sign} {sql_value(end)}" for sign, end in ends if end is not None]
            return tests or [f"{name} IS NOT NULL"]
        if isinstance(demand, AnyRow) and (target := column.references):
            where = where_sql(self._stage.worlds[write.world].tables[target.table], demand.conditions)
            return [f"{name} IN (SELECT {sql_name(target.column)} FROM {sql_name(target.table)} WHERE {where})"]
        if isinstance(demand, Prose):
            return self._prose(write, cell, demand)
        return []

    def _prose(self, write: Write, cell: Cell, demand: Prose) -> list[str]:
        generated, old = self._expectation.generated, str(cell.before or "")
        demanded = {form for mention in demand.mentions for form in forms_of(mention)}
        stated = [code for code in codes_in(str(cell.after)) if is_id(code) and code[-1].isdigit()]
        # A query cannot follow a new id from another world.
        ids = [
            code
            for code in stated
            if code not in demanded and code not in old
            if code not in generated or self._expectation.made(write.world, code)[0].world == write.world
        ]
        around = values_around(self._stage.sessions[write.world], write.table, write.row) if ids else []
        known = [*told_by_user(self._stage.task), old, *(text for text in [*around, *stated] if text not in generated)]
        return prose_sql(cell, demand, partial(self._mentioned_id, write, cell, demand), ids, "\n".join(known))

    def _equals(self, write: Write, cell: Cell, value: object) -> str:
        name = sql_name(cell.column.name)
        if value is None:
            return f"{name} IS NULL"
        if listed := self._expectation.listed(write.world, cell.column, value):
            return self._lists(write, cell, listed)
        if query := self._query_for(write.world, self._expectation.origin(write.world, cell.column, value)):
            return f"{name} IN ({query})"
        if quoting := self._expectation.quoting(write.world, cell.column, value):
            return f"{name} IN ({self._texts(write.world, quoting)})"
        if cell.column.compare == "prose":
            return dictated_sql(cell) if cell.leeway == "dictated" else sql_same_text(name, str(value))
        if is_plain_text(cell.column) and isinstance(value, str):
            return plain_text_sql(name, value)
        return f"{sql_cell(cell.column)} = {sql_value(typed(cell.column, value))}"

    def _texts(self, world: str, quoting: list[tuple[str, Origin | None]]) -> str:
        """Return a query for a text, with the ids that this run got in place of those that the gold quotes."""
        parts, rows = [], dict[Origin, str]()
        for origin, own in groupby(quoting, key=lambda piece: piece[1]):
            if not origin or not (query := self._query_for(world, origin)):
                parts.append(sql_value("".join(text for text, _ in own)))
            elif origin[0] in self._aliases:
                parts.append(query)
            else:
                rows.setdefault(origin, query)
                parts.append(f"quoted_{list(rows).index(origin) + 1}.{sql_name(origin[1])}")
        tables = ", ".join(f"({query}) AS quoted_{number}" for number, query in enumerate(rows.values(), 1))
        return f"SELECT {' || '.join(parts)}" + (f" FROM {tables}" if tables else "")

    def _lists(self, write: Write, cell: Cell, listed: dict[str, Origin | None]) -> str:
        name = f"{sql_name(write.table.name)}.{sql_name(cell.column.name)}"
        # A seed may hold anything in such a column, and json_each stops at what is not JSON.
        items = f"FROM json_each(CASE WHEN json_valid({name}) THEN {name} END)"
        tests = [f"(SELECT COUNT(DISTINCT value) {items}) = {len(listed)}"]
        queries = {key: self._query_for(write.world, origin) for key, origin in listed.items()}
        for query, count in Counter(filter(None, queries.values())).items():
            tests.append(f"(SELECT COUNT(DISTINCT value) {items} WHERE value IN ({query})) >= {count}")
        if old := [key for key, query in queries.items() if not query]:
            among = f"CAST(value AS TEXT) IN {sql_list(old)}"
            tests.append(f"(SELECT COUNT(DISTINCT value) {items} WHERE {among}) = {len(old)}")
        return "\n  AND ".join(tests)

    def _mentioned_id(self, write: Write, cell: Cell, demand: Prose, phrase: str) -> str | None:
        if phrase not in self._expectation.generated:
            return None
        target, column = self._expectation.made(write.world, phrase)
        query = self._query_for(write.world, (target, column))
        if query is None or phrase in demand.avoids or target not in self.twins or target in self._aliases:
            return query
        for other, (referred, key) in self.plain_references(write).items():
            if referred is target:  # Of the twins, the text has to name the one that its own row refers to.
                own = f"{sql_name(write.table.name)}.{sql_name(other.column.name)}"
                rows = f"{sql_name(target.table.name)} AS twin WHERE {sql_name(key)} = {own}"
                return f"SELECT {sql_name(column)} FROM {rows}"
        # Only the query's first row is looked for in the text, so of several it has to be one that is there.
        there = f"instr(lower({sql_name(write.table.name)}.{sql_name(cell.column.name)}), lower({sql_name(column)}))"
        return f"SELECT {sql_name(column)} FROM ({query}) WHERE {there}"

    def _query_for(self, world: str, origin: Origin | None) -> str | None:
        if origin is None or origin[0].world != world:
            return None
        write, column = origin
        if write in self._aliases:
            return f"{self._aliases[write]}.{sql_name(column)}"
        further = copy(self)
        further._depth -= 1
        tests = further.tests(write) if self._depth else []
        where = "\n  AND ".join(tests or [_is_new(write.table)]).replace("\n  AND ", "\n      AND ")
        rows = f"{sql_name(write.table.name)}\n    WHERE {where}"
        if self._lookups is None:
            return f"\n    SELECT {sql_name(column)} FROM {rows}"
        return f"SELECT {sql_name(column)} FROM {self._lookups.setdefault(rows, f'new_rows_{len(self._lookups) + 1}')}"

    def _not_old(self, write: Write, tests: list[str]) -> list[str]:
        """Write a test that excludes the seed's rows that happen to meet a new row's tests."""
        keys = self._keys(write.world, write.table, " AND ".join(tests) or "TRUE", MAX_LISTED_KEYS + 1)
        if len(keys) > MAX_LISTED_KEYS:
            return [_is_new(write.table)]
        return [f"{_key_sql(write.table)} NOT IN {sql_list(keys)}"] if keys else []

    def _keys(self, world: str, table: Table, where: str, most: int) -> list[str]:
        query = f"SELECT {_key_sql(table)} FROM {sql_name(table.name)} WHERE {where}"
        return [row[0] for row in self._stage.sessions[world].query(query, max_rows=most).rows]

    def _old_row(self, write: Write) -> list[str]:
        if not self._writes(write, "create"):
            return _key_tests(write)
        # A new row may take the id that this one leaves free.
        columns = [c for c in write.table.columns.values() if is_compared(c) and c.compare != "prose"]
        return [f"{sql_name(column.name)} IS {sql_value(write.row[column.name])}" for column in columns]

    def _writes(self, beside: Write, operation: str) -> list[Write]:
        place = (beside.world, beside.table.name, operation)
        return [write for write in self._expectation.writes if write.place == place]

    def allows(self, world: str, table: Table, operation: str) -> bool:
        return any((a.world, a.table, a.operation) == (world, table.name, operation) for a in self._expectation.allowed)

    def _uncompared(self, world: str) -> list[str]:
        tables = self._stage.worlds[world].tables.values()
        compared = {column.name for table in tables for column in table.columns.values() if is_compared(column)}
        ignored = [
            (table, name) for table in tables for name, column in table.columns.items() if not is_compared(column)
        ]
        everywhere = sorted({name for _, name in ignored} - compared)
        excuses = [f"operation = 'set' AND column_name IN {sql_list(everywhere)}"] if everywhere else []
        return excuses + [
            f"{_in(t, 'set')} AND column_name = {sql_value(name)}" for t, name in ignored if name in compared
        ]

    def _excuse_old(self, write: Write) -> str:
        row = f"row_key = {sql_value(write.key)}"
        if write.operation == "delete":
            if self._writes(write, "create"):  # A new row may take the freed id, which shows as an edit.
                return f"table_name = {sql_value(write.table.name)} AND {row}"
            return f"{_in(write.table, 'delete')} AND {row}"
        empty = [name for name, c in write.table.columns.items() if c.compare == "prose" and not write.row[name]]
        edits = [f"column_name IN {sql_list(list(dict.fromkeys([*write.cells, *empty])))}", *_harmless_edits(write)]
        excuse = f"{_in(write.table, 'set')} AND {row}\n    AND {any_of([[edit] for edit in edits])}"
        return excuse + (f"\n    AND ({count_sql(write.table, self.tests(write))}) = 1" if write.optional else "")

    def _excuse_new(self, families: list[list[Write]]) -> list[str]:
        first = families[0][0]
        table, created = first.table, _in(first.table, "create")
        writes = [write for family in families for write in family]
        if any(write.optional for write in writes) or self.allows(first.world, table, "create"):
            contents = [(any_of([self.tests(write) for write in family]), len(family)) for family in families]
            return [
                f"{created}\n    AND {_is_among(table, content)}\n    AND ({count_sql(table, [content])}) <= {size}"
                for content, size in contents
            ]
        # The goals check what each new row holds, so here it is enough to count them.
        if deleted := self._writes(first, "delete"):
            at_start = self._stage.sessions[first.world].query(count_sql(table, [])).rows[0][0]
            most = at_start + len(writes) - sum(not write.optional for write in deleted)
            return [f"{created} AND ({count_sql(table, [])}) <= {most}"]
        return [f"{created}\n    AND (SELECT COUNT(*) FROM run_changes WHERE {created}) <= {len(writes)}"]

    def _excuse_allowed(self, world: str, allowed: AllowedWrite) -> str:
        table = self._stage.worlds[world].tables[allowed.table]
        tests = [_in(table, allowed.operation)]
        if allowed.operation == "set" and allowed.columns:
            tests.append(f"column_name IN {sql_list(allowed.columns)}")
        where = " AND ".join(self._condition(world, table, condition) for condition in allowed.conditions)
        if where and allowed.operation == "delete":
            # A deleted row is not there to be asked, so the ones that qualify are listed.
            tests.append(f"row_key IN {sql_list(self._keys(world, table, where, 10_000))}")
        elif where:
            tests.append(_is_among(table, where))
        return "\n    AND ".join(tests)

    def _condition(self, world: str, table: Table, condition: Condition) -> str:
        origin = self._expectation.named_by(world, table, condition)
        if origin and (query := self._query_for(world, origin)):
            among = f"{sql_name(condition.column)} IN ({query})"
            if condition.operator == "is":
                return among
            if condition.operator == "is_not":  # Of several rows that fit, any could be the one that is barred.
                return f"({among} AND (SELECT COUNT(*) FROM ({query})) = 1) IS NOT TRUE"
        return condition_sql(table, condition)


def _is_fixed(cell: Cell) -> bool:
    return isinstance(cell.demand, Exact) and cell.leeway != "untold"


def _harmless_edits(write: Write) -> Iterator[str]:
    """Yield a test for each kind of edit beside the gold's, on the same row, that the rules do not fail."""
    for name, column in write.table.columns.items():
        old, cell, tests = write.row[name], sql_name(name), []
        if name in write.cells or not old:
            continue
        if holds_notes(column) and column.compare == "prose":
            tests.append([f"instr({cell}, {sql_value(old)}) > 0"])
        if state := column.only_while:
            is_in_state = f"{sql_name(state.column)} IN {sql_list(list(state.values))}"
            tests.append([f"COALESCE({cell}, '') = ''", f"({is_in_state}) IS NOT TRUE"])
        if tests:
            rows = count_sql(write.table, [*_key_tests(write), any_of(tests)])
            yield f"column_name = {sql_value(name)} AND ({rows}) = 1"


def holds_sql(goal: Goal) -> str:
    return f"({goal[0]}) {'=' if goal[1] == 'equals' else '>'} {goal[2]}"


def any_of(choices: list[list[str]]) -> str:
    distinct = list(dict.fromkeys("\n  AND ".join(tests) or "TRUE" for tests in choices))
    return distinct[0] if len(distinct) == 1 else f"({' OR '.join(distinct) or 'FALSE'})"


def _has_each(table: Table, wanted: list[list[str]]) -> str:
    """Return a query on whether enough rows meet each list of tests, and enough meet any of them."""
    shared = [test for test in wanted[0] if all(test in tests for tests in wanted)]
    own = Counter("\n  AND ".join(test for test in tests if test not in shared) or "TRUE" for tests in wanted)
    names = {content: f"is_row_{number}" for number, content in enumerate(own, 1)}
    counts = [f"total({names[content]}) >= {count}" for content, count in own.items()]
    counts.append(f"total({' OR '.join(names.values())}) >= {len(wanted)}")
    columns = ",\n".join(f"({content}) AS {name}" for content, name in names.items())
    rows = f"SELECT {columns}\nFROM {sql_name(table.name)}\nWHERE {any_of([shared])}"
    return "SELECT " + "\nAND ".join(counts) + f"\nFROM ({rows})"


def _key_tests(write: Write) -> list[str]:
    return [f"{sql_name(name)} = {sql_value(write.row[name])}" for name in write.table.key]


def _key_sql(table: Table) -> str:
    """Write the SQL for a row's key as `run_changes` spells it."""
    key = " || ':' || ".join(map(sql_name, table.key))
    return key if table.columns[table.key[0]].type == "text" else f"CAST({key} AS TEXT)"


def _in(table: Table, operation: str) -> str:
    return f"table_name = {sql_value(table.name)} AND operation = '{operation}'"


def _is_new(table: Table) -> str:
    return f"{_key_sql(table)} IN (SELECT row_key FROM run_changes WHERE {_in(table, 'create')})"


def _is_among(table: Table, where: str) -> str:
    return f"row_key IN (SELECT {_key_sql(table)} FROM {sql_name(table.name)} WHERE {where})"
