"""The real client, against a stand-in on loopback."""

import json
import logging

import pytest

from core.jobs.running import run_job
from core.models import AuditEntry, Job, Membership, Project
from goldsmith.cli import main
from goldsmith_runtime.errors import UserError
from publishing.hub import tokens
from publishing.imports.importing import import_dataset
from publishing.models import HubToken
from publishing.releases import pushing
from tests.hub_server import READER, WRITER, Refusal
from tests.programme.programme import Visitor
from tests.publishing.releases.making import NAME, approved, files_of, on_hub, pushed, released


def test_each_release_is_one_private_commit_with_a_tag_and_no_stale_file(release, project, hub):
    assert pushed(release).result["url"] == f"{hub.url}/datasets/{NAME}/tree/1.0"
    second = released(project, "2.0", hold_out_tag="secret")
    assert pushed(second).error == ""
    assert on_hub(hub, "1.0") == files_of(release) and on_hub(hub) == on_hub(hub, "2.0") == files_of(second)
    assert "layouts/chat/README.md" in on_hub(hub, "1.0").keys() - on_hub(hub).keys()
    assert hub.repos[NAME].private and len(hub.repos[NAME].commits) == 3

    assert pushed(release).result["commit"] == hub.repos[NAME].tags["1.0"]
    assert on_hub(hub) == files_of(second) and len(hub.repos[NAME].commits) == 3


@pytest.mark.parametrize("route", ["create", "upload", "commit", "tag"])
@pytest.mark.usefixtures("uploads_here")
def test_a_push_that_broke_off_can_be_tried_again(release, hub, route):
    hub.faults[route] = Refusal(400 if route == "upload" else 500, f"Trouble with {WRITER}")
    failed = pushed(release)
    assert failed.state == "failed" and WRITER not in failed.error
    assert pushed(release).state == "done"
    assert on_hub(hub, "1.0") == files_of(release) and len(hub.repos[NAME].commits) == 2


def test_a_bad_token_a_missing_permission_and_a_rate_limit_are_told_apart(release, project, lead, hub, caplog):
    caplog.set_level(logging.DEBUG)
    page = Visitor(lead, project)
    used = {"hf_mistyped_0123456789": "does not accept the token", READER: f"no permission to write to {NAME}"}
    for token, message in used.items():
        page.post("release-token", release.pk, token=token)
        assert message in pushed(release).error
    stored = HubToken.objects.get().sealed
    page.post("release-token", release.pk)
    hub.faults["commit"] = Refusal(429, "Slow down", Retry_After="90")
    assert "rate limit has been reached. Try again in 90 seconds" in pushed(release).error

    shown = page.get("release", release.pk).text
    assert "rate limit" in shown
    everything = f"{shown}{stored}{caplog.text}{list(Job.objects.values())}{list(AuditEntry.objects.values())}"
    assert not [token for token in (*used, WRITER) if token in everything]


def test_a_hub_that_cannot_be_reached_is_said_so(release, hub):
    hub.__exit__()
    assert "could not be reached" in pushed(release).error


def test_a_stored_token_is_not_sent_to_another_address(project, monkeypatch, hub):
    tokens.save_token(actor=None, project=project, token=f" {READER}\n")
    assert tokens.token_of(project) == READER
    monkeypatch.setenv("HF_ENDPOINT", f"{hub.url}/other")
    with pytest.raises(UserError, match="Enter it again"):
        tokens.token_of(project)


@pytest.mark.parametrize(
    ("there", "message"),
    [
        ({"private": False}, "is public, and this was to be private"),
        ({"private": True, "files": {"theirs.csv": b"1"}}, "not from Goldsmith, such as theirs.csv"),
    ],
)
@pytest.mark.usefixtures("uploads_here")
def test_a_dataset_that_is_public_or_anothers_is_left_alone(release, hub, there, message):
    hub.add(NAME, **there)
    assert message in pushed(release).error and len(hub.repos[NAME].commits) == 1


@pytest.mark.usefixtures("uploads_here")
def test_a_tag_is_never_moved(release, hub):
    hub.add(NAME, {"goldsmith-export.json": b"{}"}, private=True)
    hub.repos[NAME].tags["1.0"] = hub.repos[NAME].sha()
    assert "already has a tag 1.0, with other files" in pushed(release).error


