"""Setting an agent's calls beside the gold's. The scores explain an outcome, and never decide one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.judging.values import is_generated, typed
from goldsmith_runtime.providers.transcript import Turn
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.toolbox import Toolbox, WorldTool


@dataclass(frozen=True)
class Share:
    part: int
    whole: int


@dataclass(frozen=True)
class Pair:
    """One of the agent's calls, and the gold step that it stands for."""

    step: int
    arguments: int  # that either gives
    differing: list[str]


@dataclass(frozen=True)
class Comparison:
    """How an agent's calls differ from the gold. Calls and steps are given by their positions."""

    pairs: dict[int, Pair]  # by call
    parting_call: int | None  # the first that changes something in a way that the gold does not
    missed_step: int | None  # the gold's first change that the agent never made
    tool_choice: Share
    arguments: Share
    extra_steps: int
    recovery: Share


@dataclass(frozen=True)
class _Move:
    tool: str
    writes: bool
    ok: bool
    arguments: dict[str, object]  # as they are compared


def compare(
    worlds: Mapping[str, World],
    gold: Sequence[PlayedStep],
    played: Sequence[PlayedStep],
    turns: Sequence[Turn],
    *,
    passed: bool,
) -> Comparison:
    """Compare an agent's calls with the gold's. `played` is the run that the turns make."""
    steps, calls = _moves(worlds, gold), _moves(worlds, played)
    pairs = _paired(steps, calls)
    gold_tools = {step.tool for step in steps}
    stray_writes = sum(call.writes and call.tool not in gold_tools for call in calls)
    given = sum(pair.arguments for pair in pairs.values())
    made = {pair.step for position, pair in pairs.items() if calls[position].ok}
    writes = [position for position, call in enumerate(calls) if call.writes and call.ok]
    return Comparison(
        pairs=pairs,
        parting_call=next((n for n in writes if n not in pairs or pairs[n].differing), None),
        missed_step=next((n for n, step in enumerate(steps) if step.writes and step.ok and n not in made), None),
        tool_choice=Share(len(pairs), len(steps) + stray_writes),
        arguments=Share(given - sum(len(pair.differing) for pair in pairs.values()), given),
        extra_steps=sum(turn.role == "tool" and not turn.injected for turn in turns) - len(pairs),
        recovery=_recovery(turns, passed),
    )


def _paired(steps: list[_Move], calls: list[_Move]) -> dict[int, Pair]:
    """Pair calls with steps of the same tool in any order, preferring the same outcome and then similar arguments."""
    candidates = []
    for (step_at, step), (call_at, call) in product(enumerate(steps), enumerate(calls)):
        if step.tool == call.tool:
            names = step.arguments | call.arguments
            differing = [name for name in names if step.arguments.get(name) != call.arguments.get(name)]
            rank = (step.ok != call.ok, len(differing) / max(len(names), 1), step_at, call_at)
            candidates.append((rank, call_at, Pair(step_at, len(names), differing)))
    pairs: dict[int, Pair] = {}
    taken = set()
    for _, call_at, pair in sorted(candidates, key=lambda candidate: candidate[0]):
        if call_at not in pairs and pair.step not in taken:
            pairs[call_at] = pair
            taken.add(pair.step)
    return pairs


def _recovery(turns: Sequence[Turn], passed: bool) -> Share:
    answers = [(turn.call.name, turn.ok) for turn in turns if turn.call]
    last_success = {name: position for position, (name, ok) in enumerate(answers) if ok}
    errors = [(position, name) for position, (name, ok) in enumerate(answers) if not ok]
    return Share(sum(passed or last_success.get(name, -1) > position for position, name in errors), len(errors))


def _moves(worlds: Mapping[str, World], played: Sequence[PlayedStep]) -> list[_Move]:
    toolbox, moves = Toolbox(worlds, None), []
    generated: set[tuple[str, str, str]] = set()  # world, table and id
    for step in played:
        if (entry := toolbox.find(step.name, step.world)) is None:
            moves.append(_Move(step.name, False, step.answer.ok, step.arguments))
            continue
        given = {name: value for name, value in step.arguments.items() if value is not None}
        world = worlds[entry.world]
        arguments = {name: _compared(world, entry, name, value, generated) for name, value in given.items()}
        moves.append(_Move(entry.name, entry.tool.writes, step.answer.ok, arguments))
        for change in step.changes:
            table = world.tables[change.table]
            if change.before is None and change.after:
                ids = [change.after[name] for name, column in table.columns.items() if is_generated(table, column)]
                generated.update((entry.world, table.name, str(value)) for value in ids)
    return moves


def _compared(world: World, entry: WorldTool, name: str, value: object, generated: set[tuple[str, str, str]]) -> object:
    if (argument := entry.tool.arguments.get(name)) is None:
        return value
    if argument.prose:
        return bool(value)
    if argument.references and (entry.world, argument.references.table, str(value)) in generated:
        return ("a new row of", argument.references.table)
    table = world.tables.get(entry.tool.table)
    column = table.columns.get(argument.column or "") if table else None
    return typed(column, value) if column and not isinstance(value, list | dict) else value
