"""The ids of a gold's steps, and the other parts of a task that name them."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count

from goldsmith_runtime.task_file.spec import TaskSpec

# A source, a demand on a new row or a mark can outlive the step that it names.
_MENTION = re.compile(r'(?:"step": "|"row": "@|, ref )s([0-9]{1,8})\b')


def unused_step_ids(task: TaskSpec) -> Iterator[str]:
    """Yield ids that no step has, and that nothing in the task still waits for."""
    numbers = [int(step.id[1:]) for step in task.gold if re.fullmatch(r"s[0-9]{1,8}", step.id)]
    numbers += map(int, _MENTION.findall(json.dumps(task.to_json())))
    taken = {step.id for step in task.gold}
    return (name for number in count(max(numbers, default=0) + 1) if (name := f"s{number}") not in taken)


def rename_steps(task: TaskSpec, ids: Mapping[str, str]) -> None:
    """Give steps other ids, also in the sources and the demands that name them."""
    task.gold = [step.under_ids(ids) for step in task.gold]
    if task.demands.rests_on:
        task.demands.rests_on = [ids.get(name, name) for name in task.demands.rests_on]
    for demand in task.demands.rows:
        maker, dot, nth = demand.row[1:].partition(".")
        if demand.row.startswith("@") and maker in ids:
            demand.row = f"@{ids[maker]}{dot}{nth}"
