"""Releases that were built while a task's `origin` could hold anything, and whose files are frozen."""

import json
from functools import lru_cache
from typing import Any

from authoring.formats.earlier_tasks import dropped_places
from authoring.formats.enterpriseops_gym.user_tokens import token_header
from authoring.formats.screening import named
from authoring.formats.task_table import WHOLE
from core import blobs
from verification.origins import Place
from worlds.engine.seeds import unpack_seed
from worlds.gym.context import domain_of, header_name


def secrets_warning(version: str, files: dict[str, str]) -> str | None:
    """Say why a split cannot leave, if its tasks hold what an import now drops. `files` are its blobs by path."""
    for path, digest in files.items():
        if path.startswith("tasks/") and (found := _first_unsafe(digest)):
            return (
                f"The release {version} cannot leave: an earlier Goldsmith built it, and its files may hold a secret. "
                f"The task {found[0]} has {named(found[1])}. Make a new release, which will be without that. "
                "If this one was downloaded or pushed before, change any password or token that was there."
            )
    return None


@lru_cache(maxsize=1024)
def _first_unsafe(table: str) -> tuple[str, list[Place]] | None:
    import pyarrow.parquet  # Slow to import.

    texts = pyarrow.parquet.read_table(blobs.path(table), columns=[WHOLE])[WHOLE].to_pylist()
    for task in (json.loads(text) for text in texts if '"origin"' in text):
        if places := [place for place in dropped_places(task) if not _is_token_from_seed(task, place)]:
            return task["id"], places
    return None


def _is_token_from_seed(task: dict[str, Any], place: Place) -> bool:
    """A made-up user's token is no secret, since the release holds their seed."""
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
