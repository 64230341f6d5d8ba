"""Pushes to a dataset that has a past: other people's files, other releases, and pushes that broke off."""

import json

import pytest

from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import MANIFEST
from publishing.models import Push
from publishing.releases import services
from tests.hub_server import ADVISED_FILES, READER, Refusal
from tests.programme.programme import Visitor
from tests.publishing.releases.making import NAME, approved, files_of, on_hub, pushed, released

pytestmark = pytest.mark.usefixtures("uploads_here")

THEIRS = {"LICENSE": b"Ours.", "layouts/chat/notes.txt": b"Mine.", ".gitattributes": b"*.png filter=lfs\n"}


def change(hub, files):
    repo = hub.repos[NAME]
    repo.commit({path: content for path, content in (repo.files() | files).items() if content is not None})


def failing_at(number, refusal):
    calls = []

    def hook():
        calls.append(None)
        if len(calls) == number:
            raise refusal

    return hook


@pytest.fixture
def large(add, project, release):
    for number in range(12):
        add(f"more-{number}")
    made = released(project, "2.0", layouts=["harbor"], hold_out_tag="secret")
    assert len(files_of(made)) > 2 * ADVISED_FILES
    return made


@pytest.mark.parametrize("pushed_by", ["this site", "another site", "an earlier Goldsmith"])
def test_only_our_own_files_are_replaced_or_removed(release, project, hub, pushed_by):
    files = files_of(release)
    if pushed_by == "this site":
        pushed(release)
    else:
        if pushed_by == "an earlier Goldsmith":  # Its manifest had no hashes.
            manifest = json.loads(files[MANIFEST])
            files[MANIFEST] = json.dumps({key: manifest[key] for key in ("format", "layout", "files")}).encode()
        hub.add(NAME, files, private=True)
        hub.repos[NAME].tags["1.0"] = hub.repos[NAME].sha()
    theirs = THEIRS | {"layouts/chat/README.md": b"Ours once, and since edited."}
    change(hub, theirs)
    hub.repos[NAME].tags["9-for-the-paper"] = hub.repos[NAME].sha()
    second = released(project, "2.0", hold_out_tag="secret")
    assert pushed(second).error == ""
    assert hub.repos[NAME].files() == hub.repos[NAME].files("2.0") == files_of(second) | theirs


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("README.md", "The README.md of acme/tasks was edited"),
        ("tasks/test-00000.parquet", "test-00000.parquet of acme/tasks was edited"),
        ("layouts/chat/README.md", "layouts/chat/README.md of acme/tasks was added"),
        ("layouts", "The layouts of acme/tasks was added"),
    ],
)
def test_a_persons_file_where_ours_would_go_stops_the_push_until_it_is_moved(add, project, hub, unread, path, message):
    add()
    pushed(released(project))
    change(hub, {path: b"Mine."})
    before, second = hub.repos[NAME].sha(), released(project, "2.0", layouts=["chat"])
    assert message in pushed(second).error and hub.repos[NAME].sha() == before
    change(hub, {path: None})
    assert pushed(second).error == "" and on_hub(hub) == files_of(second)


def test_a_new_datasets_card_is_replaced_only_if_nobody_wrote_in_it(release, hub):
    hub.add(NAME, {"README.md": b"---\nlicense: mit\n---\n\nOur plans.\n"}, private=True)
    assert "such as README.md" in pushed(release).error
    hub.add(NAME, {"README.md": b"---\nlicense: mit\n---\n"}, private=True)
    assert pushed(release).error == ""


def test_a_file_that_the_dataset_ignores_stops_the_push(release, hub):
    hub.add(NAME, {".gitignore": b"*.parquet"}, private=True)
    assert "shuts out tasks/test-00000.parquet" in pushed(release).error and len(hub.repos[NAME].commits) == 1


@pytest.mark.parametrize("newer", ["tagged", "not yet tagged", "with its card deleted"])
def test_an_older_release_gets_its_tag_and_leaves_main_alone(release, project, lead, hub, newer):
    second = released(project, "2.0", hold_out_tag="secret", layouts=["enterprise-worlds"])
    if newer == "not yet tagged":
        hub.faults["tag"] = Refusal(500, "Trouble")
    pushed(second)
    if newer == "with its card deleted":
        change(hub, {"README.md": None})
    repo, before = hub.repos[NAME], hub.repos[NAME].sha()
    hub.faults["tag"] = Refusal(500, "Trouble")
    assert pushed(release).state == "failed" and pushed(release).error == ""
    assert repo.sha() == before and on_hub(hub, "1.0") == files_of(release)
    assert list(repo.branches) == ["main"] and len(repo.sizes) == 2
    assert "has a newer release" in Visitor(lead, project).get("release", release.pk).text


def test_the_newest_release_mends_a_main_branch_that_was_rolled_back(release, project, hub):
    second = released(project, "2.0", hold_out_tag="secret")
    tagged = pushed(second).result["commit"]
    change(hub, files_of(release) | THEIRS)
    assert pushed(second).result["commit"] == hub.repos[NAME].tags["2.0"] == tagged
    assert hub.repos[NAME].files() == files_of(second) | THEIRS


def test_a_file_that_another_project_pushed_is_not_taken_for_ours(release, reviewer, hub):
    hub.faults["commit"] = Refusal(500, "Trouble")
    pushed(release)
    change(hub, {"layouts/chat/README.md": files_of(release)["layouts/chat/README.md"]})
    approved(None, reviewer, other := Project.objects.create(slug="other", name="Other"))
    assert "holds files" in pushed(released(other)).error and list(on_hub(hub)) == ["layouts/chat/README.md"]


