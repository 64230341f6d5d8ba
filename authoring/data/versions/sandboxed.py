"""Fits a task's ids and changes to another seed. It runs in the sandbox, so it does not import Django."""

import re
from collections.abc import Mapping
from typing import Any

from authoring.data.sandboxed.reading import open_seed, open_whole
from authoring.data.sandboxed.rows import varied
from authoring.following_values.records import survey
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.state import Changes, Start
from goldsmith_runtime.engine.tables.storage import next_ids
from goldsmith_runtime.runs.case import Case, open_stage


@sandboxed()
def has_acting_users(case: Case) -> bool:
    with open_stage(case) as stage:
        return all(session.user for session in stage.sessions.values())


@sandboxed()
def new_ids(start: Start) -> dict[str, str]:
    """Return new ids and numbers, by the old ones, for the task's own rows whose keys the seed has since taken."""
    with open_seed(start) as seed:
        clashes = [
            (seed.world.tables[name], row)
            for name in seed.world.tables
            for key, entry in start.changes.get(name, {}).items()
            if isinstance(given := entry.get("create"), dict) and (row := given)
            if seed.row(name, key) and not _is_in(seed, name, key, entry)
        ]
    renamed: dict[str, str] = {}
    with open_whole(start) as session:
        for table, row in clashes:
            if table.columns[table.key[0]].pattern:
                for column, first_free in next_ids(session.db, table).items():
                    is_free = first_free not in renamed.values()
                    free = first_free if is_free else varied(first_free, set(renamed.values()).__contains__)
                    renamed |= {row[column]: free} if isinstance(row.get(column), str) and row[column] else {}
    return renamed


@sandboxed()
def shifted_ids(before: Case, after: Case) -> dict[str, str]:
    """Return the ids and numbers of the rows that the gold makes, by their old ones."""
    with open_stage(before) as old, open_stage(after) as new:
        was, now = survey(old, before.task.gold).made, survey(new, after.task.gold).made
    return {made.value: now[mark].value for mark, made in was.items() if mark in now and isinstance(made.value, str)}


@sandboxed()
def still_needed(start: Start) -> Changes:
    """Return the task's changes without those that the seed already has."""
    with open_seed(start) as seed:
        left = {
            name: {
                key: entry
                for key, entry in entries.items()
                if name not in seed.world.tables or not _is_in(seed, name, key, entry)
            }
            for name, entries in start.changes.items()
        }
    return {name: entries for name, entries in left.items() if entries}


def json_with_ids(data: Any, renamed: Mapping[str, str]) -> Any:
    """Return the JSON with each old id replaced wherever it stands as a word."""
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, renamed))})(?!\w)")

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {walk(name): walk(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(walk, value))
        return pattern.sub(lambda found: renamed[found[0]], value) if isinstance(value, str) else value

    return walk(data) if renamed else data


def _is_in(seed: Session, table: str, key: str, entry: dict[str, Any]) -> bool:
    row, values = seed.row(table, key), entry.get("create") or entry.get("set")
    if not isinstance(values, dict):
        return row is None and bool(entry.get("delete"))
    return row is not None and all(name in row and row[name] == value for name, value in values.items())
