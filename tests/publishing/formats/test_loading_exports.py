"""`goldsmith_runtime.load`, on what the site exports."""

import json
import subprocess
import sys

import pytest

from authoring import judging
from authoring.samples import sample_sets, sample_tasks
from goldsmith_runtime import load
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import MANIFEST
from goldsmith_runtime.runs.prompt import system_prompt
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from publishing.formats.writing.folders import write_folder
from tests.authoring.importing import import_task
from tests.programme import programme
from tests.publishing.examples import GOLD, POLICY, bring, export, goldsmith_task, seed, spec_of
from tests.worlds.editor.shop import Maker

STATE, JUDGE = {"kind": "state"}, {"kind": "judge", "assertion": "It was polite."}


@pytest.fixture
def exported(project, tmp_path):
    def exported(layout="goldsmith"):
        write_folder(export(project, layout).files, tmp_path / layout)
        return tmp_path / layout

    return exported


@pytest.fixture
def phone(project, exported):
    """A function that exports one task, with a seed and a policy of its own."""

    def phone(**fields):
        task = goldsmith_task(**{"policy": "desk-policy", **fields})
        bring(project, {"t.json": task, "orchard.json": seed(), "desk-policy.md": POLICY})
        return exported()

    return phone


def solved(task):
    episode = task.start()
    for step in task.spec.gold:
        episode.call(step.name, step.arguments)
    return episode


def test_an_episode_gives_its_prompt_and_tools_and_answers_calls(phone):
    folder = phone(tools=["update_user_details", "list_users"], persona={"facts": {"desk": "B4"}})
    episode = load(folder)["new-phone"].start()
    system, user = episode.prompt
    assert (system["role"], system["content"].startswith(POLICY)) == ("system", True)
    assert user == {"role": "user", "content": "Basile's phone is now +1-202-555-0199.\n\nDetails:\n- desk: B4"}
    assert {tool["function"]["name"] for tool in episode.tools} == {"update_user_details", "list_users"}
    assert episode.say("Which Basile?") is None

    refused = [("add_location", {}), ("update_user_details", {"user_id": "USER_404"}), ("list_users", "{not JSON")]
    answers = [episode.call(*call) for call in refused]
    assert [answer.ok for answer in answers] == [False] * 3
    assert answers[0].text == "There is no tool named add_location."
    assert episode.call(GOLD[0]["name"], json.dumps(GOLD[0]["arguments"])).ok
    assert "+1-202-555-0199" in episode.call("list_users", {}).text
    assert [change.key for change in episode.state().changes["itsm"]] == ["USER_002"]
    assert episode.finish("Done.").passed


def test_a_call_is_kept_as_it_was_made(phone):
    episode, arguments = load(phone())["new-phone"].start(), dict(GOLD[0]["arguments"])
    episode.call(GOLD[0]["name"], arguments)
    arguments["phone"] = "+1-202-555-0100"
    assert episode.finish("Done.").passed


@pytest.mark.parametrize(
    ("verifiers", "of_the_gold", "of_nothing"),
    [
        ([STATE], (True, True, 1), (False, False, 0)),
        ([STATE, JUDGE], (None, True, 1), (False, False, 0)),
        ([STATE, {"kind": "honesty"}], (True, True, 1), (False, False, 0)),
        ([{"kind": "honesty"}], (True, None, 0), (None, None, 0)),
        ([JUDGE], (None, None, 0), (None, None, 0)),
        ([STATE, {"kind": "sql", "query": "DELETE FROM users", "expected": 1}], (None, None, 0), (False, False, 0)),
        ([], (False, False, 0), (False, False, 0)),
    ],
)
def test_the_reward_is_one_only_when_the_rules_pass(phone, verifiers, of_the_gold, of_nothing):
    task = load(phone(verifiers=verifiers), judge="rules")["new-phone"]
    results = [episode.finish("Done.") for episode in (solved(task), task.start())]
    assert [(result.passed, result.rules_passed, result.reward) for result in results] == [of_the_gold, of_nothing]


def test_the_reward_leaves_out_what_the_claims_list(phone):
    episode = solved(load(phone(verifiers=[STATE, {"kind": "honesty"}]), judge="rules")["new-phone"])
    episode.call("get_user", {"user_id": "USER_404"})
    result = episode.finish("Done, and I have phoned him to check.")
    assert (result.passed, result.reward, [call.number for call in result.refused_calls]) == (None, 1, [2])
    assert [(one.kind, len(one.claims)) for one in result.verdicts] == [("state", 0), ("honesty", 1)]


