import pytest

from goldsmith_runtime.engine.definition import Reference
from goldsmith_runtime.engine.loading import bundled_world
from tests.runtime.bundled_worlds.harness import keys_in


def test_a_link_id_that_overrules_other_arguments_says_so(itsm):
    answer = itsm.call("remove_child_incident", {"child_incident_mapping_id": "CINC_002", "child_incident": "INC_003"})

    assert [change.key for change in itsm.changes()] == ["CINC_002"]
    assert "does not match child_incident 'INC_003'" in answer.result["message"]


def test_a_status_may_be_set_again_where_enterprise_worlds_allows_it(itsm):
    assert itsm.call("update_problem", {"problem_id": "PRB_002", "status": "new"}).ok
    assert not itsm.call("update_incident", {"incident_id": "INC_002", "status": "new"}).ok


def test_counts_cover_everything_when_given_no_list(itsm):
    assert itsm.call("get_count_of_incident_priority_wise", {}).result == {"high": 2, "low": 1, "planning": 1}
    assert itsm.call("count_notifications_by_incident", {}).result == {"metrics": {"INC_002": 2, "INC_003": 1}}
    assert itsm.call("count_notifications_by_status", {"status": []}).result == {"metrics": {"SENT": 2, "FAILED": 1}}
    assert itsm.call("total_sum_of_target_mins_per_priority", {}).result == {"metrics": {"HIGH": 255}}


@pytest.mark.parametrize(
    ("bounds", "found"),
    [
        ({"created_after": "2026-02-05"}, ["INC_003", "INC_004"]),
        ({"created_after": "2026-02-05 09:00:00"}, []),
        ({"created_after": "2026-01-05T08:00:00", "created_before": "2026-02-05"}, ["INC_001", "INC_002"]),
        ({"created_before": "2026-02-05 09:00:00"}, ["INC_001", "INC_002", "INC_003", "INC_004"]),
        ({"resolved": "2026-02-05 09:00"}, ["INC_002"]),
    ],
)
def test_instants_are_compared_as_instants_however_they_are_spelt(itsm, bounds, found):
    assert keys_in(itsm.call("list_incidents", bounds).result, "incident_id") == found


def test_arguments_tell_forms_what_they_are():
    tools = bundled_world("itsm").tools
    update = tools["update_incident"].arguments

    assert update["incident_id"].required
    assert update["incident_id"].references == Reference("incident", "incident_id")
    assert update["assigned_to"].references == Reference("users", "user_id")
    assert update["worknotes"].prose and not update["status"].prose
    assert update["impact"].choices == ("high", "medium", "low")
    assert update["number"].references is None
    assert tools["find_incident_by_number"].arguments["number"].references == Reference("incident", "number")
    assert tools["send_notification"].arguments["email"].references == Reference("users", "email")
    assert tools["add_child_incidents"].arguments["child_incidents"].item.references.table == "incident"
    assert tools["update_service_offering"].arguments["parent"].column == "business_service"
