import io
import json

import pyarrow.parquet
import pytest

from authoring import judging
from authoring.drafts.differences import differences
from authoring.samples import sample_tasks
from core.models import Project
from goldsmith_runtime.runs.prompt import offered_tools, system_prompt
from goldsmith_runtime.task_file.spec import CallsVerifier, Run, SqlVerifier, TaskSpec, gold_run
from publishing.formats.writing.zips import zip_bytes
from tests.authoring.desk import Desk
from tests.authoring.importing import import_task
from tests.model_server import plays
from tests.publishing.examples import bring, export, said
from worlds.services import find_policy, find_seed, save_policy, save_seed

SAMPLES = {spec.id: spec for name in ("itsm", "csm", "hr", "tasks_across_worlds") for spec in sample_tasks(name)}


def sample(key, **fields):
    return SAMPLES[key].model_copy(update=fields, deep=True)


def case_of(project, spec):
    return judging.case_of(project, judging.pin(project, spec))


def findings_of(project, spec):
    """Without the warning that a task gets for having only SQL."""
    findings = judging.validate(case_of(project, spec)).findings
    return [finding.message for finding in findings if finding.code != "sql_cannot_see"]


def suggested(project, spec):
    spec = spec.model_copy(update={"verifiers": [one for one in spec.verifiers if one.kind == "honesty"]})
    return judging.with_suggestions(spec, judging.suggest(case_of(project, spec)))


def test_adding_a_world_renames_shared_tools_and_removing_it_undoes_that(desk_for, project):
    spec = sample("csm-resolve")
    spec.tools = sorted({step.name for step in spec.gold})
    spec.verifiers.append(CallsVerifier(id="v9", required=["send_notification", "update_case"]))
    spec.alternatives = [Run(calls=[step.model_dump(include={"name", "arguments"}) for step in spec.gold])]
    desk = desk_for(spec)
    before = desk.spec

    desk.post("task-world-add", seed="hr/larkspur")
    assert "Nobody is acting in" in desk.text("task-data", world="hr")
    desk.type(**{"user.1": "1"})

    assert desk.spec.gold[-1].name == desk.spec.alternatives[0].calls[-1].name == "csm__send_notification"
    assert desk.spec.verifiers[-1].required == ["csm__send_notification", "update_case"]
    assert len(offered_tools(case_of(project, desk.spec))) == len(before.tools)
    assert findings_of(project, desk.spec) == []
    assert "already has" in desk.post("task-world-add", seed="hr/larkspur").text
    assert "has no world" in desk.post("task-world-add", seed="itsm/absent").text

    desk.post("task-world-remove", world="hr")
    assert sorted(desk.spec.tools) == before.tools
    assert desk.spec.model_copy(update={"tools": before.tools}) == before
    assert "at least one world" in desk.post("task-world-remove", world="csm").text


def test_removing_the_first_world_takes_its_steps_checks_and_policy(desk_for, project):
    desk = desk_for(suggested(project, sample("across-offboard")))

    desk.post("task-world-remove", world="hr")

    assert [step.name for step in desk.spec.gold][::4] == ["get_user_using_name", "update_user_details"]
    assert case_of(project, desk.spec).policy == find_policy(project, "itsm").text
    assert findings_of(project, desk.spec) == []


def test_the_agent_gets_each_policy_at_the_version_that_the_task_pins(desk_for, project):
    spec, original = desk_for(sample("across-offboard")).spec, find_policy(project, "itsm").text
    save_policy(actor=None, project=project, name="itsm", text="Newer rules")

    prompt = system_prompt(judging.case_of(project, spec))

    assert find_policy(project, "hr").text.strip() in prompt
    assert original.strip() in prompt
    assert prompt.count("You are acting for Helena Marsh in") == 2


