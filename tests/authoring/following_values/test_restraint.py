"""What only looks like a value that changed stays as it was written, or is marked for the author."""

import re

import pytest

from authoring.data import services as data
from authoring.following_values import bare_numbers
from goldsmith_runtime.engine.definition import Reference
from goldsmith_runtime.engine.loading import bundled_world, made_world
from goldsmith_runtime.engine.world_files import pack_made
from tests.authoring.following_values.tasks import FIND_INCIDENT, HAND_OVER, NOOR, call, errors_of, task
from tests.authoring.following_values.test_several_worlds import HR, opened


def set_incident(desk, author, key, column, value):
    draft = data.DataDraft(author, desk.task, desk.task.version, "itsm")
    data.set_cell(draft=draft, table=bundled_world("itsm").tables["incident"], key=key, column=column, value=value)


def test_a_number_follows_only_where_it_reads_as_an_id(desk_for):
    texts = {
        "Opened #39, as case number 39.": "Opened #40, as case number 40.",
        "Room number 39, locker #39.": "Room number ⟦check: 39 or 40⟧, locker #⟦check: 39 or 40⟧.",
        "In that case 39 chairs will do.": "In that case ⟦check: 39 or 40⟧ chairs will do.",
        "39. It costs $39 or 39,000, which is 39% more.": "39. It costs $39 or 39,000, which is 39% more.",
    }
    desk = desk_for(task(opened("Badge"), opened("Desk"), reply="\n".join(texts), **HR))

    desk.saves("task-step", step="s2", action="up")

    assert desk.spec.reply.splitlines() == list(texts.values())


def test_an_author_s_own_brackets_are_no_mark(project):
    reply = "Done. [check: badge or key] [missing: the form of step two]"
    assert errors_of(project, task(FIND_INCIDENT, HAND_OVER, reply=reply)) == []


def test_a_quantity_does_not_come_back_as_the_id_of_a_row_that_was_missing(desk_for):
    desk = desk_for(task(opened("Badge"), reply="Case 39 is for 39 badges.", **HR))
    given = opened("Badge")["arguments"]

    desk.record("get_user", {"user_id": 1}, step="s1")
    desk.record("create_new_hr_case", given | {"short_description": "Desk"}, at=0)
    desk.record("create_new_hr_case", given, step="s1")

    assert desk.spec.reply == "Case 40 is for ⟦check: 39 or another number⟧ badges."


def test_a_number_in_a_query_follows_only_in_a_column_of_such_ids(desk_for):
    tests = "hr_service = '39' AND hr_case_id IN ('38', '{0}') AND {0} = hr_case_id"
    check = {"kind": "sql", "query": f"SELECT count(*) FROM hr_case WHERE {tests.format(39)}", "expected": 1}
    desk = desk_for(task(opened("Badge"), opened("Desk"), verifiers=[check], **HR))

    desk.saves("task-step", step="s2", action="up")

    assert desk.spec.verifiers[0].query.endswith(tests.format(40))


@pytest.mark.parametrize(
    ("query", "table"),
    [
        ("SELECT 1 FROM loan l JOIN book AS b ON b.id = l.book WHERE b.id = 3", "book"),
        ("SELECT 1 FROM loan l JOIN book AS b ON b.id = l.book WHERE l.id = 3", "loan"),
        ("SELECT 1 FROM loan WHERE book IN (SELECT id FROM book WHERE id = 3)", "book"),
        ("SELECT 1 FROM loan WHERE book IN (SELECT id FROM book) AND id = 3", "loan"),
        ("SELECT 1 FROM loan WHERE loan.book = 3", "book"),
    ],
)
def test_tables_that_all_call_their_key_id_are_told_apart(query, table):
    schema = """
        CREATE TABLE book (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE loan (id INTEGER PRIMARY KEY, book INTEGER REFERENCES book (id));
    """
    about = "name: library\ntitle: Library\ndescription: Loans.\nusers: book\n"
    world = made_world(pack_made({"schema.sql": schema, "world.yaml": about}))

    column = bare_numbers.compared_column(re.search("3", query))

    assert bare_numbers.ids_held_by(column, world) == Reference(table, "id")


def test_half_a_name_follows_only_where_it_means_that_person(desk_for):
    texts = {
        "I told Will, and Haddad agreed.": "I told Farah, and Qureshi agreed.",
        "Will do.": "⟦check: Will or Farah⟧ do.",
        "Omar Haddad rang Will Smith at Haddad Logistics.": "Omar Haddad rang Will Smith at Haddad Logistics.",
        "Ms Haddad has it.": "Ms ⟦check: Haddad or Qureshi⟧ has it.",
    }
    find = call("get_user_using_name", first_name="Will", last_name="Haddad")
    spec = task(find, HAND_OVER, request="Hand INC-000026 to the network lead.", reply="\n".join(texts))
    names = {NOOR: {"first_name": "Will"}, "USER_004": {"first_name": "Omar", "last_name": "Haddad"}}
    spec.worlds[0].changes = {"users": {key: {"set": name} for key, name in names.items()}}
    desk = desk_for(spec)

    desk.record("get_user_using_name", {"first_name": "Farah", "last_name": "Qureshi"}, step="s1")

    assert desk.spec.reply.splitlines() == list(texts.values())


@pytest.mark.parametrize("name", ["Noor", "noor haddad"])
def test_someone_whom_the_request_names_is_not_taken_for_me(desk_for, name):
    desk = desk_for(task(FIND_INCIDENT, HAND_OVER, user=NOOR, request=f"Hand INC-000026 to {name}."))

    desk.type(**{"user.0": "USER_004"})

    assert desk.spec.gold[1].arguments["assigned_to"] == NOOR


def test_a_group_that_the_policy_names_is_not_swapped_in_a_text_unasked(desk_for, author):
    noted = call("update_incident", incident_id="INC_026", worknotes="If it recurs, ring the Service Desk.")
    desk = desk_for(task(FIND_INCIDENT, noted))

    set_incident(desk, author, "INC_026", "assignment_group", "GROUP_002")

    assert desk.spec.gold[1].arguments["worknotes"].startswith("If it recurs, ring the ⟦check: Service Desk or ")


@pytest.mark.parametrize(
    ("writes", "reply", "marked"),
    [
        (True, "INC-000026 now has high impact.", False),
        (False, "INC-000040 has high priority.", False),
        (False, "INC-000040 and INC-000041 have high priority.", True),
        (False, "Its priority is high.", True),
    ],
)
def test_an_edit_to_a_listed_row_marks_only_a_reply_that_may_be_about_it(desk_for, author, writes, reply, marked):
    raising = [call("update_incident", incident_id="INC_026", impact="high")] if writes else []
    desk = desk_for(task(call("list_incidents", status="in_progress"), *raising, reply=reply))

    set_incident(desk, author, "INC_041", "priority", "low")

    assert desk.spec.reply == (reply.replace("high", "⟦check: high or low⟧") if marked else reply)
