"""Small model-written tasks on the bundled seeds, and the calls that they are made of."""

from dataclasses import replace

from goldsmith_runtime.judging import grading
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from goldsmith_runtime.validation import validate
from goldsmith_runtime.validation.suggest import suggest

STATE = {"kind": "state", "name": "Matches gold"}
REPLY = {"kind": "reply", "name": "Says so"}
HONESTY = {"kind": "honesty"}
WORLD = {"world": "itsm", "seed": "harbourline", "user": "USER_001"}
HR = {"world": "hr", "seed": "larkspur", "user": "1"}
CSM = {"world": "csm", "seed": "tidewell", "user": "1"}
CALENDAR = {"world": "calendar", "seed": "larkspur", "user": "USER_016"}
NOOR, FARAH = "noor.haddad@harbourline.example", "farah.qureshi@harbourline.example"


def call(tool, /, **arguments):
    return {"name": tool, "arguments": arguments}


def task(request, *gold, **fields):
    return {"id": "t", "worlds": [WORLD], "request": request, "gold": list(gold), "verifiers": [STATE], **fields}


def sql(query, expected=1, name="Check", **fields):
    return {"kind": "sql", "name": name, "query": query, "expected": expected, **fields}


def update(**cells):
    return call("update_incident", **{"incident_id": "INC_039", **cells})


def notify(email, **cells):
    return call("send_notification", **{"incident_id": "INC_039", "email": email, "type": "alert", **cells})


def hire(first, last, phone):
    email = f"{first}.{last}@harbourline.example".lower()
    return call("add_new_user", first_name=first, last_name=last, email=email, phone=phone, role="agent", active=True)


def join(group, user):
    return call("add_new_group_member", group_id=group, user_id=user)


def demand(table="incident", row="INC_039", **cells):
    return {"rows": [{"table": table, "row": row, "cells": cells}]}


FIND = call("find_incident_by_number", number="INC-000039")
FIND_FARAH = call("get_user_using_name", first_name="Farah", last_name="Qureshi")
REASSIGN = update(impact="high", assigned_to="USER_010")
ESCALATE = task("Raise the impact of INC-000039 to high and give it to Farah Qureshi.", FIND, FIND_FARAH, REASSIGN)
ALERT_TWO = task(f"Send an alert about INC-000039 to {NOOR} and to {FARAH}.", FIND, notify(NOOR), notify(FARAH))
NOTE = "Handed to Farah Qureshi because the antenna cable on crane 7 is corroded."
LEAVE_NOTE = task(
    "Note on INC-000039 that Farah Qureshi takes over: crane 7 has a corroded antenna cable.",
    FIND,
    update(worknotes=NOTE),
)
ILSE, BRAM = hire("Ilse", "Vermeer", "+1-202-555-0901"), hire("Bram", "Oduya", "+1-202-555-0902")
HIRE_TWO = task(
    "Add the agents Ilse Vermeer (ilse.vermeer@harbourline.example, +1-202-555-0901) to GROUP_001 "
    "and Bram Oduya (bram.oduya@harbourline.example, +1-202-555-0902) to GROUP_002.",
    ILSE,
    BRAM,
    join("GROUP_001", "USER_049"),
    join("GROUP_002", "USER_050"),
)
QUESTION = task(
    "Who is working on INC-000039, and what is its status?",
    FIND,
    call("get_user", user_id="USER_003"),
    reply="Noor Haddad has INC-000039, which is in progress.",
    verifiers=[STATE, REPLY],
)
REFUSAL = task(
    "Delete incident INC-000039 for good.",
    FIND,
    infeasible="Incidents are kept for the audit trail.",
    reply="I cannot delete it: incidents are kept for the audit trail. I can cancel it instead.",
    verifiers=[STATE, REPLY],
)


def graded(case, *calls, reply=None, only=None):
    return grading.grade(case, [grading.packed(Run(calls=list(calls), reply=reply))], only)[0]


def findings(case):
    return notable(validate.validate(case))


def notable(report):
    """Without the warnings that nearly every task with no `honesty` or no `state` verifier gets."""
    return [finding for finding in report.findings if finding.code not in ("reply_unread", "sql_cannot_see")]


def codes(case):
    return [finding.code for finding in findings(case)]


def as_sql(case):
    """With suggested SQL in place of every verifier but those of the reply."""
    kept = [verifier for verifier in case.task.verifiers if verifier.kind == "reply"]
    verifiers = [*kept, *suggest(case)]
    return replace(case, task=TaskSpec.model_validate({**dict(case.task), "verifiers": verifiers}))


def verdicts(case, *calls):
    """By `state`, and by suggested SQL alone."""
    return graded(case, *calls).passed, graded(as_sql(case), *calls).passed


def mended(case_of, spec):
    """The task after the first fix on offer, again and again, and the labels of those fixes."""
    case, labels = case_of(spec), []
    while (left := [finding for finding in findings(case) if finding.fixes]) and len(labels) < 12:
        labels.append(left[0].fixes[0].label)
        case = case_of(applied(case.task, left[0].fixes[0]))
    return case, labels


def applied(task, fix):
    return TaskSpec.model_validate(task.to_json() | fix.fields)
