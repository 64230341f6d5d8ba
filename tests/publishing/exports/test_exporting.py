import json

import datasets
import pytest

from authoring.judging import case_of, grade
from authoring.samples import sample_tasks
from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.prompt import system_prompt
from goldsmith_runtime.task_file.spec import Run, Step
from publishing.exports.exporting import NothingApproved
from publishing.formats.reading.files import files_at
from publishing.formats.writing.folders import write_folder
from publishing.formats.writing.zips import zip_bytes
from publishing.imports.importing import import_files
from tests.publishing.examples import (
    GOLD,
    POLICY,
    QUERY,
    bring,
    edit,
    export,
    goldsmith_task,
    gym_task,
    gym_verifier,
    rows_of,
    said,
    seed,
    spec_of,
    sql_seed,
    worlds_task,
)
from tests.publishing.releases.making import approve
from worlds.services import find_seed, save_seed

LAYOUTS = ["enterprise-worlds", "enterpriseops-gym", "goldsmith"]


@pytest.fixture
def elsewhere(db):
    return Project.objects.create(slug="elsewhere", name="Elsewhere")


@pytest.fixture
def samples(project):
    bring(project, {"samples.json": [spec.to_json() for spec in sample_tasks()]})


def digests(project):
    return dict(project.tasks.values_list("key", "digest"))


def raws(project):
    return [json.loads(row["raw"]) for row in rows_of(export(project, "enterprise-worlds"), "itsm/test.parquet")]


def gym_rows(bundle):
    rows = rows_of(bundle, "oracle/itsm.parquet")
    return [row | {key: json.loads(row[key]) for key in ("gym_servers_config", "verifiers")} for row in rows]


def test_goldsmith_files_import_with_nothing_lost(project, elsewhere, samples):
    bring(project, {"a.json": worlds_task(), "orchard.json": seed(), "policy.md": POLICY})
    bring(project, {"b.json": worlds_task(id="later"), "orchard.json": seed("Grove"), "policy.md": "New rules"})
    bring(
        project, {"c.json": gym_task(system_prompt="Windows\r\nlines\r\n"), "d.json": goldsmith_task(policy="absent")}
    )
    bring(elsewhere, {"all.zip": zip_bytes(export(project, "goldsmith").files)})
    assert digests(elsewhere) == digests(project)
    for task in project.tasks.all():
        assert case_of(elsewhere, task.spec) == case_of(project, task.spec)
    assert find_seed(elsewhere, "itsm", "orchard").rows()["organization"][0]["name"] == "Grove"


def test_an_export_imported_where_it_came_from_changes_nothing(project):
    bring(project, {"a.json": goldsmith_task(), "orchard.json": seed()})
    bring(project, {"b.json": goldsmith_task(id="later"), "orchard.json": seed("Grove")})
    assert bring(project, export(project, "goldsmith").files).brought_nothing


@pytest.mark.parametrize(
    "original",
    [
        worlds_task(),
        worlds_task(org_ids=None, org_id="ORG_001", initial_state_delta=None, difficulty="easy"),
        worlds_task(initial_state_delta={"users": {"USER_002": {"set": {"phone": "1"}}}}, org_ids=[]),
        worlds_task(evaluation_criteria={"actions": [{"name": "list_users"}]}),
        {key: worlds_task()[key] for key in ("id", "scenario")},
    ],
)
def test_raw_equals_the_original_task(project, original):
    bring(project, {"tasks.json": [original], "orchard.json": seed()})
    assert raws(project) == [original]


def test_raw_follows_edits(project):
    bring(project, {"tasks.json": worlds_task(), "orchard.json": seed()})

    def change(spec):
        spec.request, spec.persona.guidance, spec.worlds[0].user = "Another request", "Be slow.", "USER_002"
        spec.gold.insert(0, Step(name="list_users"))
        spec.verifiers.pop()

    edit(project, "worlds-phone", change)
    [raw] = raws(project)
    assert (raw["scenario"]["task_description"], raw["scenario"]["simulator_guidance"]) == (
        "Another request",
        "Be slow.",
    )
    assert raw["scenario"]["persona"]["identity"]["first_name"] == "Basile"
    assert raw["evaluation_criteria"] == {
        "actions": [{"name": "list_users", "arguments": {}}, *GOLD],
        "nl_assertions": [],
    }


def test_enterprise_worlds_gets_new_rows_in_full_and_each_version_of_a_seed(project):
    changes = {"organization": {"ORG_002": {"create": {"name": "Copse"}}}}
    world = {"world": "itsm", "seed": "orchard", "user": "USER_001", "changes": changes}
    bring(project, {"a.json": goldsmith_task(id="a", worlds=[world]), "orchard.json": seed()})
    bring(project, {"b.json": goldsmith_task(id="b"), "orchard.json": seed("Grove")})
    files, (first, second) = export(project, "enterprise-worlds").files, raws(project)
    created = first["initial_state_delta"]["organization"]["ORG_002"]["create"]
    assert (created["org_id"], created["active"]) == ("ORG_002", True)
    seeds = [json.loads(files[f"itsm/world/{raw['seed_db']}"]) for raw in (first, second)]
    assert [rows["organization"]["ORG_001"]["name"] for rows in seeds] == ["Orchard", "Grove"]


