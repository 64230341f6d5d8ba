"""The results of replaying, grading and validating. They cross from the sandbox and are stored as JSON."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from goldsmith_runtime.engine.state import Answer, RowChange
from goldsmith_runtime.task_file.spec import CellDemand, Facts, Run, TaskSpec
from goldsmith_runtime.version import grader_version

Status = Literal["pass", "fail", "error", "not_judged"]
TitlesByWorld = dict[str, dict[str, dict[str, str]]]  # world, table, key
# Why a cell that is compared with the gold's may hold something else all the same. See `judging.expectation.Cell`.
Leeway = Literal["dictated", "untold"]
STOPPED = "validation_stopped"
# The rules of these kinds of verifier do not tell work from idleness, so a task needs one of another kind.
JUDGED_KINDS = ("judge", "honesty")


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
class Claim:
    """Something that rules cannot decide about a run, and the judge's ruling on it once there is one."""

    about: str  # such as "Work notes on incident INC-000038"
    statement: str  # follows `about`, as in "says that the printer works again"
    shown: dict[str, object] = field(default_factory=dict)  # to the judge, beside the run
    holds: bool | None = None
    reason: str = ""
    quote: str = ""  # the judge's evidence, if it really is in the run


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
    claims: list[Claim] = field(default_factory=list)  # what is left to the judge, where the rules find no fault
    judge: str = ""  # the model that ruled on them

    def __post_init__(self) -> None:
        # This is done here, since commands, the API, stored trials and exports each write verdicts in their own way.
        object.__setattr__(self, "actual", json_safe(self.actual))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "claims": [Claim(**claim) for claim in data.get("claims", [])]})


@dataclass(frozen=True)
class RefusedCall:
    number: int  # among the run's calls, from 1
    name: str
    error: str


@dataclass(frozen=True)
class Grade:
    passed: bool | None  # None when nothing failed, but something could not be judged
    verdicts: list[Verdict]
    rules_passed: bool | None  # the same without the claims. None if a rule could not be checked, or there is none
    refused_calls: list[RefusedCall]
    grader: str  # the version of the rules

    @classmethod
    def of(cls, verdicts: list[Verdict], refused_calls: Iterable[RefusedCall] = ()) -> Self:
        passed = _outcome({verdict.status for verdict in verdicts})
        by_rule: set[Status] = {"pass" if verdict.claims else verdict.status for verdict in verdicts}
        has_no_rule = verdicts and all(verdict.kind in JUDGED_KINDS for verdict in verdicts) and "fail" not in by_rule
        return cls(passed, verdicts, None if has_no_rule else _outcome(by_rule), list(refused_calls), grader_version())


def has_rules(task: TaskSpec) -> bool:
    """Say whether a task has a verifier that does not rest on the judge alone."""
    return any(verifier.kind not in JUDGED_KINDS for verifier in task.verifiers)


def _outcome(statuses: set[Status]) -> bool | None:
    return False if "fail" in statuses or not statuses else True if statuses == {"pass"} else None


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
    """How many derived runs of one kind were tried. Rules decided rightly those that no other number counts."""

    kind: str
    label: str
    should_pass: bool
    runs: int
    misjudged: int
    for_judge: int = 0  # Rules leave them open, so their verdict rests on the judge.
    unchecked: int = 0  # They are wrong and pass, for want of a `state` or an `honesty` verifier.

    @property
    def decided_rightly(self) -> int:
        return self.runs - self.misjudged - self.for_judge - self.unchecked

    @classmethod
    def total(cls, counts: Iterable["AssayCount"]) -> "AssayCount":
        rows = [(count.runs, count.misjudged, count.for_judge, count.unchecked) for count in counts]
        return cls("total", "In all", False, *map(sum, zip((0, 0, 0, 0), *rows, strict=True)))


@dataclass(frozen=True)
class DemandedCell:
    column: str
    before: object
    after: object
    demand: CellDemand  # the author's, or else the default
    chosen: bool  # by the author
    guards: list[str]  # ids of the verifiers that fail when this cell is wrong
    leeway: Leeway | None = None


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
    rests_on: list[str] = field(default_factory=list)  # the steps whose rows an agent must see, chosen or proposed
    grader: str = ""  # the version of the rules that made it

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