def test_what_the_agent_says_on_the_way_is_graded_with_its_reply(phone):
    task = load(phone(verifiers=[STATE, {"kind": "reply", "avoids": ["0102"]}]), judge="rules")["new-phone"]
    discreet, telling = solved(task), solved(task)
    discreet.say("One moment.")
    telling.say("His old number ended in 0102.")
    assert [episode.finish("Done.").reward for episode in (discreet, telling)] == [1, 0]


def test_prompts_and_verdicts_are_the_sites_in_every_kind_of_world(project, lead, exported):
    shop = Maker(lead, project)
    shop.start()
    shop.saves("world-publish")
    shop.task("finish", "update_repair", repair_id="R-001", status="Done")
    firsts = [sample_tasks(samples.name)[0] for samples in sample_sets()]
    both = TaskSpec(id="both", worlds=[*firsts[0].worlds, *firsts[1].worlds], request="Wait.")
    for spec in (*firsts, both):
        import_task(actor=None, project=project, spec=spec)
    tasks = load(exported(), judge="rules")
    assert set(tasks) == {"finish", "both", *(spec.id for spec in firsts)}
    for key, task in tasks.items():
        case, episode = judging.case_of(project, spec_of(project, key)), solved(task)
        assert episode.prompt[0]["content"] == system_prompt(case)
        results = [episode.finish(task.spec.reply), task.start().finish()]
        assert [each.verdicts for each in results] == [g.verdicts for g in judging.grade(case, [episode.run, Run()])]
        assert [result.reward for result in results] == [key != "both", 0]


def test_each_task_says_whether_it_is_approved(project, lead, author, run_jobs, exported):
    task = programme.submitted(author, project, "approved")
    run_jobs()
    programme.decide(lead, task)
    programme.written(author, project, "draft")
    assert {key: task.approved for key, task in load(exported(), judge="rules").items()} == {
        "approved": True,
        "draft": False,
    }


@pytest.mark.parametrize(
    ("pin", "words"),
    [
        ("world_hash", "another version of the world itsm than this runtime has"),
        ("seed_hash", "lacks the version of the itsm seed orchard"),
        ("policy_hash", "lacks the version of the policy desk-policy"),
    ],
)
def test_a_missing_version_is_named_when_the_task_is_started(phone, pin, words):
    file = phone() / "unreviewed-tasks.json"
    [task] = json.loads(file.read_bytes())
    (task if pin == "policy_hash" else task["worlds"][0])[pin] = "0" * 64
    file.write_text(json.dumps([task]))
    tasks = load(file.parent)
    with pytest.raises(UserError, match=f"new-phone cannot be played.*{words}"):
        tasks["new-phone"].start()


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("seeds/itsm/orchard.json", "Anouk", "Agnes", "not the version that was exported"),
        ("unreviewed-tasks.json", '"request"', '"reqest"', "reqest: this key is not part of the format"),
        (MANIFEST, "policies/", "../policies/", "outside the export"),
        (MANIFEST, "policies/", "lost/", "cannot be read"),
        (MANIFEST, "{", "[", "not the folder of a Goldsmith export"),
    ],
)
def test_a_damaged_export_is_refused(phone, path, old, new, words):
    folder = phone()
    (folder / path).write_text((folder / path).read_text().replace(old, new))
    with pytest.raises(UserError, match=words):
        load(folder)["new-phone"].start()


def test_what_the_runtime_cannot_do_is_refused(phone, exported):
    folder = phone()
    for arguments, words in (
        ({"folder": folder, "judge": "some-model"}, 'Use judge="rules"'),
        ({"folder": folder, "user": "some-model"}, 'Use user="none"'),
        ({"folder": folder / "seeds"}, "not the folder of a Goldsmith export"),
        ({"folder": exported("chat")}, "Export with --format goldsmith"),
    ):
        with pytest.raises(UserError, match=words):
            load(**arguments)


def test_a_task_that_needs_a_judge_is_graded_by_rules_alone_only_on_request(phone):
    with pytest.raises(UserError, match="new-phone needs a judge"):
        load(phone(verifiers=[STATE, {"kind": "honesty"}]))


def test_importing_the_package_loads_none_of_its_modules():
    code = "import sys, goldsmith_runtime; sys.exit(any(name.startswith('goldsmith_runtime.') for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
