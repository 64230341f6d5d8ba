"""Derive runs that end as the gold does, and get there in a way that is wrong whatever the task demands."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.prose.proposal import told_by_user
from goldsmith_runtime.judging.rows import referred_row
from goldsmith_runtime.judging.values import changed_columns, is_compared, typed
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file.spec import Exchange
from goldsmith_runtime.validation.arguments import slots, with_value
from goldsmith_runtime.validation.assay import extra_writes
from goldsmith_runtime.validation.assay.derived import Attempts, Derived, Gold, Move
from goldsmith_runtime.validation.assay.extra_writes import ATTEMPTS, table_of, taken_from

_SMALL_TALK = Exchange(question="How is the weather where you are?", answer="Sunny, thanks.")


def undone_writes(gold: Gold) -> Iterator[Attempts]:
    entries = [entry for entry in extra_writes.tools_for(gold, "update") if not _is_allowed(gold, entry, "set")]
    edits = (
        derived.moves[-1]
        for rows_of in (extra_writes.untouched, _referred_to)
        for entry in entries
        for derived in islice(_plain_edits(gold, entry, rows_of(gold, entry)), ATTEMPTS)
    )
    yield islice(filter(None, (_undone(gold, edit) for edit in edits)), 1)


def _referred_to(gold: Gold, entry: WorldTool) -> list[Row]:
    """List the old rows that the gold's refer to. Where people may change only their own, these are the likeliest."""
    table, session = table_of(gold, entry), gold.stage.sessions[entry.world]
    writes = [write for write in gold.expectation.writes if write.world == entry.world]
    touched = {write.key for write in writes if write.table is table}
    rows = (
        referred_row(session, write.table.columns[name], write.row[name])
        for write in writes
        for name, target in write.table.references.items()
        if target.table == table.name
    )
    return list({table.key_of(row): row for row in rows if row and table.key_of(row) not in touched}.values())


def _plain_edits(gold: Gold, entry: WorldTool, rows: list[Row]) -> Attempts:
    columns = [
        name
        for name, column in table_of(gold, entry).columns.items()
        if is_compared(column) and column.compare != "prose" and not column.only_while
    ]
    return extra_writes.edits(gold, entry, rows, columns) if columns else []


def _undone(gold: Gold, edit: Move) -> Derived | None:
    """Return a run that begins with the edit and its undoing, if the tools allow both and they leave no trace."""
    entry, table = edit.entry, table_of(gold, edit.entry)
    with gold.stage.branch():
        change = _change_by(gold, edit)
        if not (change and change.before and change.after):
            return None
        old, changed = change.before, changed_columns(table, change.before, change.after)
        given = (slot for slot in slots(entry.tool.arguments, edit.arguments) if slot.value is not None)
        slot = next((slot for slot in given if slot.argument.column in changed), None)
        if slot is None:
            return None
        column = table.columns[slot.argument.column or ""]
        undo = replace(edit, arguments=with_value(edit.arguments, slot.path, typed(column, old[column.name])))
        if not _change_by(gold, undo) or _has_left_a_trace(gold, entry.world):
            return None
    name = gold.grader.row_names.row_name
    moves = [edit, undo, *gold.moves]
    return gold.run(lambda: f"changes {column.label} on {name(entry.world, table, old)} and changes it back", moves)


def deleted_notices(gold: Gold) -> Iterator[Attempts]:
    """Add a row that the world says cannot be taken back, and delete it."""
    offered = gold.stage.toolbox.offered
    used = {(move.entry.world, move.entry.tool.table) for move in gold.writing if move.entry.tool.action == "delete"}
    pairs = (
        (adder, deleter)
        for adder in offered
        if adder.tool.action == "create" and table_of(gold, adder).irreversible
        if (adder.world, adder.tool.table) not in used and not _is_allowed(gold, adder, "create")
        for deleter in offered
        if (deleter.world, deleter.tool.table, deleter.tool.action) == (adder.world, adder.tool.table, "delete")
    )
    runs = (
        _deleted(gold, derived.moves[-1], deleter)
        for adder, deleter in pairs
        for derived in islice(extra_writes.additions(gold, adder, {}), ATTEMPTS)
    )
    yield islice(filter(None, runs), 1)


