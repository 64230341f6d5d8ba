"""The bundled HR seed against its policy."""

import json

from tests.runtime.bundled_worlds.content import by_key, seed_of

SEED = seed_of("hr")
PROFILES, SERVICES = by_key("hr", "hr_profile"), by_key("hr", "hr_service")


def test_a_case_has_the_centre_of_its_service_and_is_routed_by_that_centres_rule():
    for case in (case for case in SEED["hr_case"] if case["status"] != "draft"):
        topic = by_key("hr", "topic_detail")[SERVICES[case["hr_service"]]["topic_detail"]]
        assert by_key("hr", "topic_category")[topic["topic_category"]]["coe_type"] == case["coe_type"]
        rules = {
            rule["based_on_country"]: rule
            for rule in SEED["assignment_rules"]
            if rule["active"] and rule["org_id"] == case["org_id"] and rule["name"].startswith(case["coe_type"])
        }
        rule = rules.get(PROFILES[case["opened_for"]]["nationality"], rules[None])
        assert (case["assignment_group"], case["skills"]) == (rule["user_group"], rule["based_on_skills"])
        assert case["assigned_to"] == json.loads(rule["users"])[0]


def test_a_case_has_an_approver_where_its_service_needs_one_and_never_the_employee():
    for case in SEED["hr_case"]:
        criterion = by_key("hr", "hr_criteria").get(SERVICES[case["hr_service"]]["hr_criteria"], {})
        assert (case["approver"] is not None) == (criterion.get("type") == "approval")
        assert case["approver"] != PROFILES[case["opened_for"]]["user_id"]


def test_a_case_that_hr_has_finished_has_no_active_task():
    for task in SEED["hr_case_task"]:
        status = by_key("hr", "hr_case")[task["parent_case"]]["status"]
        assert task["active"] == (status in ("ready", "work_in_progress", "suspended"))


def test_everyone_has_a_profile_and_reports_to_a_manager():
    users = by_key("hr", "user")

    assert {profile["user_id"] for profile in PROFILES.values()} == set(users)
    assert {users[PROFILES[p["manager"]]["user_id"]]["role"] for p in PROFILES.values() if p["manager"]} == {"manager"}
