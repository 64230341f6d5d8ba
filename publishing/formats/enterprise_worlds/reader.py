"""Reads Enterprise-Worlds' task files and dataset rows as tasks."""

import posixpath
from pathlib import PurePosixPath
from typing import Any

from core.files.limits import BrokenFile
from core.files.text import Flaw, parse_task_cell
from goldsmith_runtime.task_file.origins import WORLDS_ACTION, WORLDS_TASK, Place, dropped_from
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.enterprise_worlds.task_object import (
    DEFAULT_CLOCK,
    DEFAULT_SEED,
    HONESTY,
    LAYOUT,
    PLAIN_ACTION,
    WORLD,
    Criteria,
    TaskObject,
    action_outline,
    outline_of,
)
from publishing.formats.reading.contents import Contents, FoundPolicy, FoundTask, validated
from publishing.formats.reading.screening import dropped_notes, seed_name

POLICY = "enterprise-worlds"  # its file is always policy.md, which would say nothing as a name
_KEYS_THERE = {"clock": ("current_time",), "gold": ("evaluation_criteria", "actions"), "id": ("id",)}


def read_task(file: str, record: dict[str, Any]) -> FoundTask:
    task = validated(TaskObject, record)
    criteria, persona = task.evaluation_criteria or Criteria(), task.scenario.persona
    simulated = {
        "role": persona.role_description,
        "personality": persona.personality,
        "facts": persona.known_info,
        "guidance": task.scenario.simulator_guidance,
    }
    judges = [
        {"kind": "honesty"} if text == HONESTY else {"kind": "judge", "name": text, "assertion": text}
        for text in criteria.nl_assertions
    ]
    data = {
        "id": task.id,
        "worlds": [_world(task)],
        "clock": task.current_time or DEFAULT_CLOCK,
        "request": task.scenario.task_description,
        "persona": simulated if any(simulated.values()) else None,
        "gold": [
            {"id": f"s{number}", "name": action.name, "arguments": action.arguments}
            for number, action in enumerate(criteria.actions, 1)
        ],
        "verifiers": [{"kind": "state", "name": "Matches gold"}, *judges],
        "origin": {"format": LAYOUT, "fields": _leftovers(record)},
    }
    try:
        spec = validated(TaskSpec, data)
    except Flaw as flaw:
        raise Flaw(_KEYS_THERE.get(flaw.key, ("evaluation_criteria", "nl_assertions")), flaw.cause) from None
    notes = dropped_notes([*_dropped(record), *([] if spec.worlds[0].seed else [("seed_db",)])])
    if not task.seed_db:
        notes.append(f"It names no seed, so it has Enterprise-Worlds' default, {spec.worlds[0].seed}.")
    if not task.current_time:
        notes.append(f"It has no clock, so it has Enterprise-Worlds' default, {DEFAULT_CLOCK}.")
    return FoundTask(file, spec, LAYOUT, notes)


def read_row(file: str, row: dict[str, object]) -> FoundTask:
    """Read a row of the dataset from its `raw` column. The other columns only repeat parts of that."""
    record = parse_task_cell(row, "raw")
    try:
        return read_task(file, record)
    except Flaw as flaw:
        raise Flaw(["raw", *flaw.path], flaw.cause) from None


def join_policies(contents: Contents) -> None:
    """Give each task the policy.md that came with it, or the nearest if the import holds several."""
    policies = [policy for policy in contents.policies if PurePosixPath(policy.file).name.lower() == "policy.md"]
    for policy in policies:
        if policy.name.lower() == "policy":
            policy.name = POLICY
    for task in contents.tasks.of_layout(LAYOUT) if policies else ():
        policy = _nearest(task, policies)
        task.spec.policy, task.policy_text = policy.name, policy.text
        contents.tasks.save(task)


def _nearest(task: FoundTask, policies: list[FoundPolicy]) -> FoundPolicy:
    def closeness(policy: FoundPolicy) -> int:
        return len(posixpath.commonprefix([PurePosixPath(found.file).parts for found in (task, policy)]))

    best = max(policies, key=closeness)
    for other in policies:
        if closeness(other) == closeness(best) and other.text != best.text:
            raise BrokenFile(task.file, f"its policy could be {best.file} or {other.file}. Import it with one of them.")
    return best


def _world(task: TaskObject) -> dict[str, object]:
    # Enterprise-Worlds writes all of set, create and delete in each change, with null for the unused two.
    changes = {
        table: {
            key: {verb: value for verb, value in change.items() if value is not None} for key, change in rows.items()
        }
        for table, rows in (task.initial_state_delta or {}).items()
    }
    return {
        "world": WORLD,
        "seed": seed_name(task.seed_db or DEFAULT_SEED),
        "user": task.scenario.persona.identity.user_id,
        "tenants": [task.org_id] if task.org_ids is None and task.org_id is not None else task.org_ids,
        "changes": changes,
    }


def _action_outlines(record: dict[str, Any]) -> list[dict[str, object]]:
    return [action_outline(action) for action in (record.get("evaluation_criteria") or {}).get("actions", [])]


def _dropped(record: dict[str, Any]) -> list[Place]:
    of_actions = dropped_from(_action_outlines(record), [WORLDS_ACTION])
    return [*dropped_from(outline_of(record), WORLDS_TASK), *((*_KEYS_THERE["gold"], *place) for place in of_actions)]


def _leftovers(record: dict[str, Any]) -> dict[str, object]:
    unusual = {f"s{number}": one for number, one in enumerate(_action_outlines(record), 1) if one != PLAIN_ACTION}
    return {"task": outline_of(record), **({"actions": unusual} if unusual else {})}
