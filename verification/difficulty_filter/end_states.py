"""Telling whether two runs leave the worlds alike, whatever their new ids and the wording of their prose."""

import json
from collections.abc import Mapping, Sequence

from goldsmith_runtime.agent.setup import digest_of
from goldsmith_runtime.engine.definition import Column, World
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.values import changed_columns, is_compared, is_generated, typed
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import Run

# How far references between new rows are followed. They may form a ring.
DEPTH = 3


@sandboxed()
def end_states(case: Case, runs: Sequence[tuple[Run, list[str]]]) -> tuple[str, list[str]]:
    """Hash the gold's end state, and that of each run with the tools that it had."""
    with open_stage(case) as stage:
        with stage.branch():
            stage.play(case.task.gold)
            gold = end_state(stage.worlds, stage.changes())
        others = []
        for run, tools in runs:
            stage.toolbox = Toolbox(stage.worlds, tools)
            with stage.branch():
                stage.play(steps_of(run), offered_only=True)
                others.append(end_state(stage.worlds, stage.changes()))
        return gold, others


def end_state(worlds: Mapping[str, World], changes: Mapping[str, list[RowChange]]) -> str:
    return digest_of({name: _Content(worlds[name], rows).lines() for name, rows in changes.items()})


class _Content:
    def __init__(self, world: World, changes: list[RowChange]) -> None:
        self.world, self.changes = world, changes
        self.new_rows = {
            (change.table, name, change.after[name]): change
            for change in changes
            if change.before is None and change.after
            for name, column in world.tables[change.table].columns.items()
            if is_generated(world.tables[change.table], column)
        }

    def lines(self) -> list[str]:
        lines = []
        for change in self.changes:
            cells = self._cells(change, DEPTH)
            if cells or change.operation != "set":
                key = change.key if change.before else None
                lines.append(json.dumps([change.table, change.operation, key, cells], sort_keys=True, default=str))
        return sorted(lines)

    def _cells(self, change: RowChange, depth: int) -> dict[str, object]:
        table = self.world.tables[change.table]
        if change.after is None:
            return {}
        if change.before is not None:
            columns = [table.columns[name] for name in changed_columns(table, change.before, change.after)]
        else:
            compared = [column for column in table.columns.values() if is_compared(column)]
            columns = [column for column in compared if column.compare != "prose" and not is_generated(table, column)]
        return {column.name: self._value(column, change.after[column.name], depth) for column in columns}

    def _value(self, column: Column, value: object, depth: int) -> object:
        if column.compare == "prose":
            return bool(value)
        if column.references and (row := self.new_rows.get((column.references.table, column.references.column, value))):
            return self._cells(row, depth - 1) if depth else {}
        return typed(column, value)
