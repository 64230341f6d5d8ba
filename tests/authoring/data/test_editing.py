import re

import pytest

from authoring import judging
from goldsmith_runtime.episode import Episode
from tests.authoring.data.helpers import data_desk

INCIDENT = {"table": "incident"}


def test_an_edit_is_stored_as_a_change_and_marked(desk):
    desk.set("incident", "INC_001", "impact", "high")
    assert desk.changes == {"incident": {"INC_001": {"set": {"impact": "high"}}}}
    assert desk.text("task-data", table="incident").count('<td class="changed">') == 1


def test_typing_the_seeds_value_back_leaves_no_change(desk):
    desk.set("incident", "INC_001", "impact", "high")
    desk.set("incident", "INC_001", "impact", "low")
    assert desk.changes == {}


def test_a_date_can_be_given_from_the_task_clock(desk):
    desk.set("incident", "INC_001", "resolved", "yesterday at 14:30")
    assert desk.rows("incident")["INC_001"]["resolved"] == "2026-03-01 14:30:00"


@pytest.mark.parametrize(
    ("table", "key", "column", "value", "message"),
    [
        ("incident", "INC_001", "caller_id", "", "Caller cannot be empty."),
        ("incident", "INC_001", "caller_id", "Nobody", "Caller: there is no user “Nobody”"),
        ("incident", "INC_001", "impact", "huge", "It is one of: high, medium, low."),
        ("incident", "INC_001", "incident_id", "INC_900", "ID identifies this row"),
        ("incident", "INC_001", "resolved", "soon", "Resolved at needs a date"),
        ("incident", "INC_999", "impact", "low", "There is no incident INC_999."),
        ("role", "ROLE_001", "name", "boss", "Users refer to this row by its name"),
        ("configuration_item", "CI_001", "cost", "much", "Cost needs a number"),
    ],
)
def test_an_edit_that_breaks_a_constraint_is_refused_in_plain_words(desk, table, key, column, value, message):
    assert message in desk.refusal("task-data-cell", {"table": table}, key=key, column=column, value=value)


def test_a_repeat_names_the_row_that_is_there(desk):
    message = desk.refusal("task-data-new", {"table": "role"}, **{"cell.name": "agent"})
    assert message == "Role “agent” already has the same name."


def test_an_edit_from_an_old_page_is_a_conflict(desk):
    old = desk.task.version
    desk.set("incident", "INC_001", "impact", "high")
    answer = desk.send("task-data-cell", INCIDENT, key="INC_002", column="impact", value="low", version=old)
    assert (answer.status_code, list(desk.changes["incident"])) == (409, ["INC_001"])


def test_a_copied_name_follows_its_reference(desk):
    desk.set("incident", "INC_001", "assigned_to_display", "Noor Haddad")
    desk.set("incident", "INC_001", "assigned_to", "USER_010")
    assert desk.rows("incident")["INC_001"]["assigned_to_display"] == "Farah Qureshi"


def test_a_new_row_gets_its_id_number_stamps_defaults_and_tenant(desk):
    desk.add("incident", short_description="Reefer alarm", caller_id="USER_035")
    row = desk.rows("incident")["INC_043"]
    assert (row["number"], row["created_at"], row["status"]) == ("INC-000043", "2026-03-02 09:00:00", "new")
    assert row["org_id"] == "ORG_002"  # the caller's


def test_new_users_get_secrets_of_their_own(desk):
    for name in ("Ann", "Bo"):
        desk.add("users", first_name=name, last_name="Lee", user_name=name, email="a@b.c", phone="1", role="agent")
    tokens = [row["static_token"] for row in desk.rows("users").values()]
    assert len(set(tokens)) == 50 and all(tokens)
    assert tokens[-1] not in desk.text("task-data-changes")


def test_a_new_id_is_never_that_of_a_deleted_or_hidden_row(author, project):
    desk = data_desk(author, project, tenants=["ORG_003"], user="USER_042")
    desk.saves("task-data-delete", {"table": "incident", "row": "INC_042"})
    desk.add("incident", short_description="Ramp light is out", caller_id="USER_042")
    assert {key: list(entry) for key, entry in desk.changes["incident"].items()} == {
        "INC_042": ["delete"],
        "INC_043": ["create"],
    }


def test_a_gold_still_names_its_own_new_row_after_one_is_added(author, project):
    gold = [
        ("create_incident", {"caller_id": "USER_019", "short_description": "Jam"}),
        ("update_incident", {"incident_id": "INC_043", "impact": "high"}),
    ]
    desk = data_desk(author, project, gold=gold)
    desk.add("incident", short_description="Another", caller_id="USER_019")
    assert desk.spec.gold[1].arguments["incident_id"] == "INC_044"
    [change] = Episode.of_gold(judging.case_of(project, desk.spec)).state().changes["itsm"]
    assert change.operation == "create"


def test_a_look_alike_keeps_the_name_and_varies_what_no_two_share(desk):
    form = desk.text("task-data-new", table="users", like="USER_003")
    values = dict(re.findall(r'<input[^>]* name="cell\.(\w+)" value="([^"]*)"', form))
    assert (values["first_name"], values["last_name"]) == ("Noor", "Haddad")
    assert (values["email"], values["user_name"]) == ("noor.haddad2@harbourline.example", "noor.haddad2")
    assert values["phone"] not in {row["phone"] for row in desk.rows("users").values()}


