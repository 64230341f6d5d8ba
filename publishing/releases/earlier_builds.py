"""Finds secrets in releases that were built when a task's `origin` could hold anything. Their files cannot change."""

import json
from collections import ChainMap, defaultdict
from functools import lru_cache
from typing import Any

from core import blobs
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.task_file.gym_context import domain_of, header_name
from goldsmith_runtime.task_file.origins import Place
from publishing.formats.enterpriseops_gym.task_config import token_header
from publishing.formats.goldsmith.earlier_tasks import dropped_places
from publishing.formats.goldsmith.task_table import WHOLE
from publishing.formats.reading.screening import MAX_PLACES, named


def secrets_warning(version: str, files: dict[str, str]) -> str | None:
    """Say why a split cannot leave, if its tasks hold what an import now drops. `files` are its blobs by path."""
    if not (places := unscreened_places(files)):
        return None
    return (
        f"An earlier Goldsmith built the release {version}, and its files may hold a secret: {places}. "
        "It cannot be pushed. Make a new release, which will be without that, or have a lead download it unscreened. "
        "If it was downloaded or pushed before, change any password or token that was there."
    )


def unscreened_places(files: dict[str, str]) -> str:
    """Name each place that an import now drops, under the first task that has it."""
    by_task: dict[str, list[Place]] = defaultdict(list)
    tables = [_unscreened_in(digest) for path, digest in files.items() if path.startswith("tasks/")]
    found = list(ChainMap(*tables).items())
    for place, task in found[:MAX_PLACES]:
        by_task[task].append(place)
    more = [f"and {len(found) - MAX_PLACES:,} more"] if found[MAX_PLACES:] else []
    return "; ".join([*(f"the task {task} has {named(places)}" for task, places in by_task.items()), *more])


@lru_cache(maxsize=1024)
def _unscreened_in(table: str) -> dict[Place, str]:
    import pyarrow.parquet  # Slow to import.

    texts = pyarrow.parquet.read_table(blobs.path(table), columns=[WHOLE])[WHOLE].to_pylist()
    found: dict[Place, str] = {}
    for task in (json.loads(text) for text in texts if '"origin"' in text):
        for place in dropped_places(task):
            if place not in found and not _is_token_from_seed(task, place):
                found[place] = task["id"]
    return found


def _is_token_from_seed(task: dict[str, Any], place: Place) -> bool:
    """Tell whether a place holds a made-up user's token, which is no secret since the release has their seed."""
    match place:
        case ("origin", "fields", "servers", str(world), "context", str(key)) if header_name(key) == token_header(
            world
        ):
            token = str(task["origin"]["fields"]["servers"][world]["context"][key])
            seed = next((use.get("seed_hash") for use in task["worlds"] if use["world"] == world), None)
            return seed is not None and token in _tokens_in(seed, domain_of(world).user_column)
    return False


@lru_cache(maxsize=4)
def _tokens_in(seed: str, column: str) -> set[str]:
    return {str(row[column]) for rows in unpack_seed(blobs.get(seed)).values() for row in rows if row.get(column)}
