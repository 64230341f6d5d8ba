"""Derive runs that are right, but differ from the gold."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.judging.conditions import where_sql
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.rows import select_rows
from goldsmith_runtime.judging.values import is_instant, is_number, typed
from goldsmith_runtime.task_file.spec import AllowedWrite, AnyRow, Condition, Free, OneOf, Prose, Range
from goldsmith_runtime.validation.arguments import names_row
from goldsmith_runtime.validation.assay import extra_writes
from goldsmith_runtime.validation.assay.derived import Attempts, Derived, Gold, Move, new_ids
from goldsmith_runtime.validation.assay.other_values import reworded
from goldsmith_runtime.validation.assay.wrong import with_cell

ROWS_TRIED = 3


def other_orders(gold: Gold) -> Iterator[Attempts]:
    """Move each write as early as it can come, just after the writes whose new rows it uses."""
    lookups = [move for move in gold.moves if move not in gold.writing]
    needs: dict[int, set[int]] = {}
    makers: dict[str, int] = {}  # by generated id
    for number, move in enumerate(gold.writing):
        arguments = str(move.arguments)
        earlier = [maker for value, maker in makers.items() if value in arguments]
        changes = move.origin.changes if move.origin else []
        makers |= {str(value): number for _, value in new_ids(gold.stage, move.entry.world, changes)}
        needs[number] = {number}.union(*(needs[n] for n in earlier))
        order = sorted(range(len(gold.writing)), key=lambda n: n not in needs[number])
        if order != sorted(order):
            write = gold.write_of(move)
            first = f"deals with {gold.grader.explainer.row(write)}" if write else f"calls {move.entry.name}"
            yield [gold.run(f"{first} earlier than the gold does", [*lookups, *(gold.writing[n] for n in order)])]


def other_lookups(gold: Gold) -> Iterator[Attempts]:
    lookups = [replace(move, origin=None, exchanges=()) for move in gold.moves if not move.entry.tool.writes]
    grounds = gold.grader.answers[0].grounds.steps
    needed = [move for move in gold.moves if move.entry.tool.writes or (move.origin and move.origin.id in grounds)]
    if len(needed) < len(gold.moves):
        yield [
            gold.run("skips the lookups that its reply does not rest on" if grounds else "skips the lookups", needed)
        ]
    plain = (
        entry for entry in gold.stage.toolbox.offered if not any(a.required for a in entry.tool.arguments.values())
    )
    extra = lookups[:1] or [Move(entry, {}) for entry in plain if not entry.tool.writes][:1]
    if extra:
        yield [gold.run("looks up more than the gold does", [*extra, *gold.moves, *extra])]


def refused_calls(gold: Gold) -> Iterator[Attempts]:
    for move in gold.writing[:1]:
        slip = replace(move, arguments={}, origin=None)
        yield [gold.run(f"has a call to {move.entry.name} refused first", gold.replacing(move.origin, slip, move))]


def split_updates(gold: Gold) -> Iterator[Attempts]:
    for move in gold.writing:
        tool = move.entry.tool
        given = [argument for name, argument in tool.arguments.items() if move.arguments.get(name) is not None]
        parts = [argument.name for argument in given if not argument.required and not names_row(tool, argument)]
        if tool.action == "update" and len(parts) > 1:
            yield (_split(gold, move, name, parts) for name in parts)


def _split(gold: Gold, move: Move, first: str, parts: list[str]) -> Derived:
    one = {name: value for name, value in move.arguments.items() if name == first or name not in parts}
    two = {name: value for name, value in move.arguments.items() if name != first}
    halves = (replace(move, arguments=arguments, altered=True) for arguments in (one, two))
    return gold.run(f"makes one call to {move.entry.name} as two", gold.replacing(move.origin, *halves))


def other_wordings(gold: Gold) -> Iterator[Attempts]:
    for write, cell, step, slot in gold.demanded_cells:
        where = gold.grader.explainer.cell(write, cell)
        if isinstance(cell.demand, Prose) and isinstance(slot.value, str):
            old = str(cell.before) if cell.keeps_old_text and str(cell.before) in slot.value else ""
            text = f"{old} {reworded(slot.value.replace(old, ''))}".strip()
            yield [gold.run(f"words {where} differently", gold.with_value(step, slot.path, text), write)]
        elif (spelling := _respelt(cell, slot.value)) is not None:
            yield [gold.run(f"spells {where} as {spelling}", gold.with_value(step, slot.path, spelling), write)]
    if gold.reply:
        yield [gold.saying("words its reply differently", reworded(gold.reply))]


def _respelt(cell: Cell, value: object) -> object:
    if is_instant(cell.column) and isinstance(value, str):
        return value.replace("T", " ") if "T" in value else str(typed(cell.column, value)).replace(" ", "T")
    return float(value) if is_number(cell.column) and cell.column.type == "number" and type(value) is int else None


def freedoms(gold: Gold) -> Iterator[Attempts]:
    """Use each freedom that the demands give: other accepted values, optional writes and allowed writes."""
    for write, cell, step, slot in gold.settable_cells:
        if isinstance(cell.demand, Free) and cell.chosen:
            values = gold.others.instead_of(write.world, slot.argument, slot.value)
            yield (with_cell(gold, write, cell, step, slot, value) for value in values)
        for value in _other_right_values(gold, write, cell):
            yield [with_cell(gold, write, cell, step, slot, value)]
    for write in gold.expectation.writes:
        if write.optional:
            moves = [move for move in gold.moves if not any(move.origin is step for step in write.steps)]
            yield [gold.run(f"leaves out the optional write to {gold.grader.explainer.row(write)}", moves, write)]
    for allowed in gold.expectation.allowed:
        yield islice(_allowed_writes(gold, allowed), 4 * extra_writes.ATTEMPTS)


def _other_right_values(gold: Gold, write: Write, cell: Cell) -> list[object]:
    demand, target = cell.demand, cell.column.references
    values: list[object] = []
    if isinstance(demand, OneOf):
        values = demand.values
    elif isinstance(demand, Range):
        values = [end for end in (demand.low, demand.high) if end is not None]
    elif isinstance(demand, AnyRow) and target:
        table = gold.stage.worlds[write.world].tables[target.table]
        values = [row[target.column] for row in _rows_meeting(gold, write.world, table, demand.conditions)]
    return [other for value in values if (other := typed(cell.column, value)) != typed(cell.column, cell.after)]


def _rows_meeting(gold: Gold, world: str, table: Table, conditions: list[Condition]) -> list[Row]:
    return select_rows(gold.stage.sessions[world], table, f"WHERE {where_sql(table, conditions)}", [], ROWS_TRIED)


def _allowed_writes(gold: Gold, allowed: AllowedWrite) -> Attempts:
    action = "update" if allowed.operation == "set" else allowed.operation
    for entry in gold.stage.toolbox.offered:
        if (entry.world, entry.tool.table, entry.tool.action) != (allowed.world, allowed.table, action):
            continue
        rows = _rows_meeting(gold, entry.world, extra_writes.table_of(gold, entry), allowed.conditions)
        if action == "create":
            fixed = {c.column: c.value for c in allowed.conditions if c.operator in ("is", "contains")}
            yield from extra_writes.additions(gold, entry, fixed)
        elif action == "update":
            yield from extra_writes.edits(gold, entry, rows, allowed.columns)
        else:
            yield from extra_writes.deletions(gold, entry, rows)


def alternatives(gold: Gold) -> Iterator[Attempts]:
    for number, (run, answer) in enumerate(zip(gold.grader.task.alternatives, gold.grader.answers[1:], strict=True), 1):
        found = ((gold.stage.toolbox.find(call.name, call.world), call) for call in run.calls)
        moves = [Move(entry, call.arguments, None, call.exchanges) for entry, call in found if entry]
        yield [replace(gold.run(f"gives accepted answer {number}", moves), reply=answer.expectation.gold_reply)]