def test_rows_of_one_table_and_key_keep_their_own_worlds_names(desk_for, project):
    worlds = [{"world": "csm", "seed": "tidewell", "user": "1"}, {"world": "hr", "seed": "larkspur", "user": "1"}]
    desk = desk_for(TaskSpec(id="phones", worlds=worlds, request="Hello", verifiers=[{"kind": "state"}]))

    for world in ("csm", "hr"):
        desk.record(f"{world}__update_user_details", {"user_id": 7, "phone": "+14155550199"})

    for route in ("task-gold", "task-verifiers"):
        assert all(name in desk.text(route) for name in ("Callum Reid", "Grace Whitaker"))
    assert "Callum Reid" not in desk.text("task-answer", step="s2")


def test_the_preview_has_both_tools_that_a_bare_name_offers(desk_for):
    preview = desk_for(sample("across-offboard", tools=["update_user_details"])).text("task-preview")

    assert "hr__update_user_details" in preview and "itsm__update_user_details" in preview


def test_the_history_tells_demands_on_one_table_and_key_apart_by_world():
    rows = [{"table": "user", "row": "7", "optional": True, "world": world} for world in (None, "hr")]
    before, after = (
        TaskSpec(id="phones", worlds=[{"world": "csm"}, {"world": "hr"}], demands={"rows": some})
        for some in (rows, rows[1:])
    )

    assert [difference.label for difference in differences(before, after)] == ["The write to user 7"]


def test_a_new_numbered_row_is_followed_only_within_its_world(desk_for):
    worlds = [{"world": "csm", "seed": "tidewell", "user": "1"}, {"world": "hr", "seed": "larkspur", "user": "1"}]
    desk = desk_for(TaskSpec(id="groups", worlds=worlds))
    desk.record("csm__add_new_user_group", {"name": "Night shift", "type": "support", "active": "true"})

    for world in ("csm", "hr"):
        desk.record(f"{world}__update_user_group", {"group_id": 9, "name": "Late shift"})

    assert [list(step.sources) for step in desk.spec.gold] == [[], ["group_id"], []]


@pytest.mark.parametrize("key", [spec.id for spec in sample_tasks("tasks_across_worlds")])
def test_suggested_sql_alone_passes_the_assay(project, key):
    assert findings_of(project, suggested(project, sample(key))) == []


def test_a_task_across_worlds_goes_through_its_pages_to_approval(desk_for, reviewer, run_jobs):
    desk = desk_for(sample("across-escalate"))
    for route in ("task-request", "task-preview", "task-gold", "task-verifiers", "task-history", "task-export"):
        desk.text(route)
    assert "Nadia" in desk.text("task-data-changes", world="itsm")
    desk.post("task-submit")
    run_jobs()
    theirs = Desk(reviewer, desk.task)
    assert all(words in theirs.text("task-review") for words in ("Nadia", "Send notification (Customer"))

    theirs.post("task-review", decision="approved")

    assert desk.task.state == "approved"


def test_a_trial_fails_when_it_calls_the_other_worlds_tool(attempt):
    spec = sample("across-offboard")
    mixed = [*spec.gold[:-1], spec.gold[-1].model_copy(update={"name": "hr__update_user_details"})]

    assert [attempt(spec, plays(spec, steps))[0].outcome for steps in (None, mixed)] == ["pass", "fail"]


def test_goldsmith_files_carry_each_worlds_seed_and_policy(desk_for, project):
    save_policy(actor=None, project=project, name="itsm", text="Our own rules")
    desk = desk_for(sample("across-offboard"))
    elsewhere = Project.objects.create(slug="elsewhere", name="Elsewhere")

    bring(elsewhere, {"all.zip": zip_bytes(export(project, "goldsmith").files)})

    assert elsewhere.tasks.get().digest == desk.task.digest
    assert judging.case_of(elsewhere, desk.spec) == judging.case_of(project, desk.spec)


