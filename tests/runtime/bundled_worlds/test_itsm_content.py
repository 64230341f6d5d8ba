"""The bundled ITSM seed against its policy."""

from collections import Counter

from tests.runtime.bundled_worlds.content import by_key, quoted, sections_of, seed_of

SEED = seed_of("itsm")
SECTIONS = sections_of("itsm")


def test_priorities_follow_the_policys_table():
    header, *lines = (
        quoted(line) for line in SECTIONS["Priority"].splitlines() if line.startswith("|") and "`" in line
    )
    matrix = {(line[0], urgency): cell for line in lines for urgency, cell in zip(header, line[1:], strict=True)}

    for row in SEED["incident"] + SEED["problem"] + SEED["incident_template"]:
        assert row["priority"] == matrix[row["impact"], row["urgency"]]


def test_assignees_are_active_members_of_their_group():
    users = by_key("itsm", "users")
    members = {(m["group_id"], m["user_id"]) for m in SEED["user_group_member"] if users[m["user_id"]]["active"]}
    work = SEED["incident"] + SEED["problem"] + SEED["change"]

    assert {(row["assignment_group"], row["assigned_to"]) for row in work if row["assigned_to"]} <= members


def test_each_incident_has_the_slas_of_its_priority_in_a_stage_that_fits():
    stages = {"on_hold": "paused", "canceled": "cancelled", "new": "in_progress", "in_progress": "in_progress"}
    for incident in SEED["incident"]:
        slas = [sla for sla in SEED["incident_sla"] if sla["incident_id"] == incident["incident_id"]]
        due = [
            definition["sla_def_id"]
            for definition in SEED["sla_definition"]
            if definition["active"]
            and (definition["org_id"], definition["applies_to_priority"]) == (incident["org_id"], incident["priority"])
        ]
        assert [sla["sla_def_id"] for sla in slas] == due
        assert {sla["stage"] for sla in slas} <= {"completed", "breached", stages.get(incident["status"])}


def test_names_repeat_so_that_an_agent_must_tell_records_apart():
    people = Counter((user["first_name"], user["last_name"]) for user in SEED["users"])

    assert people["Maria", "Santos"] == 3
    assert Counter(group["name"] for group in SEED["user_group"])["Service Desk"] == 2
