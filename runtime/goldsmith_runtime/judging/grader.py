"""A task's right answers, the gold and its alternatives, ready to compare runs with."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.cells import Binding, meets, rebound_demand, renamed_ids
from goldsmith_runtime.judging.defaults import expect
from goldsmith_runtime.judging.expectation import Cell, Expectation, Write, allow, apply_demand
from goldsmith_runtime.judging.explain import Explainer
from goldsmith_runtime.judging.grounds import Grounds
from goldsmith_runtime.judging.matching import Matcher
from goldsmith_runtime.judging.pairing.counterparts import counterparts
from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.proposal import Proposer
from goldsmith_runtime.judging.rows import RowNames
from goldsmith_runtime.judging.values import with_ids
from goldsmith_runtime.runs.prompt import prompt_on
from goldsmith_runtime.runs.stage import Stage, steps_of
from goldsmith_runtime.task_file.spec import Free, RowDemand, Step


@dataclass(frozen=True)
class RightAnswer:
    steps: list[Step]
    expectation: Expectation
    matcher: Matcher
    explainer: Explainer
    grounds: Grounds

    @cached_property
    def read_cells(self) -> list[tuple[Write, Cell]]:
        """The cells of which matching does not tell all: texts, and values that the agent is not told."""
        return [
            (write, cell)
            for write in self.expectation.writes
            for cell in write.cells.values()
            if cell.wording or cell.leeway or (isinstance(cell.demand, Free) and not cell.chosen)
        ]

    @cached_property
    def passing_values(self) -> dict[tuple[str, str, str, str], set[object]]:
        """The values that its calls replace again, by world, table, key and column. A new row's key is ""."""
        values, rows = defaultdict(set), dict[tuple[str, str, str], str]()
        for step in self.expectation.steps:
            for change in step.changes:
                if (row := (step.world, change.table, change.key)) in rows and change.before and change.after:
                    for name in (name for name, value in change.before.items() if value != change.after[name]):
                        values[step.world, change.table, rows[row], name].add(change.before[name])
                rows.setdefault(row, change.key if change.before else "")
        return dict(values)

    @cached_property
    def passing_rows(self) -> set[tuple[str, str]]:
        """The tables, each with its world, in which its calls add a row and delete it again."""
        changes = [(step.world, change) for step in self.expectation.steps for change in step.changes]
        added = {(world, change.table, change.key) for world, change in changes if change.before is None}
        return {(world, c.table) for world, c in changes if c.after is None and (world, c.table, c.key) in added}


class Grader:
    """Holds a task's right answers, to grade runs against. Make it before anything is played on the stage."""

    def __init__(self, stage: Stage, policy: str) -> None:
        self.stage, self.task, self.policy = stage, stage.task, policy
        self.prompt = prompt_on(stage, policy)  # the agent's
        self.row_names, self.directory = RowNames(stage.sessions), Directory(stage.sessions)
        self.proposer = Proposer(self.task, policy, self.directory)
        self.answers = [self._right_answer(self.task.gold, self.task.reply, None)]
        self.gold = self.answers[0].expectation
        self.explainer = self.answers[0].explainer
        self.gold_is_usable = bool(self.task.gold or self.task.reply or self.task.infeasible is not None) and all(
            played.answer.ok or step.expect_refusal
            for step, played in zip(self.task.gold, self.gold.steps, strict=True)
        )
        for run in self.task.alternatives:
            self.answers.append(self._right_answer(steps_of(run), run.reply, self.gold))

    def _right_answer(self, steps: list[Step], reply: str | None, gold: Expectation | None) -> RightAnswer:
        with self.stage.branch():
            played = self.stage.play(steps)
            binding = self._pair_with_gold() if gold else {}
            renamed = renamed_ids(gold, binding) if gold else {}
            reply = reply or (self.task.reply and with_ids(self.task.reply, renamed))
            expectation = expect(self.stage, self.proposer, played, reply, renamed)
            allow(self.stage, expectation, gold or expectation, binding)
            if gold:
                self._copy_demands(gold, expectation, binding)
            else:
                writes = {write.identity: write for write in expectation.writes}
                for demand in self.task.demands.rows:
                    if write := writes.get((demand.world or self.stage.first_world, demand.table, demand.row)):
                        apply_demand(write, demand)
            matcher, explainer = Matcher(self.stage.sessions, expectation), Explainer(self.stage, expectation)
        rests_on = self.task.demands.rests_on
        # An alternative has steps of its own, so only the choice of none carries over to it.
        grounds = Grounds(self.stage, self.prompt, expectation, None if gold and rests_on else rests_on)
        return RightAnswer(steps, expectation, matcher, explainer, grounds)

    def _pair_with_gold(self) -> Binding:
        """Pair the new rows of the alternative just played with the gold's, whose ids the demands and reply use."""
        with suppress(UserError):  # A demand that cannot be tested gets a finding of its own.
            if self.gold.generated:
                match = self.answers[0].matcher.match(self.stage.changes())
                return {**match.rows, **match.binding}
        return {}

    def _copy_demands(self, gold: Expectation, other: Expectation, binding: Binding) -> None:
        """Apply the author's demands to an alternative too, wherever it writes the same row and meets them."""
        for twin, write in counterparts(gold, other) if self.task.demands.rows else ():
            session = self.stage.sessions[write.world]
            chosen = {name: cell for name, cell in twin.cells.items() if cell.chosen}
            met = {
                name: rebound_demand(gold, twin, cell, binding)
                for name, cell in chosen.items()
                if meets(session, gold, twin, cell, write.row[name], binding)
            }
            apply_demand(write, RowDemand(table=write.table.name, row=write.name, optional=twin.optional, cells=met))
