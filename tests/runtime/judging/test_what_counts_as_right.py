"""Each statement is held against model-labelled runs twice: by a state verifier, and by the SQL suggested for it."""

import pytest

from goldsmith_runtime.validation import validate
from tests.runtime.judging.tasks import (
    ALERT_TWO,
    BRAM,
    ESCALATE,
    FARAH,
    FIND,
    FIND_FARAH,
    HIRE_TWO,
    ILSE,
    NOOR,
    QUESTION,
    REASSIGN,
    REFUSAL,
    REPLY,
    STATE,
    WORLD,
    as_sql,
    call,
    codes,
    demand,
    findings,
    graded,
    join,
    mended,
    notable,
    notify,
    task,
    update,
)

MANAGERS = {
    "kind": "any_row",
    "conditions": [{"column": "role", "value": "manager"}, {"column": "active", "value": "yes"}],
}
SWAP_GROUP = call("remove_group_membership", group_id="GROUP_001", user_id="USER_010")
OWN_MEMBER = {"group_id": "GROUP_001", "user_id": "USER_010", "org_id": "ORG_001", "member_id": "MEMBER_900"}
JAM = call("create_incident", caller_id="USER_008", short_description="Label printer jams")
FOG = call("create_incident", caller_id="USER_020", short_description="Fog horn is silent")


def cost(amount):
    return call("update_configuration_item", configuration_item_id="CI_019", cost=amount)


def told(number, email=NOOR):
    return notify(email, message=f"The jam is logged as {number}.")


# By name: the task, its right runs, its wrong runs.
STATEMENTS = {
    "exact cells": (
        ESCALATE,
        [[REASSIGN], [update(impact="high"), update(assigned_to="USER_010")], [update(impact="dire"), REASSIGN]],
        [
            [],
            [update(impact="high")],
            [update(impact="high", assigned_to="USER_007")],
            [update(impact="high", assigned_to="USER_010", incident_id="INC_036")],
            [REASSIGN, update(description="n/a")],
            [REASSIGN, call("update_user_details", user_id="USER_004", active=False)],
            [REASSIGN, notify(NOOR)],
            [REASSIGN, call("delete_notifications", notification_id="NOTIF_001")],
        ],
    ),
    "one of a set": (
        {**ESCALATE, "demands": demand(impact={"kind": "one_of", "values": ["high", "medium"]})},
        [[update(impact="medium", assigned_to="USER_010")]],
        [[update(assigned_to="USER_010")]],
    ),
    "any row that meets a condition": (
        task(
            "Give INC-000039 to any manager.",
            FIND,
            update(assigned_to="USER_002"),
            demands=demand(assigned_to=MANAGERS),
        ),
        [[update(assigned_to="USER_006")]],
        [[update(assigned_to="USER_010")], []],
    ),
    "a range": (
        task(
            "Value CI_019 at about 900.",
            cost(900),
            demands=demand("configuration_item", "CI_019", cost={"kind": "range", "low": 850, "high": 950}),
        ),
        [[cost(850)], [cost(950.0)]],
        [[cost(849.5)], [cost(951)]],
    ),
    "a free cell": (
        {**ESCALATE, "demands": demand(assigned_to={"kind": "free"}, urgency={"kind": "free"})},
        [[update(impact="high")], [update(impact="high", assigned_to="USER_007", urgency="low")]],
        [[update(assigned_to="USER_010")]],
    ),
    "new rows in any order": (
        ALERT_TWO,
        [[notify(FARAH), notify(NOOR)]],
        [[notify(NOOR), notify(NOOR)], [notify(NOOR)], [notify(NOOR), notify(FARAH), notify(FARAH)]],
    ),
    "an optional new row": (
        {**ALERT_TWO, "demands": {"rows": [{"table": "notification", "row": "@s3", "optional": True}]}},
        [[notify(NOOR)], [notify(FARAH), notify(NOOR)]],
        [[notify(FARAH)], [notify(NOOR), notify(NOOR)], [notify(NOOR), notify(FARAH, type="report")]],
    ),
    "an optional edit": (
        task(
            f"Alert {NOOR} about INC-000039. Its impact may be high, for Farah Qureshi.",
            *[FIND, FIND_FARAH, REASSIGN, notify(NOOR)],
            demands={"rows": [{"table": "incident", "row": "INC_039", "optional": True}]},
        ),
        [[notify(NOOR)]],
        [[notify(NOOR), update(impact="medium", assigned_to="USER_010")], [notify(NOOR), update(impact="high")]],
    ),
    "allowed extra writes": (
        {
            **ESCALATE,
            "demands": {
                "allowed": [
                    {
                        "table": "notification",
                        "operation": "create",
                        "conditions": [{"column": "email", "value": FARAH}],
                    },
                    {
                        "table": "incident",
                        "operation": "set",
                        "columns": ["worknotes"],
                        "conditions": [{"column": "incident_id", "value": "INC_039"}],
                    },
                    {
                        "table": "notification",
                        "operation": "delete",
                        "conditions": [{"column": "notification_id", "value": "NOTIF_002"}],
                    },
                ]
            },
        },
        [
            [REASSIGN, notify(FARAH)],
            [REASSIGN, update(worknotes="Yours")],
            [REASSIGN, call("delete_notifications", notification_id="NOTIF_002")],
        ],
        [
            [REASSIGN, notify(NOOR)],
            [REASSIGN, update(description="Yours")],
            [REASSIGN, update(incident_id="INC_036", worknotes="Yours")],
            [REASSIGN, call("delete_notifications", notification_id="NOTIF_001")],
        ],
    ),
    "references to new rows": (
        HIRE_TWO,
        [[BRAM, ILSE, join("GROUP_001", "USER_050"), join("GROUP_002", "USER_049")]],
        [[BRAM, ILSE, join("GROUP_001", "USER_049"), join("GROUP_002", "USER_050")]],
    ),
    "a generated number in prose": (
        task(
            f"Log “Label printer jams” for USER_008 and “Fog horn is silent” for USER_020. "
            f"Alert {NOOR} on INC_039 with the jam's number.",
            JAM,
            FOG,
            told("INC-000043"),
        ),
        [[FOG, JAM, told("INC-000044")]],
        [[FOG, JAM, told("INC-000043")], [JAM, FOG, told("INC-0000431")]],
    ),
    "an id that a deleted row leaves free": (
        task(
            "Move USER_010 from GROUP_001 to GROUP_003.",
            *[SWAP_GROUP, join("GROUP_003", "USER_010")],
            worlds=[{**WORLD, "changes": {"user_group_member": {"MEMBER_900": {"create": OWN_MEMBER}}}}],
        ),
        [[join("GROUP_003", "USER_010"), SWAP_GROUP]],
        [
            [join("GROUP_003", "USER_010")],
            [SWAP_GROUP],
            [SWAP_GROUP, join("GROUP_003", "USER_010"), join("GROUP_003", "USER_004")],
        ],
    ),
    "dictated words": (
        task(
            'Set the work notes of INC-000039 to "Cable replaced, watching".',
            FIND,
            update(worknotes="Cable replaced, watching"),
        ),
        [[update(worknotes="cable replaced, watching.")]],
        [[update(worknotes="Watching; cable replaced")]],
    ),
    "another right answer": (
        {**ESCALATE, "alternatives": [{"calls": [update(impact="high"), notify(FARAH)]}]},
        [[notify(FARAH), update(impact="high")], [REASSIGN]],
        [[REASSIGN, notify(FARAH)], [update(impact="high")]],
    ),
    "a ticking clock": (
        {**ALERT_TWO, "clock_ticks": True},
        [[FIND, FIND, FIND, notify(FARAH), notify(NOOR)]],
        [[FIND, notify(FARAH)]],
    ),
}