@pytest.mark.usefixtures("uploads_here")
def test_the_held_out_split_goes_only_to_a_private_dataset_of_its_own(release, hub):
    with pytest.raises(UserError, match="only to a private"):
        pushed(release, split="held-out", private=False)
    assert pushed(release, split="held-out").state == "done" and on_hub(hub) == files_of(release, "held-out")
    with pytest.raises(UserError, match="used for the other split"):
        pushed(release, NAME.upper())
    assert pushed(release, "acme/open", private=False).state == "done" and not hub.repos["acme/open"].private


@pytest.mark.parametrize("name", ["", "tasks", "a/b/c", "../x", "acme/ta sks", "acme/a--b", "acme/x.git"])
def test_a_name_that_is_no_datasets_is_refused_before_anything_is_sent(project, hub, name):
    with pytest.raises(UserError, match="Name the dataset with its owner"):
        import_dataset(actor=None, project=project, dataset=name)
    assert hub.requests == []


@pytest.mark.usefixtures("uploads_here")
def test_importing_by_name_uses_the_token_for_leads_only(release, lead, author, hub):
    pushed(release)
    other = Project.objects.create(slug="other", name="Other")
    for person, role in ((lead, "lead"), (author, "author")):
        Membership.objects.create(project=other, user=person, role=role)
    assert "Only a lead can import a private one" in Visitor(author, other).post("import", dataset=NAME).text
    assert "no such version" in Visitor(lead, other).post("import", dataset=NAME, revision="9").text
    hub.requests.clear()
    assert Visitor(lead, other).post("import", dataset=f"{hub.url}/datasets/{NAME}", revision="1.0").status_code == 200
    assert [task.key for task in other.tasks.all()] == ["open"]
    # The manifest, the tasks, the seed and the policy, each asked after and then fetched. No other layout.
    assert [route for route, _ in hub.requests].count("resolve") <= 10


def test_from_approval_to_the_hub_and_back_by_commands(author, reviewer, project, hub, tmp_path, capsys, unread):
    def run(*arguments, slug=project.slug):
        status, output = main([*map(str, arguments), "--project", slug]), capsys.readouterr()
        return status, output.out if status == 0 else output.err

    approved(author, reviewer, project, "open")
    approved(author, reviewer, project, "hidden", tags=["secret"])
    made = run("release", "create", "1.0", "--licence", "mit", "--hold-out", "secret")
    assert made == run("release", "build", "1.0") == run("release", "list")
    assert made == (0, "1.0: ready, 1 public task, 1 held-out task\n")
    assert json.loads(run("release", "changes", "1.0", "--json")[1].splitlines()[1]) == {
        "task": "open",
        "change": "added",
    }
    assert run("release", "download", "1.0", "--out", tmp_path / "out")[0] == 0
    assert run("release", "push", "1.0", "--dataset", NAME) == (0, f"1.0 is at {hub.url}/datasets/{NAME}/tree/1.0\n")
    assert on_hub(hub)["README.md"] == (tmp_path / "out/README.md").read_bytes() and hub.repos[NAME].private
    assert "1 task: 1 new" in run("import", "--dataset", NAME, slug="other")[1]

    hub.faults["whoami"] = Refusal(429, "Slow down")
    status, message = run("release", "push", "1.0", "--dataset", NAME)
    assert status == 2 and "rate limit" in message
    assert run("release", "push", "7")[0] == run("release", "push")[0] == run("import")[0] == 2


@pytest.mark.usefixtures("uploads_here")
def test_a_push_whose_worker_is_lost_at_the_end_is_recorded_once(release, hub):
    job = pushing.push(actor=None, release=release, dataset=NAME).job
    pushing.run_push(job)
    run_job(job.pk)
    assert (len(hub.repos[NAME].commits), AuditEntry.objects.filter(action="release.pushed").count()) == (2, 1)


@pytest.mark.parametrize(("route", "status"), [("commit", 412), ("tag", 409)])
@pytest.mark.usefixtures("uploads_here")
def test_a_push_that_is_overtaken_looks_again(release, hub, route, status):
    hub.faults[route] = Refusal(status, "Someone was quicker")
    assert pushed(release).state == "done"
    assert on_hub(hub, "1.0") == files_of(release) and len(hub.repos[NAME].commits) == 2
