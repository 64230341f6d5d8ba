"""Work out what a right answer demands by default, from what its calls wrote and what the agent is told."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.judging.expectation import EXACT, FREE, Cell, Expectation, Write, facts_with_ids
from goldsmith_runtime.judging.prose.edits import holds_old, taken_out
from goldsmith_runtime.judging.prose.facts import is_id
from goldsmith_runtime.judging.prose.mentions import Mention
from goldsmith_runtime.judging.prose.proposal import Proposer
from goldsmith_runtime.judging.prose.words import codes_in
from goldsmith_runtime.judging.rows import values_around
from goldsmith_runtime.judging.values import (
    changed_columns,
    is_compared,
    is_generated,
    is_instant,
    is_plain_text,
    pieces,
    typed,
    with_ids,
)
from goldsmith_runtime.phrases import occurs, plain, spaced
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file import spec

# How far a ticking clock can get in one run.
LONGEST_RUN = timedelta(hours=1)
_TITLES = ("title", "subject", "summary")


def expect(
    stage: Stage, proposer: Proposer, steps: list[PlayedStep], reply: str | None, renamed: Mapping[str, str]
) -> Expectation:
    """Build the default expectation from steps that have just been played on the stage."""
    writes = []
    for world, changes in stage.changes().items():
        for change in changes:
            write = _write(stage, proposer, world, change, steps)
            if write.cells or write.operation != "set":
                writes.append(write)
    order = {step.id: number for number, step in enumerate(steps)}
    writes.sort(key=lambda write: order[write.steps[0].id] if write.steps else len(order))
    expectation = Expectation(steps, reply, writes, [], renamed=renamed)
    expectation.reply_checks = [
        facts_with_ids(v, renamed) for v in stage.task.verifiers if isinstance(v, spec.ReplyVerifier)
    ]
    _name_new_rows(expectation)
    _propose_mentions(stage, proposer, writes)
    _tell_twins_apart(expectation)
    if reply and not writes and stage.task.infeasible is None:
        expectation.value = proposer.value_asked_for(reply, _choices_seen(stage, steps))
    expectation.reply = _reply_facts(stage, proposer, expectation)
    return expectation


def _write(stage: Stage, proposer: Proposer, world: str, change: RowChange, played: list[PlayedStep]) -> Write:
    table, row = stage.worlds[world].tables[change.table], change.after or change.before or {}
    steps = [
        step
        for step in played
        if step.world == world and any(c.key == change.key and c.table == change.table for c in step.changes)
    ]
    if change.operation == "create":
        names = [
            name for name, column in table.columns.items() if is_compared(column) and not is_generated(table, column)
        ]
    else:
        names = changed_columns(table, change.before, row) if change.before and change.after else []
    write = Write(world, table, change.key, change.key, change.operation, row, steps)
    given = [value for step in steps for _, value in leaves(step.arguments)]
    left_out = _left_out(stage, write) if change.operation == "create" else set()
    for name in names:
        cell = Cell(table.columns[name], change.before[name] if change.before else None, row[name], EXACT)
        if cell.column.compare == "prose":
            _propose_prose(cell, proposer, given, is_new=change.operation == "create")
        elif stage.task.clock_ticks and is_instant(cell.column):
            cell.demand = _allow_for_ticks(cell, stage.task.clock, given)
        elif change.operation == "create" and _is_free_title(cell, proposer, given):
            cell.demand = spec.Prose()
        elif (name in left_out and _is_untold(cell, proposer)) or _is_tidied_away(cell, row, names, proposer):
            cell.leeway = "untold"
        cell.may_be_empty = change.operation == "create"
        write.cells[name] = cell
    return write


def _left_out(stage: Stage, write: Write) -> set[str]:
    """Name the columns of a new row that the call which made it could have filled, and that no call did."""
    filled, open_to_fill = set[str](), set[str]()
    for step in write.steps:
        if (entry := stage.toolbox.find(step.name, step.world)) and entry.tool.table == write.table.name:
            for name, argument in entry.tool.arguments.items():
                if step.arguments.get(name) is not None:
                    filled.add(argument.column or name)
                elif entry.tool.action == "create":
                    open_to_fill.add(argument.column or name)
    return open_to_fill - filled


def _is_untold(cell: Cell, proposer: Proposer) -> bool:
    """Say whether a cell only describes its row, and has a default that the user never asks for.

    An amount, a time, a switch or a reference that nobody asked for does something, and so is wrong.
    """
    if cell.after != cell.column.default or not (cell.column.choices or is_plain_text(cell.column)):
        return False
    return cell.after is None or not proposer.user_says(str(cell.after))


def _is_tidied_away(cell: Cell, row: Row, changed: list[str], proposer: Proposer) -> bool:
    """Say whether the gold, unasked, clears a cell as it takes the row out of the state that gave it meaning."""
    state = cell.column.only_while
    if not (state and cell.before and cell.after is None and state.column in changed) or state.holds_for(row):
        return False
    return not proposer.user_says(cell.column.label)


def _is_free_title(cell: Cell, proposer: Proposer, given: list[object]) -> bool:
    """Say whether a cell is a title that the gold made up. One that quotes an id is compared as it is, ids followed."""
    if cell.column.name not in _TITLES or not is_plain_text(cell.column) or cell.after not in given:
        return False
    return not any(map(is_id, codes_in(str(cell.after)))) and not proposer.is_dictated(str(cell.after))


def _propose_prose(cell: Cell, proposer: Proposer, given: list[object], *, is_new: bool) -> None:
    text, old = str(cell.after or ""), str(cell.before or "")
    if is_new and not is_given(text, given):
        # The gold had nothing to say here, and a new row has no old text to lose.
        cell.demand = FREE
    elif proposer.is_dictated(text.replace(old, "", 1) if holds_old(old, text) else text):
        cell.leeway = "dictated"
    elif text.strip():
        cell.demand = spec.Prose(avoids=taken_out(old, text))


def is_given(text: str, arguments: list[object]) -> bool:
    """Say whether a text came from the values of a run's arguments, and was not just written by a tool."""
    return any(isinstance(value, str) and value.strip() and value.strip() in text for value in arguments)


