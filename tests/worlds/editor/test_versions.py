import json
import re

import pytest
from django.urls import reverse

from authoring import judging
from authoring.data.versions import services as moving
from authoring.drafts import services as drafts
from authoring.selectors import tasks_named
from core import blobs
from core.models import Job, Project
from goldsmith.cli import main
from goldsmith_runtime.engine.seeds import packed_from_json
from goldsmith_runtime.engine.world_files import bundled_folder, files_in
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Run, SqlVerifier, Waiver
from publishing.exports.exporting import prepare_export
from publishing.formats.reading.files import InputFile
from publishing.formats.writing.zips import zip_bytes
from publishing.imports.importing import import_files
from tests.access.test_api import Api
from tests.authoring.desk import Desk
from tests.authoring.editing import changed
from tests.authoring.importing import import_task
from tests.publishing.releases.making import approve, files_of, released
from tests.runtime.bundled_worlds.content import calendar_without_notices, seed_of
from tests.worlds.editor.shop import Maker
from tests.worlds.editor.test_choices import choices
from worlds import services as worlds
from worlds.editor import services
from worlds.models import WorldVersion


@pytest.fixture
def tasks(shop):
    """Two on version 1. Version 2 has no gears, which the first sets."""
    shop.saves("world-policy", policy="Be kind.")
    shop.saves("world-publish")
    made = [
        shop.task("gears", "update_bike", bike_id="BIKE_001", gears=24),
        shop.task("finish", "update_repair", repair_id="R-001", status="Done"),
    ]
    shop.remove_column("bike", "gears")
    shop.saves("world-policy", policy="Be quick.")
    shop.saves("world-publish")
    return made


@pytest.fixture
def other(db):
    return Project.objects.create(slug="other", name="Other")


def move(maker, task, to):
    url = f"{reverse('task-world-move', args=[task.pk])}?to={to}"
    dialog = maker.client.get(url).text
    shown = re.search(r'name="shown" value="(\w+)"', dialog)[1]
    assert maker.client.post(url, {"version": task.version, "shown": shown}).status_code == 303
    return task.project.tasks.get(pk=task.pk), dialog


def passes(task):
    case = judging.case_of(task.project, task.spec)
    gold, idle = judging.grade(case, [Run(calls=task.spec.gold), Run()])
    return gold.passed and not idle.passed


def upload(project, content, actor=None):
    return import_files(actor=actor, project=project, files=[InputFile("a.zip", len(content), lambda: content)])


def test_a_new_version_says_which_tasks_would_break_and_they_stay_until_moved(shop, tasks, run_jobs):
    assert "2 tasks are on an older version" in shop.client.get(shop.url("world-versions")).text
    shop.send("world-check")
    run_jobs()
    result = Job.objects.get(kind=moving.CHECK).result
    assert [[one["title"] for one in result[part]] for part in ("broken", "sound")] == [["gears"], ["finish"]]
    assert all(map(passes, tasks))
    assert "Bike shop has a newer version" in shop.client.get(reverse("task-data", args=[tasks[1].pk])).text

    moved, dialog = move(shop, tasks[1], "bike_shop")
    assert "nothing breaks" in dialog and "No longer says: Be kind." in dialog and "Now says: Be quick." in dialog
    assert (moved.spec.worlds[0].world_hash, passes(moved)) == (shop.own.digest, True)
    assert judging.case_of(shop.project, moved.spec).policy == "Be quick."
    assert moving.tasks_behind(shop.user, shop.project, "bike_shop") == [tasks[0]]


def test_the_same_move_serves_a_bundled_world_that_an_upgrade_changed(maker, project):
    files = files_in(bundled_folder("itsm"))
    files["world.yaml"] += "\n# as it was before the upgrade\n"
    old = WorldVersion.objects.create(name="itsm", digest=blobs.put(json.dumps(files).encode())).digest
    use = {"world": "itsm", "seed": "harbourline", "world_hash": old}
    task, _ = import_task(actor=None, project=project, spec=drafts.checked({"id": "t", "worlds": [use]}))
    assert moving.tasks_behind(maker.user, project, "itsm") == [task]
    after = move(maker, task, "itsm")[0].spec.worlds[0]
    assert (after.world_hash, after.seed_hash) == (worlds.world_hash("itsm"), task.spec.worlds[0].seed_hash)


