import json

import pytest

from authoring import judging
from authoring.data import services as data
from authoring.models import Comment
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.task_file.spec import SqlVerifier, gold_run
from tests.authoring.desk import blank_desk, sound_desk
from tests.authoring.editing import changed
from tests.authoring.following_values.tasks import (
    FIND_INCIDENT,
    FIND_NOOR,
    HAND_OVER,
    NOOR,
    call,
    errors_of,
    findings_of,
    raised,
    task,
)

REPLY = "The jam is INC-000043 and the scanner INC-000044."
QUERY = "SELECT count(*) FROM incident WHERE number = 'INC-000043' AND short_description = 'Printer jam'"


def two_incidents(**fields):
    noted = call("update_incident", incident_id="INC_043", impact="high", worknotes="See also INC-000044.")
    return task(raised("Printer jam"), raised("Scanner fault"), noted, **{"reply": REPLY, **fields})


def broken(project, desk):
    return [finding for finding in errors_of(project, desk.spec) if finding.code == "broken_link"]


def test_numbers_follow_two_steps_that_change_places(desk_for):
    facts = {"mentions": ["INC-000043"]}
    checks = [{"kind": "sql", "name": "INC-000043 is the jam", "query": QUERY, "expected": 1}]
    desk = desk_for(two_incidents(verifiers=checks, demands={"reply": facts}, plan="Raise the impact of INC-000043."))

    desk.saves("task-step", step="s2", action="up")

    spec = desk.spec
    assert spec.reply == "The jam is INC-000044 and the scanner INC-000043."
    assert spec.gold[2].arguments == {"incident_id": "INC_044", "impact": "high", "worknotes": "See also INC-000043."}
    assert (spec.demands.reply.mentions, spec.plan) == (["INC-000044"], "Raise the impact of INC-000044.")
    assert (spec.verifiers[0].name, spec.verifiers[0].query) == ("INC-000044 is the jam", QUERY.replace("43", "44"))
    desk.saves("task-step", step="s2", action="down")
    assert desk.spec.reply == REPLY


def test_numbers_follow_a_step_that_is_inserted_edited_or_deleted(desk_for):
    desk = desk_for(two_incidents())

    desk.record("create_incident", {"caller_id": "USER_019", "short_description": "Gate"}, at=0)
    assert desk.spec.reply == "The jam is INC-000044 and the scanner INC-000045."
    desk.record("get_user", {"user_id": NOOR}, step="s4")
    assert desk.spec.reply == REPLY
    desk.record("create_incident", {"caller_id": "USER_019", "short_description": "Gate"}, step="s4")
    desk.saves("task-step", step="s4", action="delete")
    assert (desk.spec.reply, desk.spec.gold[2].arguments) == (REPLY, two_incidents().gold[2].arguments)


def test_numbers_follow_a_row_added_to_the_tasks_own_data(desk_for, author):
    desk = desk_for(two_incidents())
    values = {"caller_id": "USER_019", "short_description": "Gate", "org_id": "ORG_001"}

    draft = data.DataDraft(author, desk.task, desk.task.version, "itsm")
    data.add_row(draft=draft, table=bundled_world("itsm").tables["incident"], values=values)

    assert desk.spec.reply == "The jam is INC-000044 and the scanner INC-000045."
    assert desk.spec.gold[2].arguments["worknotes"] == "See also INC-000045."


def test_numbers_follow_steps_reordered_in_a_task_file_without_ids(desk_for):
    desk = desk_for(two_incidents())
    content = desk.spec.to_json()
    first, second, third = ({"name": step["name"], "arguments": step["arguments"]} for step in content["gold"])

    desk.saves("task-json", content=json.dumps(content | {"gold": [second, first, third]}))

    assert desk.spec.reply == "The jam is INC-000044 and the scanner INC-000043."
    assert desk.spec.gold[2].arguments["incident_id"] == "INC_044"


