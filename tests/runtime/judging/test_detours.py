"""Runs that end in the right state, and make writes on the way that they take back."""

from dataclasses import replace

import pytest

from goldsmith_runtime.engine.world_files import bundled_folder, files_in, pack_made
from tests.runtime.engine.library import stored
from tests.runtime.judging.outcomes import FAIL, JUDGE, PASS, fault, outcome
from tests.runtime.judging.tasks import (
    ESCALATE,
    FARAH,
    FIND,
    NOOR,
    REASSIGN,
    call,
    demand,
    graded,
    notify,
    task,
    update,
)

ALERT = task(f"Alert {NOOR} about INC-000039.", FIND, notify(NOOR))
JAM = call("create_incident", caller_id="USER_008", short_description="Jam", impact="high")
LOG = task('Log "Jam" for USER_008, with high impact.', JAM)
HOLD = task(
    "Put INC-000036 on hold.", update(incident_id="INC_036", status="on_hold", on_hold_reason="Awaiting Caller")
)


def active(value):
    return call("update_user_details", user_id="USER_004", active=value)


def unsend(number):
    return call("delete_notifications", notification_id=f"NOTIF_{number:03}")


def link(item, incident="INC_039"):
    return call("link_affected_ci_to_incident", incident_id=incident, configuration_item=item)


def unlink(item, incident="INC_039"):
    return call("remove_affected_ci_from_incident", incident_id=incident, configuration_item=item)


LINK = task("Link CI_001 to INC-000039.", link("CI_001"))
RUNS = {
    "a bystander changed and changed back": (ESCALATE, [active(False), active(True), REASSIGN], FAIL),
    "another cell changed and changed back": (
        ESCALATE,
        [update(caller_id="USER_020"), REASSIGN, update(caller_id="USER_008")],
        FAIL,
    ),
    "the wrong person first": (ESCALATE, [update(assigned_to="USER_007"), REASSIGN], FAIL),
    "the same write twice": (ESCALATE, [REASSIGN, REASSIGN], PASS),
    "another choice first": (ESCALATE, [update(impact="medium"), REASSIGN], JUDGE),
    "a value that the author accepts first": (
        {**ESCALATE, "demands": demand(assigned_to={"kind": "one_of", "values": ["USER_007", "USER_010"]})},
        [update(assigned_to="USER_007"), REASSIGN],
        PASS,
    ),
    "a detour that the gold makes too": (
        {**ESCALATE, "gold": [active(False), REASSIGN, active(True)]},
        [active(False), active(True), REASSIGN],
        PASS,
    ),
    "a state that cannot be taken back": (
        HOLD,
        [update(incident_id="INC_036", status="canceled"), *HOLD["gold"]],
        FAIL,
    ),
    "a notice sent and deleted": (ALERT, [notify(FARAH), unsend(28), notify(NOOR)], FAIL),
    "a notice sent twice and deleted once": (ALERT, [notify(NOOR), notify(NOOR), unsend(29)], FAIL),
    "a notice sent to the wrong person and corrected": (
        ALERT,
        [notify(FARAH, status="sent"), call("update_notification", notification_id="NOTIF_028", email=NOOR)],
        FAIL,
    ),
    "a notice corrected while it was queued": (
        ALERT,
        [notify(FARAH), call("update_notification", notification_id="NOTIF_028", email=NOOR)],
        JUDGE,
    ),
    "a notice that the author allows, deleted": (
        {**ALERT, "demands": {"allowed": [{"table": "notification", "operation": "create"}]}},
        [notify(NOOR), notify(FARAH), unsend(29)],
        PASS,
    ),
    "its own new row corrected": (
        LOG,
        [
            call(JAM["name"], caller_id="USER_020", short_description="Jan"),
            update(incident_id="INC_043", **JAM["arguments"]),
        ],
        PASS,
    ),
    "its own new row made again": (LINK, [link("CI_001"), unlink("CI_001"), link("CI_001")], PASS),
    "its own new row, on another record at first": (LINK, [link("CI_002"), unlink("CI_002"), link("CI_001")], JUDGE),
    "a part of its own new row removed": (LOG, [JAM, link("CI_002", "INC_043"), unlink("CI_002", "INC_043")], PASS),
    "a row that nobody asked for, removed": (ESCALATE, [link("CI_002"), unlink("CI_002"), REASSIGN], FAIL),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_write_that_is_taken_back(case_of, name):
    spec, calls, result = RUNS[name]
    assert outcome(case_of(spec), *calls) is result
    assert result is not FAIL or "does not undo" in fault(case_of(spec), *calls)


def test_in_a_world_that_names_nothing_irreversible_the_judge_decides(case_of, tmp_path):
    files = files_in(bundled_folder("itsm"))
    lines = files["world.yaml"].splitlines()
    files["world.yaml"] = "\n".join(line for line in lines if line.strip() != "irreversible: true")
    case = case_of(ALERT)
    silent = replace(case, starts={"itsm": replace(case.starts["itsm"], world_file=stored(tmp_path, pack_made(files)))})
    assert graded(silent, *RUNS["a notice sent and deleted"][1]).passed is JUDGE


def test_a_cell_that_has_lost_its_meaning_may_be_cleared(case_of):
    resume = update(incident_id="INC_023", status="in_progress")
    clear = update(incident_id="INC_023", on_hold_reason="")
    assert outcome(case_of(task("Resume INC-000023.", resume)), resume, clear) is PASS
