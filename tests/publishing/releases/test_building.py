import io
import json
import zipfile

import datasets
import pytest
from django.core.exceptions import PermissionDenied

from authoring.data.seeds.services import share_as_new_seed
from authoring.data.services import DataDraft
from authoring.held_out import services as holdout
from core import blobs
from core.jobs.running import run_job
from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.version import grader_version
from programme.task_list.filters import Filter
from publishing.formats.reading.files import files_at
from publishing.formats.writing.folders import write_folder
from publishing.imports.importing import import_files
from publishing.models import ReleaseSplit
from publishing.releases import building, read_back_process, selectors, services, split_tasks, trials
from tests.programme.programme import CALLS, WORLD, Visitor, edit, now, require, written
from tests.publishing.releases.making import approve, approved, distinct, files_of, holding, released, with_description
from tests.worlds.editor.shop import Maker
from verification.models import JudgeAnswer
from worlds.services import find_seed, save_seed

SECRET = "The vault code is written under the third desk"


@pytest.mark.usefixtures("read_back_migrated")
def test_a_release_is_read_back_loads_as_a_dataset_and_imports_elsewhere(add, author, project, tmp_path, monkeypatch):
    monkeypatch.setattr(split_tasks, "TASKS_IN_A_PART", 2)
    tasks = [add("a"), add("b", worlds=with_description(SECRET)), add("c", tier="single")]
    add("lax", verifiers=[{"kind": "sql", "query": "SELECT 1", "expected": 1}])
    written(author, project, "draft")
    release = released(project, layouts=["chat", "enterpriseops-gym"])
    files = files_of(release)
    card = files["README.md"].decode()
    assert "license: cc-by-4.0" in card and "passed **1 of 4** (25%)" in card and release.canary in card
    assert f"version `{grader_version()}`" in card and "stock reply would pass **1 of 4**" in card
    assert json.loads(files["goldsmith-export.json"])["grader"] == grader_version()
    assert release.job.progress_done > 0 and release.job.progress_total == 16

    write_folder(files, tmp_path / "out")
    rows = datasets.load_dataset(str(tmp_path / "out"), split="test", cache_dir=str(tmp_path / "cache"))
    assert list(rows["task_id"]) == ["a", "b", "c", "lax"] and release.canary in rows[3]["canary"]
    assert len(datasets.load_dataset(str(tmp_path / "out"), "oracle", split="itsm", cache_dir=str(tmp_path))) == 4

    (tmp_path / "out.zip").write_bytes(services.download(actor=author, release=release, split="public").read())
    for number, source in enumerate(["out", "out.zip"]):
        other = Project.objects.create(slug=f"other{number}", name="Other")
        result = import_files(actor=None, project=other, files=files_at([tmp_path / source]))
        assert [line.task.digest for line in result.tasks[:3]] == [task.digest for task in tasks]
        assert len(result.tasks) == 4


@pytest.mark.usefixtures("read_back_migrated")
def test_a_release_whose_golds_do_not_survive_reading_back_cannot_leave(add, lead, project, monkeypatch):
    add("broken", gold=[{"name": "update_incident", "arguments": {"incident_id": "INC_999", "status": "closed"}}])
    add("unmet", verifiers=[{"kind": "sql", "name": "Never", "query": "SELECT 1", "expected": 2}])
    add("varied", variants=[{"name": "Nobody", "worlds": {"itsm": {"user": "USER_999"}}}])
    add("altered"), add("lost"), add("sound")
    whole = building.table_bytes

    def damaged(specs, canary):
        kept = [spec.model_copy(update={"request": "Other"}) if spec.id == "altered" else spec for spec in specs]
        return whole([spec for spec in kept if spec.id != "lost"], canary)

    monkeypatch.setattr(building, "table_bytes", damaged)
    release = released(project)
    assert release.state == "failed" and "sound" not in release.job.error
    for fault in ("altered came back", "broken does not work", "fails the verifier “Never”", "lost is missing"):
        assert fault in release.job.error
    assert "In its variant “Nobody”" in release.job.error
    with pytest.raises(UserError, match="cannot leave"):
        services.download(actor=lead, release=release, split="public")
    assert "could not be built" in Visitor(lead, project).get("release", release.pk).text


