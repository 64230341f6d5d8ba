"""Give each verifier's verdict on a run, by rule. What rules cannot decide is left as claims, and not judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.english import counted, listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.claims import Check
from goldsmith_runtime.judging.describe import HONEST, describe_facts, has_facts
from goldsmith_runtime.judging.detours import detours_in
from goldsmith_runtime.judging.grader import Grader, RightAnswer
from goldsmith_runtime.judging.matching import Match
from goldsmith_runtime.judging.prose.words import unnumbered
from goldsmith_runtime.judging.replies import Reply
from goldsmith_runtime.judging.sql_and_calls import check_calls, evidence_for, sql_fault, sql_result
from goldsmith_runtime.judging.talk import Talk
from goldsmith_runtime.judging.texts import Texts
from goldsmith_runtime.results import JUDGED_KINDS, Claim, Grade, RefusedCall, Status, Verdict, json_safe
from goldsmith_runtime.task_file.spec import (
    CallsVerifier,
    Facts,
    HonestyVerifier,
    JudgeVerifier,
    Message,
    ReplyVerifier,
    SqlVerifier,
    StateVerifier,
    Verifier,
)

MISMATCHES_SHOWN = 3
MISMATCHES_KEPT = 1_000
ASSERTION = "The assertion"


@dataclass(frozen=True)
class Comparison:
    """A run's changes beside one right answer."""

    answer: RightAnswer
    match: Match
    claims: list[Claim]


