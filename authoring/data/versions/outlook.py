"""What an author is told before a task moves: what would break, and what its gold would read, write or say."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from authoring import judging
from authoring.data.sandboxed.comparing import OTHER_WRITES
from authoring.data.versions.planning import Move
from authoring.data.versions.sandboxed import has_acting_users, json_with_ids
from authoring.following_values.records import told
from authoring.models import Task
from authoring.request.policy import sections_of
from authoring.secrecy.readers import note_readers
from core.jobs import report_progress
from core.models import Job
from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.results import STOPPED, Finding
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.marks import MARK
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.word_forms import occurs_loosely

MAX_KEPT = 20  # sentences about one task, in a job's result or a refusal
_WORD = re.compile(rf"(?:{MARK.pattern}|\S)+")  # A mark counts as one.


@dataclass(frozen=True)
class Outlook:
    breaks: list[str]
    differences: list[str]
    policy: list[str]  # the lines that it gains and loses

    @property
    def reasons(self) -> list[str]:
        """List why the task should not move unseen."""
        found = [*self.breaks, *self.differences]
        return found if len(found) <= MAX_KEPT else [*found[: MAX_KEPT - 1], f"And {len(found) - MAX_KEPT + 1} more."]


def outlook_of(move: Move) -> Outlook:
    found = _differences(move)
    # A state verifier follows the gold, so it would not notice that a step now lands on another row.
    breaks = [one for one in found if one.startswith(OTHER_WRITES)]
    breaks += [_sentence_for(error, move.after.task, found) for error in _new_errors(move)]
    differences = [one for one in found if one not in breaks]
    for name, variant in move.variants.items():
        its = outlook_of(variant)
        breaks += [f"Variant “{name}”: {one}" for one in its.breaks if one not in breaks]
        differences += [f"Variant “{name}”: {one}" for one in its.differences if one not in differences]
    return Outlook(breaks, differences, _policy_changes(move.before.policy, move.after.policy))


def require_same(move: Move) -> None:
    """Refuse a move that would make a difference, for a caller who has not been shown that."""
    if reasons := outlook_of(move).reasons:
        raise UserError(
            f"The task was not moved, since it would not be the same. {' '.join(reasons)}"
            " To move it all the same, send accept_differences."
        )


def try_moves(job: Job, tasks: list[Task], plan: Callable[[Task], Move]) -> dict[str, object]:
    """Try each task's move, and return the job's result. A task that would only differ counts as broken too."""
    results: list[dict[str, object]] = []
    for done, task in enumerate(tasks):
        report_progress(job, done, len(tasks), task.title)
        try:
            outlook = outlook_of(plan(task))
        except UserError as error:
            outlook = Outlook([f"It could not be tried. {error}"], [], [])
        flags = {"only_differs": bool(outlook.differences and not outlook.breaks), "new_policy": bool(outlook.policy)}
        results.append({"pk": task.pk, "title": task.title, "breaks": outlook.reasons, **flags})
    # The reasons quote their golds.
    note_readers(job.actor, [task.pk for task, one in zip(tasks, results, strict=True) if one["breaks"]])
    return {"broken": [one for one in results if one["breaks"]], "sound": [one for one in results if not one["breaks"]]}


def _new_errors(move: Move) -> list[Finding]:
    """Return the errors that the move brings. Those that the task has already count only if they left it untried."""
    had, untried = _errors(move.before), {STOPPED}
    is_broken = any(finding.code == "seed_broken" for finding in had)
    if is_broken and move.before.task.gold and not has_acting_users(move.before):
        untried.add("seed_broken")
    known = json_with_ids([finding.key for finding in had if finding.code not in untried], move.renamed)
    return [finding for finding in _errors(move.after) if finding.key not in known]


def _errors(case: Case) -> list[Finding]:
    return [finding for finding in judging.validate(case).findings if finding.severity == "error"]


def _sentence_for(error: Finding, task: TaskSpec, differences: list[str]) -> str:
    """Word an error. A refusal that is among the differences too takes their sentence, so that it shows once."""
    for number, step in enumerate(task.gold, 1):
        if (error.code, error.place.step) == ("gold_step_failed", step.id):
            openings = f"Step {number} would be refused", f"Step {number} would no longer be refused"
            return next((one for one in differences if one.startswith(openings)), error.message)
    return error.message


def _differences(move: Move) -> list[str]:
    """List the differences, first those that the request or the reply quotes."""
    task = move.before.task
    texts = {"request": spaced(told(task)), "reply": spaced(task.reply or "")}
    quoting, others = [], []
    for difference in move.differences:
        said = [(name, old) for name, text in texts.items() for old in difference.values if occurs(old, text)]
        if said:
            quoting.append(f"{difference.sentence} The {said[0][0]} says {quoted(said[0][1])}.")
        else:
            others.append(difference.sentence)
    texts["addition to the policy"] = spaced(task.policy_addition)
    old_names = [
        f"The {name} says {quoted(old)}, and that choice is now called {quoted(new)}."
        for names in move.choices.values()
        for old, new in names.items()
        for name, text in texts.items()
        if occurs_loosely(old, text)
    ]
    lost = set(sections_of(move.before.policy)) - set(sections_of(move.after.policy))
    sections = [
        f"The policy has no section {quoted(one)}, which the task tests." for one in task.policy_sections if one in lost
    ]
    return list(dict.fromkeys([*quoting, *old_names, *sections, *_rewordings(move), *others]))


def _rewordings(move: Move) -> Iterator[str]:
    """Say how texts would change, but for marks and the ids of the task's own rows, which are told of elsewhere."""
    was, now = json_with_ids(_texts(move.before.task), move.renamed), _texts(move.after.task)
    places = ["The reply", *(f"Step {number}" for number in range(1, len(was)))]
    for place, olds, news in zip(places, was, now, strict=True):
        pairs = [(old, news[path]) for path, old in olds.items() if path in news]
        # An argument of one word is an id or a choice, which the gold's differences cover.
        pairs = [(old, new) for old, new in pairs if place == "The reply" or " " in old + new]
        if changes := [change for old, new in pairs for change in _changed_words(old, new)]:
            yield f"{place} would say {listed(changes, most=4)}."


def _changed_words(before: str, after: str) -> Iterator[str]:
    old, new = ([word[0] for word in _WORD.finditer(text)] for text in (before, after))
    for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and not MARK.search(" ".join(new[c:d])):
            around = 0 if kind == "replace" else 1  # Words that only come or go are shown with their neighbours.
            parts = new[max(c - around, 0) : d + around], old[max(a - around, 0) : b + around]
            yield " in place of ".join(quoted(" ".join(part).strip(".,;:!?()")) for part in parts)


def _texts(task: TaskSpec) -> list[dict[str, str]]:
    """Return the texts of the reply and of each step, by where they stand in it."""
    return [
        {str(path): value for path, value in leaves(part) if isinstance(value, str)}
        for part in (task.reply or "", *(step.arguments for step in task.gold))
    ]


def _policy_changes(before: str, after: str) -> list[str]:
    old, new = (dict.fromkeys(filter(None, map(str.strip, text.splitlines()))) for text in (before, after))
    gone = [f"No longer says: {line}" for line in old if line not in new]
    return [*gone, *(f"Now says: {line}" for line in new if line not in old)]
