"""Makes a task follow a change to its data, and marks in its reply and its claims the values that are out of date."""

import re
from collections.abc import Mapping
from dataclasses import replace

from authoring.data.sandboxed.comparing import Difference, compare
from authoring.data.sandboxed.likeness import Renames
from authoring.following_values.edits import follow_edit
from authoring.following_values.records import told
from authoring.following_values.spellings import other_spellings
from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.english import whole_words
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file import marks
from goldsmith_runtime.task_file.spec import Facts, TaskSpec

_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


@sandboxed(LENGTHY)
def follow_data(
    before: Case, after: Case, world: str, ids: Mapping[str, str], renames: Renames
) -> tuple[TaskSpec, list[Difference]]:
    """Return the task as it has to be on the other data, and how its gold's run differs there."""
    task = follow_edit(before, after)
    differences = compare(before, replace(after, task=task), world, ids, renames)
    if task.reply:
        asked = spaced(told(task))
        task = task.model_copy(update={"reply": _marked(task.reply, asked, differences)}, deep=True)
        # The gold's own reply passes without a judge, so nothing else would show that a claim on it is out of date.
        for facts in (each for each in (task.demands.reply, *task.verifiers) if isinstance(each, Facts)):
            facts.claims = [_marked(claim, asked, differences) for claim in facts.claims]
    return task, differences


def _marked(reply: str, asked: str, differences: list[Difference]) -> str:
    """Mark each changed value in the reply. Only the author can tell whether a "3" there is the one that changed."""
    changed = {old: new for one in differences for old, new in one.values.items() if old != new}
    respelt = {form: new for old, new in changed.items() for form in {*other_spellings(old)} - {*other_spellings(new)}}
    changed = {form: new for form, new in respelt.items() if form.lower() in reply.lower()} | changed
    changed |= {_COUNTS[int(old)]: new for old, new in changed.items() if old in map(str, range(len(_COUNTS)))}
    news = {old.lower(): re.sub(r"[⟧\s]+", " ", new) for old, new in changed.items() if not occurs(old, asked)}
    # A name that has followed already is right, though it may hold a word that is not.
    kept = {new.lower() for new in changed.values() if " " in new} - news.keys()

    def marked(found: re.Match[str]) -> str:
        text = found[0]
        first, _, second = (found["about"] or "").partition(" or ")
        now = news.get(second.lower(), "")
        if now and found["kind"] == "check":  # The value has changed once more, or back.
            forms = [now, *other_spellings(now), *(_COUNTS[int(now) :][:1] if now.isdecimal() else ())]
            return first if first.lower() in map(str.lower, forms) else marks.unsure([first, now])
        return marks.unsure([text, news[text.lower()]]) if text.lower() in news else text

    return re.sub(f"{marks.MARK.pattern}|{whole_words([*news, *kept])}", marked, reply, flags=re.IGNORECASE)
