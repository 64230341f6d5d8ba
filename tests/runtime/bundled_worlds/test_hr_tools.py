import pytest

from tests.runtime.bundled_worlds.harness import good_call, keys_in, open_cases, well_formed_values


@pytest.fixture
def world():
    return "hr"


def test_someone_who_may_only_read_is_refused_every_write(tmp_path):
    with open_cases("hr", tmp_path, user="3") as session:
        for name, tool in session.world.tools.items():
            answer = session.call(name, good_call("hr", name))
            assert answer.ok != tool.writes, name
            assert answer.ok or f"You may not use {name}: it needs the permission" in answer.error


def test_permissions_follow_a_change_of_role(session):
    assert session.call("update_user_details", {"user_id": 1, "role": "agent"}).ok

    assert session.call("update_hr_case", good_call("hr", "update_hr_case")).ok
    assert "the permission skills" in session.call("add_new_skill", {"name": "Pensions"}).error


def test_no_search_shows_another_organisations_rows(session):
    for name, tool in session.world.tools.items():
        for argument in tool.arguments.values() if not tool.writes else ():
            for value in well_formed_values(session, tool, argument):
                answer = session.call(name, {argument.name: value})
                assert "alder" not in repr(answer.result).lower(), (name, argument.name)


def test_a_case_is_answered_with_names_and_lists(session):
    case = session.call("find_hr_case_by_number", {"number": "HRC0000711"}).result

    assert (case["opened_for"], case["opened_for_name"]) == (2, "Pia Lund")
    assert (case["assignment_group_name"], case["hr_service_name"]) == ("Front Desk", "Payslip")
    assert case["skills"] == [1]


def test_text_that_is_not_json_is_answered_as_it_is(session):
    assert session.call("list_hr_criteria", {"active": False}).result["hr_criteria"][0]["users"] == "not JSON"


def test_a_name_that_two_colleagues_share_is_refused(session):
    session.db.execute("UPDATE user SET first_name = 'Omar', last_name = 'Ost' WHERE user_id = 4")

    answer = session.call("update_hr_case", {"hr_case_id": 2, "assigned_to": "Omar Ost"})

    assert answer.error == "assigned_to is unclear: more than one user is named 'Omar Ost'."


def test_users_come_a_page_at_a_time_with_the_whole_count(session):
    page = session.call("list_users", {"order_by": "last_name", "limit": 2, "offset": 1}).result

    assert keys_in(page["users"], "last_name") == ["Lund", "Ost"]
    assert (page["total_count"], page["returned_count"]) == (4, 2)


def test_a_personal_address_alone_names_the_profile_to_change(session):
    profile = session.call("update_hr_profile", {"personal_email": "o@home.example", "position": "HR"}).result

    assert (profile["hr_profile_id"], profile["position"], profile["national_tax_id"]) == (3, "HR", "TAX-1-103")


def test_offboarding_again_keeps_the_day_that_employment_ended(session):
    assert session.call("offboard_hr_profile", {"user_id": 2}).result["employment_end_date"] == "2026-01-31 00:00:00"
