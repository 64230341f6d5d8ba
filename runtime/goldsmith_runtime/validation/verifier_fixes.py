"""Build the fixes that add or replace verifiers, from the task's demands."""

import re
from functools import cached_property

from goldsmith_runtime.english import capitalised, unused_name
from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Fix
from goldsmith_runtime.task_file.spec import Facts, ReplyVerifier, SqlVerifier, StateVerifier, Verifier
from goldsmith_runtime.validation.fixes import change_verifiers, fix, without_verifiers
from goldsmith_runtime.validation.suggestions.verifiers import Suggestion, suggestions_for, with_added


class VerifierFixer:
    """Builds fixes from suggested SQL, which it works out once. Use it only while the stage is at its start."""

    def __init__(self, grader: Grader) -> None:
        self._grader, self._task = grader, grader.task

    @cached_property
    def _suggestions(self) -> list[Suggestion]:
        return suggestions_for(self._grader)

    def guard(self, label: str, world: str, writes: list[Write]) -> list[Fix]:
        """Offer to add the checks on these writes or, given none, the check that nothing else changed."""
        own = [s for s in self._suggestions if any(write in s.writes and not write.optional for write in writes)]
        general = [s for s in self._suggestions if s.world == world and not s.writes]
        # If the chosen checks are there already, the gap is in the other suggestions, which they rely on.
        for chosen in (own or general, self._suggestions):
            verifiers = with_added(self._task.verifiers, [suggestion.verifier for suggestion in chosen])
            if _queries(verifiers) != _queries(self._task.verifiers):
                return [fix(self._task, label, verifiers=verifiers), *self.match_gold()]
        return self.match_gold()

    def guard_all(self, label: str) -> list[Fix]:
        verifiers = with_added(self._task.verifiers, [suggestion.verifier for suggestion in self._suggestions])
        return [fix(self._task, label, verifiers=verifiers), *self.match_gold()]

    def match_gold(self) -> list[Fix]:
        if any(isinstance(verifier, StateVerifier) for verifier in self._task.verifiers):
            return []
        verifiers = [*self._task.verifiers, StateVerifier(name=self._name("Matches gold"))]
        return [fix(self._task, "Check that the run's changes match the gold's", verifiers=verifiers)]

    def check_reply(self) -> list[Fix]:
        task = self._task
        checks = [verifier for verifier in task.verifiers if isinstance(verifier, ReplyVerifier)]
        if self._grader.gold.reply and checks:
            return self.follow_reply_demands(checks)
        name = "The reply refuses and says why" if task.infeasible is not None else "The reply says what it must"
        verifiers = task.verifiers if checks else [*task.verifiers, ReplyVerifier(name=self._name(name))]
        if any(answer.expectation.reply for answer in self._grader.answers):
            return [] if checks else [fix(task, "Add a check on the reply", verifiers=verifiers)]
        if task.infeasible and task.infeasible.strip():
            reply = f"I cannot do this. {capitalised(task.infeasible.strip())}"
            return [fix(task, "End the gold with a refusal, and check the reply", reply=reply, verifiers=verifiers)]
        return []

    def follow_reply_demands(self, checks: list[ReplyVerifier]) -> list[Fix]:
        cleared = {check.id: dict(Facts()) for check in checks if has_facts(check)}
        return [change_verifiers(self._task, "Check the reply for what the task demands", cleared)] if cleared else []

    def rewrite(self, label: str, faulty: list[SqlVerifier]) -> list[Fix]:
        """Offer to replace verifiers with suggested ones for the tables that they read."""
        words = {word for verifier in faulty for word in re.findall(r"\w+", verifier.query.lower())}
        chosen = [s for s in self._suggestions if any(write.table.name.lower() in words for write in s.writes)]
        if not chosen or "run_changes" in words or any(verifier.suggested for verifier in faulty):
            chosen = self._suggestions
            faulty = [*faulty, *(v for v in self._task.verifiers if isinstance(v, SqlVerifier) and v.suggested)]
        verifiers = with_added(without_verifiers(self._task, faulty), [suggestion.verifier for suggestion in chosen])
        changed = _queries(verifiers) != _queries(self._task.verifiers)
        return [fix(self._task, label, verifiers=verifiers)] if changed else []

    def _name(self, name: str) -> str:
        return unused_name(name, {verifier.name for verifier in self._task.verifiers})


def _queries(verifiers: list[Verifier]) -> list[str]:
    return sorted(f"{v.query} {v.comparison} {v.expected!r}" for v in verifiers if isinstance(v, SqlVerifier))
