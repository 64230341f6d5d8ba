"""Finds the drafts that name a world, seed or policy which has not arrived."""

import json


def is_waiting(content: str) -> bool:
    """Takes a stored task's text, since this is asked of every task and building its spec takes ten times as long."""
    task = json.loads(content)
    varied = [use for variant in task.get("variants", []) for use in variant.get("worlds", {}).values()]
    return (
        not task.get("policy_hash")
        or not all(use.get("world_hash") and use.get("seed_hash") for use in task["worlds"])
        or any(use.get("seed") and not use.get("seed_hash") for use in varied)
    )