@pytest.mark.parametrize(("there", "is_older"), [("1.10", True), ("1.2-rc1", False), ("0.9", False)])
def test_a_release_from_another_site_is_compared_by_its_number(add, project, hub, unread, there, is_older):
    add()
    other = released(project, there)
    hub.add(NAME, files_of(other), private=True)
    services.delete_release(actor=None, release=other)
    before, ours = hub.repos[NAME].sha(), released(project, "1.2")
    assert pushed(ours).error == "" and on_hub(hub, "1.2") == files_of(ours)
    assert (hub.repos[NAME].sha() == before) == is_older


def test_a_public_push_to_a_private_dataset_is_refused_and_changes_nothing(release, project, hub):
    pushed(release)
    for one in (release, released(project, "2.0", hold_out_tag="secret")):
        assert "is private, and this was to be public" in pushed(one, private=False).error
    assert hub.repos[NAME].private and list(hub.repos[NAME].tags) == ["1.0"]
    hub.repos[NAME].private = False
    assert pushed(one, private=False).error == ""


def test_a_dataset_that_is_made_public_during_a_push_gets_no_held_out_file(release, hub):
    hub.after["preupload"] = lambda: setattr(hub.repos[NAME], "private", False)
    assert "is public" in pushed(release, split="held-out").error and on_hub(hub) == {}


def test_a_push_that_failed_does_not_count_as_sent(release, project, lead, hub, monkeypatch):
    hub.faults["preupload"] = Refusal(403, "No")
    assert pushed(release, split="held-out").state == "failed"
    hub.faults["commit"] = Refusal(500, "Trouble")
    assert "answered 500" in pushed(release).error
    with monkeypatch.context() as patch:
        patch.setenv("HF_TOKEN", READER)
        assert "no permission" in pushed(release).error
    assert "Delete this release" in Visitor(lead, project).get("release", release.pk).text
    services.delete_release(actor=lead, release=release)
    again = released(project, hold_out_tag="secret")
    assert pushed(again).error == ""
    with pytest.raises(UserError, match="has been sent"):
        services.delete_release(actor=lead, release=again)


def test_held_out_files_that_a_failed_push_left_keep_the_public_split_away(release, hub):
    hub.faults["tag"] = Refusal(500, "Trouble")
    assert pushed(release, split="held-out").state == "failed"
    Push.objects.all().delete()
    assert "used for the other split" in pushed(release).error


def test_and_so_do_those_in_a_pull_request(add, project, hub, unread):
    for number in range(6):
        add(f"hidden-{number}", tags=["secret"])
    add("open")
    release = released(project, hold_out_tag="secret", layouts=["harbor"])
    hub.before["commit"] = failing_at(2, Refusal(500, "Trouble"))
    assert pushed(release, split="held-out").state == "failed" and on_hub(hub) == {}
    Push.objects.all().delete()
    assert "used for the other split" in pushed(release).error
    for private in (True, False):
        hub.repos[NAME].private = private
        assert "used for the other split" in pushed(release, private=False).error


@pytest.mark.parametrize(
    ("when", "route", "number"),
    [("before", "commit", 2), ("after", "commit", 2), ("before", "merge", 1), ("after", "merge", 1)],
)
@pytest.mark.sampled
def test_a_large_release_goes_in_small_commits_and_reaches_main_whole(release, large, hub, when, route, number):
    pushed(release)
    change(hub, THEIRS)
    repo, whole = hub.repos[NAME], files_of(large) | THEIRS
    before = repo.files()
    getattr(hub, when)[route] = failing_at(number, Refusal(502, "Bad Gateway"))
    assert pushed(large).state == "failed" and "2.0" not in repo.tags
    assert pushed(large).error == ""
    assert [repo.commits[sha] for sha in repo.on_main[2:]] == [before, whole] and repo.files("2.0") == whole
    changed = [path for path in {*before, *whole} if before.get(path) != whole.get(path)]
    assert max(repo.sizes) < ADVISED_FILES and sum(repo.sizes[1:]) == len(changed)
    assert [request.status for request in repo.pull_requests.values()] == ["merged"]

    assert pushed(small := released(release.project, "3.0", hold_out_tag="secret")).error == ""
    assert repo.files() == files_of(small) | THEIRS and max(repo.sizes) < ADVISED_FILES


def test_without_pull_requests_the_tasks_and_the_card_come_last(release, large, hub):
    pushed(release)
    repo = hub.repos[NAME]
    repo.takes_pull_requests = False
    hub.before["commit"] = failing_at(2, Refusal(429, "Slow down"))
    assert "rate limit" in pushed(large).error and pushed(large).error == ""
    assert on_hub(hub, "2.0") == files_of(large) and max(repo.sizes) < ADVISED_FILES
    for path in ("README.md", MANIFEST, "tasks/test-00000.parquet"):
        assert {repo.commits[sha][path] for sha in repo.on_main[1:-1]} == {files_of(release)[path]}


def test_a_file_that_someone_adds_during_a_large_push_stays(large, hub):
    def once():
        del hub.after["commit"]
        change(hub, {".gitattributes": b"New"})

    hub.after["commit"] = once
    assert pushed(large).error == "" and len(hub.repos[NAME].pull_requests) == 1
    assert hub.repos[NAME].files("2.0") == files_of(large) | {".gitattributes": b"New"}


def test_and_so_does_an_edit_to_a_file_that_its_pull_request_would_remove(release, large, hub):
    pushed(release)
    hub.faults["merge"] = Refusal(500, "Trouble")
    assert pushed(large).state == "failed"
    change(hub, edited := {"layouts/chat/README.md": b"Mine now."})
    assert pushed(large).error == "" and on_hub(hub) == files_of(large) | edited
    assert [request.status for request in hub.repos[NAME].pull_requests.values()] == ["closed", "merged"]
