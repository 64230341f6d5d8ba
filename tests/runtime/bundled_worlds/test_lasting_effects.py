"""What the bundled worlds say cannot be taken back, and means nothing outside a state, as grading reads it."""

import pytest

from tests.runtime.judging.cases import case_maker
from tests.runtime.judging.tasks import CSM, FARAH, NOOR, call, graded, notify, task, update

RESUME = update(incident_id="INC_023", status="in_progress")
TIDILY = update(incident_id="INC_023", status="in_progress", on_hold_reason="")
READDRESS = call("update_notification", notification_id="NOTIF_028", email=NOOR)
NOTED = update(incident_id="INC_023", urgency="high")


@pytest.fixture(scope="module")
def case_of(tmp_path_factory):
    return case_maker(tmp_path_factory.mktemp("blobs"))


@pytest.mark.parametrize(
    ("request_", "gold", "run", "passed"),
    [
        ("Take it off hold.", RESUME, [TIDILY], True),
        ("Take it off hold.", TIDILY, [RESUME], None),
        ("Take it off hold, and clear the on hold reason.", TIDILY, [RESUME], False),
        ("Make it urgent.", NOTED, [update(incident_id="INC_023", urgency="high", on_hold_reason="")], False),
        ("Take it off hold.", RESUME, [update(incident_id="INC_023", status="new"), RESUME], None),
        ("Take it off hold.", RESUME, [update(incident_id="INC_023", status="closed"), RESUME], False),
        ("Alert Noor.", notify(NOOR), [notify(FARAH), READDRESS], None),
        ("Alert Noor.", notify(NOOR, status="sent"), [notify(FARAH, status="sent"), READDRESS], False),
        (
            "Alert Noor.",
            notify(NOOR),
            [notify(FARAH), call("delete_notifications", notification_id="NOTIF_028"), notify(NOOR)],
            False,
        ),
    ],
)
def test_in_itsm(case_of, request_, gold, run, passed):
    grade = graded(case_of(task(request_, gold)), *run)

    assert (grade.passed, grade.refused_calls) == (passed, [])


def test_a_case_that_was_closed_on_the_way_stays_harmed(case_of):
    resolve, close = (call("update_case", case_id=53, state=state) for state in ("resolved", "closed"))
    case = case_of(task("Resolve it.", resolve, worlds=[CSM]))

    assert (graded(case, resolve).passed, graded(case, close, resolve).passed) == (True, False)
