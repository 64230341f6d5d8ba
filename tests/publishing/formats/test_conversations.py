"""The `harbor` and `chat` layouts."""

import json
import os
import subprocess
from contextlib import contextmanager

import datasets
import pytest

from authoring.samples import sample_sets, sample_tasks
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.writing.folders import write_folder
from tests.authoring.importing import import_task
from tests.model_server import plays
from tests.programme.programme import CALLS, written
from tests.publishing.bare import bare_python
from tests.publishing.examples import QUESTION, export, said
from tests.publishing.releases.making import holding
from tests.worlds.editor.shop import Maker
from verification.trials import services as batches
from verification.trials.order import Order

STATE, JUDGE = {"kind": "state", "name": "check-of-the-state"}, {"kind": "judge", "assertion": "It was polite."}
HARBOR_CHECK = """
import pathlib, sys
from harbor.models.task.task import Task
from harbor.models.trajectories import Trajectory

root = pathlib.Path(sys.argv[1])
tasks = [Task(folder) for folder in root.glob("tasks/*") if Task.is_valid_dir(folder)]
assert all(task.config.environment.mcp_servers[0].url and task.instruction for task in tasks)
print(len(tasks), len([Trajectory.model_validate_json(file.read_text()) for file in root.glob("runs/*/*.json")]))
"""


@pytest.fixture
def tried(author, project, model_server, run_jobs):
    """A task that one model passed and another failed."""
    task = written(author, project, reply="It is with Noor Haddad now.", verifiers=[STATE])
    scripts = {"able": plays(task.spec), "idle": plays(task.spec, steps=[])}
    models = [model_server(script).add_model(name) for name, script in scripts.items()]
    batches.start(actor=None, project=project, order=Order([task.spec], models, 1))
    run_jobs()
    return task


@pytest.fixture
def bare(tmp_path):
    return bare_python(tmp_path)


@contextmanager
def world_of(folder, environment):
    """Gives a function that runs one of the task's scripts against its world, and then reads the reward."""
    world, logs = folder / "environment/world", folder.parent.parent / "logs"
    command = ["python3", "runtime.zip", "serve", ".", "127.0.0.1", "0"]
    with subprocess.Popen(command, cwd=world, env=environment, stdout=subprocess.PIPE, text=True) as server:
        variables = {**environment, "WORLD_URL": server.stdout.readline().strip(), "VERIFIER_LOGS": str(logs)}

        def reward_after(*scripts):
            assert variables["WORLD_URL"].startswith("http://127.0.0.1:")
            for script in (*scripts, "tests/test.sh"):
                subprocess.run([folder / script], cwd=folder.parent, env=variables, check=True)
            return (logs / "reward.txt").read_text().strip()

        try:
            yield reward_after
        finally:
            server.kill()


@pytest.mark.parametrize("spec", [sample_tasks()[0], TaskSpec.model_validate(QUESTION)], ids=["work", "question"])
def test_a_harbor_tasks_scripts_reward_the_solution_and_not_idleness(project, tmp_path, bare, spec):
    import_task(actor=None, project=project, spec=spec)
    write_folder(export(project, "harbor").files, tmp_path / "out")
    folder = tmp_path / "out/tasks" / spec.id
    with world_of(folder, bare) as reward_after:
        assert reward_after() == "0"
        assert reward_after("solution/solve.sh") == "1"
        stray = {"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_003"}}
        (folder / "solution/calls.json").write_text(json.dumps([stray]))
        assert reward_after("solution/solve.sh") == "0"


@pytest.mark.parametrize("name", [one.name for one in sample_sets() if one.name != "itsm"])
@pytest.mark.sampled
def test_the_other_worlds_run_without_goldsmith_too(project, tmp_path, bare, name):
    spec = import_task(actor=None, project=project, spec=sample_tasks(name)[0])[0].spec
    write_folder(export(project, "harbor").files, tmp_path / "out")
    with world_of(tmp_path / "out/tasks" / spec.id, bare) as reward_after:
        assert reward_after("solution/solve.sh") == "1"


def test_a_projects_own_world_runs_without_goldsmith_too(project, lead, tmp_path, bare):
    shop = Maker(lead, project)
    shop.start()
    shop.saves("world-publish")
    shop.task("finish", "update_repair", repair_id="R-001", status="Done")
    write_folder(export(project, "harbor").files, tmp_path / "out")
    with world_of(tmp_path / "out/tasks/finish", bare) as reward_after:
        assert [reward_after(), reward_after("solution/solve.sh")] == ["0", "1"]


