"""Reverting a deleted row."""

import json

import pytest

from authoring import judging
from authoring.data.sandboxed.related import listers_of
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.titles import listed_keys
from tests.authoring.data.helpers import data_desk


def delete(desk, table, key, **how):
    desk.saves("task-data-delete", {"table": table, "row": key}, **how)


def revert(desk, table, key):
    desk.saves("task-data-revert", table=table, key=key)


def having(desk, table, **values):
    return [key for key, row in desk.rows(table).items() if values.items() <= row.items()]


@pytest.mark.parametrize("how", [{}, {"dependants": "hand_over", "heir": "USER_019"}])
@pytest.mark.parametrize("user", ["USER_003", "USER_007", "USER_018"])
def test_all_that_went_with_a_row_comes_back(desk, user, how):
    delete(desk, "users", user, **how)
    assert len(desk.changes) > 1
    revert(desk, "users", user)
    assert desk.changes == {}
    assert desk.task.snapshots.first().summary.startswith("Brought back ")


def test_the_same_holds_in_a_task_that_came_with_the_deletion(desk, author, project):
    delete(desk, "users", "USER_007")
    imported = data_desk(author, project, id="imported", changes=desk.changes)
    revert(imported, "users", "USER_007")
    assert imported.changes == {}


def test_the_authors_own_rows_and_edits_come_back_and_their_own_deletions_stand(desk):
    desk.add("incident", short_description="Jam", caller_id="USER_019")
    desk.set("incident", "INC_001", "assigned_to", "USER_019")
    desk.set("incident", having(desk, "incident", caller_id="USER_019")[0], "short_description", "Reworded")
    delete(desk, "user_role", having(desk, "user_role", user_id="USER_019")[0])
    before = desk.changes
    delete(desk, "users", "USER_019")
    revert(desk, "users", "USER_019")
    assert desk.changes == before


def test_a_reference_that_was_given_another_value_since_keeps_it(desk):
    key = having(desk, "incident", assigned_to="USER_007")[0]
    delete(desk, "users", "USER_007")
    desk.set("incident", key, "assigned_to", "USER_003")
    revert(desk, "users", "USER_007")
    assert {name: list(entries) for name, entries in desk.changes.items()} == {"incident": [key]}
    assert desk.rows("incident")[key]["assigned_to"] == "USER_003"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("column", ["assigned_to", "caller_id"])
def test_two_deletions_are_reverted_in_either_order(desk, column, order):
    rows = [("incident", "INC_001"), ("users", desk.rows("incident")["INC_001"][column])]
    for row in rows:
        delete(desk, *row)
    if (column, order) == ("caller_id", 1):
        assert "Revert that first" in desk.refusal("task-data-revert", table="incident", key="INC_001")
        order = -1
    for row in rows[::order]:
        revert(desk, *row)
        assert desk.rows("incident")  # which finds no dangling reference
    assert desk.changes == {}


def test_a_row_whose_unique_value_was_taken_meanwhile_is_refused_with_the_reason(desk):
    name = desk.rows("role")["ROLE_003"]["name"]
    delete(desk, "role", "ROLE_003", dependants="hand_over", heir="ROLE_002")
    desk.add("role", name=name)
    assert "already has the same" in desk.refusal("task-data-revert", table="role", key="ROLE_003")


@pytest.mark.parametrize("how", [{}, {"dependants": "hand_over", "heir": "1"}])
def test_a_deleted_row_leaves_the_lists_that_had_it_and_comes_back_to_them(author, project, how):
    desk = data_desk(author, project, world="hr", seed="larkspur", user="10")

    def lists():
        with open_session(judging.case_of(project, desk.spec).starts["hr"]) as session:
            columns = [(t.name, c) for t in session.world.tables.values() for c in t.columns.values()]
            cells = [(c, row[c.name]) for name, c in columns if c.lists == "skill" for row in session.rows(name)]
            return [key for column, value in cells for key in listed_keys(column, value)]

    key = next(key for key in lists() if key != "1")
    assert "as Skills" in desk.words("task-data-delete", table="skill", row=key)
    delete(desk, "skill", key, **how)
    assert key not in lists()
    revert(desk, "skill", key)
    assert desk.changes == {}


@pytest.mark.parametrize("escaped", [False, True])
def test_a_key_with_an_accent_is_found_in_a_list_however_it_is_spelt(author, project, escaped):
    changes = {"hr_case": {"1": {"set": {"skills": json.dumps(["Français"], ensure_ascii=escaped)}}}}
    desk = data_desk(author, project, world="hr", seed="larkspur", user="10", changes=changes)
    with open_session(judging.case_of(project, desk.spec).starts["hr"]) as session:
        skill = session.world.tables["skill"]
        found = listers_of(session, skill, {skill.key[0]: "Français"})
        assert [(table.name, column, len(rows)) for table, column, rows in found] == [("hr_case", "skills", 1)]


def test_copies_of_a_name_follow_it_and_its_reverting(author, project):
    copied = {"incident": {"INC_001": {"set": {"assigned_to_display": "Noor Haddad"}}}}
    desk = data_desk(author, project, changes=copied)
    desk.set("users", "USER_003", "last_name", "Weiss")
    assert desk.rows("incident")["INC_001"]["assigned_to_display"] == "Noor Weiss"
    revert(desk, "users", "USER_003")
    assert desk.rows("incident")["INC_001"]["assigned_to_display"] == "Noor Haddad"
