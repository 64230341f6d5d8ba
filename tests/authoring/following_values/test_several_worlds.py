"""Ids that are bare numbers, and values that cross from one world or one task to another."""

from goldsmith_runtime.task_file.spec import TaskWorld, gold_run
from tests.authoring.following_values.tasks import call, errors_of, raised, task

HR = {"world": "hr", "seed": "larkspur", "user": "1"}


def opened(text, **more):
    given = {"coe_type": "Talent Management", "opened_for": "Amara Nwosu", "hr_service": 13, "status": "ready"}
    return call("create_new_hr_case", short_description=text, priority="moderate", **given, **more)


def across(*gold, **fields):
    spec = task(*gold, **fields)
    spec.worlds.append(TaskWorld(**HR))
    return spec


def test_a_numbered_id_follows_in_steps_texts_and_queries(desk_for):
    query = "SELECT count(*) FROM hr_case WHERE hr_case_id = 39 AND hr_service < 39"
    gold = opened("Badge"), opened("Desk"), call("update_hr_case", hr_case_id=39, worknotes="See case 40.")
    desk = desk_for(task(*gold, verifiers=[{"kind": "sql", "query": query, "expected": 1}], **HR))

    desk.saves("task-step", step="s2", action="up")

    assert desk.spec.gold[2].arguments == {"hr_case_id": 40, "worknotes": "See case 39."}
    assert desk.spec.verifiers[0].query == query.replace("id = 39", "id = 40")


def test_a_number_that_may_or_may_not_be_an_id_stops_the_author(desk_for, project):
    desk = desk_for(task(opened("Badge"), opened("Desk"), reply="The badge is 39.", **HR))

    desk.saves("task-step", step="s2", action="up")

    assert desk.spec.reply == "The badge is ⟦check: 39 or 40⟧."
    assert [finding.code for finding in errors_of(project, desk.spec)] == ["broken_link"]


def test_a_number_from_one_world_follows_into_a_text_in_another(desk_for):
    desk = desk_for(across(raised("Laptop"), raised("Phone"), opened("Laptop ordered in INC-000043")))

    desk.saves("task-step", step="s2", action="up")

    assert desk.spec.gold[2].arguments["short_description"] == "Laptop ordered in INC-000044"


def test_removing_a_world_breaks_what_used_its_answers(desk_for, project):
    desk = desk_for(across(raised("Laptop"), opened("Laptop ordered in INC-000043")))

    desk.post("task-world-remove", world="itsm")

    assert "⟦missing: incident number, ref s1⟧" in errors_of(project, desk.spec)[0].message


def test_an_appended_tasks_numbers_follow_after_each_right_answer(desk_for):
    longer = gold_run(task(raised("Chair"), raised("Cushion"))).model_dump()
    first = desk_for(task(raised("Chair"), alternatives=[longer]))
    noted = call("update_incident", incident_id="INC_043", impact="high")
    second = task(raised("Lamp"), noted, id="second", plan="Raise the impact of INC-000043.")

    first.post("task-append", other=desk_for(second).pk)

    spec = first.spec
    assert (spec.gold[-1].arguments["incident_id"], spec.plan) == ("INC_044", "Raise the impact of INC-000044.")
    assert spec.alternatives[0].calls[-1].arguments["incident_id"] == "INC_045"


def test_an_appended_step_that_was_broken_does_not_attach_to_the_first_task(desk_for, project):
    lost = {"incident_id": {"step": "s1", "path": ["incident_id"]}}
    noted = {"id": "s2", **call("update_incident", incident_id="INC_026", impact="high"), "sources": lost}
    first = desk_for(task(raised("Chair")))

    first.post("task-append", other=desk_for(task(noted, id="second")).pk)

    assert [finding.code for finding in errors_of(project, first.spec)] == ["broken_link"]


def test_the_missing_number_of_an_appended_task_does_not_become_the_first_task_s(desk_for):
    first = desk_for(task(raised("Chair")))
    second = desk_for(task(raised("Lamp"), raised("Desk"), id="second", reply="The lamp is INC-000043."))
    second.saves("task-step", step="s1", action="delete")

    response = first.post("task-append", other=second.pk)
    first.record("get_user", {"user_id": "USER_003"}, at=0)

    assert first.spec.reply is None and "Mend the other task first" in response.text
