"""Grades runs with Enterprise-Worlds' own database check. `judging.py` starts it with that checkout's Python."""

import json
import sys
import time
from functools import partial
from pathlib import Path

from enterprise_worlds.data_model.message import ToolCall
from enterprise_worlds.domains.itsm.environment import get_environment, get_tasks
from enterprise_worlds.evaluator.evaluator_env import calculate_db_reward
from enterprise_worlds.evaluator.text_match_strategy import TextMatchConfig
from loguru import logger


def main(runs_file: str) -> None:
    logger.remove()
    tasks = {task.id: task for task in get_tasks()}
    runs = [json.loads(line) for line in Path(runs_file).read_text().splitlines()]
    started, passed = time.process_time(), 0
    for run in runs:
        task = tasks[run["task"]]
        scope = {"org_id": task.org_id, "org_ids": task.org_ids, "seed_db": task.seed_db}
        environment = partial(get_environment, acting_user_id=task.acting_user_id, **scope)
        calls = [ToolCall(id=str(number), **call) for number, call in enumerate(run["calls"])]
        check = calculate_db_reward(environment, task, None, calls, TextMatchConfig(strategy="fuzzy"))
        passed += check.db_match
    print(json.dumps({"seconds": time.process_time() - started, "passed": passed}))


if __name__ == "__main__":
    main(sys.argv[1])
