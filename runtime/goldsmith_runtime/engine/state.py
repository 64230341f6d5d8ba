"""World state as values that can cross to the sandbox and back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from goldsmith_runtime.engine.definition import Json, Row

# {table: {key: {"set": {...}} | {"create": {...}} | {"delete": true}}}, as in the task file.
Changes = dict[str, dict[str, dict[str, Any]]]


@dataclass(frozen=True)
class Start:
    """Everything that decides where a run begins. The files are named by the hash of their content."""

    world_file: Path
    seed_file: Path
    user: str | None
    clock: str
    clock_ticks: bool = False
    tenants: tuple[str, ...] | None = None
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Answer:
    ok: bool
    result: Json = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class RowChange:
    """One row that differs, with its whole content on each side."""

    table: str
    key: str
    before: Row | None
    after: Row | None

    @property
    def operation(self) -> Literal["create", "set", "delete"]:
        return "create" if self.before is None else "delete" if self.after is None else "set"


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Any, ...]]  # Only the caller knows what types its query gives.
    truncated: bool = False


@dataclass(frozen=True)
class SeedProblem:
    message: str
    table: str | None = None
    key: str | None = None
    column: str | None = None
