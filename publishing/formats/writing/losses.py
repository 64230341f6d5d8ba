"""What neither Enterprise-Worlds nor EnterpriseOps-Gym can hold, and the nearest that they come to it."""

from collections.abc import Iterator

from goldsmith_runtime.task_file.spec import Facts, ReplyVerifier, TaskSpec


def reply_as_assertion(spec: TaskSpec, verifier: ReplyVerifier) -> str | None:
    """Word a check of the reply for a model to judge, since neither layout matches phrases. None if it is empty."""
    for facts in (verifier, spec.demands.reply):
        if facts is not None and (demands := list(_demands(facts))):
            return f"The agent's reply {'; and '.join(demands)}."
    if spec.reply and spec.demands.reply is None:
        return f"The agent's reply gives the same facts as this one, in any words: “{spec.reply}”"
    return None


def has_writing_aids(spec: TaskSpec) -> bool:
    about_steps = any(step.note or step.sources or step.unknowable or step.exchanges for step in spec.gold)
    return bool(spec.title or spec.tags or spec.tier or spec.policy_sections or spec.waivers or about_steps)


def _demands(facts: Facts) -> Iterator[str]:
    for phrase in facts.mentions:
        yield f"mentions {_quoted([phrase] if isinstance(phrase, str) else phrase, ' or ')}"
    if facts.key_words:
        yield f"uses at least {facts.at_least} of the words {_quoted(facts.key_words, ', ')}"
    if facts.avoids:
        yield f"does not mention {_quoted(facts.avoids, ' or ')}"


def _quoted(phrases: list[str], between: str) -> str:
    return between.join(f"“{phrase}”" for phrase in phrases)
