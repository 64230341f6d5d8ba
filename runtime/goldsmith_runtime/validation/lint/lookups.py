"""Find the lookup steps that would show an agent the values that the gold uses without looking them up."""

from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.english import listed
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.values import sql_name, typed
from goldsmith_runtime.results import Fix
from goldsmith_runtime.runs.sources import Path, leaves, source_key
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file.spec import Source, Step, TaskSpec
from goldsmith_runtime.task_file.step_ids import unused_step_ids
from goldsmith_runtime.validation.arguments import Slot
from goldsmith_runtime.validation.fixes import fix
from goldsmith_runtime.validation.lint.knowledge import Knowledge


@dataclass(frozen=True)
class Lookup:
    before: int  # the index of the gold step that needs it
    slot: Slot
    entry: WorldTool
    arguments: dict[str, object]
    answer: Answer
    path: Path  # to the value, in the answer


def find_lookup(grader: Grader, knowledge: Knowledge, index: int, slot: Slot) -> Lookup | None:
    """Find a call that shows an argument of the gold step at `index`, given what the agent knows before that step."""
    stage, target, world = grader.stage, slot.argument.references, grader.gold.steps[index].world
    if target is None:
        return None
    session, table = stage.sessions[world], stage.worlds[world].tables[target.table]
    with stage.branch():
        stage.play(grader.task.gold[:index])
        for row in session.rows(table.name, f"{sql_name(target.column)} = ?", (slot.value,), 1):
            for entry, arguments in lookups_of(grader, knowledge, world, table, row):
                answer = session.call(entry.tool.name, arguments)
                for path, value in leaves(answer.result):
                    if value == slot.value and path[-1:] == [target.column]:
                        return Lookup(index, slot, entry, arguments, answer, path)
    return None


def insert_lookups(task: TaskSpec, lookups: list[Lookup]) -> Fix:
    ids = unused_step_ids(task)
    gold = []
    for index, original in enumerate(task.gold):
        step = original.model_copy(deep=True)
        for lookup in (lookup for lookup in lookups if lookup.before == index):
            gold.append(Step(id=next(ids), name=lookup.entry.name, arguments=lookup.arguments))
            step.unknowable = [name for name in step.unknowable if name != lookup.slot.path[0]]
            step.sources[source_key(lookup.slot.path)] = Source(step=gold[-1].id, path=lookup.path)
        gold.append(step)
    label = "Insert the missing lookup" if len(lookups) == 1 else f"Insert the {len(lookups)} missing lookups"
    if withheld := list(dict.fromkeys(lookup.entry.name for lookup in lookups if not lookup.entry.offered)):
        return fix(task, f"{label}, and offer {listed(withheld)}", gold=gold, tools=[*(task.tools or []), *withheld])
    return fix(task, label, gold=gold)


def lookups_of(grader: Grader, knowledge: Knowledge, world: str, table: Table, row: Row) -> list[tuple[WorldTool, Row]]:
    """List the lookups of a row that need only what the agent knows: offered ones first, and the narrowest of those."""
    calls = []
    for entry in grader.stage.toolbox.tools:
        if entry.world != world or entry.tool.table != table.name or entry.tool.action not in ("get", "list"):
            continue
        known = {}
        for name, argument in entry.tool.arguments.items():
            column = table.columns.get(argument.column or "")
            if column and not (column.secret or argument.item) and (argument.required or column.name in table.title):
                value = typed(column, row[column.name])
                if isinstance(value, str) and value and knowledge.has_text(value):
                    known[name] = value
        if all(name in known for name, argument in entry.tool.arguments.items() if argument.required):
            calls.append((entry, known))
    return sorted(calls, key=lambda call: (not call[0].offered, not call[1], call[0].tool.action != "get"))
