"""Setups and rates in plain words."""

from goldsmith_runtime.agent.setup import EXAMINERS, Setup
from verification.reports.figures import Examiners
from verification.reports.statistics import Estimate

TOOLS = {
    "task": "The task’s own tools",
    "plus_5": "5 extra tools to distract it",
    "plus_10": "10 extra tools to distract it",
    "plus_15": "15 extra tools to distract it",
    "all": "Every tool",
}
PLANS = {"none": "No plan", "expert": "The expert’s plan", "model": "A plan written by a model"}
FAULTS = {"none": "Nothing goes wrong", "timeout": "One call times out", "conflict": "One change meets a conflict"}


def describe(setup: Setup, examiners: Examiners | None = None) -> str:
    departures = [
        TOOLS[setup.tools] if setup.tools != "task" else "",
        PLANS[setup.plan] if setup.plan != "none" else "",
        FAULTS[setup.fault] if setup.fault != "none" else "",
        "No conversation" if setup.single_request else "",
        "" if setup.judge_prose else "No judge reads its texts",
        f"At most {setup.max_steps} steps" if setup.max_steps else "",
    ]
    return " · ".join([*(list(filter(None, departures)) or ["The task as written"]), *who_plays(examiners or {})])


def who_plays(examiners: Examiners) -> list[str]:
    return [f"{EXAMINERS[part].capitalize()}: {name}" for part, name in examiners.items()]


def percent(share: float) -> int:
    return round(100 * share)


def with_interval(rate: Estimate | None) -> str:
    return f"{percent(rate.value)}% ({percent(rate.low)}–{percent(rate.high)})" if rate else "–"
