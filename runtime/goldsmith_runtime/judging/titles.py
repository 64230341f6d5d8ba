"""Collect the titles that pages show in place of ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.engine.titles import listed_keys, title_of, titles
from goldsmith_runtime.judging.rows import table_in
from goldsmith_runtime.results import PlayedStep, TitlesByWorld
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import AnyRow, Condition, OneOf, SqlVerifier

Key = tuple[str, str, object]  # world, table, key


def titles_for(stage: Stage, steps: list[PlayedStep]) -> TitlesByWorld:
    """Return the titles of the rows that the steps write, return or refer to, or that demands and verifiers name."""
    found: TitlesByWorld = {world: defaultdict(dict) for world in stage.worlds}
    wanted: dict[tuple[str, str], set[str]] = defaultdict(set)
    for step in steps:
        for change in step.changes:
            row = change.after or change.before or {}
            found[step.world][change.table][change.key] = title_of(stage.sessions[step.world], change.table, row)
    for world, table, key in [*(key for step in steps for key in _in_step(stage, step)), *_in_task(stage)]:
        wanted[world, table].add(str(key))
    for (world, table), keys in wanted.items():
        found[world][table].update(titles(stage.sessions[world], table, sorted(keys)))
    return {world: dict(tables) for world, tables in found.items()}


def _in_step(stage: Stage, step: PlayedStep) -> Iterator[Key]:
    entry, world = stage.toolbox.find(step.name, step.world), stage.worlds[step.world]
    if entry is None:
        return
    for path, value in leaves(step.arguments):
        argument = entry.tool.arguments.get(str(path[0]))
        if target := argument and (argument.item or argument).references:
            yield step.world, target.table, value
    if table := world.tables.get(entry.tool.table):
        cells = ((str(path[-1]), value) for path, value in leaves(step.answer.result) if path)
        yield from _in_cells(step.world, table, cells)
    for change in step.changes:
        for row in (change.before, change.after):
            yield from _in_cells(step.world, world.tables[change.table], (row or {}).items())


def _in_task(stage: Stage) -> Iterator[Key]:
    task, first = stage.task, stage.first_world
    named = [(allowed.world or first, allowed.table, allowed.conditions) for allowed in task.demands.allowed]
    for verifier in task.verifiers:
        if isinstance(verifier, SqlVerifier) and verifier.sentence:
            named.append((verifier.world or first, verifier.sentence.table, verifier.sentence.conditions))
    for row in task.demands.rows:
        table = table_in(stage, row.world, row.table)
        for name, demand in row.cells.items():
            if isinstance(demand, OneOf):
                named.append((row.world or first, row.table, [Condition(column=name, value=v) for v in demand.values]))
            elif isinstance(demand, AnyRow) and table and name in table.references:
                named.append((row.world or first, table.references[name].table, demand.conditions))
    for world, table_name, conditions in named:
        if table := table_in(stage, world, table_name):
            yield from _in_cells(world, table, ((condition.column, condition.value) for condition in conditions))


def _in_cells(world: str, table: Table, cells: Iterable[tuple[str, object]]) -> Iterator[Key]:
    for name, value in cells:
        column = table.columns.get(name)
        if column and column.lists:
            yield from ((world, column.lists, key) for key in listed_keys(column, value))
        if column and value is not None and (column.references or table.key == (name,)):
            yield world, column.references.table if column.references else table.name, value
