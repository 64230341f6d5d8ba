"""Where a task itself relies on rows that would be deleted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from authoring.data.sandboxed.deleting import delete_row
from authoring.following_values.records import rows_in
from goldsmith_runtime.engine import sql
from goldsmith_runtime.engine.definition import Reference, Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session, open_session
from goldsmith_runtime.engine.titles import listed_keys, search, titles
from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import Source
from goldsmith_runtime.validation.arguments import Slot, slots

ROWS_SEARCHED = 50

RowId = tuple[str, str]  # table and key


@sandboxed()
def uses_of(case: Case, world: str, name: str, key: str, deleted: dict[str, list[str]]) -> list[str]:
    """Say in a sentence each how the task uses the row `key` of the table `name`, and those `deleted` with it."""
    start, played = case.starts[world], _played(case)
    going = {(table, one) for table, keys in deleted.items() for one in keys}
    sources = [source for step in case.task.gold for source in step.sources.values()]
    with open_session(start) as session:
        tables, users, tenants = session.world.tables, session.world.user_table, session.world.tenant_table or ""

        def named(table: str, key: str) -> str:
            return quoted(titles(session, table, [key]).get(key, key))

        uses = []
        if start.user and (users, start.user) in going:
            uses.append(f"{named(users, start.user)} is the task’s acting user.")
        for tenant in start.tenants or ():
            if (tenants, tenant) in going:
                uses.append(f"The task keeps the rows of {named(tenants, tenant)}.")
        steps: dict[RowId, list[int]] = defaultdict(list)
        for number, step in enumerate(played, 1):
            if step.world == world:
                for row in sorted(going.intersection(_used_by(session, step, sources))):
                    steps[row].append(number)
        for (table, one), numbers in steps.items():
            verb = "use" if numbers[1:] else "uses"
            uses.append(f"{_gold_steps(numbers)} {verb} the {tables[table].noun} {named(table, one)}.")
    # A step can also need a row that it never mentions, such as a permission.
    if not uses and (numbers := _refused_without(case, world, name, key, played)):
        uses.append(f"{_gold_steps(numbers)} would be refused without it.")
    return uses


def _played(case: Case) -> list[PlayedStep]:
    if case.missing:
        return []
    with open_stage(case) as stage:
        return stage.play(case.task.gold)


def _refused_without(case: Case, world: str, name: str, key: str, played: list[PlayedStep]) -> list[int]:
    if not played:
        return []
    try:
        without = replace(case.starts[world], changes=delete_row(case.starts[world], name, key, None).changes)
    except UserError:  # It cannot be deleted this way, which the dialog says.
        return []
    again = _played(replace(case, starts=case.starts | {world: without}))
    return [n for n, (was, now) in enumerate(zip(played, again, strict=True), 1) if was.answer.ok and not now.answer.ok]


def _gold_steps(numbers: list[int]) -> str:
    return f"Gold step{'s' if numbers[1:] else ''} {listed(map(str, numbers))}"


def _used_by(session: Session, step: PlayedStep, sources: list[Source]) -> Iterator[RowId]:
    world = session.world
    if (tool := world.tools.get(step.name.removeprefix(f"{step.world}__"))) is None:
        return
    for slot in slots(tool.arguments, step.arguments):
        yield from _named_by(session, slot)
    if table := world.tables.get(tool.table):
        # Merely being among many in a list is no use of a row, unless a later step takes a value from it.
        records = list(rows_in(table, step.answer.result, []))
        taken = [source.path for source in sources if source.step == step.id]
        for path, record in records:
            if len(records) == 1 or any(one[: len(path)] == path for one in taken):
                yield table.name, table.key_of(record)
    for change in step.changes:
        if change.before:
            yield change.table, change.key
        for name, value in (change.after or {}).items():
            column = world.tables[change.table].columns[name]
            if value != (change.before or {}).get(name):
                yield from _referred(session, column.references, value) if column.references else ()
                yield from ((column.lists or "", key) for key in listed_keys(column, value))


def _named_by(session: Session, slot: Slot) -> Iterator[RowId]:
    if slot.argument.references:
        yield from _referred(session, slot.argument.references, slot.value)
    elif slot.argument.title_of and isinstance(slot.value, str):
        table, name = session.world.tables[slot.argument.title_of], slot.value.strip().casefold()
        rows = [row for row, title in search(session, table, slot.value, ROWS_SEARCHED) if title.casefold() == name]
        if row := _meant(session, rows):
            yield table.name, table.key_of(row)
            for column in table.references.keys() & table.title:  # the rows that give it that name
                yield from _referred(session, table.references[column], row[column])


def _referred(session: Session, reference: Reference, value: object) -> Iterator[RowId]:
    if isinstance(value, str | int) and str(value).isprintable():
        table = session.world.tables[reference.table]
        rows = session.rows(table.name, f"{sql.quoted(reference.column)} = ?", (str(value),), ROWS_SEARCHED)
        if row := _meant(session, rows):
            yield table.name, table.key_of(row)


def _meant(session: Session, rows: list[Row]) -> Row | None:
    """Choose among rows of one name the one in the acting user's tenant. Return None if that leaves several."""
    if rows[1:] and session.user and (tenant := session.world.tenant_column):
        rows = [row for row in rows if row.get(tenant) == session.user.get(tenant)]
    return rows[0] if len(rows) == 1 else None