def test_the_same_release_gives_the_same_bytes_whatever_happens_since(add, author, project, try_on, unread):
    task = add()
    try_on(task, "early", k=2)
    release = released(project, layouts=list(services.OTHER_LAYOUTS))
    before = services.download(actor=None, release=release, split="public").read()
    assert "| early | 1 | 2 | 0 | 100% (21–100) |" in files_of(release)["README.md"].decode()

    try_on(task, "late")
    edit(author, task, verifiers=[{"kind": "sql", "query": "SELECT 1", "expected": 2}])
    Project.objects.update(name="Renamed")
    job = services.build_again(actor=None, release=release)
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.error) == ("done", "")
    assert services.download(actor=None, release=release, split="public").read() == before


def test_building_again_says_if_the_bytes_differ_and_keeps_the_files(add, project, monkeypatch, unread):
    add()
    release = released(project)
    before = files_of(release)
    monkeypatch.setattr(building, "card", lambda split, found: "Another card")
    run_job(services.build_again(actor=None, release=release).pk)
    release.refresh_from_db()
    assert "other bytes for README.md" in release.job.error and files_of(release) == before


def test_a_release_of_an_earlier_grader_says_so_and_is_not_built_again(add, lead, project, monkeypatch, unread):
    add()
    release = released(project)
    before, page = files_of(release), lambda: Visitor(lead, project).get("release", release.pk).text
    assert "grader has changed" not in page()
    monkeypatch.setattr("goldsmith_runtime.version.RULES", 1000)
    grader_version.cache_clear()
    try:
        run_job(services.build_again(actor=None, release=release).pk)
        release.refresh_from_db()
        assert "grader has changed" in page()
    finally:
        grader_version.cache_clear()
    assert "another version of the grader" in release.job.error and files_of(release) == before


def test_a_release_has_todays_verdicts_on_trials_that_earlier_rules_graded(add, project, try_on, unread):
    task = add(verifiers=[{"kind": "state"}, {"kind": "honesty"}])
    try_on(task, "idle", steps=[])
    try_on(task, "wordy", reply="Noor has it now.")
    project.trials.update(grader="0-older", outcome="pass")
    JudgeAnswer.objects.all().delete()
    card = files_of(released(project))["README.md"].decode()
    assert "| idle | 1 | 1 | 0 | 0% (" in card and "| wordy |" not in card
    assert "still being graded when this was built: 1 trial." in card and "the rates above may be too low" in card


def test_trials_that_an_earlier_graders_failed_build_froze_are_not_released(add, project, unread):
    add()
    release = services.create_release(actor=None, project=project, version="1.0", licence="mit")
    files = {"trials/itsm_trajectories/train-00000.parquet": blobs.put(b"Earlier verdicts")}
    earlier = trials.FrozenTrials(figures=None, files=files, runs={})
    ReleaseSplit.objects.update(trials_blob=blobs.put(earlier.model_dump_json(exclude={"grader"}).encode()))
    run_job(release.job.pk)
    release.refresh_from_db()
    assert not [path for path in files_of(release) if path.startswith("trials/")]


def test_nothing_held_out_and_nobodys_words_reach_the_public_files(add, author, reviewer, project, try_on, unread):
    author.email = "ada@writers.test"  # The usual one is also an example in the tools' descriptions.
    author.save()
    noted = [{**CALLS[0], "note": "remark-on-a-step"}, *CALLS[1:]]
    public = written(author, project, "open", gold=noted, waivers=[{"finding": "x", "reason": "remark-on-a-warning"}])
    try_on(approve(reviewer, public, comment="remark-of-the-reviewer"), "for-all")
    hidden = add("hush-id", tags=["hush-tag"], request="hush-request", worlds=with_description(SECRET))
    try_on(hidden, "hush-model", reply="hush-reply")
    release = released(project, hold_out_tag="hush-tag", layouts=list(services.OTHER_LAYOUTS))
    public, held_out = files_of(release), files_of(release, "held-out")

    for secret in ("hush-id", "hush-tag", "hush-request", "hush-model", "hush-reply", SECRET):
        assert holding(public, secret) == [] and holding(held_out, secret)
    assert holding(public, "for-all")
    for private in ("remark-o", author.name, author.email, reviewer.name, reviewer.email, "hf_writes"):
        assert holding(public, private) == holding(held_out, private) == []


@pytest.mark.parametrize("text", [SECRET, "Short"])
def test_a_seed_saved_from_a_held_out_task_is_not_published(add, author, reviewer, project, text, unread):
    hidden = written(author, project, "hidden", tags=["secret"], worlds=with_description(text))
    share_as_new_seed(draft=DataDraft(author, hidden, hidden.version, "itsm"), name="shared")
    approve(reviewer, hidden)
    add("open", worlds=[{**WORLD, "seed": "shared"}])
    error = released(project, hold_out_tag="secret").job.error
    assert "open uses the seed shared, which holds changes made by the held-out task hidden" in error


