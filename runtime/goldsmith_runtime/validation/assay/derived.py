"""Represent runs derived from the gold, and play them so that generated ids follow."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import is_

from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.values import is_generated
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import Path
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file.spec import Call, CallsVerifier, Exchange, Free, Run
from goldsmith_runtime.validation.arguments import settable_cells, slots, with_value
from goldsmith_runtime.validation.assay.other_values import OtherValues

# Maps the gold's generated ids to this run's. A number is an id only together with its table.
Ids = dict[str | tuple[str, object], object]


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """One call of a derived run."""

    entry: WorldTool
    arguments: dict[str, object]
    origin: PlayedStep | None = None  # the gold step that it stands for
    exchanges: Sequence[Exchange] = ()
    altered: bool = False  # if the tools refuse it, the run proves nothing


@dataclass(frozen=True, slots=True)
class Derived:
    deed: Callable[[], str]  # completes "An agent that"; names cost queries, so it is worked out only when shown
    moves: list[Move]
    reply: str | None
    write: Write | None = None  # the demand that it tests
    cell: Cell | None = None


# Runs that test one thing, in order of preference. The first that plays, and is as right or wrong as meant, is used.
Attempts = Iterable[Derived]


@dataclass(frozen=True)
class Text:
    """A text that the gold writes and the task demands, with the argument that gives it."""

    write: Write
    cell: Cell
    step: PlayedStep
    path: Path
    whole: str

    @property
    def _old(self) -> str:
        old = str(self.cell.before or "")
        return old if old in self.whole and old.strip() != self.whole.strip() else ""

    @property
    def added(self) -> str:
        """What the gold has to say, without an old text that it repeats."""
        return self.whole.replace(self._old, "", 1).strip()

    def adding(self, words: str) -> str:
        """Return the text with these words in place of what the gold adds."""
        return self.whole.replace(self.added, words, 1) if self.added in self.whole else f"{self._old} {words}"


class Gold:
    """Holds the gold as moves, and derives edited copies of it."""

    def __init__(self, grader: Grader) -> None:
        self.grader, self.stage, self.expectation = grader, grader.stage, grader.gold
        self.reply = grader.task.reply
        self.moves = [
            Move(entry, played.arguments, played, step.exchanges)
            for step, played in zip(grader.task.gold, grader.gold.steps, strict=True)
            if (entry := grader.stage.toolbox.find(step.name, step.world)) and (entry.offered or played.answer.ok)
        ]
        self.writing = [move for move in self.moves if move.origin and move.origin.changes]
        self.others = OtherValues(grader.stage)
        self.settable_cells = settable_cells(grader.stage, grader.gold.writes)
        self.demanded_cells = [each for each in self.settable_cells if not isinstance(each[1].demand, Free)]
        self.texts = [
            Text(write, cell, step, slot.path, slot.value)
            for write, cell, step, slot in self.demanded_cells
            if cell.wording or slot.argument.prose
            if isinstance(slot.value, str) and slot.value.strip() and slot.value.strip() in str(cell.after)
        ]

    @property
    def is_about_the_reply(self) -> bool:
        """Whether the task is a question or a refusal."""
        is_refusal = self.grader.task.infeasible is not None
        return bool(self.reply and self.expectation.reply) and (is_refusal or not self.expectation.writes)

    @property
    def only_writes(self) -> bool:
        """Whether the task asks for changes, and nothing of the reply."""
        return bool(self.expectation.writes) and not self.expectation.reply and self.grader.task.infeasible is None

    @property
    def asks_first(self) -> bool:
        """Whether the gold calls a tool that needs a question before it."""
        guarded = [
            self.stage.toolbox.find(name, verifier.world)
            for verifier in self.grader.task.verifiers
            if isinstance(verifier, CallsVerifier)
            for name in verifier.asks_before
        ]
        return any(move.entry is entry for move in self.moves for entry in guarded)

    def saying(self, deed: str, reply: str | None) -> Derived:
        return Derived(lambda: deed, self.moves, reply)

    def with_text(self, text: Text, how: str, words: str) -> Derived:
        moves, where = self.with_value(text.step, text.path, words), self.grader.explainer.cell
        return Derived(lambda: f"writes {where(text.write, text.cell)} {how}", moves, self.reply, text.write, text.cell)

    def run(self, deed: str | Callable[[], str], moves: list[Move], write: Write | None = None) -> Derived:
        return Derived((lambda: deed) if isinstance(deed, str) else deed, moves, self.reply, write)

    def replacing(self, step: PlayedStep | None, *moves: Move) -> list[Move]:
        return [new for move in self.moves for new in (moves if move.origin is step else [move])]

    def with_value(self, step: PlayedStep, path: Path, value: object) -> list[Move]:
        move = next(move for move in self.moves if move.origin is step)
        return self.replacing(step, replace(move, arguments=with_value(move.arguments, path, value), altered=True))

    def moves_shared_with(self, derived: Derived) -> int:
        """Count the moves that a run makes before it parts from the gold."""
        return sum(1 for _ in takewhile(bool, map(is_, self.moves, derived.moves)))

    def write_of(self, move: Move) -> Write | None:
        return next((w for w in self.expectation.writes if any(step is move.origin for step in w.steps)), None)


def perform(stage: Stage, derived: Derived, done: int = 0) -> tuple[list[Move], str | None] | None:
    """Play the run and return its moves and reply as sent, or None if the tools refused an altered move.

    Its first `done` moves are the gold's, and have been made already.
    """
    ids: Ids = {}
    sent = derived.moves[:done]
    for move in derived.moves[done:]:
        if ids:
            move = replace(move, arguments=_rebound(stage, move, ids))
        accepted = make(stage, move)
        if move.altered and not accepted:
            return None
        if accepted and move.origin and any(change.before is None for change in move.origin.changes):
            _note_ids(stage, move.origin, ids)
        sent.append(move)
    return sent, _reworded(derived.reply, ids) if derived.reply and ids else derived.reply


def make(stage: Stage, move: Move) -> bool:
    if move.altered:  # Even a lookup, since what it shows may be what the run is about.
        return stage.call(move.entry, move.arguments, move.exchanges).ok
    return stage.act(move.entry, move.arguments, move.exchanges)


def as_run(moves: list[Move], reply: str | None) -> Run:
    calls = [Call(name=move.entry.name, arguments=move.arguments, exchanges=list(move.exchanges)) for move in moves]
    return Run(calls=calls, reply=reply)


def new_ids(stage: Stage, world: str, changes: list[RowChange]) -> list[tuple[str, object]]:
    """List the table and value of each id that a call generated."""
    return [
        (change.table, change.after[name])
        for change in changes
        if change.before is None and change.after
        for name, column in stage.worlds[world].tables[change.table].columns.items()
        if is_generated(stage.worlds[world].tables[change.table], column)
    ]


def _note_ids(stage: Stage, origin: PlayedStep, ids: Ids) -> None:
    now = new_ids(stage, origin.world, stage.sessions[origin.world].last_changes())
    for (table, old), (_, new) in zip(new_ids(stage, origin.world, origin.changes), now, strict=False):
        if old != new:
            ids[old if isinstance(old, str) else (table, old)] = new


def _rebound(stage: Stage, move: Move, ids: Ids) -> dict[str, object]:
    arguments, table = move.arguments, stage.worlds[move.entry.world].tables.get(move.entry.tool.table)
    for path, argument, value in slots(move.entry.tool.arguments, arguments):
        column = table.columns.get(argument.column or "") if table else None
        lists = column.lists if column else None
        numbers = argument.references.table if argument.references and argument.type != "text" else lists
        if isinstance(value, str):
            # Numbers come as text too, alone or in a list such as "39, 40".
            text = _reworded(value, ids)
            arguments = with_value(arguments, path, _renumbered(text, numbers, ids) if numbers else text)
        elif numbers and isinstance(value, int):
            arguments = with_value(arguments, path, ids.get((numbers, value), value))
    return arguments


def _renumbered(text: str, table: str, ids: Ids) -> str:
    return re.sub(r"\b[0-9]{1,19}\b", lambda number: str(ids.get((table, int(number[0])), number[0])), text)


def _reworded(text: str, ids: Ids) -> str:
    return re.sub(r"\w+(?:-\w+)*", lambda word: str(ids.get(word[0], word[0])), text)