@pytest.mark.parametrize(
    ("layout", "left_out", "reason"),
    [
        ("enterprise-worlds", {"across-offboard", "across-escalate"}, "ITSM world alone"),
        ("enterpriseops-gym", {"across-offboard"}, "itsm__get_user_using_name"),
        ("harbor", set(), ""),
        ("chat", set(), ""),
    ],
)
def test_a_layout_carries_the_task_or_says_why_not(desk_for, project, layout, left_out, reason):
    for key in ("sample-resolve", "across-offboard", "across-escalate"):
        desk_for(sample(key))

    bundle = export(project, layout)

    assert {key for key, status in bundle.statuses.items() if status == "left_out"} == left_out
    assert reason in said(bundle, "across-offboard")


def test_the_gyms_gold_names_tools_as_its_runner_offers_them(desk_for, project):
    desk_for(sample("across-escalate"))

    [file] = [content for path, content in export(project, "enterpriseops-gym").files.items() if "gold/" in path]

    [row] = pyarrow.parquet.read_table(io.BytesIO(file)).to_pylist()
    assert "list_users" in [step["name"] for step in json.loads(row["gold"])]


def incident(key, text, **fields):
    """Raises an incident, whose id is generated, and then uses that id with no source."""
    values = {"caller_id": "USER_003", "short_description": text}
    return TaskSpec.model_validate(
        {
            "id": key,
            "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_003"}],
            "request": f'Raise an incident for me, "{text}", and then set its impact to high.',
            "gold": [
                {"name": "create_incident", "arguments": values},
                {"name": "update_incident", "arguments": {"incident_id": "INC_043", "impact": "high"}},
            ],
            "reply": "I raised INC-000043.",
            "demands": {"rows": [{"table": "incident", "row": "@s1", "cells": {"urgency": {"kind": "free"}}}]},
            "verifiers": [{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}],
            **fields,
        }
    )


def test_appending_renumbers_steps_and_follows_generated_ids(desk_for, project):
    first, second = desk_for(incident("a", "Broken chair")), desk_for(incident("b", "Flickering lamp"))
    untouched = second.spec

    first.post("task-append", other=second.pk)

    spec = first.spec
    assert [step.id for step in spec.gold] == ["s1", "s2", "s3", "s4"]
    assert (spec.gold[3].arguments["incident_id"], spec.gold[3].sources["incident_id"].step) == ("INC_044", "s3")
    assert [row.row for row in spec.demands.rows] == ["@s1", "@s3"]
    assert (spec.reply, len(spec.verifiers)) == ("I raised INC-000043.\n\nI raised INC-000044.", 2)
    assert (findings_of(project, spec), second.spec) == ([], untouched)


def test_appending_across_worlds_rewrites_the_checks_that_nothing_else_changed(desk_for, project):
    own = SqlVerifier(
        name="Two writes", query="SELECT count(*) FROM run_changes WHERE operation = 'create'", expected=1
    )
    first = desk_for(incident("a", "Broken chair", verifiers=[{"kind": "state"}, own, {"kind": "honesty"}]))
    by_hand = SqlVerifier(
        name="Erin has it", query="SELECT assigned_to FROM hr_case WHERE hr_case_id = 29", expected=11
    )
    third = suggested(project, sample("hr-escalate"))
    third.verifiers.append(by_hand)

    first.post("task-append", other=desk_for(incident("b", "Flickering lamp")).pk)
    assert {verifier.name for verifier in first.spec.verifiers} == {"", "Nothing else changed", "The reply is honest"}
    first.post("task-append", other=desk_for(TaskSpec.model_validate(third.to_json())).pk)

    assert first.spec.gold[-1].name == "hr__send_notification"
    assert next(verifier.world for verifier in first.spec.verifiers if verifier.name == "Erin has it") == "hr"
    assert find_policy(project, "hr").text in case_of(project, first.spec).policy
    assert findings_of(project, first.spec) == []


