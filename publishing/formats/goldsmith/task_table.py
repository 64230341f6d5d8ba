"""The Parquet table in which a release holds its tasks. One column has the whole task, and the others repeat parts."""

from collections.abc import Iterable

from core.files.text import json_cell, parse_task_cell
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.goldsmith.earlier_tasks import read_task
from publishing.formats.reading.contents import FoundTask
from publishing.formats.writing.parquet import ColumnType, parquet_bytes

WHOLE = "goldsmith_task"
COLUMNS: dict[str, ColumnType] = {
    "task_id": "text",
    "world": "text",
    "tier": "text",
    "tags": "texts",
    "request": "text",
    "must_be_refused": "boolean",
    "gold_steps": "integer",
    WHOLE: "text",
    "canary": "text",
}


def table_bytes(specs: Iterable[TaskSpec], canary: str) -> bytes:
    return parquet_bytes(COLUMNS, [{**_row(spec), "canary": canary} for spec in specs])


def world_of(spec: TaskSpec) -> str:
    return " + ".join(sorted(use.world for use in spec.worlds))


def read_row(file: str, row: dict[str, object]) -> FoundTask:
    return read_task(file, parse_task_cell(row, WHOLE))


def _row(spec: TaskSpec) -> dict[str, object]:
    return {
        "task_id": spec.id,
        "world": world_of(spec),
        "tier": spec.tier,
        "tags": spec.tags,
        "request": spec.request,
        "must_be_refused": spec.infeasible is not None,
        "gold_steps": len(spec.gold),
        WHOLE: json_cell(spec.to_json()),
    }
