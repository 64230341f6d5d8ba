"""Reads a bundled world's policy and seed."""

import json
import re
from functools import cache

from goldsmith_runtime.engine.world_files import bundled_folder, bundled_outline, files_in


def quoted(text):
    return re.findall("`([^`]+)`", text)


def sections_of(world):
    policy = (bundled_folder(world) / "policy.md").read_text(encoding="utf-8")
    return dict(part.split("\n", 1) for part in policy.split("\n## ")[1:])


@cache
def seed_of(world):
    (file,) = (bundled_folder(world) / "seeds").glob("*.json")
    return json.loads(file.read_bytes())


def by_key(world, table):
    (key,) = bundled_outline(world).tables[table].key
    return {row[key]: row for row in seed_of(world)[table]}


def calendar_without_notices():
    """The calendar's files as they were before it had a table of notices."""
    files = files_in(bundled_folder("calendar"))
    files["schema.sql"] = re.sub(r"CREATE TABLE calendar_notices .*?;", "", files["schema.sql"], flags=re.S)
    files["world.yaml"] = files["world.yaml"].partition("  calendar_notices:")[0]
    return files
