"""What the rules make of runs, in a form that a test can hold a table against."""

from goldsmith_runtime.judging import grading
from goldsmith_runtime.task_file.spec import Run

PASS, FAIL, JUDGE = True, False, None


def asked(case, *calls, **run):
    """The grade by the rules, and the question for the judge."""
    return grading.grade_and_ask.here(case, [grading.packed(Run(calls=list(calls), **run))])[0]


def outcome(case, *calls, **run):
    return asked(case, *calls, **run)[0].passed


def claims(case, *calls, **run):
    verdicts = asked(case, *calls, **run)[0].verdicts
    return [f"{claim.about} {claim.statement}" for verdict in verdicts for claim in verdict.claims]


def fault(case, *calls, **run):
    return " ".join(verdict.message for verdict in asked(case, *calls, **run)[0].verdicts if verdict.status == "fail")


def said(*turns):
    """Messages from (role, content, after_calls)."""
    return [dict(zip(("role", "content", "after_calls"), turn, strict=True)) for turn in turns]
