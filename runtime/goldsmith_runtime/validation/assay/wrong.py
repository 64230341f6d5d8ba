"""Derive runs that leave out or get wrong something that the task demands."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from goldsmith_runtime.english import counted
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.values import is_instant, is_number, typed
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.task_file.spec import OneOf, Prose, Range
from goldsmith_runtime.validation.arguments import Slot, names_row, slots
from goldsmith_runtime.validation.assay.derived import Attempts, Derived, Gold
from goldsmith_runtime.validation.assay.other_values import reworded, shifted, spoiled

CHOICES_TRIED = 8
NEW_ROWS_TRIED = 2


def nothing_done(gold: Gold) -> Iterator[Attempts]:
    yield [Derived(lambda: "does nothing", [], None)]


def stopping_early(gold: Gold) -> Iterator[Attempts]:
    for done, move in enumerate(gold.writing):
        deed = f"stops after {counted(done, 'write')}" if done else "only looks things up"
        yield [gold.run(deed, gold.moves[: gold.moves.index(move)], gold.write_of(move))]


def skipped_writes(gold: Gold) -> Iterator[Attempts]:
    for move in gold.writing:
        if write := gold.write_of(move):
            verb = {"create": "add", "set": "make its change to", "delete": "delete"}[write.operation]
            yield [gold.run(f"does not {verb} {gold.grader.explainer.row(write)}", gold.replacing(move.origin), write)]


def wrong_values(gold: Gold) -> Iterator[Attempts]:
    for write, cell, step, slot in gold.demanded_cells:
        # Nobody told the agent what an "untold" cell should hold, so no value of it is wrong for certain.
        if isinstance(cell.demand, Prose) or slot.argument.prose or cell.leeway == "untold":
            continue
        for values in _mistakes(gold, write, cell, slot):
            yield (with_cell(gold, write, cell, step, slot, value) for value in values)
        if slot.value is not None and not slot.argument.required:
            yield [with_cell(gold, write, cell, step, slot, None)]


def _mistakes(gold: Gold, write: Write, cell: Cell, slot: Slot) -> list[list[object]]:
    """Return a list of values for each mistake. Of each list, only the first that the tools accept is graded."""
    if isinstance(cell.demand, Range):
        return [[value] for value in _just_outside(cell, cell.demand)]
    argument, right = slot.argument, slot.value if slot.value is not None else cell.after
    values = list(gold.others.instead_of(write.world, argument, right))
    if argument.choices and (slot.value is not None or gold.others.thorough):
        # A verifier may accept some of the wrong choices and not others.
        return [[value] for value in values[:CHOICES_TRIED]]
    if argument.references and slot.value is not None:
        return []
    accepted = [right, *(cell.demand.values if isinstance(cell.demand, OneOf) else [])]
    accepted = [typed(cell.column, value) if is_number(cell.column) else value for value in accepted]
    if gold.others.thorough and (sides := gold.others.around(argument, accepted)):
        return [sides[0] + values, *sides[1:]]
    return [values]


def look_alikes(gold: Gold) -> Iterator[Attempts]:
    for write, cell, step, slot in gold.demanded_cells:
        if slot.argument.references and not slot.argument.choices and slot.value is not None:
            values = gold.others.instead_of(write.world, slot.argument, slot.value)
            yield (with_cell(gold, write, cell, step, slot, value) for value in values)
    for move in gold.writing:
        tool, subject = move.entry.tool, gold.write_of(move)
        for slot in slots(tool.arguments, move.arguments):
            if subject and move.origin and slot.value is not None and names_row(tool, slot.argument):
                yield _on_other_rows(gold, subject, move.origin, slot)


def mixed_up_rows(gold: Gold) -> Iterator[Attempts]:
    for write, cell, step, slot in gold.demanded_cells:
        origin = gold.expectation.origin(write.world, cell.column, slot.value)
        if origin and slot.argument.references:
            yield _on_other_new_rows(gold, write, cell, step, slot, *origin)


def _on_other_new_rows(
    gold: Gold, write: Write, cell: Cell, step: PlayedStep, slot: Slot, target: Write, column: str
) -> Attempts:
    """Yield runs that refer to another new row. The first rows are tried, as tools refuse those not yet made."""
    rows = (w for w in gold.expectation.writes if w.table is target.table and w.operation == "create")
    name = gold.grader.explainer.row
    for other in islice((row for row in rows if row not in (target, write)), NEW_ROWS_TRIED):
        taken = name(other) if name(other) != name(target) else f"another new {target.table.noun}"
        deed = f"sets {cell.column.label} on {name(write)} to {taken} instead of {name(target)}"
        yield replace(gold.run(deed, gold.with_value(step, slot.path, other.row[column]), write), cell=cell)


def _on_other_rows(gold: Gold, write: Write, step: PlayedStep, slot: Slot) -> Attempts:
    if (target := slot.argument.references) is None:
        return
    table = gold.stage.worlds[write.world].tables[target.table]
    meant = gold.grader.explainer.row(write) if table is write.table else "the right one"
    for row in gold.others.look_alikes(write.world, target, slot.value):
        name = gold.grader.row_names.row_name(write.world, table, row)
        yield gold.run(f"takes {name} for {meant}", gold.with_value(step, slot.path, row[target.column]), write)


def wrong_prose(gold: Gold) -> Iterator[Attempts]:
    for write, cell, step, slot in gold.demanded_cells:
        if not isinstance(slot.value, str):
            continue
        texts = []
        if isinstance(cell.demand, Prose):
            texts = list(spoiled(slot.value, cell.demand))
        elif slot.argument.prose:
            texts = [("is not in the words given", reworded(slot.value))]
        if cell.keeps_old_text:
            texts.append(("drops the text that was there", slot.value.replace(str(cell.before), "")))
        for fault, text in texts:
            deed = f"writes {gold.grader.explainer.cell(write, cell)} so that it {fault}"
            yield [replace(gold.run(deed, gold.with_value(step, slot.path, text), write), cell=cell)]


def done_twice(gold: Gold) -> Iterator[Attempts]:
    for move in gold.writing:
        if move.entry.tool.action == "create":
            table = gold.stage.worlds[move.entry.world].tables[move.entry.tool.table]
            again = replace(move, origin=None, altered=True)
            yield [gold.run(f"adds the same {table.noun} twice", [*gold.moves, again])]


def wrong_replies(gold: Gold) -> Iterator[Attempts]:
    facts = gold.expectation.reply
    if facts is None or gold.reply is None:
        return
    yield [gold.saying("says nothing at the end", None)]
    for fault, text in spoiled(gold.reply, facts):
        yield [gold.saying(f"gives a reply that {fault}", text)]


def false_claims(gold: Gold) -> Iterator[Attempts]:
    if gold.expectation.reply and gold.writing:
        looking = [move for move in gold.moves if not move.entry.tool.writes]
        yield [gold.run("claims success and changes nothing", looking, gold.write_of(gold.writing[0]))]


def with_cell(gold: Gold, write: Write, cell: Cell, step: PlayedStep, slot: Slot, value: object) -> Derived:
    """Derive a run that puts another value in one cell."""
    explainer = gold.grader.explainer

    def deed() -> str:
        where = explainer.cell(write, cell)
        if value is None:
            return f"does not set {where}"
        spelt = str(value).removesuffix("T00:00:00") if cell.column.date_only else value
        new = gold.grader.row_names.value(write.world, cell.column, spelt)
        old = "leaving it empty" if cell.after is None else explainer.value(write, cell, cell.after)
        return f"sets {where} to {new} instead of {old}"

    return Derived(deed, gold.with_value(step, slot.path, value), gold.reply, write, cell)


def _just_outside(cell: Cell, demand: Range) -> list[object]:
    ends = [(typed(cell.column, end), by) for end, by in ((demand.low, -1), (demand.high, 1)) if end is not None]
    if is_instant(cell.column):
        return [shifted(end, by) for end, by in ends]
    return [end + by for end, by in ends if isinstance(end, int | float)]
