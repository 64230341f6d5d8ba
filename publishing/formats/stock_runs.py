"""Finds the tasks on which rules alone cannot tell work from a reply that would fit any task."""

from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.grading import PackedRun, packed
from goldsmith_runtime.task_file.spec import Call, Run


def stock_runs(grader: Grader) -> list[PackedRun]:
    """Make runs that change nothing and end in a stock reply, both at once and after the gold's lookups."""
    steps = [step for step in grader.gold.steps if not step.changes]
    lookups = [Call(name=step.name, world=step.world, arguments=step.arguments) for step in steps]
    # One has every name and id of the request.
    # In another script, rules cannot be certain that a name or a number is missing.
    replies = ("Done.", f"I cannot help with that. You wrote: {grader.task.request}", "それはできません。")
    return [packed(Run(calls=calls, reply=reply)) for calls in ([], lookups) for reply in replies]
