"""`goldsmith-export.json`: marks a folder as an export, and names its seeds and policies where a file name cannot."""

import json
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

MANIFEST = "goldsmith-export.json"
# The folders beside it in which a release repeats its tasks, or holds what is not a task. Imports pass them over.
LAYOUTS_FOLDER, TRIALS_FOLDER = "layouts", "trials"
TASK_LISTS = "tasks.json", "unreviewed-tasks.json"  # in Goldsmith's own layout: the approved tasks, and the drafts
WORLD_LAYOUT = "world"  # of a world's archive, which has no tasks


class Entry(BaseModel):
    name: str
    world: str | None = None  # of a seed
    hash: str | None = None  # by which the export's tasks pin it


class Lineage(BaseModel):
    """Which version of a world, seed or policy a file holds, so that an import can tell older from newer."""

    version: int = Field(ge=1, le=1_000_000)
    hash: str | None = None
    earlier: dict[int, str] = {}  # each earlier version's hash, by its number


class Manifest(BaseModel):
    format: Literal["goldsmith-export/1"] = "goldsmith-export/1"
    layout: str
    grader: str | None = None  # the version of the rules in the Goldsmith that wrote it
    files: list[str]
    sha256: dict[str, str] = {}  # of each file, to tell whether it has been edited
    named: dict[str, Entry] = {}  # by file; versions of one seed or policy come oldest first
    lineages: dict[str, Lineage] = {}  # by file; a world's is that of its world.yaml
    held_out: list[str] | None = None  # the ids of the tasks that an import is to hold out

    def as_bytes(self) -> bytes:
        return (json.dumps(self.model_dump(exclude_none=True), ensure_ascii=False, indent=1) + "\n").encode()


def manifest_in(content: bytes) -> Manifest | None:
    try:
        return Manifest.model_validate_json(content)
    except ValidationError:
        return None


ALL_HELD_OUT = "**These tasks are held out. Do not publish them.**"