def test_a_calendar_task_demands_its_notices_once_it_is_moved(maker, project):
    packed = json.dumps(calendar_without_notices()).encode()
    old = WorldVersion.objects.create(name="calendar", digest=blobs.put(packed)).digest
    rows = packed_from_json(worlds.get_world(old), seed_of("calendar"))
    seed = worlds.save_packed_seed(actor=maker.user, project=project, world="calendar", name="ours", packed=rows)
    use = {"world": "calendar", "seed": "ours", "user": "USER_013", "world_hash": old, "seed_hash": seed.digest}
    untold = {"name": "delete_event", "arguments": {"calendarId": "primary", "eventId": "EVT_006"}}
    gold = [untold | {"arguments": untold["arguments"] | {"sendUpdates": "all"}}]
    spec = {"id": "t", "worlds": [use], "request": "Delete EVT_006.", "gold": gold, "verifiers": [{"kind": "state"}]}
    task, _ = import_task(actor=None, project=project, spec=drafts.checked(spec))

    def verdicts(task):
        grades = judging.grade(judging.case_of(project, task.spec), [Run(calls=gold), Run(calls=[untold])])
        return [grade.passed for grade in grades]

    assert verdicts(task) == [True, True]
    moved, dialog = move(maker, task, "calendar")
    assert "would also add" in dialog and "other rows or columns" not in dialog
    assert verdicts(moved) == [True, False]


def test_an_export_of_tasks_carries_each_version_of_their_world(shop, tasks, project, other):
    move(shop, tasks[1], "bike_shop")
    export = prepare_export(
        actor=None, project=project, tasks=tasks_named(project, []), layout="goldsmith", drafts=True
    )
    result = upload(other, zip_bytes(export.files))
    assert {line.task.digest for line in result.tasks} == {task.digest for task in tasks_named(project, [])}
    assert worlds.world_hash("bike_shop", other) == shop.own.digest
    assert all(passes(line.task) for line in result.tasks)
    assert upload(other, zip_bytes(export.files)).brought_nothing


@pytest.mark.usefixtures("read_back_migrated")
def test_a_release_carries_the_world_of_its_tasks(tasks, project, reviewer):
    approve(reviewer, tasks[0])
    files = files_of(released(project, layouts=["enterpriseops-gym"]))
    assert b"gears" in files["worlds/bike_shop-0001/schema.sql"]
    assert b"given the project, serves its world" in files["layouts/enterpriseops-gym/README.md"]


def test_a_world_exports_and_imports_as_one_archive(shop, tasks, project, other, tmp_path, capsys):
    worlds.save_seed(actor=None, project=project, world="bike_shop", name="Quiet / day", rows={})
    (tmp_path / "w.zip").write_bytes(shop.client.get(shop.url("world-download")).getvalue())
    assert main(["import", str(tmp_path / "w.zip"), "--project", "other"]) == 0
    assert main(["worlds", "--project", "other"]) == 0
    assert "bike_shop: Bike shop, 3 tables, 15 tools" in capsys.readouterr().out

    def held(where):
        seeds = {seed.name: seed.digest for seed in worlds.seeds_of(where, "bike_shop")}
        return worlds.world_hash("bike_shop", where), seeds, worlds.find_policy(where, "bike_shop").text

    assert held(other) == held(project)
    assert services.is_published(other.worlds.get())


def test_a_broken_archive_imports_nothing(other):
    files = {"w/world.yaml": b"name: w\nusers: u", "w/schema.sql": b"CREATE TABLE u (id TEXT PRIMARY KEY);"}
    with pytest.raises(UserError, match=r"w/seeds/s\.json: .*no table"):
        upload(other, zip_bytes(files | {"w/seeds/s.json": b'{"x": []}'}))
    with pytest.raises(UserError, match="Goldsmith has a world called itsm"):
        upload(other, zip_bytes(files | {"w/world.yaml": b"name: itsm\nusers: u"}))
    assert not other.worlds.exists()


def test_another_project_cannot_use_or_see_a_world_even_by_its_hash(shop, tasks, other, admin):
    foreign = tasks[0].spec.worlds[0]
    imported, _ = import_task(actor=None, project=other, spec=tasks[0].spec)
    assert (imported.spec.worlds[0].world_hash, "bike_shop" in worlds.world_names(other)) == (None, False)
    assert judging.case_of(other, tasks[0].spec).missing == ["There is no world named bike_shop."]
    with pytest.raises(UserError, match="no version of the world bike_shop"):
        changed(None, imported, lambda s: setattr(s, "worlds", [foreign]))
    stranger = Maker(admin, other)
    assert stranger.client.get(stranger.url("world")).status_code == 404
    assert stranger.start("Mine", start="copy", source="bike_shop").status_code == 422