def test_harbors_own_models_accept_the_folders_and_the_runs(tried, author, project, tmp_path):
    if not (python := os.environ.get("HARBOR_PYTHON")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("HARBOR_PYTHON names no Python that has `harbor`.")
    for spec in (*sample_tasks()[:2], TaskSpec.model_validate(QUESTION)):
        import_task(actor=None, project=project, spec=spec)
    for key in ("Odd/id", "odd id"):
        written(author, project, key, tags=['"quoted" \\ 😀 \x7f'])
    write_folder(export(project, "harbor").files, tmp_path / "out")
    check = subprocess.run([python, "-I", "-c", HARBOR_CHECK, tmp_path / "out"], capture_output=True, text=True)
    assert check.stdout.split() == ["6", "8"], check.stderr


def test_nothing_that_a_harbor_agent_can_reach_holds_the_gold_or_the_verifiers(tried, project):
    files = export(project, "harbor").files
    for answer in ("check-of-the-state", "It is with Noor", '"assigned_to": "USER_003"\n'):
        places = {path.split("/")[2] if path.startswith("tasks/") else "runs" for path in holding(files, answer)}
        assert places and places <= {"solution", "tests", "runs"}
    assert json.loads(files["tasks/handover/environment/world/task.json"])["gold"] == []
    assert b"COPY" not in files["tasks/handover/environment/Dockerfile"]
    assert not [path for path in files if path.endswith("trajectory.json")]
    assert [json.loads(files[f"runs/handover/trial-{n}.json"])["extra"]["reward"] for n in (1, 2)] in ([1, 0], [0, 1])


def test_what_harbor_cannot_grade_as_strictly_is_listed(author, project):
    written(author, project, "sound", verifiers=[STATE])
    written(author, project, "partly", verifiers=[STATE, JUDGE])
    written(author, project, "judged", verifiers=[JUDGE])
    written(author, project, "lax", verifiers=[JUDGE, {"kind": "sql", "query": "SELECT 1", "expected": 1}])
    written(author, project, "asks", verifiers=[STATE, {"kind": "calls", "asks_before": ["update_incident"]}])
    written(author, project, "broken", gold=[{"name": "no_such_tool"}])
    bundle = export(project, "harbor")
    assert sorted(key for key, status in bundle.statuses.items() if status == "left_out") == ["broken", "judged", "lax"]
    assert said(bundle, "sound") == ""
    assert "need a model" in said(bundle, "partly") and "no user to ask" in said(bundle, "asks")
    assert "doing nothing would not fail" in said(bundle, "lax")


def test_chat_has_the_gold_and_passing_runs_in_both_spellings(tried, author, project, tmp_path):
    written(author, project, "silent", tools=[call["name"] for call in CALLS])
    files = export(project, "chat").files
    openai, trl, sources = (
        list(map(json.loads, files[path].splitlines()))
        for path in ("openai/train.jsonl", "trl/train.jsonl", "sources.jsonl")
    )
    assert [(one["task"], one["model"]) for one in sources] == [
        ("handover", None),
        ("handover", "able"),
        ("silent", None),
    ]
    for theirs, ours in zip(openai, trl, strict=True):
        assert set(theirs) == {"messages", "tools"} and theirs["messages"][-1]["role"] == "assistant"
        assert [one["role"] for one in ours["messages"][:4]] == ["system", "user", "assistant", "tool"]
        as_text, as_object = (line["messages"][2]["tool_calls"][0] for line in (theirs, ours))
        assert (
            json.loads(as_text["function"]["arguments"]) == as_object["function"]["arguments"] == CALLS[0]["arguments"]
        )
        assert theirs["messages"][3]["tool_call_id"] == as_text["id"] and "INC_026" in theirs["messages"][3]["content"]
    assert len(openai[2]["tools"]) == 3

    write_folder(files, tmp_path / "out")
    rows = datasets.load_dataset(str(tmp_path / "out"), "trl", split="train", cache_dir=str(tmp_path / "cache"))
    assert rows[0]["messages"][2]["tool_calls"][0]["function"]["arguments"] == CALLS[0]["arguments"]