def _propose_mentions(stage: Stage, proposer: Proposer, writes: list[Write]) -> None:
    """Demand of a text each fact that the request asks to have written, if no other row of the gold records it."""

    @cache
    def recorded() -> str:
        rows = (values_around(stage.sessions[write.world], write.table, write.row) for write in writes)
        return spaced(" ; ".join(value for values in rows for value in values))

    def is_recorded_elsewhere(mention: Mention, write: Write) -> bool:
        texts = [str(cell.after) for other in writes if other is not write for cell in _texts_of(other)]
        return any(occurs(form, text) for form in mention.forms for text in [recorded(), *map(spaced, texts)])

    for write in writes:
        # Where a subject repeats a fact of the message, the message is enough.
        for cell in _texts_of(write)[:1]:
            assert isinstance(cell.demand, spec.Prose)
            called_for = proposer.called_for(str(cell.after).replace(str(cell.before or ""), "", 1))
            cell.demand.mentions = [each.demand for each in called_for if not is_recorded_elsewhere(each, write)]


def _texts_of(write: Write) -> list[Cell]:
    """List the cells that the gold words freely, the longest first."""
    cells = [cell for cell in write.cells.values() if isinstance(cell.demand, spec.Prose)]
    return sorted(cells, key=lambda cell: -len(str(cell.after)))


