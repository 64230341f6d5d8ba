"""Update the rest of a task after an edit to its gold or its data."""

from collections.abc import Callable, Sequence
from typing import Any

from authoring.following_values.follower import (
    Follower,
    Replayed,
    as_alternative,
    as_gold,
    guesses,
    with_played_arguments,
    without_idle_links,
)
from authoring.following_values.linking import linked
from authoring.following_values.records import Place, survey
from authoring.following_values.renaming import Pair, Renaming
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.sources import ANY_POSITION, Link, links_of
from goldsmith_runtime.task_file.spec import Step, TaskSpec

# From the surest sign that two steps are one step, before and after an edit, to the weakest.
# A task file that gives no ids gets them by position, so there an id says little.
_SAME_STEP: tuple[Callable[[Step], object], ...] = (
    lambda step: (step.id, step.name, step.arguments),
    lambda step: (step.name, step.arguments),
    lambda step: (step.id, step.name),
    lambda step: step.name,
    lambda step: step.id,
)


@sandboxed()
def follow_edit(before: Case, after: Case, prelude: Sequence[Step] = ()) -> TaskSpec:
    """Return the edited task with all that depends on a changed value brought up to date.

    Whatever the edit itself wrote is left alone, so following an edit twice changes nothing more. A `prelude` is
    played ahead of the edited gold, as when that is appended to another.
    """
    with open_stage(before) as old, open_stage(after) as new:
        new.play(prelude)
        follower = Follower(old, new)
        replayed = _follow(follower, before.policy, before.task, after.task, ())
        task = without_idle_links(with_played_arguments(replayed), replayed.played, after.task)
        # An author records another right answer by changing the gold, and the one that they kept must stay as it is.
        moved = [pair for pair in replayed.pairs if pair.old.identity[1:] != pair.new.identity[1:]]
        chosen = moved if before.task.gold == after.task.gold else []
        task.alternatives = list(task.alternatives)
        for position, run in enumerate(task.alternatives):
            if run in before.task.alternatives:
                other = _follow(follower, before.policy, as_gold(before.task, run), as_gold(after.task, run), chosen)
                task.alternatives[position] = as_alternative(with_played_arguments(other), run, task.reply)
        return task


def _follow(follower: Follower, policy: str, before: TaskSpec, after: TaskSpec, chosen: Sequence[Pair]) -> Replayed:
    before = before.model_copy(update={"gold": _under_new_ids(before.gold, after.gold)})
    was, written = survey(follower.old, before.gold), {step.id: step for step in before.gold}
    found = {step.id: step for step in linked(follower.old, policy, before.gold, was)}
    after = after.model_copy(deep=True)
    for step in after.gold:
        if old := found.get(step.id):
            _add_found_links(step, old, written[step.id])
    rewritten = {
        step.id for step in after.gold if step.id not in written or step.arguments != written[step.id].arguments
    }
    writing = {step.id for step in was.steps if step.changes}

    def rename(renaming: Renaming) -> TaskSpec:
        renamed = renaming.applied(after)
        return TaskSpec.model_validate(_where_untouched(before.to_json(), after.to_json(), renamed.to_json()))

    def retargeted(place: Place) -> bool:
        return place.step in rewritten and bool(place.argument or place.step in writing)

    chosen = [*chosen, *follower.acting_users(list(found.values()), was)]
    while True:
        replayed = follower.follow(was, rename, chosen, retargeted, policy)
        if not (guessed := list(guesses(was, replayed))):
            return replayed
        for step, link in guessed:
            _stop_guessing(after, step, link)


def _under_new_ids(before: list[Step], after: list[Step]) -> list[Step]:
    """Give each step the id that it has after the edit. One that is gone gets an id that no step has."""
    ids: dict[str, str] = {}
    unpaired = list(after)
    for sign in _SAME_STEP:
        for step in (step for step in before if step.id not in ids):
            if twin := next((other for other in unpaired if sign(other) == sign(step)), None):
                ids[step.id] = twin.id
                unpaired.remove(twin)
    taken = {step.id for step in after}
    ids |= {step.id: f"{step.id}-deleted" for step in before if step.id not in ids and step.id in taken}
    return [step.under_ids(ids) for step in before]


def _add_found_links(step: Step, linked_before: Step, written_before: Step) -> None:
    """Give a step the links that were worked out for it before the edit. An imported step has none of its own."""
    for link in links_of(linked_before):
        if link.key not in written_before.sources and link.key not in step.sources:
            tried = step.model_copy(update={"sources": {link.key: link.source}})
            if links_of(tried) == [link]:
                step.sources[link.key] = link.source


def _stop_guessing(task: TaskSpec, step: Step, link: Link) -> None:
    """Tie a link to its list rather than to a position in it, so that it breaks when its row leaves."""
    path = [ANY_POSITION if str(part).isdecimal() else part for part in link.source.path]
    next(one for one in task.gold if one.id == step.id).sources[link.key] = link.source.model_copy(
        update={"path": path}
    )


def _where_untouched(before: Any, after: Any, renamed: Any) -> Any:
    """Take from `renamed` each part of a task file that the edit left as it was."""
    if after in (before, renamed):
        return renamed
    if isinstance(before, dict) and isinstance(after, dict):
        return {key: _where_untouched(before.get(key), part, renamed.get(key, part)) for key, part in after.items()}
    if isinstance(before, list) and isinstance(after, list):
        by_id = {str(item["id"]): item for item in before if isinstance(item, dict) and "id" in item}
        olds = [
            item if item in before else by_id.get(str(item.get("id"))) if isinstance(item, dict) else None
            for item in after
        ]
        return list(map(_where_untouched, olds, after, renamed))
    return after