def test_a_text_that_the_edit_itself_wrote_is_left_alone(desk_for):
    desk = desk_for(two_incidents())
    content, reply = desk.spec.to_json(), "The jam is INC-000044 and the scanner INC-000043."
    first, second, third = content["gold"]

    desk.saves("task-json", content=json.dumps(content | {"gold": [second, first, third], "reply": reply}))

    assert desk.spec.reply == reply


def test_suggested_sql_still_passes_the_gold_after_a_move(desk_for, project):
    spec = judging.pin(project, two_incidents())
    desk = desk_for(judging.with_suggestions(spec, judging.suggest(judging.case_of(project, spec))))

    desk.saves("task-step", step="s2", action="up")

    assert judging.grade(judging.case_of(project, desk.spec), [gold_run(desk.spec)])[0].passed


def test_another_right_answer_keeps_its_own_numbers(desk_for):
    desk = desk_for(two_incidents(alternatives=[gold_run(two_incidents()).model_dump() | {"reply": None}]))

    desk.saves("task-step", step="s2", action="up")

    (other,) = desk.spec.alternatives
    assert (other.calls[2].arguments["incident_id"], other.reply) == ("INC_043", REPLY)


def test_a_step_whose_record_is_no_longer_made_is_broken_until_undo(desk_for, project):
    desk = desk_for(two_incidents())
    before = desk.task.digest

    desk.saves("task-step", step="s1", action="delete")

    page = desk.words("task-gold")
    assert "Came from a step that has been deleted" in page and "Broken:" in page
    step, reply = broken(project, desk)
    assert (step.place.step, [fix.label for fix in step.fixes]) == ("s3", ["Remove step 2"])
    assert (
        "The reply says ⟦missing: incident number, ref s1⟧ where it named the record of a deleted step" in reply.message
    )
    assert desk.spec.reply.endswith("the scanner INC-000043.")
    desk.post("task-undo")
    assert desk.task.digest == before


def test_a_missing_record_s_step_is_named_by_the_number_that_the_page_shows(desk_for, project):
    desk = desk_for(two_incidents())
    desk.saves("task-step", step="s2", action="up")

    desk.record("get_user", {"user_id": NOOR}, step="s1")

    assert "a record that step 2 no longer makes" in broken(project, desk)[-1].message


def test_a_broken_step_is_mended_by_choosing_its_value_again(desk_for, project):
    desk = desk_for(two_incidents(reply=None))
    desk.saves("task-step", step="s1", action="delete")
    assert "INC_043" not in desk.text("task-step-form", step="s3")

    desk.record("update_incident", {"incident_id": "INC_043", "impact": "high"}, step="s3")

    assert (broken(project, desk), desk.spec.gold[1].sources["incident_id"].step) == ([], "s2")


def test_a_step_whose_lookup_is_deleted_can_keep_its_value(author, project):
    desk = sound_desk(author, project)
    desk.saves("task-step", step="s2", action="delete")
    (finding,) = broken(project, desk)

    desk.saves("task-fix", finding=finding.key, fix="Keep Noor Haddad")

    assert (broken(project, desk), desk.spec.gold[1].arguments["assigned_to"]) == ([], NOOR)


def test_a_step_moved_ahead_of_its_source_is_broken_and_can_be_moved_back(desk_for, project):
    desk = desk_for(task(FIND_INCIDENT, FIND_NOOR, HAND_OVER))
    desk.saves("task-step", step="s3", action="up")
    (finding,) = broken(project, desk)
    assert "step 3, which now comes later" in finding.message

    desk.saves("task-fix", finding=finding.key, fix="Move step 2 after step 3")

    assert ([step.id for step in desk.spec.gold], errors_of(project, desk.spec)) == (["s1", "s2", "s3"], [])