def _tell_twins_apart(expectation: Expectation) -> None:
    """Keep apart the new rows that differ only in their text, or one that is made twice would pass for both."""
    families: dict[tuple[object, ...], list[Write]] = {}
    for write in expectation.writes:
        if write.operation == "create":
            fixed = [
                (name, cell.after)
                for name, cell in write.cells.items()
                if cell.column.compare != "prose" and not cell.wording
            ]
            families.setdefault((write.world, write.table.name, *fixed), []).append(write)
    for family in families.values():
        for write in family if len(family) > 1 else ():
            write.twins = family
    for write in expectation.writes if any(write.twins for write in expectation.writes) else ():
        texts = sorted((c for c in write.cells.values() if c.wording), key=lambda cell: -len(str(cell.after)))
        for cell in texts:
            ids = [piece for piece in dict.fromkeys(pieces(str(cell.after))) if piece in expectation.generated]
            # Only these ids tell which of the alike rows a text is about.
            telling = [one for one in ids if write.twins or expectation.made(write.world, one)[0].twins]
            if telling and isinstance(cell.demand, spec.Prose):
                cell.demand.mentions += telling
                break
            if others := {plain(twin.row[cell.column.name]) for twin in write.twins} - {plain(cell.after)}:
                cell.twin_texts = frozenset(others)
                break


def _allow_for_ticks(cell: Cell, clock: str, given: list[object]) -> spec.CellDemand:
    """Accept a range for a time read from a ticking clock, since it depends on how many calls came first."""
    start = typed(cell.column, clock)
    end = typed(cell.column, datetime.fromisoformat(start) + LONGEST_RUN)
    value = typed(cell.column, cell.after)
    from_clock = isinstance(value, str) and start <= value <= end and all(typed(cell.column, g) != value for g in given)
    return spec.Range(low=start, high=end) if from_clock else EXACT


def _name_new_rows(expectation: Expectation) -> None:
    made = Counter[tuple[str, str]]()
    for write in expectation.writes:
        if write.operation != "create":
            continue
        makers = (s.id for s in write.steps if any(c.key == write.key and c.before is None for c in s.changes))
        step = next(makers, write.key)
        made[step, write.table.name] += 1
        write.name = f"@{step}" + (f".{made[step, write.table.name]}" if made[step, write.table.name] > 1 else "")
        for name, column in write.table.columns.items():
            if is_generated(write.table, column) and (value := write.row[name]) is not None:
                token = value if isinstance(value, str) else f"{write.world}.{write.table.name}.{value}"
                expectation.generated[token] = (write, name)
                expectation.by_world.setdefault(write.world, {})[token] = (write, name)


def _reply_facts(stage: Stage, proposer: Proposer, expectation: Expectation) -> spec.Facts | None:
    task, reply = stage.task, expectation.gold_reply
    is_gold_reply = reply in (task.reply, task.reply and with_ids(task.reply, expectation.renamed))
    if task.demands.reply is not None and is_gold_reply:
        return facts_with_ids(task.demands.reply, expectation.renamed)
    checks = expectation.reply_checks
    if is_gold_reply and checks and all(map(has_facts, checks)):
        # The author has already said what matters in the reply.
        return spec.Facts(
            mentions=[mention for check in checks for mention in check.mentions],
            avoids=[phrase for check in checks for phrase in check.avoids],
            claims=[claim for check in checks for claim in check.claims][: spec.MAX_CLAIMS],
        )
    if not reply or not reply.strip():
        return None
    if task.infeasible is not None:
        return proposer.for_refusal(reply)
    if expectation.writes and not checks:
        return None
    # A status, a team or a time of day has other right names.
    asked = expectation.value.mentions if expectation.value else []
    return spec.Facts(mentions=[each.demand for each in asked if each.kind in ("person", "id", "number", "date")])


def _choices_seen(stage: Stage, steps: list[PlayedStep]) -> list[str]:
    tables = [table for world in stage.worlds.values() for table in world.tables.values()]
    choices = {
        (column.name, choice) for table in tables for column in table.columns.values() for choice in column.choices
    }
    seen = [(path[-1], value) for step in steps for path, value in leaves(step.answer.result) if path]
    return list(dict.fromkeys(str(value).replace("_", " ").lower() for name, value in seen if (name, value) in choices))