def test_deleting_says_what_depends_on_the_row_and_where_the_task_names_it(author, project):
    desk = data_desk(author, project, gold=[("get_user", {"user_id": "USER_007"})], user="USER_007")
    words = desk.words("task-data-delete", table="users", row="USER_007")
    for expected in ["3 incidents , as Assigned to", "also deletes", "acting user", "Gold step 1 uses the user “"]:
        assert expected in words


def test_deleting_warns_of_the_rows_that_the_gold_uses_and_no_others(author, project):
    gold = [
        ("list_hr_cases", {"opened_for": "Jonas Weber"}),
        ("get_user_using_name", {"first_name": "Erin", "last_name": "Doyle"}),
        ("list_users", {}),
        ("update_hr_case", {"hr_case_id": 29, "assigned_to": "Erin Doyle"}),
    ]
    desk = data_desk(author, project, gold=gold, world="hr", seed="larkspur", user="10")

    def warning(table, search=None, row=None):
        return desk.words("task-data-delete", table=table, row=row or desk.keys(table=table, q=search)[0])

    assert "Gold steps 2 and 4 use the user “Erin Doyle”." in warning("user", "Erin Doyle")
    assert "Gold step 1 uses the user “Jonas Weber”." in warning("user", "Jonas Weber")
    assert "the HR case “HRC" in warning("hr_case", row=29)
    assert "would be refused without it." in warning("permission", "hr_cases crud")
    assert "mending" not in warning("notification", row=29)
    assert "mending" not in warning("user", "Ravi Chandran")


def test_deleting_tells_the_row_that_the_gold_uses_from_its_namesake(author, project):
    gold = [("update_incident", {"incident_id": "INC_026", "caller_id": "USER_019"})]
    desk = data_desk(author, project, gold=gold)
    assert "Gold step 1 uses the user “Maria Santos”." in desk.words("task-data-delete", table="users", row="USER_019")
    assert "mending" not in desk.words("task-data-delete", table="users", row="USER_018")


def test_deleting_empties_optional_references_and_takes_the_rows_that_need_it(desk):
    before = desk.rows("incident")
    desk.saves("task-data-delete", {"table": "users", "row": "USER_007"}, dependants="let_go")
    after = desk.rows("incident")  # which also finds no dangling reference
    assigned = [key for key, row in before.items() if row["assigned_to"] == "USER_007"]
    assert assigned and all(after[key]["assigned_to"] is None for key in assigned)
    assert not [key for key in desk.rows("user_role") if key.startswith("USER_007")]


def test_what_depends_on_a_deleted_row_can_pass_to_another(desk):
    before = desk.rows("change")
    row = {"table": "users", "row": "USER_007"}
    assert "Pick the row" in desk.refusal("task-data-delete", row, dependants="hand_over")
    desk.saves("task-data-delete", row, dependants="hand_over", heir="USER_003")
    heirs = {
        key: "USER_003" if one["requested_by"] == "USER_007" else one["requested_by"] for key, one in before.items()
    }
    assert {key: one["requested_by"] for key, one in desk.rows("change").items()} == heirs
    assert "USER_007" not in desk.rows("users")


def test_changes_are_listed_by_name(desk):
    desk.set("incident", "INC_001", "assigned_to", "USER_010")
    desk.saves("task-data-delete", {"table": "notification", "row": "NOTIF_001"})
    words = desk.words("task-data-changes")
    assert "Assigned to Noor Haddad USER_003 → Farah Qureshi USER_010" in words
    assert "Deleted Notification INC-000001 is resolved" in words


def test_one_cell_one_row_or_everything_can_be_reverted(desk):
    for key, column in [("INC_001", "impact"), ("INC_001", "priority"), ("INC_004", "impact"), ("INC_006", "priority")]:
        desk.set("incident", key, column, "high")
    desk.saves("task-data-revert", table="incident", key="INC_001", column="impact")
    desk.saves("task-data-revert", table="incident", key="INC_004")
    assert desk.changes["incident"]["INC_001"] == {"set": {"priority": "high"}}
    assert "INC_004" not in desk.changes["incident"]
    desk.saves("task-data-revert", all="yes")
    assert desk.changes == {}


def test_a_change_that_another_stands_on_cannot_be_reverted(desk):
    desk.add("location", name="Annex", city="Halifax", country="Canada")
    desk.set("users", "USER_001", "location_id", "LOC_012")
    assert "User USER_001" in desk.refusal("task-data-revert", table="location", key="LOC_012")


def test_imported_changes_that_do_not_apply_are_shown_and_can_be_reverted(author, project):
    changes = {"incident": {"INC_900": {"set": {"impact": "low"}}, "INC_001": {"set": 7}}, "ghosts": {"G": {}}}
    desk = data_desk(author, project, changes=changes)
    assert "the seed has no such row" in desk.words("task-data")
    assert desk.text("task-data-changes").count('class="revert"') == 3
    for table, entries in changes.items():
        for key in entries:
            desk.saves("task-data-revert", table=table, key=key)
    assert desk.changes == {}
