"""The results of replaying, grading and validating. They cross from the sandbox and are stored as JSON."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from goldsmith_runtime.engine.state import Answer, RowChange
from goldsmith_runtime.task_file.spec import CellDemand, Facts, Run

Status = Literal["pass", "fail", "error", "not_judged"]
TitlesByWorld = dict[str, dict[str, dict[str, str]]]  # world, table, key
STOPPED = "validation_stopped"


def json_safe(value: object) -> Any:
    """Replace infinite numbers, which SQL can give and JSON cannot hold, with "Infinity" or "-Infinity"."""
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, dict):
        return {name: json_safe(item) for name, item in value.items()}
    return [json_safe(item) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True)
class PlayedStep:
    id: str
    name: str
    world: str
    arguments: dict[str, Any]  # as sent, after following each value's source
    answer: Answer
    changes: list[RowChange]


@dataclass(frozen=True)
class Replay:
    steps: list[PlayedStep]
    changes: dict[str, list[RowChange]]  # by world
    titles: TitlesByWorld  # the names of the rows in these steps and those they refer to

    def titles_in(self, world: str) -> dict[str, dict[str, str]]:
        return self.titles.get(world, {})


@dataclass(frozen=True)
class Verdict:
    verifier: str
    name: str
    kind: str
    status: Status
    expected: object = None
    actual: object = None
    message: str = ""
    more: list[str] = field(default_factory=list)  # the differences that the message only counts

    def __post_init__(self) -> None:
        # This is done here, since commands, the API, stored trials and exports each write verdicts in their own way.
        object.__setattr__(self, "actual", json_safe(self.actual))


@dataclass(frozen=True)
class Grade:
    passed: bool | None  # None when nothing failed, but something could not be judged
    verdicts: list[Verdict]


@dataclass(frozen=True)
class Place:
    """Where on the task page a finding belongs."""

    section: Literal["data", "request", "gold", "verifiers", "variants"]
    step: str | None = None
    verifier: str | None = None
    table: str | None = None
    row: str | None = None
    column: str | None = None
    world: str | None = None  # of a row of the data, where the task has several


@dataclass(frozen=True)
class Fix:
    label: str
    fields: dict[str, Any]  # top-level keys of the task file, with their new values


@dataclass(frozen=True)
class Proof:
    """A derived run that the verifiers judged wrongly."""

    description: str
    run: Run


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["error", "warning"]
    message: str
    key: str  # the same after an unrelated edit, so that a waiver can name it
    place: Place
    proofs: list[Proof] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    waivable: bool = False
    reason: str | None = None  # the author's

    @classmethod
    def error(cls, key: str, message: str, place: Place, fixes: Iterable[Fix] = ()) -> Self:
        """Make an error that cannot be waived. Its code is the part of the key before the first colon."""
        return cls(key.partition(":")[0], "error", message, key, place, fixes=list(fixes))

    @classmethod
    def warning(cls, key: str, message: str, place: Place, fixes: Iterable[Fix] = ()) -> Self:
        """Make a warning, which the author answers with a reason. Its code is taken from the key, as for an error."""
        return cls(key.partition(":")[0], "warning", message, key, place, fixes=list(fixes), waivable=True)


@dataclass(frozen=True)
class AssayCount:
    """How many derived runs of one kind were tried, and how many the verifiers judged wrongly."""

    kind: str
    label: str
    should_pass: bool
    runs: int
    misjudged: int


@dataclass(frozen=True)
class DemandedCell:
    column: str
    before: object
    after: object
    demand: CellDemand  # the author's, or else the default
    chosen: bool  # by the author
    guards: list[str]  # ids of the verifiers that fail when this cell is wrong


@dataclass(frozen=True)
class DemandedRow:
    """One line of the table of what counts as right."""

    world: str
    table: str
    row: str  # as in a RowDemand
    key: str
    title: str
    operation: Literal["create", "set", "delete"]
    steps: list[str]
    optional: bool
    cells: list[DemandedCell]
    guards: list[str]  # ids of the verifiers that fail when this write is skipped


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    before: list[Verdict] = field(default_factory=list)  # of the empty run
    after: list[Verdict] = field(default_factory=list)  # of the gold
    assay: list[AssayCount] = field(default_factory=list)
    rows: list[DemandedRow] = field(default_factory=list)
    reply: Facts | None = None  # what the reply has to say, the author's or proposed
    titles: TitlesByWorld = field(default_factory=dict)

    def titles_in(self, world: str) -> dict[str, dict[str, str]]:
        return self.titles.get(world, {})

    @property
    def ready(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def was_stopped(self) -> bool:
        """Whether the validation did not finish, so that the report says nothing of the gold or the verifiers."""
        return any(finding.code == STOPPED and finding.place.section != "variants" for finding in self.findings)

    @property
    def unanswered(self) -> list[Finding]:
        """Warnings that still need the author's reason."""
        return [finding for finding in self.findings if finding.severity == "warning" and not finding.reason]
