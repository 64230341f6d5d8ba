"""`goldsmith-export.json`: marks a folder as an export, and names its seeds and policies where a file name cannot."""

import json
from typing import Literal

from pydantic import BaseModel

MANIFEST = "goldsmith-export.json"
# The folders beside it in which a release repeats its tasks, or holds what is not a task. Imports pass them over.
LAYOUTS_FOLDER, TRIALS_FOLDER = "layouts", "trials"


class Entry(BaseModel):
    name: str
    world: str | None = None  # of a seed
    hash: str | None = None  # by which the export's tasks pin it


class Manifest(BaseModel):
    format: Literal["goldsmith-export/1"] = "goldsmith-export/1"
    layout: str
    files: list[str]
    sha256: dict[str, str] = {}  # of each file, to tell whether it has been edited
    named: dict[str, Entry] = {}  # by file; versions of one seed or policy come oldest first

    def as_bytes(self) -> bytes:
        return (json.dumps(self.model_dump(exclude_none=True), ensure_ascii=False, indent=1) + "\n").encode()
