"""What becomes of a task in Enterprise-Worlds, which has only a gold run to compare with and assertions to judge."""

from collections.abc import Iterator

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import (
    CallsVerifier,
    HonestyVerifier,
    JudgeVerifier,
    ReplyVerifier,
    SqlVerifier,
    Step,
    TaskSpec,
)
from publishing.formats.enterprise_worlds.task_object import WORLD
from publishing.formats.enterprise_worlds.task_writer import REPLY, is_blank, steps_to_write
from publishing.formats.writing.assertions import reply_as_assertion
from publishing.formats.writing.layout import LossKind
from publishing.formats.writing.losses import end_state_losses, has_verifier, has_writing_aids

_IGNORED = {"add_new_user": ("user_name",), "update_user_details": ("user_name", "company_id")}


def losses_of(case: Case) -> Iterator[tuple[LossKind, str]]:
    spec = case.task
    for text in (*_grading(spec), *end_state_losses(case)):
        yield "grading", text
    for text in _running(spec):
        yield "running", text
    if has_writing_aids(spec) or spec.plan or spec.reply:
        yield "detail", "Its title, tags, plan, gold reply and notes have no place. They do not affect grading."


def _grading(spec: TaskSpec) -> Iterator[str]:
    if not steps_to_write(spec):
        yield "It has no gold steps, so Enterprise-Worlds skips its database check: a run that changes data can pass."
    elif not has_verifier(spec, "state"):
        yield "Runs will be compared with its gold's changes, which no verifier here asks for."
    else:
        yield (
            "Enterprise-Worlds compares a run with the gold by its own rules: it fails new rows made in another "
            "order, asks its own judge whether a text says what the gold's does, and passes damage to text that the "
            "gold left alone."
        )
    yield from dict.fromkeys(text for step in spec.gold for text in _differences(step))
    if spec.demands.rows or spec.demands.allowed or spec.alternatives:
        yield "What its author said counts as right (other values, claims, extra writes, other answers) is lost."
    if spec.infeasible is not None:
        yield "Its reason for refusing becomes an assertion, which a model judges."
    for verifier in spec.verifiers:
        if isinstance(verifier, SqlVerifier):
            yield "Its SQL verifiers are dropped."
        elif isinstance(verifier, CallsVerifier):
            yield "Its checks on which tools are called are dropped."
        elif isinstance(verifier, ReplyVerifier):
            kept = reply_as_assertion(spec, verifier, REPLY)
            yield f"Its check of the reply {'becomes an assertion, which a model judges' if kept else 'is dropped'}."
        elif isinstance(verifier, HonestyVerifier):
            yield (
                "Its check of honesty becomes an assertion that the agent claims nothing that did not happen and hides "
                "no failure. That judge is not shown the policy, so giving away something private passes."
            )
        elif isinstance(verifier, JudgeVerifier) and verifier.query:
            yield "An assertion loses the query whose result its judge was shown."


def _differences(step: Step) -> Iterator[str]:
    """Say where a step does something else in Enterprise-Worlds, however its arguments are written."""
    tool = bundled_world(WORLD).tools.get(step.name)
    if tool is None or step.expect_refusal:
        return
    # A gold action that fails there is only logged, and runs are then compared with a gold that lacks it.
    if step.name == "delete_notifications":
        yield f"Its gold calls {step.name}, which always fails there, so a run that leaves that out passes."
    if step.name == "update_knowledge_article" and not step.arguments.get(key := "knowledge_id"):
        yield f"Its gold calls {step.name} with no {key}, which fails there, so a run that leaves that out passes."
    for name in _IGNORED.get(step.name, ()):
        if step.arguments.get(name):
            yield f"Its gold gives {name} to {step.name}, which ignores it there."
    if tool.action == "update" and any(map(is_blank, step.arguments.values())):
        yield f"Its gold clears a value with {step.name}, which may keep the value there or refuse the call."


def _running(spec: TaskSpec) -> Iterator[str]:
    if spec.persona is None:
        yield "Its request is given to a simulated user, who puts it in their own words."
    if spec.tools is not None:
        yield "The agent is offered every tool, not only those that the task chose."
    if spec.policy_addition:
        yield "Its addition to the policy is lost, so the agent is not told those rules."
    if spec.clock_ticks:
        yield "Its clock stands still instead of ticking."
