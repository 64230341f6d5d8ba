"""Find a `calls` verifier that requires one lookup, although another shows the same records."""

from collections.abc import Iterator

from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Finding, Fix, Place
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file.spec import CallsVerifier, TaskSpec
from goldsmith_runtime.validation.fixes import change_verifiers, fix, without_verifiers
from goldsmith_runtime.validation.lint.knowledge import Knowledge
from goldsmith_runtime.validation.lint.lookups import lookups_of


def pinned_routes(grader: Grader) -> Iterator[Finding]:
    find = grader.stage.toolbox.find
    verifiers = [verifier for verifier in grader.task.verifiers if isinstance(verifier, CallsVerifier)]
    # A tool that a verifier names is no free choice: it is barred, or has to be called anyway.
    named = {entry.name for v in verifiers for name in [*v.required, *v.forbidden] if (entry := find(name, v.world))}
    for verifier in verifiers:
        for name in dict.fromkeys(verifier.required):
            entry = find(name, verifier.world)
            if entry and not entry.tool.writes and (other := _other_route(grader, entry, named)):
                message = (
                    f"{quoted(verifier.name)} requires {name}, but the lookup {other} is offered too and shows the "
                    "same record. An agent that uses it would fail."
                )
                key, place = f"route_pinned:{verifier.id}:{name}", Place("verifiers", verifier=verifier.id)
                yield Finding.warning(key, message, place, [_unpin(grader.task, verifier, name)])


def _other_route(grader: Grader, entry: WorldTool, excluded: set[str]) -> str | None:
    """Name a lookup that shows all that the gold's first call of the tool does, from what the agent knows by then."""
    stage, steps = grader.stage, grader.gold.steps
    index = next((n for n, step in enumerate(steps) if stage.toolbox.find(step.name, step.world) is entry), None)
    table = stage.worlds[entry.world].tables.get(entry.tool.table)
    if index is None or table is None or not (shown := _cells(table, steps[index].answer)):
        return None
    knowledge = Knowledge(grader)
    for step in steps[:index]:
        knowledge.learn(step.answer)
    first_row = dict.fromkeys(table.columns) | dict(reversed(shown))
    with stage.branch():
        stage.play(grader.task.gold[:index])
        for other, arguments in lookups_of(grader, knowledge, entry.world, table, first_row):
            is_open = other.offered and other.name not in excluded
            if is_open and set(shown) <= set(_cells(table, stage.call(other, arguments))):
                return other.name
    return None


def _cells(table: Table, answer: Answer) -> list[tuple[str, object]]:
    return [(str(path[-1]), value) for path, value in leaves(answer.result) if path and path[-1] in table.columns]


def _unpin(task: TaskSpec, verifier: CallsVerifier, name: str) -> Fix:
    label, rest = f"Stop requiring {name}", [other for other in verifier.required if other != name]
    if rest or verifier.forbidden or verifier.asks_before:
        return change_verifiers(task, label, {verifier.id: {"required": rest}})
    return fix(task, label, verifiers=without_verifiers(task, [verifier]))
