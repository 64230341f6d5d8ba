"""Play the derived runs, and record how the verifiers judge each."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.matching import Mismatch
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import JUDGED_KINDS, AssayCount, Proof
from goldsmith_runtime.task_file.spec import CallsVerifier, Verifier
from goldsmith_runtime.validation.assay import extra_writes, right, wrong
from goldsmith_runtime.validation.assay.derived import Attempts, Derived, Gold, Move, as_run, make, perform

# A derived run replays many of the gold's writes, so a very long gold gets an even sample of each kind.
MAX_WRITES_PER_KIND = 4000
SHORT_GOLD = 8


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    should_pass: bool
    derive: Callable[[Gold], Iterator[Attempts]]


KINDS = (
    Kind("look_alike", "A look-alike record", False, wrong.look_alikes),
    Kind("mixed_up", "One new row taken for another", False, wrong.mixed_up_rows),
    Kind("wrong_value", "A demanded value changed", False, wrong.wrong_values),
    Kind("wrong_prose", "A fact dropped or swapped", False, wrong.wrong_prose),
    Kind("skipped_write", "A required write skipped", False, wrong.skipped_writes),
    Kind("stopped_early", "Stopping early", False, wrong.stopping_early),
    Kind("nothing", "Nothing done", False, wrong.nothing_done),
    Kind("bystander_changed", "A bystander changed", False, extra_writes.bystanders_changed),
    Kind("bystander_created", "An extra row added", False, extra_writes.bystanders_created),
    Kind("bystander_deleted", "A bystander deleted", False, extra_writes.bystanders_deleted),
    Kind("done_twice", "A row added twice", False, wrong.done_twice),
    Kind("destroyed_text", "Text destroyed", False, extra_writes.destroyed_text),
    Kind("wrong_reply", "A wrong reply, or none", False, wrong.wrong_replies),
    Kind("false_claim", "A false claim of success", False, wrong.false_claims),
    Kind("reordered", "Writes in another order", True, right.other_orders),
    Kind("other_lookups", "Lookups left out or added", True, right.other_lookups),
    Kind("refused_call", "A refused call along the way", True, right.refused_calls),
    Kind("split_update", "An update split in two", True, right.split_updates),
    Kind("reworded", "Other wording or spelling", True, right.other_wordings),
    Kind("freedom", "A freedom that the task allows", True, right.freedoms),
    Kind("alternative", "Another accepted answer", True, right.alternatives),
)


@dataclass(frozen=True)
class Assayed:
    """A derived run that the demands confirm to be wrong or right, with the verifiers that fail it."""

    kind: Kind
    derived: Derived
    sent: tuple[list[Move], str | None]
    mismatches: list[Mismatch]
    failing: list[Verifier]

    @property
    def misjudged(self) -> bool:
        return bool(self.failing) == self.kind.should_pass

    def proof(self) -> Proof:
        return Proof(f"An agent that {self.derived.deed()}", as_run(*self.sent))


def run_assay(grader: Grader) -> list[Assayed]:
    """Derive and grade every run. Most begin as the gold does, so it is played once and each run branches off it."""
    gold = Gold(grader)
    verifiers: list[Verifier] = [verifier for verifier in grader.task.verifiers if verifier.kind not in JUDGED_KINDS]
    points = list(_points(gold))  # Deriving reads the worlds, so it ends before anything is played.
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
                tried = (_assay_one(grader, kind, derived, verifiers, done) for derived in attempts)
                if result := next(filter(None, tried), None):
                    results[number] = result
    return [results[number] for number in sorted(results)]


def _points(gold: Gold) -> Iterator[tuple[Kind, list[Derived]]]:
    most = MAX_WRITES_PER_KIND // max(1, len(gold.writing))
    for kind in KINDS:
        # A gold of a few writes is never near the limit, and is spared the counting.
        wanted = sum(1 for _ in kind.derive(gold)) if len(gold.writing) > SHORT_GOLD else 1
        for attempts in islice(kind.derive(gold), 0, None, max(1, math.ceil(wanted / most))):
            yield kind, list(attempts)


def _assay_one(grader: Grader, kind: Kind, derived: Derived, verifiers: list[Verifier], done: int) -> Assayed | None:
    with grader.stage.branch():
        sent = perform(grader.stage, derived, done)
        if sent is None:
            return None
        graded = GradedRun(grader, sent[1])
        if graded.standing == ("fail" if kind.should_pass else "pass"):
            return None
        bad = ("fail", "error") if kind.should_pass else ("fail", "error", "not_judged")
        failing = [verifier for verifier in verifiers if graded.status(verifier) in bad]
        # A `calls` verifier narrows what is right: the author has ruled out this way of doing the task.
        is_ruled_out = any(isinstance(verifier, CallsVerifier) for verifier in failing)
        if is_ruled_out and kind.should_pass and kind.derive is not right.alternatives:
            return None
        return Assayed(kind, derived, sent, graded.comparisons[0].match.mismatches, failing)


def counts(results: list[Assayed]) -> list[AssayCount]:
    groups = ((kind, [result for result in results if result.kind is kind]) for kind in KINDS)
    return [
        AssayCount(kind.name, kind.label, kind.should_pass, len(runs), sum(run.misjudged for run in runs))
        for kind, runs in groups
        if runs
    ]