@pytest.mark.parametrize(
    ("layout", "more", "loss"),
    [
        ("enterprise-worlds", {"verifiers": [{"kind": "sql", "query": QUERY}]}, "SQL verifiers are dropped"),
        ("enterprise-worlds", {"gold": [], "infeasible": "Not allowed."}, "skips its database check"),
        ("enterprise-worlds", {"tools": ["get_user"]}, "offered every tool"),
        ("enterprise-worlds", {"policy_addition": "Be brief."}, "addition to the policy is lost"),
        ("enterprise-worlds", {"alternatives": [{"calls": GOLD}]}, "counts as right"),
        ("enterprise-worlds", {"policy": "strict-policy"}, "Its own policy is in policies/strict-policy.md"),
        ("enterprise-worlds", {"worlds": [{"world": "itsm", "seed": "orchard"}]}, "no acting user"),
        ("enterprise-worlds", {"worlds": [{"world": "payroll"}]}, "ITSM world alone"),
        ("enterpriseops-gym", {"verifiers": [{"kind": "calls", "forbidden": ["a"]}]}, "cannot grade it"),
        ("enterpriseops-gym", {"verifiers": [{"kind": "reply", "mentions": ["Basile"]}]}, "judged by a model"),
        ("enterpriseops-gym", {"gold": [{"name": "no_such_tool"}]}, "comparison with the gold is dropped"),
        ("enterpriseops-gym", {"persona": {"facts": {"a": "b"}}}, "no simulated user"),
        ("enterpriseops-gym", {"worlds": [{"world": "itsm", "seed": "absent"}]}, "cannot be written"),
        ("enterpriseops-gym", {"worlds": [{"world": "itsm", "seed": "orchard", "user": "X"}]}, "as far as it can be"),
    ],
)
def test_each_loss_is_told_of_the_task_that_has_it_and_in_the_card(project, layout, more, loss):
    tasks = [goldsmith_task(), goldsmith_task(id="special", **more)]
    bring(project, {"tasks.json": tasks, "orchard.json": seed(), "strict-policy.md": POLICY})
    bundle = export(project, layout)
    assert loss in said(bundle, "special")
    assert loss not in said(bundle, "new-phone")
    assert loss in bundle.files["README.md"].decode()


def test_a_gym_export_grades_as_the_task_did_once_imported_again(project, elsewhere):
    changes = {"users": {"USER_002": {"set": {"last_name": "O'Neil;\r\nJr"}}}}
    world = {"world": "itsm", "seed": "orchard", "user": "USER_001", "changes": changes}
    bring(project, {"t.json": goldsmith_task(worlds=[world], plan="One step."), "orchard.json": seed()})
    bundle = export(project, "enterpriseops-gym")
    assert "run_changes" in said(bundle, "new-phone")
    assert gym_rows(bundle)[0]["gym_servers_config"][0]["context"]["x-itsm-user-token"] == "token-of-anouk"

    bring(elsewhere, bundle.files)
    before, after = (case_of(place, spec_of(place, "new-phone")) for place in (project, elsewhere))
    assert {verifier.kind for verifier in after.task.verifiers} == {"sql"}
    assert (after.task.gold, after.task.plan, after.task.clock_ticks) == (before.task.gold, "One step.", False)
    assert system_prompt(after) == system_prompt(before)
    assert find_seed(elsewhere, "itsm", after.task.worlds[0].seed).rows()["users"][1]["last_name"] == "O'Neil;\r\nJr"
    bystander = {"name": "update_user_details", "arguments": {"user_id": "USER_001", "active": False}}
    runs = [Run(calls=calls) for calls in (GOLD, [], [*GOLD, bystander])]
    assert [result.passed for result in grade(after, runs)] == [True, False, False]


def test_a_gym_task_goes_back_as_it_came_but_with_unique_names(project):
    verifiers = [
        gym_verifier(),
        gym_verifier(),
        gym_verifier("response_check", "Says", sql_query="SELECT 2", comparison_prompt="?", minimum_comparison_value=9),
        gym_verifier("tool_execution", "Calls", selected_tools=["get_user"], minimum_tool_calls=4),
    ]
    original = gym_task(verifiers=verifiers)
    bring(project, {"gym-phone.json": original, "orchard.sql": sql_seed()})
    bundle = export(project, "enterpriseops-gym")
    [row] = gym_rows(bundle)
    assert row.pop("gym_servers_config")[0]["seed_database_file"] in bundle.files
    del original["gym_servers_config"]
    verifiers[1]["name"] = "Phone changed (2)"
    assert row == {"task_id": "gym-phone", "domain": "itsm", **original}


