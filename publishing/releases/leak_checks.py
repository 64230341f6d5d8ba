"""Refuses a release that would give away a held-out task's data, or who wrote a task."""

import re
from collections import defaultdict

from authoring.models import Split, Task
from core.files.text import json_cell
from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.exports.held_out_data import Secrets
from publishing.models import Release, ReleaseSplit
from publishing.releases.split_tasks import specs_of

FAULTS_SHOWN = 10


def check(release: Release) -> None:
    """Refuse a release that would give something away, and say which tasks to mend."""
    secrets, writers = Secrets(release.project), _writers(release.project)
    faults = []
    for split in release.splits.all():
        for spec in specs_of(split):
            text = json_cell(spec.to_json())
            if any(name.search(text) for name in writers[spec.id]):
                faults.append(f"{spec.id} holds the name or address of someone who wrote it. Take that out.")
            if split.name == Split.PUBLIC:
                faults += _given_away(secrets, spec)
    refuse(faults)


def check_seeds(split: ReleaseSplit) -> None:
    """Check a public split again, against tasks that have been held out since it was built."""
    secrets = Secrets(split.release.project)
    refuse([fault for spec in specs_of(split) for fault in _given_away(secrets, spec)])


def refuse(faults: list[str]) -> None:
    if faults:
        more = [f"And {len(faults) - FAULTS_SHOWN:,} more."] if len(faults) > FAULTS_SHOWN else []
        raise UserError("\n".join([*faults[:FAULTS_SHOWN], *more]))


def _given_away(secrets: Secrets, spec: TaskSpec) -> list[str]:
    fault = secrets.given_away_by(spec)
    return [f"{spec.id} {fault} Hold both out, or leave {spec.id} out of the release."] if fault else []


def _writers(project: Project) -> dict[str, list[re.Pattern[str]]]:
    """Return, by task, patterns for its writers' addresses and names. A one-word name is too common to look for."""
    patterns = defaultdict(list)
    editors = Task.editors.through.objects.filter(task__project=project)
    for key, name, email in editors.values_list("task__key", "user__name", "user__email").iterator():
        spellings = [re.escape(email)]
        if len(words := name.split()) > 1:
            spellings.append(r"[\s._-]".join(map(re.escape, words)))
        patterns[key].append(re.compile(rf"(?:(?<![^\W_])|(?<=\\n))({'|'.join(spellings)})(?![^\W_])", re.IGNORECASE))
    return patterns
