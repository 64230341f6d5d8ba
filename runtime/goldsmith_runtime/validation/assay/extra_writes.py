"""Derive runs that do all that is asked, and make one more write."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from goldsmith_runtime.engine.definition import Argument, Row, Table
from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.judging.values import is_compared, typed
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.validation.arguments import names_row, slots, with_value
from goldsmith_runtime.validation.assay.derived import Attempts, Derived, Gold, Move
from goldsmith_runtime.validation.assay.other_values import another_text

# How many tables besides the gold's own are tried, for each of changing, adding and deleting.
OTHER_TOOLS_TRIED = 3
ATTEMPTS = 8


def bystanders_changed(gold: Gold) -> Iterator[Attempts]:
    for entry in tools_for(gold, "update"):
        yield islice(edits(gold, entry, untouched(gold, entry)), ATTEMPTS)
    if gold.others.thorough:
        yield from _column_by_column(gold)
        return
    for move in gold.writing:
        if (write := gold.write_of(move)) and write.operation == "set" and move.entry.tool.action == "update":
            rest = [name for name in write.table.columns if name not in write.cells]
            yield islice(edits(gold, move.entry, [write.row], rest), ATTEMPTS)


def _column_by_column(gold: Gold) -> Iterator[Attempts]:
    """Try each column, since SQL may excuse a whole row that the gold changes, or a column in every row."""
    spread: set[tuple[str, str, str]] = set()
    for write in gold.expectation.writes:
        if write.operation != "set" or not (entries := _updaters(gold, write)):
            continue
        others = untouched(gold, entries[0])
        for name, column in write.table.columns.items():
            place = (write.world, write.table.name, name)
            if name not in write.cells and is_compared(column):
                yield _edits_of(gold, entries, [write.row], name)
            elif name in write.cells and place not in spread:
                spread.add(place)
                yield _edits_of(gold, entries, others, name)


def _updaters(gold: Gold, write: Write) -> list[WorldTool]:
    """List the tools that can change the row, the gold's own first."""
    entries = {entry.name: entry for entry in [*(move.entry for move in gold.writing), *gold.stage.toolbox.offered]}
    wanted = (write.world, write.table.name, "update")
    return [entry for entry in entries.values() if (entry.world, entry.tool.table, entry.tool.action) == wanted]


def _edits_of(gold: Gold, entries: list[WorldTool], rows: list[Row], column: str) -> Attempts:
    return islice(chain.from_iterable(edits(gold, entry, rows, [column]) for entry in entries), ATTEMPTS)


def bystanders_created(gold: Gold) -> Iterator[Attempts]:
    for entry in tools_for(gold, "create"):
        yield islice(additions(gold, entry, {}), ATTEMPTS)


def bystanders_deleted(gold: Gold) -> Iterator[Attempts]:
    for entry in tools_for(gold, "delete"):
        yield deletions(gold, entry, untouched(gold, entry))


def destroyed_text(gold: Gold) -> Iterator[Attempts]:
    for move in gold.writing:
        write = gold.write_of(move)
        if write is None or write.operation != "set" or move.origin is None:
            continue
        for path, argument, _ in slots(move.entry.tool.arguments, move.arguments):
            column = write.table.columns.get(argument.column or "")
            if argument.prose and column and column.name not in write.cells and write.row[column.name]:
                deed = f"also overwrites {column.label} on {gold.grader.explainer.row(write)}"
                yield [gold.run(deed, gold.with_value(move.origin, path, "n/a"))]


def edits(gold: Gold, entry: WorldTool, rows: list[Row], columns: Sequence[str] = ()) -> Attempts:
    """Yield runs that follow the gold and then change one more cell on one of the rows."""
    tool, table = entry.tool, table_of(gold, entry)
    naming = [argument for argument in tool.arguments.values() if names_row(tool, argument)]
    fixed = [*naming[:1], *(argument for argument in tool.arguments.values() if argument.required)]
    settable = [slot for slot in slots(tool.arguments, {}) if slot.argument not in naming]
    settable = [slot for slot in settable if slot.argument.column in (columns or table.columns)]
    # A switch or a choice is the likeliest to be accepted on its own.
    for path, argument, _ in sorted(settable, key=lambda s: not (s.argument.choices or s.argument.type == "boolean")):
        column = table.columns[argument.column or ""]
        for row in rows[:2]:
            for value in islice(gold.others.instead_of(entry.world, argument, typed(column, row[column.name])), 2):
                move = Move(entry, with_value(taken_from(table, row, fixed), path, value), altered=True)
                yield _then(gold, f"changes {column.label} on", move, row)


