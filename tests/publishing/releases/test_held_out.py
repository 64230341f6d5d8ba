"""Every way in which a held-out task is copied, and every way in which a task leaves."""

import io
import json
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from authoring.appending.services import append_task
from authoring.data.seeds.services import share_as_new_seed
from authoring.data.services import DataDraft
from authoring.drafts import services as drafts
from authoring.history import edits as history
from core.jobs.running import run_job
from core.models import AuditEntry, Project
from goldsmith_runtime.errors import UserError
from publishing.exports import jobs as export_jobs
from publishing.exports import trial_dataset as trials
from publishing.formats.layouts import LAYOUTS
from publishing.releases import pushing, selectors, services
from tests.authoring.editing import draft_of
from tests.hub_server import Refusal
from tests.programme.programme import WORLD, Visitor, edit, now, written
from tests.publishing.releases.making import (
    NAME,
    approve,
    distinct,
    files_of,
    holding,
    on_hub,
    pushed,
    released,
    with_description,
)

pytestmark = pytest.mark.usefixtures("unread", "uploads_here")
HUSH = "Please hand incident INC-000026 to Noor Haddad, and hush."
OTHER_GOLD = [{"name": "find_incident_by_number", "arguments": {"number": "INC-000026"}}]


@pytest.fixture
def hidden(add):
    add("open")
    return add("hidden", tags=["secret"], request=HUSH)


@pytest.fixture
def held(hidden, project):
    released(project, hold_out_tag="secret")
    return hidden


def public_in(release):
    return sorted(key for key, member in selectors.members_of(release).items() if member.split == "public")