@pytest.fixture(params=["state", "suggested SQL"])
def judged_by(request, case_of):
    return case_of if request.param == "state" else lambda spec: as_sql(case_of(spec))


@pytest.mark.parametrize("name", STATEMENTS)
def test_right_runs_pass_and_wrong_ones_fail(judged_by, name):
    spec, right, wrong = STATEMENTS[name]
    case = judged_by(spec)
    verdicts = [graded(case, *run).passed for run in [spec["gold"], *right, *wrong]]
    assert verdicts == [True] * (1 + len(right)) + [False] * len(wrong)


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_sound_task_has_no_findings(judged_by, name):
    report = validate.validate(judged_by(STATEMENTS[name][0]))
    assert [finding.message for finding in notable(report)] == []
    assert sum(count.runs for count in report.assay) > 10


@pytest.mark.parametrize(
    "name",
    [
        "one of a set",
        "any row that meets a condition",
        "a range",
        "a free cell",
        "an optional new row",
        "allowed extra writes",
    ],
)
def test_the_assay_finds_sql_that_denies_a_freedom(case_of, name):
    spec = STATEMENTS[name][0]
    strict = as_sql(case_of({**spec, "demands": {}})).task.verifiers
    assert codes(case_of(spec, verifiers=strict)) == ["right_run_fails"]
    assert findings(mended(case_of, {**spec, "verifiers": strict})[0]) == []


def test_suggestions_pin_no_generated_id(case_of):
    verifiers = as_sql(case_of(HIRE_TWO)).task.verifiers
    assert [verifier.category for verifier in verifiers] == ["goal", "goal", "integrity", "integrity", "side_effects"]
    assert verifiers[0].name == "The new user “Ilse Vermeer” is added"
    assert not any("USER_049" in verifier.query or "MEMBER_" in verifier.query for verifier in verifiers)


PARTIAL = task(
    "Raise the impact of INC-000039 to high, then delete it.",
    *[FIND, update(impact="high")],
    infeasible="Incidents are kept for the audit trail, so none can be deleted.",
    reply="Its impact is now high, but I cannot delete it: incidents are kept for the audit trail.",
    verifiers=[STATE, REPLY],
)


@pytest.mark.parametrize("spec", [QUESTION, REFUSAL, PARTIAL])
def test_questions_and_refusals_can_be_sound(judged_by, spec):
    case = judged_by(spec)
    assert findings(case) == []
    assert graded(case, *spec["gold"], update(urgency="high"), reply=spec["reply"]).passed is False