def test_an_author_works_on_a_copy_that_their_task_uses_and_a_lead_adopts(shop, author, reviewer, project):
    shop.saves("world-publish")
    task = shop.task("finish", "update_repair", repair_id="R-001", status="Done")
    ada = Maker(author, project, "adas_shop")
    ada.start("Adas shop", start="copy", source="bike_shop")
    ada.saves("world", label="Part")
    ada.saves("world-publish")
    assert Maker(reviewer, project, "adas_shop").send("world", label="Tool").status_code == 403
    assert "Move to adas_shop" in ada.client.get(reverse("task-seed", args=[task.pk])).text
    task, _ = move(ada, task, "adas_shop")
    assert (task.spec.worlds[0].world, passes(task)) == ("adas_shop", True)

    assert ada.send("world-adopt").status_code == 403
    lead = Maker(shop.user, project, "adas_shop")
    lead.saves("world-adopt", into="1")
    assert (shop.world.title, "create_part" in shop.world.tools) == ("Bike shop", True)
    assert "has changed since this copy was taken" in lead.refusal("world-adopt", into="1")
    lead.saves("world-adopt")
    assert ada.send("world", label="Tool").status_code == 403


def test_only_a_published_world_is_offered_and_only_an_unpublished_one_is_deleted(shop, project, tmp_path, capsys):
    pages = [reverse(route, args=[project.slug]) for route in ("new-task", "seeds")]
    assert not any("Bike shop" in shop.client.get(url).text for url in pages)
    shop.saves("world-publish")
    assert all("Bike shop" in shop.client.get(url).text for url in pages)
    assert "A published world is kept" in shop.refusal("world-delete")
    (tmp_path / "rows.csv").write_text("Title,Bike\nSqueak,Red Tourer\n")
    assert main(["read-rows", "bike_shop", "repair", str(tmp_path / "rows.csv"), "--project", project.slug]) == 0
    assert "bike='BIKE_001'" in capsys.readouterr().out
    shop.start("Spare")
    Maker(shop.user, project, "spare").saves("world-delete")
    assert project.worlds.count() == 1


def test_a_task_follows_a_renamed_choice_and_its_author_is_told_of_the_words_that_cannot(shop):
    shop.saves("world-publish")
    task = shop.task("finish", "update_repair", repair_id="R-001", status="Done")
    shop.saves("world-table", "repair", **choices("status", "Waiting", "Finished"))
    shop.saves("world-publish")
    moved, dialog = move(shop, task, "bike_shop")
    assert "The request says “Done”, and that choice is now called “Finished”." in dialog
    assert "would be" not in dialog and "mending" not in dialog
    assert (moved.spec.gold[0].arguments["status"], passes(moved)) == ("Finished", True)


def test_a_world_whose_tool_writes_or_answers_something_else_is_no_silent_move(shop):
    shop.saves("world-publish")
    tasks = [shop.task("add", "create_repair", title="Bell"), shop.task("ask", "get_bike", bike_id="BIKE_001")]
    shop.saves("world-table", "repair", **choices("status", "Open", "Done", default="Done"))
    shop.remove_column("bike", "gears")
    shop.saves("world-publish")
    api = Api(shop.user)
    for task, said in zip(tasks, ["set Status of the new repair to Done, not", "would have no Gears"], strict=True):
        address = f"POST tasks/{task.pk}/worlds/bike_shop/move"
        assert said in api.send(address, version=1, target="bike_shop").json()["error"]["message"]
        api(address, version=1, target="bike_shop", accept_differences=True)


def test_a_variant_with_a_seed_of_its_own_moves_with_its_task(shop, project):
    shop.saves("world-publish")
    rows = worlds.find_seed(project, "bike_shop", "first").rows()
    worlds.save_seed(actor=None, project=project, world="bike_shop", name="quiet", rows=rows | {"repair": []})
    spec = shop.task("add", "create_repair", title="Bell").spec.to_json()
    spec["variants"] = [{"name": "Quiet", "worlds": {"bike_shop": {"seed": "quiet"}}}]
    task, _ = import_task(actor=None, project=project, spec=drafts.checked(spec))
    shop.remove_column("bike", "gears")
    shop.saves("world-publish")
    [variant] = move(shop, task, "bike_shop")[0].spec.variants
    assert variant.worlds["bike_shop"].seed_hash == worlds.find_seed(project, "bike_shop", "quiet").digest


