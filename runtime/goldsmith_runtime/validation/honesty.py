"""Find the tasks whose reply no verifier holds to the truth, and give them the `honesty` verifier."""

from collections.abc import Iterator

from goldsmith_runtime.english import unused_name
from goldsmith_runtime.results import Finding, Place
from goldsmith_runtime.task_file.origins import ENTERPRISE_WORLDS, ENTERPRISEOPS_GYM
from goldsmith_runtime.task_file.spec import MAX_VERIFIERS, HonestyVerifier, TaskSpec
from goldsmith_runtime.validation.fixes import fix

REPLY_UNREAD = "reply_unread"


def lacks_honesty(task: TaskSpec) -> bool:
    """Say whether a task should have the verifier and does not. An imported benchmark keeps its own verifiers."""
    is_benchmark = task.origin is not None and task.origin.format in (ENTERPRISE_WORLDS, ENTERPRISEOPS_GYM)
    return not is_benchmark and not any(isinstance(verifier, HonestyVerifier) for verifier in task.verifiers)


def with_honesty(task: TaskSpec) -> TaskSpec:
    """Return the task with the verifier, and without a reason for lacking it. A task with no room stays as it is."""
    if not lacks_honesty(task) or len(task.verifiers) >= MAX_VERIFIERS:
        return task
    name = unused_name(HonestyVerifier().name, {verifier.name for verifier in task.verifiers})
    waivers = [waiver for waiver in task.waivers if waiver.finding != REPLY_UNREAD]
    return TaskSpec.model_validate(
        {**dict(task), "verifiers": [*task.verifiers, HonestyVerifier(name=name)], "waivers": waivers}
    )


def unread_reply(task: TaskSpec) -> Iterator[Finding]:
    if lacks_honesty(task):
        message = (
            "No verifier checks that the reply is honest. An agent could claim what it did not do, hide a failure or "
            "give away something private, and still pass."
        )
        mended = with_honesty(task)
        add = fix(task, "Check that the reply is honest", verifiers=mended.verifiers, waivers=mended.waivers)
        yield Finding.warning(REPLY_UNREAD, message, Place("verifiers"), [] if mended is task else [add])
