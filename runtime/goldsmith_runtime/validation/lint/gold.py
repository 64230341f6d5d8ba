"""Find faults in the gold run and its alternatives."""

from collections.abc import Iterator
from difflib import get_close_matches

from goldsmith_runtime.english import counted
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.phrases import spaced
from goldsmith_runtime.results import Finding, Fix, Place, PlayedStep
from goldsmith_runtime.task_file.spec import Step
from goldsmith_runtime.validation.fixes import change_step, fix
from goldsmith_runtime.validation.lint.setup import nearest_tool
from goldsmith_runtime.word_forms import occurs_loosely


def gold_failures(grader: Grader) -> Iterator[Finding]:
    """Report steps that are refused or accepted unexpectedly. Later refusals often follow, so only the first is."""
    task = grader.task
    steps = list(enumerate(zip(task.gold, grader.gold.steps, strict=True), 1))
    refused = [
        (number, step, played) for number, (step, played) in steps if not (played.answer.ok or step.expect_refusal)
    ]
    for number, step, played in refused[:1]:
        later = f" {counted(len(refused) - 1, 'later step fails', 'later steps fail')} too." if refused[1:] else ""
        message = f"Step {number}, {step.name}, is refused: {(played.answer.error or '').rstrip('.')}.{later}"
        yield _failure(message, step, _mend(grader, step, played))
    for number, (step, played) in steps:
        if step.expect_refusal and played.answer.ok:
            message = f"Step {number}, {step.name}, is marked as one that gets refused, but the tool accepts it."
            yield _failure(message, step, [change_step(task, "Expect it to work", step.id, expect_refusal=False)])
    yield from _idle_alternatives(grader)


def _idle_alternatives(grader: Grader) -> Iterator[Finding]:
    """Report an alternative whose writes are all refused, since it would let a run that does nothing pass."""
    task = grader.task
    for number, (run, answer) in enumerate(zip(task.alternatives, grader.answers[1:], strict=True), 1):
        refused = next((step for step in answer.expectation.steps if not step.answer.ok), None)
        if refused and grader.gold.writes and not answer.expectation.writes and not run.reply:
            message = f"Accepted answer {number} changes nothing, as {refused.name} is refused: {refused.answer.error}"
            rest = [other for other in task.alternatives if other is not run]
            fixes = [fix(task, "Stop accepting this answer", alternatives=rest)]
            key = f"gold_step_failed:alternative:{number}"
            yield Finding.error(key, message, Place("verifiers"), fixes)


def _failure(message: str, step: Step, fixes: list[Fix]) -> Finding:
    return Finding.error(f"gold_step_failed:{step.id}", message, Place("gold", step.id), fixes)


def _mend(grader: Grader, step: Step, played: PlayedStep) -> list[Fix]:
    task, entry = grader.task, grader.stage.toolbox.find(step.name, step.world)
    remove = fix(task, "Remove the step", gold=[other for other in task.gold if other is not step])
    if entry is None:
        meant = nearest_tool(grader.stage, step.name)
        return [change_step(task, f"Call {meant} instead", step.id, name=meant)] if meant else [remove]
    fixes = []
    for name, value in played.arguments.items():
        argument = entry.tool.arguments.get(name)
        if argument is None:
            for close in get_close_matches(name, set(entry.tool.arguments) - set(step.arguments), n=1, cutoff=0.75):
                renamed = {close if key == name else key: given for key, given in step.arguments.items()}
                fixes.append(change_step(task, f"Rename {name} to {close}", step.id, arguments=renamed))
        elif argument.choices and isinstance(value, str) and value not in argument.choices:
            asked = [choice for choice in argument.choices if occurs_loosely(choice, spaced(task.request))]
            for close in get_close_matches(value.lower(), argument.choices, n=1, cutoff=0.7) or asked:
                arguments = {**step.arguments, name: close}
                fixes.append(change_step(task, f"Set {argument.label} to {close}", step.id, arguments=arguments))
    return [*fixes, change_step(task, "Mark the refusal as expected", step.id, expect_refusal=True), remove]