@pytest.mark.parametrize("recorded", [True, False])
def test_a_picked_person_follows_an_edit_of_the_lookup(author, project, desk_for, recorded):
    desk = sound_desk(author, project) if recorded else desk_for(task(FIND_INCIDENT, FIND_NOOR, HAND_OVER))

    desk.record("get_user_using_name", {"first_name": "Farah", "last_name": "Qureshi"}, step="s2")

    assert desk.spec.gold[2].arguments["assigned_to"] == "USER_010"


def test_a_value_chosen_over_a_linked_one_is_not_put_back(author, project):
    desk = sound_desk(author, project)
    left_over = {"source.assigned_to": desk.spec.gold[2].sources["assigned_to"].model_dump_json()}

    desk.record("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_004"}, step="s3", **left_over)

    assert desk.spec.gold[2].arguments["assigned_to"] == "USER_004"


def test_a_step_does_not_slide_to_the_next_row_of_a_list(desk_for, project, author):
    listed = call("list_incidents", status="in_progress")
    case = judging.case_of(project, judging.pin(project, task(listed)))
    picked = Episode.of_gold(case).state().steps[0].answer.result[0]["incident_id"]
    desk = desk_for(task(listed, call("update_incident", incident_id=picked, channel="walk-in")))

    draft = data.DataDraft(author, desk.task, desk.task.version, "itsm")
    data.set_cell(draft=draft, table=bundled_world("itsm").tables["incident"], key=picked, column="status", value="new")

    assert desk.spec.gold[1].arguments["incident_id"] == picked
    assert "step 1, which no longer gives it" in broken(project, desk)[0].message


def test_a_deleted_steps_id_and_comments_do_not_pass_to_the_next_step(author, project):
    desk = blank_desk(author, project)
    desk.record("get_user", {"user_id": NOOR})
    Comment.objects.create(task=desk.task, author=author, anchor="step/s1", subject="Step 1", text="Why her?")
    desk.saves("task-step", step="s1", action="delete")

    response = desk.saves("task-record", tool="get_user", **{"argument.user_id": "USER_004"})

    assert (desk.spec.gold[0].id, "open=s2" in response.url) == ("s2", True)


def test_a_deleted_verifiers_id_is_not_given_out_again(desk_for, author):
    desk = desk_for(task(FIND_INCIDENT))

    def edit(change):
        changed(author, desk.task, change)

    edit(lambda spec: spec.verifiers.clear())
    edit(lambda spec: spec.verifiers.append(SqlVerifier(query="SELECT 1", expected=1)))

    assert desk.spec.verifiers[0].id == "v3"  # The state and honesty verifiers had v1 and v2.


def test_a_step_pasted_back_under_its_id_mends_what_depended_on_it(desk_for, project):
    desk = desk_for(two_incidents())
    deleted = desk.spec.to_json()["gold"][0]
    desk.saves("task-step", step="s1", action="delete")
    content = desk.spec.to_json()

    desk.saves("task-json", content=json.dumps(content | {"gold": [deleted, *content["gold"]]}))

    assert (desk.spec.reply, broken(project, desk)) == (REPLY, [])


def test_me_follows_a_change_of_the_acting_user(desk_for):
    desk = desk_for(task(FIND_INCIDENT, HAND_OVER, user=NOOR, request="Assign INC-000026 to me."))

    desk.type(**{"user.0": "USER_004"})

    assert desk.spec.gold[1].arguments["assigned_to"] == "USER_004"


def test_a_check_that_the_agent_asks_is_reported_once_nobody_can_answer(project):
    asked = HAND_OVER | {"exchanges": [{"question": "To whom?", "answer": "Noor Haddad"}]}
    checks = [{"kind": "state"}, {"kind": "calls", "asks_before": ["update_incident"]}]

    def codes(persona):
        return [one.code for one in findings_of(project, task(asked, verifiers=checks, persona=persona))]

    assert "nobody_to_ask" in codes(None) and "nobody_to_ask" not in codes({"role": "A dispatcher"})