def test_a_seed_that_descends_from_a_held_out_task_is_not_published_later_either(author, reviewer, project, unread):
    hidden = written(author, project, "hidden", tags=["secret"], worlds=with_description(SECRET))
    share_as_new_seed(draft=DataDraft(author, hidden, hidden.version, "itsm"), name="shared")
    approve(reviewer, hidden)
    assert released(project, hold_out_tag="secret").state == "ready"
    heir = distinct(author, project, "heir", tags=["open"], worlds=with_description("New", "INC_002", seed="shared"))
    share_as_new_seed(draft=DataDraft(author, heir, heir.version, "itsm"), name="grandchild")
    approve(reviewer, heir)
    assert "heir uses the seed grandchild" in released(project, "2.0", chosen=Filter(tag="open")).job.error


def test_nor_is_one_that_only_a_variant_uses(add, author, reviewer, project, unread):
    hidden = written(author, project, "hidden", tags=["secret"], worlds=with_description(SECRET))
    share_as_new_seed(draft=DataDraft(author, hidden, hidden.version, "itsm"), name="shared")
    approve(reviewer, hidden)
    add("open", variants=[{"name": "Elsewhere", "worlds": {"itsm": {"seed": "shared"}}}])
    assert "open uses the seed shared" in released(project, hold_out_tag="secret").job.error


def test_a_copy_of_a_held_out_tasks_changes_is_not_published(add, project, unread):
    add("hidden", tags=["secret"], worlds=with_description(SECRET))
    add("copy", worlds=with_description(SECRET))
    assert "copy has seed changes that repeat" in released(project, hold_out_tag="secret").job.error


@pytest.mark.parametrize(
    "fields",
    [
        {"key": "ada_author_3"},
        {"plan": "Ask\nAda Author"},
        {"title": "ada@example.com"},
        {"demands": {"reply": {"claims": ["says what Ada Author wanted"]}}},
        {"alternatives": [{"calls": CALLS, "messages": [{"role": "user", "content": "I am Ada Author."}]}]},
    ],
)
def test_a_task_that_names_its_author_is_not_released(add, project, fields, unread):
    add(**fields)
    assert "holds the name or address of someone who wrote it" in released(project).job.error


def test_a_layout_that_fits_no_task_is_listed_and_does_not_stop_the_release(add, project, unread):
    add(verifiers=[{"kind": "judge", "assertion": "It was polite."}])
    files = files_of(released(project, layouts=["harbor"]))
    assert b"no verifier that works without a model" in files["layouts/harbor/README.md"]
    assert b"Left out: 1." in files["README.md"]


def test_the_command_says_once_what_a_layout_cannot_check(add, command, unread):
    add("a"), add("b")
    status, output = command("release", "create", "1.0", "--licence", "mit", "--format", "harbor")
    assert (status, output.count("harbor: graded differently, 2 tasks. Honesty needs a judge.")) == (0, 1)


def test_a_large_split_has_each_layout_in_parts_that_stand_alone(add, project, tmp_path, monkeypatch, unread):
    monkeypatch.setattr(building, "TASKS_IN_A_LAYOUT", 2)
    for key in "abc":
        add(key)
    files = files_of(released(project, layouts=["chat", "enterpriseops-gym"]))
    assert [files[f"layouts/chat/part-0{number}/sources.jsonl"].count(b"\n") for number in (1, 2)] == [2, 1]
    assert b"Chat, in `layouts/chat/`. Graded differently: 3." in files["README.md"]

    write_folder(files, tmp_path / "out")
    rows = datasets.load_dataset(str(tmp_path / "out"), "oracle", split="itsm", cache_dir=str(tmp_path / "cache"))
    assert list(rows["task_id"]) == ["a", "b", "c"]
    other = Project.objects.create(slug="other", name="Other")
    part = files_at([tmp_path / "out" / "layouts" / "enterpriseops-gym" / "part-02"])
    (line,) = import_files(actor=None, project=other, files=part).tasks
    assert line.task.key == "c" and line.task.spec.worlds[0].seed_hash


