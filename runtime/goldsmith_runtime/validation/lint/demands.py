"""Find faults in the author's demands."""

from collections.abc import Iterator

from goldsmith_runtime.english import counted, listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.cells import meets
from goldsmith_runtime.judging.conditions import column_of, where_sql
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.rows import table_in
from goldsmith_runtime.results import Finding, Place
from goldsmith_runtime.task_file.spec import AllowedWrite, AnyRow
from goldsmith_runtime.validation.fixes import demand_cell, fix


def demand_errors(grader: Grader) -> list[Finding]:
    """Report demands that cannot be applied, or that the gold itself does not meet."""
    task, findings = grader.task, list[Finding]()
    chosen = [(write, cell) for write in grader.gold.writes for cell in write.cells.values() if cell.chosen]
    if chosen:
        with grader.stage.branch():
            grader.stage.play(task.gold)
            findings += filter(None, (_cell_error(grader, write, cell) for write, cell in chosen))
    for index, allowed in enumerate(grader.gold.allowed):
        if fault := _fault_in_allowed(grader, allowed):
            rest = task.demands.model_copy(deep=True)
            del rest.allowed[index]
            message = f"An allowed extra write cannot be applied. {fault}"
            fixes = [fix(task, "Stop allowing it", demands=rest)]
            findings.append(Finding.error(f"verifier_error:allowed:{index}", message, Place("verifiers"), fixes))
    if task.demands.reply is not None and (fault := fault_in(task.reply, task.demands.reply, {})):
        message = f"The gold's own reply falls short of what you demand of a reply: it {fault}."
        reset = fix(
            task, "Take the facts from the gold's reply", demands=task.demands.model_copy(update={"reply": None})
        )
        key = "verifier_fails_on_gold:reply"
        findings.append(Finding.error(key, message, Place("verifiers"), [reset]))
    return findings


def _cell_error(grader: Grader, write: Write, cell: Cell) -> Finding | None:
    where = grader.explainer.cell(write, cell)
    try:
        if isinstance(cell.demand, AnyRow) and cell.column.references:
            where_sql(grader.stage.worlds[write.world].tables[cell.column.references.table], cell.demand.conditions)
        if meets(grader.stage.sessions[write.world], grader.gold, write, cell, cell.after, {}):
            return None
    except UserError as error:
        code, message = "verifier_error", f"What you demand of {where} cannot be applied. {error}"
    else:
        actual, demanded = grader.explainer.value(write, cell, cell.after), grader.explainer.demand(write, cell)
        code = "verifier_fails_on_gold"
        message = f"You demand that {where} is {demanded}, but in the gold it is {actual}."
    place = Place("verifiers", table=write.table.name, row=write.name, column=cell.column.name)
    reset = demand_cell(grader.task, "Demand what the gold does", write, cell.column.name, None)
    return Finding.error(f"{code}:{write.table.name}:{write.name}:{cell.column.name}", message, place, [reset])


def _fault_in_allowed(grader: Grader, allowed: AllowedWrite) -> str | None:
    if (table := table_in(grader.stage, allowed.world, allowed.table)) is None:
        return f"There is no table named {allowed.table} in {allowed.world}."
    try:
        where_sql(table, allowed.conditions)
        for name in allowed.columns:
            column_of(table, name)
    except UserError as error:
        return str(error)
    return None


def stale_demands(grader: Grader) -> Iterator[Finding]:
    task, first = grader.task, grader.stage.first_world
    tables = {write.identity: write.table for write in grader.gold.writes}
    kept, stale = [], []
    for row in task.demands.rows:
        table = tables.get((row.world or first, row.table, row.row))
        if table is None:
            stale += [f"{row.table} {row.row}"] if row.cells or row.optional else []
            continue
        stale += [f"{name} on {row.table} {row.row}" for name in row.cells if name not in table.columns]
        kept.append(row.model_copy(update={"cells": {n: cell for n, cell in row.cells.items() if n in table.columns}}))
    if stale:
        message = f"You set demands on {listed(stale)}, which the gold does not write. They have no effect."
        drop = fix(task, "Remove those demands", demands=task.demands.model_copy(update={"rows": kept}))
        yield Finding.warning("unused_demand", message, Place("verifiers"), [drop])


def stale_grounds(grader: Grader) -> Iterator[Finding]:
    """Report the steps that the reply is said to rest on, and that are gone or are not lookups."""
    task, chosen = grader.task, grader.task.demands.rests_on or []
    entries = {step.id: grader.stage.toolbox.find(step.name, step.world) for step in task.gold}
    kept = [step for step in chosen if (entry := entries.get(step)) and not entry.tool.writes]
    if len(kept) < len(chosen):
        steps = counted(len(chosen) - len(kept), "step that is", "steps that are")
        message = f"You say that the reply rests on {steps} no longer in the gold, or not a lookup. That has no effect."
        # An empty list would say that the reply needs no lookup, which the author never chose.
        label = "Keep only the other lookups" if kept else "Let Goldsmith choose the lookups"
        drop = fix(task, label, demands=task.demands.model_copy(update={"rests_on": kept or None}))
        yield Finding.warning("unused_demand:rests_on", message, Place("verifiers"), [drop])
