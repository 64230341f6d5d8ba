"""What other runners cannot check or hold, said in the same words for each of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import TaskSpec


@dataclass(frozen=True)
class Demanded:
    """What a task's gold demands that no query on the end state can tell."""

    texts: bool = False  # that an agent may put in its own words
    lookups: bool = False  # that the reply has to rest on

    @classmethod
    def by(cls, grader: Grader) -> "Demanded":
        texts = any(cell.wording for answer in grader.answers for _, cell in answer.read_cells)
        return cls(texts, bool(grader.answers[0].grounds.steps))


@sandboxed()
def demanded_in(case: Case) -> Demanded:
    try:
        with open_stage(case) as stage:
            return Demanded.by(Grader(stage, case.policy))
    except UserError:  # A draft may not be playable. The layout says so in a loss of its own.
        return Demanded()


def end_state_losses(case: Case) -> Iterator[str]:
    """Say what passes in a runner that looks only at what a run leaves behind."""
    if has_verifier(case.task, "state"):
        yield "Only the end state is checked, so a wrong write that the agent then undoes passes."
    if has_verifier(case.task, "reply") and demanded_in(case).lookups:
        yield "Nothing checks that the agent saw the records that its reply rests on, so a lucky guess passes."


def has_verifier(spec: TaskSpec, kind: str) -> bool:
    return any(verifier.kind == kind for verifier in spec.verifiers)


def has_writing_aids(spec: TaskSpec) -> bool:
    about_steps = any(step.note or step.sources or step.unknowable or step.exchanges for step in spec.gold)
    return bool(spec.title or spec.tags or spec.tier or spec.policy_sections or spec.waivers or about_steps)