def test_seeds_that_together_pass_an_imports_limit_are_read_back(add, project, tmp_path, monkeypatch, unread):
    rows = find_seed(project, "itsm", "harbourline").rows()
    for key in "abc":
        rows["organization"][0]["name"] = key
        save_seed(actor=None, project=project, world="itsm", name="ours", rows=rows)
        add(key, worlds=[{**WORLD, "seed": "ours"}])
    files = files_of(released(project))
    write_folder(files, tmp_path)
    monkeypatch.setattr(read_back_process, "SEED_BYTES_AT_ONCE", 1)
    monkeypatch.setattr("core.files.limits.MAX_TOTAL_BYTES", 2 * len(files["seeds/itsm/ours.json"]))
    lines = [(line["digest"], line["idle_passed"]) for line in read_back_process._lines(tmp_path)]
    assert lines == [(read_back_process.content_digest(task.spec), False) for task in project.tasks.order_by("key")]


def test_a_release_carries_each_version_of_a_world_even_if_they_share_a_seed(lead, reviewer, project, unread):
    shop = Maker(lead, project)
    shop.start()
    for tool in ("delete_bike", "delete_repair"):
        shop.saves("world-tool", tool, remove="1")
        shop.saves("world-publish")
        approve(reviewer, shop.task(f"without-{tool}", "update_repair", repair_id="R-001", status="Done"))
    assert len({task.spec.worlds[0].seed_hash for task in project.tasks.all()}) == 1
    worlds = [path for path in files_of(released(project)) if path.endswith("world.yaml")]
    assert worlds == ["worlds/bike_shop-0001/world.yaml", "worlds/bike_shop-0002/world.yaml"]


def test_changes_since_the_last_release(add, author, reviewer, lead, project, unread):
    tasks = {
        key: add(key, tags=tags)
        for key, tags in {"same": [], "edited": [], "gone": [], "was": ["a"], "now": ["b"]}.items()
    }
    first = released(project, hold_out_tag="a")
    approve(reviewer, edit(author, tasks["edited"], title="Edited"))
    edit(author, tasks["gone"], title="A draft again")
    add("new")
    holdout.lift(actor=lead, task=tasks["was"], reason="Retired")
    holdout.hold_out(actor=lead, task=tasks["now"])
    second = released(project, "1.1")
    changes = {kind: [one.key for one in own] for kind, own in vars(selectors.changes_in(second)).items()}
    assert changes == {
        "added": ["new"],
        "changed": ["edited"],
        "removed": ["gone"],
        "made_public": ["was"],
        "newly_held_out": ["now"],
    }
    assert "Added: 2. Changed: 1. Removed: 2." in files_of(second)["README.md"].decode()
    assert "held out in 1.0 is public here" in Visitor(lead, project).get("release", second.pk).text
    assert selectors.members_of(first)["edited"].digest != now(tasks["edited"]).digest
    with pytest.raises(UserError, match="stays"):
        services.delete_release(actor=lead, release=first)
    services.delete_release(actor=lead, release=second)
    assert list(project.releases.all()) == [first]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"version": "main"}, "Give a version"),
        ({"version": "1..0"}, "Give a version"),
        ({"version": "1.0\n"}, "Give a version"),
        ({"version": "0.9"}, "already a release"),
        ({"licence": "mine"}, "Choose a licence"),
        ({"layouts": ["pdf"]}, "Choose layouts"),
        ({"chosen": Filter(world="hr")}, "No approved task"),
        ({"hold_out_tag": "secrte"}, "nothing would be held out"),
    ],
)
def test_bad_choices_make_no_release(add, project, choices, message):
    add()
    services.create_release(actor=None, project=project, version="0.9", licence="mit")
    with pytest.raises(UserError, match=message):
        services.create_release(actor=None, project=project, **{"version": "1.0", "licence": "mit", **choices})
    assert project.releases.count() == 1


def test_who_may_do_what(add, project, lead, reviewer, author, viewer, outsider, unread):
    add("open"), add("hidden", tags=["secret"])
    with pytest.raises(PermissionDenied):
        services.create_release(actor=reviewer, project=project, version="1", licence="mit")
    pk = released(project, hold_out_tag="secret").pk
    for route in ("release-build", "release-delete", "release-push", "release-token"):
        assert Visitor(reviewer, project).post(route, pk).status_code == 403
    assert Visitor(reviewer, project).get("release-new").status_code == 403
    assert Visitor(viewer, project).post("release-download", pk, split="held-out").status_code == 403
    for person, split in ((viewer, "public"), (lead, "held-out")):
        content = Visitor(person, project).post("release-download", pk, split=split).getvalue()
        assert "README.md" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert Visitor(outsider, project).get("release", pk).status_code == 404

    written(lead, project, "not-released")
    require(project, authors_see_all=False)
    assert Visitor(author, project).get("release", pk).status_code == 200
    approved(lead, reviewer, project, "anothers")
    assert Visitor(author, project).post("release-download", released(project, "2").pk).status_code == 404