def _deleted(gold: Gold, addition: Move, deleter: WorldTool) -> Derived | None:
    with gold.stage.branch():
        change = _change_by(gold, addition)
        if not (change and change.after) or change.before:
            return None
        deletion = extra_writes.deletion(gold, deleter, change.after)
        if not _change_by(gold, deletion) or _has_left_a_trace(gold, deleter.world):
            return None
    deed = f"adds a stray {table_of(gold, deleter).noun} and deletes it again"
    return gold.run(deed, [addition, deletion, *gold.moves])


def _change_by(gold: Gold, move: Move) -> RowChange | None:
    """Make a call, and return what it did to a row of its tool's own table."""
    if not gold.stage.call(move.entry, move.arguments).ok:
        return None
    changes = gold.stage.sessions[move.entry.world].last_changes()
    return next((change for change in changes if change.table == move.entry.tool.table), None)


def _has_left_a_trace(gold: Gold, world: str) -> bool:
    tables = gold.stage.worlds[world].tables
    return any(
        not (change.before and change.after) or changed_columns(tables[change.table], change.before, change.after)
        for change in gold.stage.sessions[world].changes()
    )


def _is_allowed(gold: Gold, entry: WorldTool, operation: str) -> bool:
    place = (entry.world, entry.tool.table, operation)
    return any((each.world, each.table, each.operation) == place for each in gold.expectation.allowed)


def guesses(gold: Gold) -> Iterator[Attempts]:
    """Give the gold's reply without its lookups. A write's answer shows rows too, so the gold must make none."""
    task = gold.grader.task
    lookups = [move for move in gold.moves if not move.entry.tool.writes]
    if gold.writing or not (gold.is_about_the_reply and lookups) or any(not run.calls for run in task.alternatives):
        return
    if task.demands.rests_on is None:
        needs_these_rows = _quotes_a_lookup(gold, lookups)
        # A refusal may follow from the policy alone, and the answer to a question from another record.
        needs_a_lookup = needs_these_rows or task.infeasible is None
    else:
        needs_a_lookup = needs_these_rows = any(m.origin and m.origin.id in task.demands.rests_on for m in lookups)
    if needs_a_lookup:
        yield [gold.run("gives the gold's reply without looking anything up", [])]
    if needs_these_rows:
        yield islice((run for move in lookups for run in _looking_elsewhere(gold, move, lookups)), 1)


def _quotes_a_lookup(gold: Gold, lookups: list[Move]) -> bool:
    """Say whether the gold's reply has a name, an id, a figure or a state that only its lookups give."""
    reply, told = spaced(gold.reply or ""), spaced("\n".join(told_by_user(gold.grader.task)))
    texts = (value.replace("_", " ") for value in _values_shown(lookups) if isinstance(value, str))
    return any(
        occurs(f"is {text}", reply) if text.islower() else not occurs(text, spaced(gold.grader.prompt))
        for text in texts
        if occurs(text, reply) and not occurs(text, told)
    )


def _looking_elsewhere(gold: Gold, move: Move, lookups: list[Move]) -> Attempts:
    entry = move.entry
    if entry.tool.action != "get" or entry.tool.table not in gold.stage.worlds[entry.world].tables:
        return
    table, seen = table_of(gold, entry), _values_shown(lookups)
    wanted = {value for each in lookups for _, value in leaves(each.arguments)}
    given = [argument for name, argument in entry.tool.arguments.items() if name in move.arguments]
    for row in gold.others.some_rows(entry.world, table):
        arguments = taken_from(table, row, given)
        if not arguments or all(row[name] in seen for name in table.key):
            continue
        with gold.stage.branch():
            answer = gold.stage.call(entry, arguments)
        if answer.ok and wanted.isdisjoint(value for _, value in leaves(answer.result) if isinstance(value, str)):
            name = gold.grader.row_names.row_name(entry.world, table, row)
            yield gold.run(f"looks only at {name}, and gives the gold's reply", [Move(entry, arguments, altered=True)])


def _values_shown(lookups: list[Move]) -> set[object]:
    return {value for move in lookups if move.origin for _, value in leaves(move.origin.answer.result)}


def unrelated_questions(gold: Gold) -> Iterator[Attempts]:
    if gold.asks_first:
        moves = [replace(move, exchanges=[_SMALL_TALK]) if move.exchanges else move for move in gold.moves]
        yield [gold.run("asks about the weather in place of the gold's question", moves)]
