"""Where an author stands with a task, and what comes next."""

from dataclasses import dataclass
from typing import Literal

from authoring.models import State, Task
from goldsmith_runtime.english import counted
from goldsmith_runtime.results import Report, has_rules
from goldsmith_runtime.task_file.spec import TaskSpec

SECTIONS = {
    "data": "Data",
    "request": "Request",
    "gold": "Gold",
    "verifiers": "Verifiers",
    "submit": "Submit",
    "review": "Review",
    "export": "Export",
}
# The sections in which a task is written. In the others, no keyboard shortcut edits it.
EDITING_SECTIONS = ("data", "request", "gold", "verifiers", "variants", "json")
SUBMITTED = (State.AWAITING_SOLVE, State.IN_REVIEW, State.CHANGES_REQUESTED, State.APPROVED, State.REJECTED)

Mark = Literal["done", "open", "problem"]


@dataclass(frozen=True)
class Stage:
    section: str
    mark: Mark
    note: str

    @property
    def label(self) -> str:
        return SECTIONS[self.section]

    @property
    def route(self) -> str:
        return f"task-{self.section}"


@dataclass(frozen=True)
class Progress:
    stages: list[Stage]
    next_section: str
    advice: str

    @property
    def next_route(self) -> str:
        return f"task-{self.next_section}"


def following(section: str) -> Stage | None:
    names = list(SECTIONS)
    if section not in names[: names.index("submit")]:
        return None
    return Stage(names[names.index(section) + 1], "open", "")


def of(task: Task, report: Report | None) -> Progress:
    """Work out the progress. A page first shows it without a report, which is quick, and then asks for the rest."""
    spec, state = task.spec, task.state
    changed = sum(len(rows) for use in spec.worlds for rows in use.changes.values())
    has_user = all(use.user for use in spec.worlds)
    has_request = bool(spec.request.strip())
    has_gold = bool(spec.gold or spec.reply) and not (report and _only_looks_so_far(spec, report))
    without_steps = "A reply alone" if has_gold and spec.reply else "Not recorded"
    steps, verifiers = counted(len(spec.gold), "step"), counted(len(spec.verifiers), "verifier")
    writing = [
        Stage("data", "done", f"{counted(changed, 'row')} changed" if changed else "Seed as it is"),
        _stage("request", has_request and has_user, "Written", "No acting user" if has_request else "Not written"),
        Stage("gold", "done" if has_gold else "open", steps if spec.gold else without_steps),
        Stage("verifiers", "done" if has_gold and has_rules(spec) else "open", verifiers),
    ]
    # Findings about work that is not begun would only nag.
    if report is not None and has_gold:
        writing = [_with_findings(stage, report) for stage in writing]
    stages = [*writing, _submit_stage(state), _review_stage(state), Stage("export", "open", "Download")]
    return Progress(stages, *_advice(state, writing))


def _only_looks_so_far(spec: TaskSpec, report: Report) -> bool:
    is_idle = all(finding.place.section == "verifiers" for finding in report.findings) and not report.ready
    return is_idle and not (report.rows or report.was_stopped or spec.reply or spec.infeasible)


def _stage(section: str, done: bool, when_done: str, when_open: str) -> Stage:
    return Stage(section, "done", when_done) if done else Stage(section, "open", when_open)


def _with_findings(stage: Stage, report: Report) -> Stage:
    waiting = [f for f in report.findings if f.place.section == stage.section and not f.reason]
    return Stage(stage.section, "problem", f"{len(waiting)} to look at") if waiting else stage


def _submit_stage(state: str) -> Stage:
    if state == State.NEEDS_FIXES:
        return Stage("submit", "problem", "Needs fixes")
    return _stage("submit", state in SUBMITTED, "Submitted", "Validating" if state == State.VALIDATING else "Not yet")


def _review_stage(state: str) -> Stage:
    if state in (State.CHANGES_REQUESTED, State.REJECTED):
        return Stage("review", "problem", State(state).label)
    if state == State.AWAITING_SOLVE:
        return Stage("review", "open", "Blind solve first")
    return _stage("review", state == State.APPROVED, "Approved", "Waiting" if state == State.IN_REVIEW else "Not yet")


def _advice(state: str, writing: list[Stage]) -> tuple[str, str]:
    after_submitting: dict[str, tuple[str, str]] = {
        State.VALIDATING: ("submit", "Wait a moment for the validation"),
        State.AWAITING_SOLVE: ("review", "Another person solves it blind"),
        State.REJECTED: ("review", "Read why it was rejected"),
        State.IN_REVIEW: ("review", "A review by someone who did not write it"),
        State.CHANGES_REQUESTED: ("review", "Read what the reviewer asks for"),
        State.APPROVED: ("export", "Download it as a dataset"),
    }
    to_begin = {
        "request": "Write the request and say who asks",
        "gold": "Record how you would do it",
        "verifiers": "Add a verifier",
    }
    if state in after_submitting:
        return after_submitting[state]
    for stage in writing:
        if stage.mark == "problem":
            return stage.section, f"Look at the findings in {stage.label}"
        if stage.mark == "open":
            return stage.section, to_begin[stage.section]
    return "submit", "Check that the gold does all that is asked, then submit it"
