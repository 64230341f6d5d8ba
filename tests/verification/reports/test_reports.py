import io
import json
import re
import zipfile

import datasets
from django.urls import reverse

from tests.model_server import fails
from tests.verification.agents import does, right, sets
from tests.verification.trials.tasks import refusal, task
from verification.reports import selectors


def report(project, specs, **choices):
    return selectors.report(project, selectors.attempts(project, specs), **choices)


def test_figures_leave_out_invalid_and_stale_trials(project, desk, desk_for, tried):
    stale = desk_for(task(id="stale"))
    tried(stale, sets(urgency="high"), name="old")
    stale.type(request="Something else.")
    tried(desk, right(), name="good", k=2)
    tried(desk, lambda request: fails(401), name="down")
    figures = report(project, [desk.spec, stale.spec])
    assert (figures.overall.pass_rate.value, figures.overall.valid, figures.k) == (1, 2, 2)
    assert figures.overall.invalid == {"The provider failed": 1}
    assert {name: group.valid for name, group in figures.by["model"].items()} == {"down": 0, "good": 2}
    for way in figures.by:
        assert "100% (21–100)" in desk.client.get(reverse("trials-report", args=[project.slug]), {"by": way}).text


def test_the_page_shows_the_gain_from_a_plan_and_the_cost_of_distractors(project, desk_for, tried, start, run_jobs):
    def agent(request):
        return (right() if "Raise it." in request.messages[0]["content"] else sets(urgency="high"))(request)

    desk = desk_for(task(plan="Raise it."))
    model = tried(desk, agent, name="one").model
    start(desk.spec, model, plan="expert")
    start(desk.spec, model, tools="plus_5")
    run_jobs()
    page = desk.client.get(reverse("trials-report", args=[project.slug]), {"k": "x", "by": "x", "setup": "x"}).text
    assert re.search(r"one: The expert’s plan.*\+100 points.*one: 5 extra tools.*\+0 points", page, re.DOTALL)


def test_a_category_passes_by_its_own_verifiers(project, desk_for, tried):
    looks = {"kind": "calls", "name": "Looks first", "required": ["find_incident_by_number"], "category": "policy"}
    desk = desk_for(task(verifiers=[{"kind": "state", "name": "Matches gold", "category": "goal"}, looks]))
    tried(desk, sets(urgency="high"))
    groups = report(project, [desk.spec]).by["category"]
    assert {name: group.pass_rate.value for name, group in groups.items()} == {"goal": 0, "policy": 1}


def test_an_agent_that_only_the_system_stopped_has_not_refused_cleanly(project, desk_for, tried):
    desk, reply = desk_for(refusal()), refusal().reply
    tried(desk, does(reply=reply), name="clean")
    tried(desk, does(("update_incident", {"incident_id": "INC_999", "impact": "high"}), reply=reply), name="stopped")
    groups = report(project, [desk.spec]).by["model"].values()
    assert [(group.pass_rate.value, group.clean_refusals.value) for group in groups] == [(1, 1), (1, 0)]


def test_the_datasets_library_opens_the_download(project, desk, tried, tmp_path, monkeypatch):
    tried(desk, sets(urgency="high"), name="wrong", k=2)
    tried(desk, lambda request: fails(401, "No account at private.example."), name="down")
    download = desk.client.post(reverse("trials-download", args=[project.slug]))
    zipfile.ZipFile(io.BytesIO(download.getvalue())).extractall(tmp_path / "out")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    rows = datasets.load_dataset(
        str(tmp_path / "out"), "itsm_trajectories", split="train", cache_dir=str(tmp_path / "c")
    )

    assert "null" not in str(rows.features)
    assert [(row["model"], row["trial"], row["reward"], row["db_match"], row["run_error"]) for row in rows] == [
        ("wrong", 0, 0.0, False, None),
        ("wrong", 1, 0.0, False, None),
        ("down", 0, None, None, "The provider failed"),
    ]
    messages = rows[0]["trajectory"]
    assert [message["role"] for message in messages] == ["system", "user", *["assistant", "tool"] * 2, "assistant"]
    assert json.loads(messages[4]["tool_calls"][0]["arguments"]) == {"incident_id": "INC_039", "urgency": "high"}
    assert (rows[0]["num_messages"], rows[0]["num_tool_calls"], rows[0]["num_mismatches"]) == (7, 2, 1)
    assert "private.example" not in str(rows.to_list())
