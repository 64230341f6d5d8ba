"""Of a foreign task, only what is known to be harmless is kept."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from authoring import selectors
from authoring.drafts import services as drafts
from authoring.history import edits as history
from authoring.models import Label, Revision, Snapshot, State, Task
from core.files.limits import BrokenFile
from core.models import Blob
from publishing.exports import jobs as export_jobs
from publishing.formats.layouts import LAYOUTS
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_files
from publishing.job_files import services as job_files
from tests.authoring.editing import draft_of
from tests.programme.programme import Visitor, edit, now, written
from tests.publishing.earlier import OLD_ORIGIN, SECRET, as_before, migrate
from tests.publishing.examples import (
    GOLD,
    bring,
    export,
    goldsmith_task,
    gym_row,
    gym_task,
    gym_verifier,
    parquet,
    rows_of,
    seed,
    sql_seed,
    worlds_task,
)
from tests.publishing.releases.making import approve, holding
from verification.models import Sorting, store_spec

SERVER = "gym_servers_config[0]"
OF_A_SERVER = [
    ({"context": {"Authorization": f"Bearer {SECRET}"}}, "context.Authorization"),
    ({"context": {"region": SECRET}}, "context.region"),
    ({"context": {"x-hr-user-token": SECRET}}, "context.x-hr-user-token"),
    ({"context": {"x-user-email": f"me:{SECRET}@desk.example"}}, "context.x-user-email"),
    ({"auth_config": {"token": SECRET}}, "auth_config"),
    ({"mcp_server_url": f"http://me:{SECRET}@localhost:8006"}, "mcp_server_url"),
    ({"mcp_server_url": f"http://localhost:8006?key={SECRET}"}, "mcp_server_url"),
    ({"mcp_server_url": f"http://localhost:8006/#{SECRET}"}, "mcp_server_url"),
    ({"mcp_server_url": f"http://127.0.0.1:8010/{SECRET}/itsm"}, "mcp_server_url"),
    ({"mcp_server_url": f"https://{SECRET}.tunnel.example"}, "mcp_server_url"),
    ({"mcp_endpoint": f"/{SECRET}/mcp"}, "mcp_endpoint"),
    ({"seed_database_file": f"/shares/{SECRET}/orchard.sql"}, "seed_database_file"),
    ({"seed_database_file": f"https://files.example/orchard.sql?sig=a/{SECRET}.b"}, "seed_database_file"),
    ({"seed_database_file": f"dbs/orchard.sql#{SECRET}.b"}, "seed_database_file"),
    ({"seed_database_file": f"orchard.sql;password={SECRET}"}, "seed_database_file"),
    ({"user_info": {"user_id": "USER_001", "login": {"password": SECRET}}}, "user_info.login"),
    ({"user_info": {"name": {"password": SECRET}}}, "user_info.name"),
    ({"user_info": SECRET}, "user_info"),
    ({"database_id": SECRET}, "database_id"),
    ({"mcp_server_name": f"https://me:{SECRET}@gym.example/itsm"}, "mcp_server_name"),
]
PERSONA = worlds_task()["scenario"]["persona"]


def single_server(**server):
    task = gym_task()
    return task | task.pop("gym_servers_config")[0] | server


def with_persona(**more):
    return worlds_task(scenario={"task_description": "Have it changed.", "persona": PERSONA | more})


CASES = [
    *((gym_task(server), f"{SERVER}.{place}") for server, place in OF_A_SERVER),
    (gym_task({"context": {"ITSM_USER_TOKEN": SECRET}}), "context.x-itsm-user-token"),
    (gym_task(mcp_endpoint=f"/mcp?key={SECRET}"), "mcp_endpoint"),
    (gym_task(_note=SECRET, temperature=SECRET), "_note, temperature"),
    (gym_task(context={"Cookie": SECRET}), "context"),
    (gym_task(verifiers=[gym_verifier(query="SELECT 1", dsn=SECRET)]), "verifiers[0].validation_config.dsn"),
    (gym_task(verifiers=[gym_verifier() | {"judge": {"key": SECRET}}]), "verifiers[0].judge"),
    (single_server(domain="itsm", context={"Authorization": SECRET}), "context.Authorization"),
    (worlds_task(llm={"key": SECRET}), "llm"),
    (worlds_task(tenancy={"model": SECRET, "dsn": SECRET}), "tenancy.model, tenancy.dsn"),
    (with_persona(identity=PERSONA["identity"] | {"pin": SECRET}), "scenario.persona.identity.pin"),
    (worlds_task(evaluation_criteria={"actions": [GOLD[0] | {"as": SECRET}]}), "evaluation_criteria.actions[0].as"),
    (goldsmith_task(origin=OLD_ORIGIN), "origin.fields.servers.itsm.context.Authorization"),
    (goldsmith_task(origin={"format": "other", "fields": {"key": SECRET}}), "origin.fields.key"),
]


def said(result):
    return " ".join([*(note.text for note in result.task_notes), *(note.note for note in result.file_notes)])


def stored():
    rows = [row.content for model in (Task, Snapshot, Revision) for row in model.objects.all()]
    blobs = [bytes(blob.content).decode(errors="ignore") for blob in Blob.objects.all()]
    return " ".join([*rows, *blobs, *Label.objects.values_list("value", flat=True)])


@pytest.mark.parametrize(("task", "place"), CASES, ids=[place for _, place in CASES])
def test_a_secret_is_dropped_and_its_place_is_named(project, task, place):
    files = {"t.json": task, "orchard.json": seed()}
    report = said(bring(project, files))
    assert (place in report, SECRET in report, SECRET in stored()) == (True, False, False)
    assert project.tasks.get().spec.worlds[0].seed_hash
    assert bring(project, files).brought_nothing


def test_datasets_are_screened_as_task_files_are(project):
    old = json.dumps(goldsmith_task(origin=OLD_ORIGIN))
    files = {
        "gym.parquet": parquet([gym_row(server={"context": {"Authorization": SECRET}}, api_key=SECRET)]),
        "worlds.parquet": parquet([{"raw": json.dumps(worlds_task(llm=SECRET))}]),
        "release.parquet": parquet([{"goldsmith_task": old}]),
    }
    report = said(bring(project, files))
    assert all(place in report for place in (f"{SERVER}.context.Authorization, api_key", "llm", "origin.fields"))
    assert SECRET not in stored() + report


def test_a_token_finds_its_user_when_the_seed_comes_later_and_is_never_stored(project):
    assert "x-itsm-user-token was dropped" in said(bring(project, {"t.json": gym_task()}))
    assert "token-of-basile" not in stored()
    assert holding(export(project, "enterpriseops-gym").files, "token-of-basile") == []
    bring(project, {"orchard.sql": sql_seed()})
    spec = project.tasks.get().spec
    assert (spec.worlds[0].user, "awaited_users" in spec.origin.fields) == ("USER_002", False)
    again = bring(project, {"t.json": gym_task()})
    assert (again.brought_nothing, "ropped" in said(again)) == (True, False)


def test_the_benchmarks_own_tasks_lose_nothing(project, shared):
    folder = shared / "data/enterpriseops-gym"
    assert "ropped" not in said(
        import_files(actor=None, project=project, files=files_at([folder / "tasks", folder / "seeds"]))
    )
    bundle = export(project, "enterpriseops-gym-portable")
    rows = [row for world in ("csm", "itsm") for row in rows_of(bundle, f"oracle/{world}.parquet")]
    assert len(rows) == 13
    for row in rows:
        [before] = json.loads((folder / "tasks" / f"{row['task_id']}.json").read_bytes())["gym_servers_config"]
        [after] = json.loads(row["gym_servers_config"])
        assert before.pop("context").items() <= after.pop("context").items()
        if row["domain"] == "itsm":  # Its seed is in the export.
            before["seed_database_file"] = after["seed_database_file"]
        assert after == before


def test_what_goldsmith_exports_comes_back_with_nothing_dropped(project):
    bring(project, {"t.json": goldsmith_task(), "orchard.json": seed()})
    layouts = ("enterpriseops-gym", "enterpriseops-gym-portable", "enterprise-worlds", "goldsmith")
    for bundle in [export(project, layout) for layout in layouts]:
        assert "ropped" not in said(bring(project, bundle.files))


def test_neither_a_syntax_error_nor_the_sample_of_an_encoding_quotes_a_secret(project):
    for broken in (f'{{"user_prompt": "Hi", "token": "{SECRET}', gym_row() | {"gym_servers_config": f"[{SECRET}]"}):
        with pytest.raises(BrokenFile, match="not valid JSON") as refusal:
            bring(project, {"t.json": broken})
        assert SECRET[:3] not in str(refusal.value)
    text = json.dumps(gym_task({"auth_config": {"token": "geheimstraße"}}), ensure_ascii=False)
    report = said(bring(project, {"t.json": text.encode("cp1252")}))
    assert ("café" in report, "geheim" in report) == (True, False)


def test_an_edit_cannot_put_a_secret_back(project, author):
    assert SECRET not in edit(author, written(author, project), origin=OLD_ORIGIN).content


def test_the_page_and_the_api_name_what_was_dropped(project, author):
    visitor, task = Visitor(author, project), json.dumps(gym_task({"context": {"Authorization": SECRET}})).encode()
    page = visitor.post("import", files=SimpleUploadedFile("a.json", task))
    answer = visitor.client.post(
        f"/api/v1/projects/{project.slug}/imports/", {"files": SimpleUploadedFile("b.json", task)}
    )
    for text in (page.text, answer.text):
        assert (f"{SERVER}.context.Authorization" in text, SECRET in text) == (True, False)


def test_a_stored_task_loses_its_secret_and_nothing_else(project, author, reviewer, monkeypatch, run_jobs):
    with as_before(monkeypatch):
        task = approve(reviewer, written(author, project, origin=OLD_ORIGIN))
        Sorting.objects.create(
            project=project,
            task_key=task.key,
            content="-",
            spec_blob=store_spec(task.spec),
            rule={},
            may_start_trials=False,
        )
        earlier = export(project, "goldsmith").files
        job = export_jobs.start(actor=None, project=project, tasks=project.tasks.all(), layout="goldsmith", drafts=True)
        run_jobs()
    assert holding(earlier, SECRET)

    migrate()

    assert SECRET not in stored()
    assert (now(task).state, Sorting.objects.get().spec) == (State.APPROVED, now(task).spec)
    assert now(task).spec.origin.fields["settings"] == {"number_of_runs": 3}
    for layout in LAYOUTS:
        assert holding(export(project, layout, with_drafts=False).files, SECRET) == []
    for files in (earlier, export(project, "goldsmith").files):
        assert [line.outcome for line in bring(project, files).tasks] == ["unchanged"]
    edited = edit(author, task, plan="Look first.")
    assert history.undo(draft_of(author, edited)).state == State.APPROVED
    job.refresh_from_db()
    with pytest.raises(job_files.Gone):
        export_jobs.download(job)


@pytest.mark.parametrize("is_draft_frozen", [False, True])
@pytest.mark.parametrize("origins", [("a", "b"), ("a", None), (None, "b")])
@pytest.mark.parametrize("is_approved_last", [False, True])
def test_versions_that_differed_only_in_a_secret_leave_a_task_in_its_state(
    project, author, reviewer, monkeypatch, origins, is_draft_frozen, is_approved_last
):
    first, second = ({"format": "other", "fields": {"key": f"{SECRET}{end}"} if end else {}} for end in origins)
    with as_before(monkeypatch):
        task = edit(author, approve(reviewer, written(author, project, origin=first)), origin=second)
        if is_draft_frozen:
            drafts.freeze(task)
        if is_approved_last:
            task = approve(reviewer, task)
    migrate()
    after = Task.objects.get()
    assert (after.state, after.digest, SECRET in stored()) == (task.state, after.spec.digest(), False)
    assert getattr(selectors.current_submission(after), "pk", None) == task.submission_id


def test_a_stored_task_that_waits_for_its_seed_still_finds_its_user(project, author, monkeypatch):
    path = f"https://files.example/orchard.sql?sig={SECRET}.b"
    server = {
        "mcp_server_name": "gym-itsm-mcp",
        "seed_database_file": path,
        "context": {"itsm_user_token": "token-of-basile"},
    }
    origin = {"format": "enterpriseops-gym", "fields": {"servers": {"itsm": server}}}
    with as_before(monkeypatch):
        task = written(author, project, worlds=[{"world": "itsm", "seed": f"orchard.sql?sig={SECRET}"}], origin=origin)
    migrate()
    assert (SECRET in stored(), "token-of-basile" in now(task).content) == (False, False)
    bring(project, {"orchard.sql": sql_seed()})
    assert now(task).spec.worlds[0].user == "USER_002"


ADDRESS = f"https://me:{SECRET}@gym.example"
NO_SEEDS = [
    f"Server=db;User=me;Password={SECRET}",
    f"me:{SECRET}@files.example:orchard.sql",
    f"orchard.db;password={SECRET}.x",
    f"https://files.example/download/{SECRET}",
]


@pytest.mark.parametrize(
    ("task", "place"),
    [
        *((gym_task({"seed_database_file": path}), "seed_database_file") for path in NO_SEEDS),
        (worlds_task(seed_db=NO_SEEDS[0]), "seed_db"),
        (gym_task({"mcp_server_name": ADDRESS, "context": {}}), "mcp_server_name"),
        (gym_task(verifiers=[gym_verifier() | {"gym_name": ADDRESS}]), "server-2"),
    ],
)
def test_a_secret_becomes_the_name_of_no_seed_and_no_world(project, task, place):
    report = said(bring(project, {"t.json": task}))
    assert (place in report, SECRET in report, SECRET in stored()) == (True, False, False)
    for layout in ("goldsmith", *(() if "seed_db" in task else ("enterpriseops-gym", "enterpriseops-gym-portable"))):
        assert holding(export(project, layout).files, SECRET) == []


@pytest.mark.parametrize("world", ["itsm", ADDRESS])
def test_nor_does_a_stored_task_keep_such_a_name(project, author, monkeypatch, world):
    server = {"mcp_server_name": ADDRESS, "seed_database_file": NO_SEEDS[0]}
    origin = {"format": "enterpriseops-gym", "fields": {"servers": {world: server}, "settings": {"number_of_runs": 3}}}
    with as_before(monkeypatch):
        task = written(author, project, worlds=[{"world": world, "seed": NO_SEEDS[0]}], origin=origin, gold=[])
    migrate()
    assert SECRET not in stored() and now(task).spec.origin.fields["settings"] == {"number_of_runs": 3}


@pytest.mark.parametrize(
    ("layout", "fields"),
    [
        ("enterprise-worlds", {"worlds": [{"world": "itsm", "seed": NO_SEEDS[0]}]}),
        ("enterpriseops-gym", {"verifiers": [{"id": "v1", "kind": "sql", "query": "SELECT 1", "world": ADDRESS}]}),
    ],
)
def test_nor_when_the_name_is_all_that_held_it(project, author, layout, fields):
    task = written(author, project, origin={"format": layout, "fields": {"difficulty": "easy"}}, gold=[], **fields)
    exported = now(task).spec.to_json()
    migrate()
    assert SECRET in json.dumps(exported) and SECRET not in stored()
    report = said(bring(project, {"t.json": exported | {"id": "again"}}))
    assert (f"{next(iter(fields))}[0]" in report, SECRET in report, SECRET in stored()) == (True, False, False)


@pytest.mark.parametrize("layout", ["enterpriseops-gym", "enterpriseops-gym-portable"])
@pytest.mark.parametrize(
    ("server", "seeds", "is_lost"),
    [
        ({}, {}, True),
        ({"mcp_server_name": "gym-teams-mcp", "context": {"x-teams-access-token": SECRET}}, {}, True),
        ({"context": {"x-itsm-user-token": SECRET}}, {"orchard.json": seed()}, True),
        ({}, {"orchard.json": seed()}, False),
    ],
)
def test_an_export_says_when_the_acting_user_went_with_a_token(project, layout, server, seeds, is_lost):
    bring(project, {"t.json": gym_task(server), **seeds})
    notes = [note.text for notes in export(project, layout).losses.values() for note in notes]
    assert any("acting user" in text for text in notes) == is_lost
