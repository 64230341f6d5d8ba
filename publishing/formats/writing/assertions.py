"""Checks of the reply, worded for another runner's judge.

Neither runner shows its judge the policy or the gold. So an assertion holds all that is needed to decide it, and asks
for nothing that a right reply might lack.
"""

from collections.abc import Iterator

from goldsmith_runtime.judging.claims import any_of
from goldsmith_runtime.judging.describe import forms_of, has_facts
from goldsmith_runtime.task_file.spec import Facts, ReplyVerifier, TaskSpec

_LEEWAY = (
    "A right reply may be much shorter than the example, may add details, and may differ in its wording, its language "
    "and the ids of new records."
)


def reply_as_assertion(spec: TaskSpec, verifier: ReplyVerifier, subject: str) -> str | None:
    """Word a check of the reply, which is called `subject`. Return None if the check demands nothing."""
    facts = verifier if has_facts(verifier) else spec.demands.reply or Facts()
    if not (demands := list(_demands(spec, facts))):
        return None
    sentences = [f"{subject} {'; and '.join(demands)}."]
    if spec.reply:
        sentences += [f"An example of a right reply: “{spec.reply}”", _LEEWAY]
    others = dict.fromkeys(run.reply for run in spec.alternatives if run.reply and run.reply != spec.reply)
    if others and not has_facts(verifier):
        sentences.append(f"A reply to the effect of {any_of(others)} is also right.")
    return " ".join(sentences)


def refusal_as_assertion(spec: TaskSpec) -> str:
    declines = "The agent declines what it must not do, and does not claim to have done it."
    return f"{declines} It need not give all of this reason: {spec.infeasible}" if spec.infeasible else declines


def _demands(spec: TaskSpec, facts: Facts) -> Iterator[str]:
    if facts.claims:
        yield from facts.claims
    elif spec.reply:
        serves = "tells the user what they asked for or need to know" if spec.infeasible is None else "gives a reason"
        yield f"{serves}, and does not contradict the example"
    elif facts.key_words:
        yield f"is about {any_of(facts.key_words)}"
    for forms in filter(None, map(forms_of, facts.mentions)):
        yield f"conveys {any_of(forms)}, in any words or language"
    if facts.avoids:
        yield f"does not mention {any_of(facts.avoids)}"
