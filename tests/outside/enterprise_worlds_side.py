"""Plays and evaluates each gold in Enterprise-Worlds. `enterprise_worlds.py` starts it with that checkout's Python."""

import json
from functools import partial

from enterprise_worlds.data_model.message import ToolCall
from enterprise_worlds.domains.itsm.environment import get_environment, get_tasks
from enterprise_worlds.evaluator.evaluator import evaluate_task
from enterprise_worlds.evaluator.text_match_strategy import TextMatchConfig
from enterprise_worlds.utils.clock import set_now


def evaluated(task):
    set_now(task.current_time)
    scope = {"org_id": task.org_id, "org_ids": task.org_ids, "seed_db": task.seed_db}
    environment = partial(get_environment, acting_user_id=task.acting_user_id, **scope)
    idle, played = (environment(db_delta=task.initial_state_delta) for _ in range(2))
    calls = [ToolCall(id="call", name=step.name, arguments=step.arguments) for step in task.evaluation_criteria.actions]
    answers = [played.get_response(call) for call in calls]
    no_model = {"skip_nl_assertions": True, "db_text_match": TextMatchConfig(strategy="fuzzy")}
    before, after = idle.tools.db.model_dump(), played.tools.db.model_dump()
    return {
        "gold": evaluate_task(environment, task, [], played, **no_model).reward,
        "idle": evaluate_task(environment, task, [], idle, **no_model).reward,
        "errors": [
            f"{call.name}: {answer.content}" for call, answer in zip(calls, answers, strict=True) if answer.error
        ],
        "written": sorted(
            [table, key]
            for table, rows in after.items()
            for key in rows.keys() | before[table].keys()
            if rows.get(key) != before[table].get(key)
        ),
    }


if __name__ == "__main__":
    print(json.dumps({task.id: evaluated(task) for task in get_tasks()}))