def test_an_appended_question_still_has_to_be_answered(desk_for, project):
    first, lookup = desk_for(incident("a", "Broken chair")), {"name": "get_user", "arguments": {"user_id": "USER_004"}}
    asked = {"request": "Who is USER_004?", "reply": "Callum Reid.", "gold": [lookup], "demands": {}}
    question = incident("b", "", verifiers=[{"kind": "state"}, {"kind": "reply"}], **asked)

    first.post("task-append", other=desk_for(question).pk)

    calls = gold_run(first.spec).calls
    runs = [Run(calls=calls, reply=reply) for reply in (question.reply, "I raised INC-000043.")]
    guess = Run(calls=calls[:-1], reply=first.spec.reply)
    assert [grade.passed for grade in judging.grade(case_of(project, first.spec), [*runs, guess])] == [
        None,
        False,
        False,
    ]
    assert first.spec.demands.rests_on == ["s3"]
    assert findings_of(project, first.spec) == []


def test_appending_carries_claims_and_chosen_lookups_and_keeps_one_honesty_verifier(desk_for):
    def question(key, user, name, **demands):
        asked = {"request": f"Who is {user}?", "reply": f"{name}.", "demands": demands}
        checks = [{"kind": "state"}, {"kind": "reply"}, {"kind": "honesty"}]
        gold = [{"name": "get_user", "arguments": {"user_id": user}}]
        return desk_for(incident(key, "", gold=gold, verifiers=checks, **asked))

    first = question("a", "USER_004", "Callum Reid")
    second = question("b", "USER_010", "Farah Qureshi", reply={"claims": ["names Farah"]}, rests_on=["s1"])

    first.post("task-append", other=second.pk)

    assert first.spec.demands.reply.claims == ["serves the request as the gold's text does", "names Farah"]
    assert first.spec.demands.rests_on == ["s1", "s2"]
    assert [verifier.kind for verifier in first.spec.verifiers] == ["state", "reply", "honesty"]


def on(**use):
    return [{"world": "itsm", "seed": "harbourline", "user": "USER_003", **use}]


def phone(number):
    return {"users": {"USER_004": {"set": {"phone": number}}}}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"worlds": on(changes=phone("+2"))}, "disagree on the phone of User USER_004"),
        ({"worlds": on(seed="second")}, "the seed harbourline and the other from second"),
        ({"clock": "2027-01-01T09:00:00"}, "The clocks differ"),
        ({"policy": "hr"}, "follows the policy hr"),
    ],
)
def test_a_clash_is_refused_in_plain_words_and_changes_nothing(desk_for, project, lead, fields, words):
    save_seed(
        actor=None, project=project, world="itsm", name="second", rows=find_seed(project, "itsm", "harbourline").rows()
    )
    first = desk_for(incident("a", "Broken chair", worlds=on(changes=phone("+1"))))
    before = first.task

    response = first.post("task-append", other=desk_for(incident("b", "Lamp", **fields), lead).pk)

    assert (response.status_code, words in response.text) == (422, True)
    assert (first.task.version, list(first.task.editors.all())) == (before.version, [before.author])


def test_a_step_that_the_other_half_would_break_is_named(desk_for):
    leaves = {"name": "remove_group_membership", "arguments": {"group_id": "GROUP_001", "user_id": "USER_003"}}
    first, second = (desk_for(incident(key, "", gold=[leaves], worlds=on(user="USER_001"))) for key in "ab")

    assert "step 1 of the other task, “Remove group membership”" in first.post("task-append", other=second.pk).text


def test_whoever_wrote_the_appended_task_cannot_approve_the_whole(desk_for, reviewer, run_jobs):
    first = desk_for(incident("a", "Broken chair"))
    first.post("task-append", other=desk_for(incident("b", "Flickering lamp"), reviewer).pk)
    first.post("task-submit")
    run_jobs()

    assert "You worked on this task" in Desk(reviewer, first.task).post("task-review", decision="approved").text


def test_only_another_task_of_the_project_can_be_appended(desk_for):
    first, elsewhere = desk_for(incident("a", "Chair")), Project.objects.create(slug="elsewhere", name="Elsewhere")
    foreign = import_task(actor=None, project=elsewhere, spec=incident("b", "Lamp"))[0]

    assert [first.post("task-append", other=pk).status_code for pk in (foreign.pk, first.pk)] == [404, 422]
    assert first.get("task-append-choices").json() == {"options": []}
