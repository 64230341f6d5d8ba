"""Give each verifier's verdict on a run, by rule and with no model."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.cells import Binding, meets, rebound_demand, renamed_ids
from goldsmith_runtime.judging.describe import describe_facts, has_facts
from goldsmith_runtime.judging.expectation import Expectation, allow, apply_demand, expect, facts_with_ids
from goldsmith_runtime.judging.explain import Explainer
from goldsmith_runtime.judging.matching import Match, Matcher
from goldsmith_runtime.judging.pairing.counterparts import counterparts
from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.prose.proposal import Proposer
from goldsmith_runtime.judging.prose.words import unnumbered
from goldsmith_runtime.judging.rows import RowNames
from goldsmith_runtime.judging.sql_and_calls import calls_fault, sql_fault, sql_result
from goldsmith_runtime.judging.values import with_ids
from goldsmith_runtime.results import Grade, Status, Verdict
from goldsmith_runtime.runs.stage import Stage, steps_of
from goldsmith_runtime.task_file.spec import (
    CallsVerifier,
    Facts,
    JudgeVerifier,
    ReplyVerifier,
    RowDemand,
    SqlVerifier,
    StateVerifier,
    Step,
    Verifier,
)

MISMATCHES_SHOWN = 3
MISMATCHES_KEPT = 1_000


@dataclass(frozen=True)
class RightAnswer:
    """The gold or an alternative to it, ready to compare runs with."""

    expectation: Expectation
    matcher: Matcher
    explainer: Explainer


class Grader:
    """Holds a task's right answers, to grade runs against. Make it before anything is played on the stage."""

    def __init__(self, stage: Stage, policy: str) -> None:
        self.stage, self.task, self.policy = stage, stage.task, policy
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
            return RightAnswer(
                expectation, Matcher(self.stage.sessions, expectation), Explainer(self.stage, expectation)
            )

    def _pair_with_gold(self) -> Binding:
        """Pair the new rows of the alternative just played with the gold's, whose ids the demands and reply use."""
        with suppress(UserError):  # A demand that cannot be tested gets a finding of its own.
            if self.gold.generated:
                return self.answers[0].matcher.match(self.stage.changes()).binding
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


class GradedRun:
    """Gives verdicts on the run that has just been played on the grader's stage."""

    def __init__(self, grader: Grader, reply: str | None) -> None:
        self._grader, self._reply = grader, reply

    @cached_property
    def matches(self) -> list[tuple[RightAnswer, Match]]:
        """The right answers that the run's changes match, or else the nearest one."""
        changes, reply = self._grader.stage.changes(), unnumbered(self._reply or "")
        matches = [(answer, answer.matcher.match(changes, reply)) for answer in self._grader.answers]
        matched = [pair for pair in matches if not pair[1].mismatches]
        return matched or [min(matches, key=lambda pair: len(pair[1].mismatches))]

    @property
    def state_is_right(self) -> bool:
        return not self.matches[0][1].mismatches

    @property
    def is_right(self) -> bool:
        """Whether the run's changes and reply meet the task's demands, whatever the verifiers say."""
        return self.state_is_right and self._reply_fault(None) is None

    def grade(self, verifiers: list[Verifier]) -> Grade:
        verdicts = [self.verdict(verifier) for verifier in verifiers]
        statuses = {verdict.status for verdict in verdicts}
        passed = False if "fail" in statuses or not statuses else True if statuses == {"pass"} else None
        return Grade(passed, verdicts)

    def passes(self, verifier: Verifier) -> bool:
        """Say whether a verifier passes, without the explanation, which costs more than the matching."""
        return self.state_is_right if isinstance(verifier, StateVerifier) else self.verdict(verifier).status == "pass"

    def verdict(self, verifier: Verifier) -> Verdict:
        status: Status
        expected, actual = verifier.expected if isinstance(verifier, SqlVerifier) else None, None
        if isinstance(verifier, JudgeVerifier):
            status, expected, message = "not_judged", verifier.assertion, "This check needs a model."
        else:
            try:
                expected, actual, fault = self._check(verifier)
                status, message = ("fail", fault) if fault else ("pass", "")
            except UserError as error:
                status, message = "error", str(error)
        is_unlike_gold = status == "fail" and isinstance(verifier, StateVerifier)
        more = self._differences(MISMATCHES_SHOWN, MISMATCHES_KEPT) if is_unlike_gold else []
        return Verdict(verifier.id, verifier.name, verifier.kind, status, expected, actual, message, more)

    def _differences(self, start: int, end: int) -> list[str]:
        answer, match = self.matches[0]
        return [answer.explainer.mismatch(mismatch, match.binding) for mismatch in match.mismatches[start:end]]

    def _check(self, verifier: Verifier) -> tuple[object, object, str | None]:
        """Return what the verifier expected, what it found, and the fault if there is one."""
        stage = self._grader.stage
        if isinstance(verifier, SqlVerifier):
            actual = sql_result(stage, verifier)
            return verifier.expected, actual, sql_fault(verifier, actual)
        if isinstance(verifier, CallsVerifier):
            return verifier.required, [call.name for call in stage.made], calls_fault(stage, verifier)
        if isinstance(verifier, ReplyVerifier):
            facts = verifier if has_facts(verifier) else self._grader.gold.reply
            if facts is None and not any(answer.expectation.reply for answer in self._grader.answers):
                raise UserError("It has no facts to look for, and the gold has no reply to take them from.")
            fault = self._reply_fault(verifier if has_facts(verifier) else None)
            return facts and f"A reply that {describe_facts(facts)}", self._reply, fault and f"The reply {fault}."
        if not self._grader.gold_is_usable:
            raise UserError("There is no gold run that plays cleanly to compare with.")
        _, match = self.matches[0]
        sentences = self._differences(0, MISMATCHES_SHOWN)
        if (more := len(match.mismatches) - MISMATCHES_SHOWN) > 0:
            sentences.append(f"And {more} more.")
        return "0 differences", counted(len(match.mismatches), "difference"), " ".join(sentences)

    def _reply_fault(self, own: Facts | None) -> str | None:
        faults = []
        for answer, match in self.matches:
            expectation = answer.expectation
            facts = facts_with_ids(own, expectation.renamed) if own else expectation.reply
            manner = expectation.refusal or expectation.stance
            fault = manner and self._reply and manner.fault_in(self._reply)
            if not fault and facts:
                fault = fault_in(unnumbered(self._reply or ""), facts, renamed_ids(expectation, match.binding))
            faults.append(fault or None)
        return None if None in faults else faults[0]