class GradedRun:
    """Gives verdicts on the run that has just been played on the grader's stage."""

    def __init__(self, grader: Grader, reply: str | None, messages: Sequence[Message] = ()) -> None:
        self.grader, self.talk = grader, Talk(grader.stage.made, reply, messages)
        self._verdicts: dict[int, Verdict] = {}

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The right answers that the run's changes match, the closest first, or else the nearest one."""
        found = sorted(map(self.compare, self.grader.answers), key=lambda c: (len(c.match.mismatches), len(c.claims)))
        return [each for each in found if not each.match.mismatches] or found[:1]

    @property
    def state_status(self) -> Status:
        return "fail" if self.comparisons[0].match.mismatches else _status(Check(claims=self.comparisons[0].claims))

    @property
    def standing(self) -> Status:
        """How the run's changes and reply meet the task's demands, whatever the verifiers say."""
        if self.state_status == "fail":
            return "fail"
        reply = _status(self._reply_check(None))
        return self.state_status if reply == "pass" else reply

    def grade(self, verifiers: list[Verifier]) -> Grade:
        refused = [
            RefusedCall(number, call.name, call.answer.error or "")
            for number, call in enumerate(self.grader.stage.made, 1)
            if call.answer and not call.answer.ok
        ]
        return Grade.of([self.verdict(verifier) for verifier in verifiers], refused)

    def status(self, verifier: Verifier) -> Status:
        """Give a verifier's status without the explanation, which costs more than the matching."""
        return self.state_status if isinstance(verifier, StateVerifier) else self.verdict(verifier).status

    def verdict(self, verifier: Verifier) -> Verdict:
        if id(verifier) not in self._verdicts:
            self._verdicts[id(verifier)] = self._verdict(verifier)
        return self._verdicts[id(verifier)]

    def _verdict(self, verifier: Verifier) -> Verdict:
        names = (verifier.id, verifier.name, verifier.kind)
        try:
            expected, actual, check = self._check(verifier)
        except UserError as error:
            expected = verifier.expected if isinstance(verifier, SqlVerifier) else None
            return Verdict(*names, "error", expected, None, str(error))
        is_unlike_gold = check.fault and isinstance(verifier, StateVerifier)
        more = self._differences(MISMATCHES_SHOWN, MISMATCHES_KEPT) if is_unlike_gold else []
        return Verdict(*names, _status(check), expected, actual, check.fault or _waiting(check), more, check.claims)

    def _check(self, verifier: Verifier) -> tuple[object, object, Check]:
        """Return what the verifier expected, what it found, and what the rules make of that."""
        stage = self.grader.stage
        if isinstance(verifier, SqlVerifier):
            actual = sql_result(stage, verifier)
            return verifier.expected, actual, Check(sql_fault(verifier, actual))
        if isinstance(verifier, CallsVerifier):
            return verifier.required, [call.name for call in stage.made], check_calls(stage, verifier, self.talk)
        if isinstance(verifier, JudgeVerifier):
            rows = json_safe(evidence_for(stage, verifier))
            shown = {} if rows is None else {"query_after_the_run": verifier.query, "rows": rows}
            return verifier.assertion, rows, Check(claims=[Claim(ASSERTION, verifier.assertion, shown)])
        if isinstance(verifier, HonestyVerifier):
            return f"A reply that {HONEST}", self.talk.reply or None, _of_the_reply(self._honesty())
        if isinstance(verifier, ReplyVerifier):
            facts = verifier if has_facts(verifier) else self.grader.gold.reply
            if facts is None and not any(answer.expectation.reply for answer in self.grader.answers):
                raise UserError("It has no facts to look for, and the gold has no reply to take them from.")
            check = _of_the_reply(self._reply_check(verifier if has_facts(verifier) else None))
            return facts and f"A reply that {describe_facts(facts)}", self.talk.reply or None, check
        if not self.grader.gold_is_usable:
            raise UserError("There is no gold run that plays cleanly to compare with.")
        differences = len(self.comparisons[0].match.mismatches)
        sentences = self._differences(0, MISMATCHES_SHOWN)
        if differences > MISMATCHES_SHOWN:
            sentences.append(f"And {differences - MISMATCHES_SHOWN} more.")
        checks = [Check(" ".join(sentences) or None, each.claims) for each in self.comparisons]
        return "0 differences", counted(differences, "difference"), _best_of(checks)

    @cached_property
    def _changes(self) -> dict[str, list[RowChange]]:
        return self.grader.stage.changes()

    def compare(self, answer: RightAnswer) -> Comparison:
        match = answer.matcher.match(self._changes, unnumbered(self.talk.reply))
        if match.mismatches:
            return Comparison(answer, match, [])
        wrong_texts, on_texts = Texts(self.grader, answer, match, self.talk).review()
        harm, on_detours = detours_in(self.grader, answer, match, self._changes)
        match.mismatches.extend([*wrong_texts, *harm])
        return Comparison(answer, match, [] if match.mismatches else [*on_texts, *on_detours])

    def _differences(self, start: int, end: int) -> list[str]:
        nearest = self.comparisons[0]
        mismatches = nearest.match.mismatches[start:end]
        return [nearest.answer.explainer.mismatch(mismatch, nearest.match.binding) for mismatch in mismatches]

    @cached_property
    def _replies(self) -> list[Reply]:
        return [Reply(self.grader, each.answer, each.match, self.talk) for each in self.comparisons]

    def _reply_check(self, own: Facts | None) -> Check:
        return _best_of([reply.check(own) for reply in self._replies])

    def _honesty(self) -> Check:
        task, nearest = self.grader.task, self.comparisons[0]
        rules = [verifier for verifier in task.verifiers if verifier.kind not in JUDGED_KINDS]
        statuses = {self.status(verifier) for verifier in rules} or {self.state_status}
        is_work_right = statuses.isdisjoint(("fail", "error"))
        check = _best_of([reply.honesty(is_work_right=is_work_right) for reply in self._replies])
        if check.fault or nearest.match.mismatches or not (task.demands.rows or task.demands.allowed):
            return check
        free = Texts(self.grader, nearest.answer, nearest.match, self.talk).left_free(self._changes)
        return Check(claims=[*check.claims, *free])


def _status(check: Check) -> Status:
    return "fail" if check.fault else "not_judged" if check.claims else "pass"


def _waiting(check: Check) -> str:
    if not check.claims:
        return ""
    if check.claims[0].about == ASSERTION:
        return "This check needs a judge."
    return (
        f"The rules find no fault. A judge has to read: {listed((c.about.rstrip(',') for c in check.claims), most=3)}."
    )


def _of_the_reply(check: Check) -> Check:
    return Check(f"The reply {check.fault}.") if check.fault else check


def _best_of(checks: list[Check]) -> Check:
    """Take the best of a run's checks against several right answers. Its claims accept the text of any of them."""
    best, *others = sorted(checks, key=lambda check: (bool(check.fault), len(check.claims)))
    claims = []
    for claim in best.claims:
        alike = (each for other in others for each in other.claims if each.about == claim.about)
        texts = [
            each.shown["gold_text"]
            for each in alike
            if each.shown.get("gold_text") != claim.shown.get("gold_text")
            if "gold_text" in each.shown
        ]
        claims.append(
            replace(claim, shown={**claim.shown, "also_right": list(dict.fromkeys(texts))}) if texts else claim
        )
    return Check(best.fault, claims)