def in_folder(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def in_zip(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def api(person, path, **body):
    client = Client()
    client.force_login(person)
    return client.post(f"/api/v1/{path}", body, content_type="application/json")


def test_it_lasts_through_later_releases_edits_and_the_deletion_of_its_release(held, author, reviewer, project):
    services.delete_release(actor=None, release=project.releases.get())
    edit(author, held, tags=[], request="Now in other words.")
    assert public_in(released(project, "1.1")) == ["open"]
    approve(reviewer, held)
    third = released(project, "1.2")
    assert public_in(third) == ["open"] and holding(files_of(third, "held-out"), "other words")
    history.restore(draft_of(author, now(held)), held.snapshots.earliest("version"))
    assert public_in(released(project, "1.3")) == ["open"]


@pytest.mark.parametrize("made", ["before", "after"])
def test_its_copies_share_it(hidden, author, reviewer, project, made):
    if made == "after":
        released(project, hold_out_tag="secret")
    copy = edit(author, drafts.duplicate_task(actor=author, task=hidden), tags=[], request="Reworded.", gold=OTHER_GOLD)
    second = edit(author, drafts.duplicate_task(actor=author, task=copy), request="Reworded again.")
    whole = distinct(author, project, "whole", gold=OTHER_GOLD)
    append_task(draft_of(author, whole), hidden.pk)
    imported = written(author, project, "imported", request=HUSH.upper())
    imported_copy = written(author, project, "imported-copy", request="Reworded.")
    for task in (copy, second, whole, imported, imported_copy):
        approve(reviewer, task)
    assert public_in(released(project, "2.0", hold_out_tag="secret" if made == "before" else "")) == ["open"]


def test_so_does_a_variant_that_comes_back_as_a_task(add, project, author, reviewer):
    variants = [{"name": "Other", "values": {"who": "Aisha"}}]
    add("hidden", tags=["secret"], request="Tell Noor.", parameters={"who": "Noor"}, variants=variants), add("open")
    released(project, hold_out_tag="secret")
    add("variant", request="Tell Aisha.")
    assert public_in(released(project, "2.0")) == ["open"]


def test_and_a_task_that_has_the_request_that_it_was_given_later(held, add, author, project):
    edit(author, held, request="In other words.")
    add("again", request="In other words.")
    assert public_in(released(project, "2.0")) == ["open"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_export_leaves_it_out_and_says_so(held, author, command, tmp_path, layout):
    drafts.duplicate_task(actor=author, task=held)
    _, said = command("export", tmp_path / "out", "--format", layout, "--drafts")
    files = in_folder(tmp_path / "out")
    assert holding(files, "and hush") == [] and holding(files, "Reference open")
    assert "Not exported: 2 held-out tasks" in said and b"held out: 2 tasks" in files["README.md"]
    status, said = command("export", tmp_path / "one", "hidden", "--format", layout)
    assert status == 2 and "Add --held-out" in said
    assert "Do not publish" in command("export", tmp_path / "one", "hidden", "--format", layout, "--held-out")[1]
    assert holding(in_folder(tmp_path / "one"), "and hush")


@pytest.mark.parametrize("is_large", [False, True])
def test_only_a_lead_exports_it_by_page_or_api(held, project, author, lead, monkeypatch, is_large):
    monkeypatch.setattr(export_jobs, "LARGE", 0 if is_large else 200)
    path = f"projects/{project.slug}/exports/"
    assert holding(in_zip(api(author, path, layout="goldsmith").getvalue()), "and hush") == []
    assert api(author, f"{path}preview/", layout="goldsmith").json()["kept_back"] == ["hidden"]
    assert api(author, path, layout="goldsmith", held_out=True).status_code == 403
    assert holding(in_zip(api(lead, path, layout="goldsmith", held_out=True).getvalue()), "and hush")
    assert "Only a lead can export it" in Visitor(author, project).get("export").text
    assert Visitor(author, project).post("export-download", layout="goldsmith", held_out="on").status_code == 403


def test_an_export_that_was_made_before_the_hold_is_not_handed_over(hidden, project, author):
    job = export_jobs.start(actor=author, project=project, tasks=project.tasks.all(), layout="chat", drafts=False)
    run_job(job.pk)
    released(project, hold_out_tag="secret")
    assert "Held out since this export was made: hidden" in Visitor(author, project).post("export-job", job.pk).text


def test_its_trials_stay_too(held, project, author, lead, try_on):
    for task in project.tasks.all():
        try_on(task, f"model-{task.pk}")
    files = in_zip(trials.download(actor=author, project=project))
    assert holding(files, "and hush") == [] and b"1 held-out task are left out" in files["README.md"]
    assert Visitor(author, project).post("trials-download", held_out="1").status_code == 403
    assert holding(in_zip(Visitor(lead, project).post("trials-download", held_out="1").getvalue()), "and hush")


def test_a_seed_that_it_wrote_stays_even_if_it_was_held_out_later(add, author, project, command, try_on, tmp_path):
    text = "The vault code is under the third desk"
    source = distinct(author, project, "source", worlds=with_description(text, "INC_026"))
    share_as_new_seed(draft=DataDraft(author, source, source.version, "itsm"), name="shared")
    for task in (add("open"), add("heir", worlds=[{**WORLD, "seed": "shared"}])):
        try_on(task, f"model-{task.pk}")
    release = released(project)
    assert command("hold-out", "source") == (0, "source: held out\n")
    with pytest.raises(UserError, match="heir uses the seed shared"):
        files_of(release)
    assert "changes that a held-out task made" in command("export", tmp_path / "out", "--format", "goldsmith")[1]
    assert holding(in_folder(tmp_path / "out") | in_zip(trials.download(actor=None, project=project)), text) == []


@pytest.mark.parametrize("way", ["goldsmith", "enterpriseops-gym", "release", "older release"])
@pytest.mark.sampled
def test_it_is_held_out_on_the_site_that_imports_it(add, project, command, new_site, tmp_path, way):
    add("open"), add("An awkward/id", tags=["secret"])
    released(project, hold_out_tag="secret")
    folder = tmp_path / "out"
    if "release" in way:
        command("release", "download", "1.0", "--split", "held-out", "--out", folder)
    else:
        command("export", folder, "--format", way, "--held-out")
    if way == "older release":
        manifest = json.loads((folder / "goldsmith-export.json").read_text())
        del manifest["held_out"]
        (folder / "goldsmith-export.json").write_text(json.dumps(manifest))
    imported = new_site.run("import", folder)
    assert "Held out here, as where they come from: 1 task" in imported.stdout + imported.stderr
    [line] = new_site.run("hold-out").stdout.splitlines()
    assert "awkward" in line


def test_in_another_project_it_is_held_out_and_cannot_be_lifted(held, command):
    written(None, Project.objects.create(slug="other", name="Other"), "theirs", request=HUSH)
    assert command("hold-out", slug="other") == (0, "theirs: held out\n")
    assert "held out in another project" in command("hold-out", "theirs", "--lift", "Why not", slug="other")[1]


def test_a_lead_lifts_it_with_a_reason_and_nothing_of_the_task_changes(held, project, author, reviewer, lead):
    copy = drafts.duplicate_task(actor=author, task=held)
    assert api(reviewer, f"tasks/{copy.pk}/hold/lift/", reason="Retired").status_code == 403
    assert "Say why" in api(lead, f"tasks/{copy.pk}/hold/lift/", reason=" ").text
    assert Visitor(author, project).listed(split="held-out") == sorted(["hidden", copy.key])
    for _ in range(2):
        assert api(lead, f"tasks/{held.pk}/hold/lift/", reason="Retired").json()["held_out"] is False
    assert Visitor(author, project).listed(split="held-out") == []
    entry = AuditEntry.objects.get(action="task.hold_lifted", subject="hidden")
    assert (entry.actor, entry.details) == (lead, {"reason": "Retired"})
    assert public_in(released(project, "2.0")) == ["hidden", "open"]
    assert (now(held).state, now(held).digest, now(held).version) == ("approved", held.digest, held.version)


def test_many_are_held_out_and_lifted_in_the_list(hidden, project, author, lead):
    page, both = Visitor(lead, project), list(project.tasks.values_list("pk", flat=True))
    assert Visitor(author, project).post("bulk", action="hold_out", task=both).status_code == 403
    assert "Held out 2 tasks" in page.post("bulk", action="hold_out", task=both).text
    assert "Say why" in page.post("bulk", action="lift_hold", task=both).text
    assert "on 1 task" in page.post("bulk", action="lift_hold", task=hidden.pk, reason="Retired").text
    assert page.listed(split="held-out") == ["open"] and page.listed(split="public") == ["hidden"]


@pytest.mark.parametrize("way", ["download", "push", "a push whose answer was lost"])
def test_a_published_task_and_its_copies_cannot_be_held_out(hidden, project, author, lead, hub, command, way):
    first = released(project)
    if way == "download":
        files_of(first)
    else:
        hub.faults["tag" if way == "push" else "commit"] = Refusal(504, "Gateway Time-out")
        pushed(first, private=False)
    services.delete_release(actor=lead, release=first)
    with pytest.raises(UserError, match=r"hidden was published in release 1\.0"):
        released(project, "2.0", hold_out_tag="secret")
    copy = drafts.duplicate_task(actor=author, task=hidden)
    for key in ("hidden", copy.key):
        assert "cannot be held out" in command("hold-out", key)[1]
    assert command("hold-out") == (0, "")
    assert "cannot be held out" in Visitor(lead, project).get("release-count", hold_out_tag="secret").text


def test_a_held_out_task_and_a_published_one_are_not_joined(held, project, author):
    files_of(project.releases.get())
    published = now(project.tasks.get(key="open"))
    with pytest.raises(UserError, match="held out, and the other has been published"):
        append_task(draft_of(author, published), held.pk)


@pytest.mark.parametrize(("route", "status"), [("whoami", 401), ("preupload", 403), ("batch", 403)])
def test_a_push_that_was_refused_published_nothing(hidden, project, hub, command, route, status):
    hub.faults[route] = Refusal(status, "No")
    assert pushed(released(project), private=False).state == "failed"
    assert command("hold-out", "hidden") == (0, "hidden: held out\n")


def test_a_release_that_has_not_left_is_kept_here_by_a_later_hold(hidden, project, lead, viewer, hub, command):
    first = released(project)
    queued = pushing.push(actor=lead, release=first, dataset=NAME).job
    with pytest.raises(UserError, match=r"Public in release 1\.0, which has not left the site yet: hidden"):
        released(project, "2.0", hold_out_tag="secret")
    command("hold-out", "hidden")
    run_job(queued.pk)
    assert (
        hub.requests == [] and "cannot be downloaded or pushed" in Visitor(lead, project).get("release", first.pk).text
    )
    for leave in (files_of, pushed):
        with pytest.raises(UserError, match="what is held out: hidden"):
            leave(first)
    command("hold-out", "hidden", "--lift", "A mistake")
    assert pushed(first).error == "" and holding(on_hub(hub), "and hush")


def test_the_task_says_where_it_stands(held, project, author, lead):
    def shown(person, task):
        return Visitor(person, project).client.get(reverse("task-export", args=[task.pk])).text

    files_of(project.releases.get())
    copy = drafts.duplicate_task(actor=author, task=held)
    assert "held this task out" in shown(lead, held) and "Lift the hold" in shown(lead, held)
    assert "Title of hidden</a>, which is held out" in shown(author, copy) and "Lift the" not in shown(author, copy)
    assert "So it cannot be held out" in shown(lead, project.tasks.get(key="open"))