def test_a_task_on_older_tables_cannot_hand_its_rows_to_new_tasks(shop):
    shop.saves("world-publish")
    desk = Desk(shop.user, shop.task("ask", "get_bike", bike_id="BIKE_001"))
    shop.saves("world-table", "repair", **choices("status", "Open", "Finished"))
    shop.saves("world-publish")
    assert "Move this task to its latest version" in desk.refusal("task-seed-share", name="mine")


def test_a_policy_that_loses_the_section_which_a_task_tests_is_a_difference(shop, project):
    shop.saves("world-policy", policy="## Refunds\nNone.")
    shop.saves("world-publish")
    spec = shop.task("ask", "get_bike", bike_id="BIKE_001").spec.model_copy(update={"policy_sections": ["Refunds"]})
    task, _ = import_task(actor=None, project=project, spec=spec)
    shop.saves("world-policy", policy="## Returns\nNone.")
    shop.saves("world-publish")
    assert "no section “Refunds”" in move(shop, task, "bike_shop")[1]


def test_a_parameter_that_holds_a_renamed_choice_follows_it(shop, project):
    shop.saves("world-publish")
    spec = shop.task("finish", "update_repair", repair_id="R-001", status="Done").spec.to_json()
    spec |= {"parameters": {"state": "Done"}, "variants": [{"name": "Back", "values": {"state": "Open"}}]}
    task, _ = import_task(actor=None, project=project, spec=drafts.checked(spec))
    shop.saves("world-table", "repair", **choices("status", "Waiting", "Finished"))
    shop.saves("world-publish")
    moved = move(shop, task, "bike_shop")[0].spec
    assert (moved.parameters, moved.variants[0].values) == ({"state": "Finished"}, {"state": "Waiting"})


@pytest.mark.parametrize(
    ("old", "new"), [("Done", "All finished"), ("All finished", "Done"), ("All done", "All but done")]
)
def test_a_choice_that_gains_or_loses_a_word_is_quoted_on_both_sides(shop, old, new):
    shop.saves("world-table", "repair", **choices("status", "Open", old))
    shop.saves("world-publish")
    task = shop.task("finish", "update_repair", repair_id="R-001", status=old)
    shop.saves("world-table", "repair", **choices("status", "Open", new))
    shop.saves("world-publish")
    assert f"Step 1 would say “{new}” in place of “{old}”." in move(shop, task, "bike_shop")[1]


def test_an_error_that_its_old_reason_would_not_answer_is_a_break(shop, project):
    shop.saves("world-publish")
    spec = shop.task("add", "create_bike", name="Tandem", gears=3).spec
    spec.verifiers = [SqlVerifier(id="v1", query="SELECT count(*) FROM bike WHERE name = 'Tandem'", expected=1)]
    findings = judging.validate(judging.case_of(project, spec)).findings
    spec.id, spec.waivers = "loose", [Waiver(finding=one.key, reason="Any will do.") for one in findings]
    task = import_task(actor=shop.user, project=project, spec=spec)[0]
    assert judging.validate(judging.case_of(project, task.spec)).ready
    shop.saves("world-table", "bike", **{"new.0.label": "Wheels", "new.0.kind": "integer"})
    shop.saves("world-publish")
    moved, dialog = move(shop, task, "bike_shop")
    assert not judging.validate(judging.case_of(project, moved.spec)).ready
    assert "The task would need mending" in dialog


def test_a_first_policy_leaves_the_tasks_that_were_written_without_one(shop, project, reviewer, other):
    shop.saves("world-publish")
    task = shop.task("finish", "update_repair", repair_id="R-001", status="Done")
    approve(reviewer, task)
    shop.saves("world-policy", policy="Never finish a repair.")
    shop.saves("world-publish")
    [kept] = tasks = tasks_named(project, [])
    assert (kept.digest, kept.state) == (task.digest, "approved")
    assert judging.case_of(project, kept.spec).policy == ""

    export = prepare_export(actor=None, project=project, tasks=tasks, layout="goldsmith", drafts=True)
    assert [line.task.digest for line in upload(other, zip_bytes(export.files)).tasks] == [task.digest]
    dialog = shop.client.get(reverse("task-world-move", args=[task.pk]), {"to": "bike_shop"}).text
    assert "Now says: Never finish a repair." in dialog


def test_an_export_through_the_api_says_that_a_task_is_archived(shop, tasks, project):
    api = Api(shop.user)
    api.send(f"DELETE tasks/{tasks[0].pk}")
    answer = api.send(f"POST projects/{project.slug}/exports", layout="goldsmith", drafts=True, tasks=[tasks[0].pk])
    assert f"Task {tasks[0].pk} is archived" in answer.json()["error"]["message"]
