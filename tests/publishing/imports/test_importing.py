import json

import pytest

from authoring.judging import case_of
from core.files.limits import BrokenFile
from core.models import AuditEntry, Blob
from goldsmith_runtime.episode import Episode
from tests.publishing.examples import (
    POLICY,
    bring,
    edit,
    goldsmith_task,
    gym_task,
    gym_verifier,
    seed,
    spec_of,
    sql_seed,
    worlds_task,
)


def notes(result):
    return " ".join(note.text for note in result.task_notes)


def test_an_enterprise_worlds_task_comes_with_its_seed_policy_and_checks(project):
    result = bring(project, {"tasks.json": [worlds_task()], "orchard.json": seed(), "policy.md": POLICY})
    case = case_of(project, spec_of(project, "worlds-phone"))
    assert (case.policy, case.task.persona.facts) == (POLICY, {"phone": "+1-202-555-0199"})
    assert [verifier.kind for verifier in case.task.verifiers] == ["state", "judge"]
    assert [step.answer.ok for step in Episode.of_gold(case).state().steps] == [True]
    assert result.task_notes == []


def test_each_folder_of_tasks_gets_its_own_policy(project):
    files = {"a/t.json": worlds_task(id="a"), "a/policy.md": "A", "b/t.json": worlds_task(id="b"), "b/policy.md": "B"}
    bring(project, {**files, "orchard.json": seed()})
    assert [case_of(project, spec_of(project, key)).policy for key in "ab"] == ["A", "B"]


def test_importing_twice_gives_one_copy_and_says_so(project):
    files = {"a.json": worlds_task(), "b.json": gym_task(), "orchard.json": seed(), "policy.md": POLICY}
    assert bring(project, files).summary == "2 new"
    again = bring(project, files)
    assert (again.summary, again.brought_nothing) == ("2 already here", True)
    assert (project.tasks.count(), project.seeds.get().versions.count()) == (2, 1)


def test_importing_again_keeps_edits_even_when_the_seed_has_moved_on(project):
    bring(project, {"task.json": goldsmith_task()})
    bring(project, {"orchard.json": seed()})
    edit(project, "new-phone", lambda spec: setattr(spec, "request", "Edited"))
    bring(project, {"orchard.json": seed("Grove")})
    result = bring(project, {"task.json": goldsmith_task()})
    assert spec_of(project, "new-phone").request == "Edited"
    assert "changes were kept" in notes(result)


def test_a_changed_file_updates_its_task(project):
    bring(project, {"task.json": goldsmith_task(), "orchard.json": seed()})
    assert bring(project, {"task.json": goldsmith_task(request="Other")}).summary == "1 updated"
    assert project.tasks.get().request == "Other"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("z.json", seed() | {"userz": []}, r"z\.json: .*userz"),
        ("z.json", json.dumps(seed()).replace('"phone"', '"fone"'), r"z\.json: table users, row USER_001.*fone"),
        ("z.sql", sql_seed() + "INSERT INTO users VALUES (;", r"z\.sql: line 5"),
        ("b/orchard.json", seed("Grove"), "different seed with the same name"),
        ("policy.md", "x" * 1_000_001, r"policy\.md: A policy may have up to"),
    ],
    ids=["table", "column", "sql", "two seeds of one name", "found while storing"],
)
def test_one_broken_file_means_that_nothing_is_stored(project, name, content, message):
    with pytest.raises(BrokenFile, match=message):
        bring(project, {"task.json": goldsmith_task(), "orchard.json": seed(), name: content})
    stored = [project.tasks, project.seeds, project.policies, Blob.objects, AuditEntry.objects]
    assert [manager.count() for manager in stored] == [0] * 5


def test_a_task_waits_for_its_seed_and_finds_its_user_when_that_arrives(project):
    first = bring(project, {"gym-phone.json": gym_task()})
    assert "waits for the seed “orchard”" in notes(first)
    assert "no gold run" in notes(first)
    second = bring(project, {"orchard.sql": sql_seed()})
    assert [task.key for task in second.no_longer_waiting] == ["gym-phone"]
    spec = spec_of(project, "gym-phone")
    assert (spec.worlds[0].user, case_of(project, spec).missing) == ("USER_002", [])
    assert bring(project, {"gym-phone.json": gym_task()}).summary == "1 already here"


def test_a_task_of_an_unknown_world_arrives_as_a_draft_that_says_so(project):
    result = bring(project, {"t.json": gym_task({"mcp_server_name": "payroll", "context": {}}, verifiers=[])})
    assert "waits for the world “payroll”" in notes(result)
    assert project.tasks.count() == 1


def test_a_gym_task_is_not_mended(project):
    verifiers = [
        gym_verifier(),
        gym_verifier(),
        gym_verifier("response_check", comparison_prompt="It is polite.", sql_query="SELECT 2"),
        gym_verifier("tool_execution", selected_tools=["get_user"]),
    ]
    files = {"task_20250102_030405_1.json": gym_task(verifiers=verifiers), "orchard.sql": sql_seed()}
    assert "date and time in its id" in notes(bring(project, files))
    case = case_of(project, project.tasks.get().spec)
    first, twin, judge, calls = case.task.verifiers
    assert (first.expected, twin.name, judge.query, calls.required) == ("1", first.name, "SELECT 2", ["get_user"])
    assert (case.policy, case.task.clock) == (POLICY, "2025-01-02T03:04:05")


def test_the_token_decides_who_acts_and_credentials_are_left_out(project):
    server = {"user_info": {"user_id": "USER_001"}, "auth_config": {"token": "a-real-secret"}}
    result = bring(project, {"t.json": gym_task(server), "orchard.sql": sql_seed()})
    assert spec_of(project, "t").worlds[0].user == "USER_002"
    assert "name different users" in notes(result)
    assert "a-real-secret" not in project.tasks.get().content


def test_restricted_tools_are_not_offered(project):
    bring(project, {"t.json": gym_task(selected_tools=[], restricted_tools=["get_user"]), "orchard.sql": sql_seed()})
    tools = spec_of(project, "t").tools
    assert ("get_user" in tools, "list_users" in tools) == (False, True)


def test_a_task_moved_to_another_version_of_its_seed_says_so(project):
    task = goldsmith_task(worlds=[{"world": "itsm", "seed": "orchard", "seed_hash": "0" * 64}])
    assert "version of the seed “orchard” that is not here" in notes(
        bring(project, {"t.json": task, "orchard.json": seed()})
    )
