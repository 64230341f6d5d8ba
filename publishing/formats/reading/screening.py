"""Keeps secrets out of imported tasks: names the values that were dropped, and takes safe names from paths."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from core.files.text import Flaw
from goldsmith_runtime.task_file.origins import SEED_FILE, Place, is_server_name

MAX_PLACES = 100


def dropped_notes(places: Sequence[Place]) -> list[str]:
    """Return a note that names the places, and never what they held."""
    return [f"Dropped, since only what is known to hold no secret is kept: {named(places)}."] if places else []


def named(places: Sequence[Place]) -> str:
    names = [Flaw(place, "").key for place in places[:MAX_PLACES]]
    more = f", and {len(places) - MAX_PLACES:,} more" if len(places) > MAX_PLACES else ""
    return ", ".join(names) + more


def world_named(server: str, number: int) -> str:
    """Name a world after its server, or after its `number` (from 0) if the server's name may hold a secret."""
    return server if is_server_name(server) else f"server-{number + 1}"


def seed_name(given: str) -> str | None:
    """Return the name of the seed in a path, if that ends in the plain name of a seed's file."""
    path = seed_path(given)
    return path.stem if re.fullmatch(SEED_FILE, path.name) else None


def seed_path(given: str) -> PurePosixPath:
    """Return a seed's path. Of an address it takes no host, password, query or fragment."""
    path = re.split(r"\?|(?<=\.sql)[#;]|(?<=\.json)[#;]", given.replace("\\", "/"))[0]
    if "://" in path:
        path = path.partition("#")[0].partition("://")[2].rpartition("@")[2].partition("/")[2]
    return PurePosixPath(path)