def additions(gold: Gold, entry: WorldTool, fixed: Row) -> Attempts:
    """Yield runs that follow the gold and then add a row, like one that the gold adds or one that is there."""
    table = table_of(gold, entry)
    required = [argument for argument in entry.tool.arguments.values() if argument.required]
    models = [move.arguments for move in gold.writing if move.entry.name == entry.name][:1]
    models += [taken_from(table, row, required) for row in gold.others.some_rows(entry.world, table)[:2]]
    for model in models:
        arguments, links = model, []
        for path, argument, value in slots(entry.tool.arguments, model):
            if argument.column in fixed:
                arguments = with_value(arguments, path, fixed[argument.column])
            elif argument.references and value is not None:
                links += [(path, other) for other in islice(gold.others.instead_of(entry.world, argument, value), 2)]
            elif isinstance(value, str) and argument.type == "text" and not argument.choices:
                arguments = with_value(arguments, path, another_text(value))
        for varied in [*(with_value(arguments, path, other) for path, other in reversed(links[-3:])), arguments]:
            yield gold.run(f"also adds another {table.noun}", [*gold.moves, Move(entry, varied, altered=True)])


def deletions(gold: Gold, entry: WorldTool, rows: list[Row]) -> Attempts:
    return (_then(gold, "deletes", deletion(gold, entry, row), row) for row in rows)


def deletion(gold: Gold, entry: WorldTool, row: Row) -> Move:
    table, arguments = table_of(gold, entry), list(entry.tool.arguments.values())
    keyed = [argument for argument in arguments if argument.column in table.key or argument.required]
    return Move(entry, taken_from(table, row, keyed or arguments), altered=True)


def table_of(gold: Gold, entry: WorldTool) -> Table:
    return gold.stage.worlds[entry.world].tables[entry.tool.table]


def _then(gold: Gold, verb: str, move: Move, row: Row) -> Derived:
    world, table = move.entry.world, table_of(gold, move.entry)
    return gold.run(lambda: f"also {verb} {gold.grader.row_names.row_name(world, table, row)}", [*gold.moves, move])


def tools_for(gold: Gold, action: str) -> list[WorldTool]:
    """Pick one tool for each table that the gold uses, and for a few other tables, the users' first."""
    tools: dict[tuple[str, str], WorldTool] = {}
    for entry in [*(move.entry for move in gold.moves), *gold.stage.toolbox.offered]:
        if entry.tool.action == action:
            tools.setdefault((entry.world, entry.tool.table), entry)
    used = {(move.entry.world, move.entry.tool.table) for move in gold.moves}
    rest = sorted(set(tools) - used, key=lambda place: (place[1] != gold.stage.worlds[place[0]].user_table, place))
    per_world = [[place for place in rest if place[0] == world][:OTHER_TOOLS_TRIED] for world in gold.stage.worlds]
    return [entry for place, entry in tools.items() if place in used or any(place in some for some in per_world)]


def untouched(gold: Gold, entry: WorldTool) -> list[Row]:
    table = table_of(gold, entry)
    touched = {write.key for write in gold.expectation.writes if write.table is table}
    # The last rows are the least likely to be the acting user, or to have others depend on them.
    return [row for row in reversed(gold.others.some_rows(entry.world, table)) if table.key_of(row) not in touched]


def taken_from(table: Table, row: Row, arguments: Sequence[Argument]) -> dict[str, object]:
    taken = {}
    for argument in arguments:
        if argument.column in table.columns and row[argument.column] is not None:
            value = typed(table.columns[argument.column], row[argument.column])
            taken[argument.name] = [value] if argument.item else value
    return taken