@pytest.mark.parametrize(
    ("layout", "config", "split"),
    [
        ("enterprise-worlds", "itsm", "test"),
        ("enterpriseops-gym", "oracle", "itsm"),
        ("enterpriseops-gym", "gold", "itsm"),
    ],
)
def test_the_datasets_library_opens_the_folder(project, samples, tmp_path, monkeypatch, layout, config, split):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    write_folder(export(project, layout).files, tmp_path / "out")
    loaded = datasets.load_dataset(str(tmp_path / "out"), config, split=split, cache_dir=str(tmp_path / "cache"))
    assert list(loaded["task_id"]) == sorted(digests(project))
    assert "null" not in str(loaded.features)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_tasks_give_the_same_bytes_and_name_no_one(project, elsewhere, reviewer, layout):
    tasks = [goldsmith_task(), goldsmith_task(id="another")]
    elsewhere.name = project.name
    for place, ordered in ((project, tasks), (elsewhere, tasks[::-1])):
        bring(place, {"tasks.json": ordered, "orchard.json": seed()})
        approve(reviewer, place.tasks.get(key="another"))
    files = export(project, layout).files
    assert zip_bytes(files) == zip_bytes(export(elsewhere, layout).files)
    assert not any(b"ravi" in content.lower() for content in files.values())


def test_only_approved_tasks_leave_unless_drafts_are_asked_for_and_marked(project, reviewer):
    bring(project, {"tasks.json": [goldsmith_task(id="a"), goldsmith_task(id="b")], "orchard.json": seed()})
    approve(reviewer, project.tasks.get(key="a"))
    assert export(project, "goldsmith", with_drafts=False).statuses == {"a": "approved"}
    assert [task["id"] for task in json.loads(export(project, "goldsmith").files["unreviewed-tasks.json"])] == ["b"]
    for layout, path in (("enterprise-worlds", "itsm/test.parquet"), ("enterpriseops-gym", "gold/itsm.parquet")):
        bundle = export(project, layout)
        assert [row["review_status"] for row in rows_of(bundle, path)] == ["approved", "unreviewed"]
        assert "may be unsound:\n\n`b`\n" in bundle.files["README.md"].decode()
    edit(project, "a", lambda spec: setattr(spec, "request", "Edited"))
    with pytest.raises(NothingApproved):
        export(project, "goldsmith", with_drafts=False)


def test_names_never_lead_out_of_the_folder(project, elsewhere, author):
    save_seed(actor=author, project=project, world="itsm", name="../../Q3: a/b", rows=seed())
    world = {"world": "itsm", "seed": "../../Q3: a/b", "user": "USER_001"}
    bring(project, {"t.json": goldsmith_task(id="../x", worlds=[world])})
    for layout in LAYOUTS:
        assert not any(".." in path for path in export(project, layout).files)
    assert "/" not in gym_rows(export(project, "enterpriseops-gym"))[0]["task_id"]
    bring(elsewhere, export(project, "goldsmith").files)
    assert digests(elsewhere) == digests(project)


def test_an_earlier_export_is_replaced_but_never_other_files(project, tmp_path):
    bring(project, {"t.json": goldsmith_task(), "orchard.json": seed()})
    out = tmp_path / "out"
    write_folder(export(project, "enterprise-worlds").files, out)
    files = export(project, "goldsmith").files
    write_folder(files, out)
    assert not (out / "itsm").exists()
    (out / "mine.txt").write_text("Keep me")
    for taken in (out, tmp_path, out / "mine.txt"):
        with pytest.raises(UserError, match=r"not from an earlier export|is a file"):
            write_folder(files, taken)
    assert (out / "mine.txt").read_text() == "Keep me"


def test_a_write_that_fails_leaves_the_earlier_export_whole(project, tmp_path):
    bring(project, {"t.json": goldsmith_task(), "orchard.json": seed()})
    files = export(project, "goldsmith").files
    write_folder(files, tmp_path / "out")
    with pytest.raises(FileExistsError):
        write_folder({"a": b"", "a/b": b""}, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out/README.md").read_bytes() == files["README.md"]


def test_itsmbench_goes_back_exactly_as_it_came(project, elsewhere, shared):
    import_files(actor=None, project=project, files=files_at([shared / "data/itsmbench"]))
    originals = json.loads((shared / "data/itsmbench/tasks.json").read_bytes())
    assert raws(project) == sorted(originals, key=lambda task: task["id"])
    bring(elsewhere, export(project, "enterprise-worlds").files)
    assert digests(elsewhere) == digests(project)
