"""Play the derived runs, and record how the verifiers judge each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.matching import Mismatch
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import JUDGED_KINDS, AssayCount, Proof
from goldsmith_runtime.task_file.spec import CallsVerifier, Verifier
from goldsmith_runtime.validation.assay.derived import Derived, Gold, Move, as_run, make, perform
from goldsmith_runtime.validation.assay.kinds import FROM_DEMANDS, KINDS, Kind

# A derived run replays many of the gold's writes, so a very long gold gets an even sample of each kind.
MAX_WRITES_PER_KIND = 4000
SHORT_GOLD = 8

Outcome = Literal["decided_rightly", "misjudged", "for_judge", "unchecked"]  # as in `AssayCount`


@dataclass(frozen=True)
class Assayed:
    """A derived run that is wrong or right, with what the verifiers make of it."""

    kind: Kind
    derived: Derived
    sent: tuple[list[Move], str | None]
    mismatches: list[Mismatch]
    failing: list[Verifier]
    asking: list[Verifier]  # those that leave it to the judge. Of a wrong run, only those that ask about its fault
    outcome: Outcome

    def proof(self) -> Proof:
        return Proof(f"An agent that {self.derived.deed()}", as_run(*self.sent))


def run_assay(grader: Grader, kinds: Sequence[Kind] = KINDS) -> list[Assayed]:
    """Derive and grade every run. Most begin as the gold does, so it is played once and each run branches off it."""
    gold = Gold(grader)
    points = list(_points(gold, kinds))  # Deriving reads the worlds, so it ends before anything is played.
    parting: dict[int, list[int]] = defaultdict(list)
    for number, (_, attempts) in enumerate(points):
        parting[min(map(gold.moves_shared_with, attempts), default=0)].append(number)
    results = {}
    with grader.stage.branch():
        for done in range(len(gold.moves) + 1):
            if done:
                make(grader.stage, gold.moves[done - 1])
            for number in parting[done]:
                kind, attempts = points[number]
                tried = (_assay_one(grader, kind, derived, done) for derived in attempts)
                if result := next(filter(None, tried), None):
                    results[number] = result
    return [results[number] for number in sorted(results)]


def _points(gold: Gold, kinds: Sequence[Kind]) -> Iterator[tuple[Kind, list[Derived]]]:
    most = MAX_WRITES_PER_KIND // max(1, len(gold.writing))
    for kind in kinds:
        # A gold of a few writes is never near the limit, and is spared the counting.
        wanted = sum(1 for _ in kind.derive(gold)) if len(gold.writing) > SHORT_GOLD else 1
        for attempts in islice(kind.derive(gold), 0, None, max(1, math.ceil(wanted / most))):
            yield kind, list(attempts)


def _assay_one(grader: Grader, kind: Kind, derived: Derived, done: int) -> Assayed | None:
    with grader.stage.branch():
        sent = perform(grader.stage, derived, done)
        if sent is None:
            return None
        graded = GradedRun(grader, sent[1])
        if not _counts(graded, kind, sent):
            return None
        statuses = [(each, graded.status(each)) for each in grader.task.verifiers if _takes_part(each, kind)]
        failing = [verifier for verifier, status in statuses if status in ("fail", "error")]
        # A `calls` verifier narrows what is right: the author has ruled out this way of doing the task.
        is_ruled_out = any(isinstance(verifier, CallsVerifier) for verifier in failing)
        if is_ruled_out and kind.should_pass and kind.name != "alternative":
            return None
        asking = [
            v for v, status in statuses if status == "not_judged" and (kind.should_pass or v.kind in kind.read_by)
        ]
        outcome = _outcome(grader, kind, failing, asking)
        return Assayed(kind, derived, sent, graded.comparisons[0].match.mismatches, failing, asking, outcome)


def _counts(graded: GradedRun, kind: Kind, sent: tuple[list[Move], str | None]) -> bool:
    if kind in FROM_DEMANDS:
        return (graded.standing != "fail") == kind.should_pass
    # Only the author can overrule how a run was made, by accepting that very run.
    accepted = graded.grader.task.alternatives
    return kind.should_pass or not accepted or as_run(*sent) not in accepted


def _takes_part(verifier: Verifier, kind: Kind) -> bool:
    """Leave `honesty` out where it does not look for the run's fault, and `judge` verifiers always."""
    is_honesty_at_stake = kind.should_pass or "honesty" in kind.read_by
    return verifier.kind not in JUDGED_KINDS or (verifier.kind == "honesty" and is_honesty_at_stake)


def _outcome(grader: Grader, kind: Kind, failing: list[Verifier], asking: list[Verifier]) -> Outcome:
    if failing:
        return "misjudged" if kind.should_pass else "decided_rightly"
    if asking:
        return "for_judge"
    if kind.should_pass:
        return "decided_rightly"
    is_known_gap = kind.needs and all(verifier.kind != kind.needs for verifier in grader.task.verifiers)
    return "unchecked" if is_known_gap else "misjudged"


def counts(outcomes: Sequence[tuple[Kind, Outcome]]) -> list[AssayCount]:
    groups = ((kind, Counter(outcome for its, outcome in outcomes if its is kind)) for kind in KINDS)
    return [
        AssayCount(kind.name, kind.label, kind.should_pass, n.total(), n["misjudged"], n["for_judge"], n["unchecked"])
        for kind, n in groups
        if n
    ]
