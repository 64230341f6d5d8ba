"""Releases that were built while a task's `origin` kept everything."""

import pytest

from core.models import AuditEntry
from goldsmith_runtime.errors import UserError
from publishing.releases import pushing
from publishing.releases.read_back import Idle
from tests.programme.programme import Visitor
from tests.publishing.earlier import OLD_ORIGIN, SECRET, as_before, migrate
from tests.publishing.releases.making import approved, files_of, holding, released
from worlds.services import find_seed


def with_token(token):
    server = {"mcp_server_name": "gym-itsm-mcp", "context": {"x-itsm-user-token": token}}
    return {"format": "enterpriseops-gym", "fields": {"servers": {"itsm": server}}}


@pytest.fixture
def built_before(project, author, reviewer, monkeypatch):
    def build(origin):
        with as_before(monkeypatch), monkeypatch.context() as patch:
            patch.setattr("publishing.releases.building.read_back", lambda files, digests, step: Idle())
            approved(author, reviewer, project, origin=origin)
            release = released(project)
        migrate()
        return release

    return build


@pytest.mark.parametrize("origin", [OLD_ORIGIN, with_token(SECRET)])
def test_one_that_may_hold_a_secret_cannot_leave(project, lead, built_before, origin):
    release = built_before(origin)
    shown = Visitor(lead, project).get("release", release.pk).text
    assert "may hold a secret" in shown and 'name="dataset"' not in shown
    page = Visitor(lead, project).post("release-download", release.pk, split="public")
    assert (page.status_code, "Make a new release" in page.text, SECRET in page.text) == (422, True, False)
    with pytest.raises(UserError, match=r"handover has origin\.fields\.servers\.itsm\.context"):
        pushing.push(actor=lead, release=release, dataset="acme/tasks")


def test_a_lead_downloads_it_deliberately(project, lead, author, built_before, command, tmp_path):
    release = built_before({"format": "enterpriseops-gym", "fields": {"settings": {"category": "phones"}}})
    path = f"/api/v1/projects/{project.slug}/releases/{release.pk}/download/?unscreened=true"
    for person, status in ((author, 403), (lead, 200)):
        visitor = Visitor(person, project)
        assert ('name="unscreened"' in visitor.get("release", release.pk).text) == (person == lead)
        assert visitor.post("release-download", release.pk, unscreened="on").status_code == status
        assert visitor.client.get(path).status_code == status
    download = ("release", "download", "1.0", "--out", tmp_path / "out")
    assert (command(*download)[0], command(*download, "--unscreened")[0]) == (2, 0)
    table = "tasks/test-00000.parquet"
    assert holding({table: (tmp_path / "out" / table).read_bytes()}, "phones")
    places = "the task handover has origin.fields.settings.category"
    entries = AuditEntry.objects.filter(action="release.downloaded")
    assert [entry.details["acknowledged_unscreened_fields"] for entry in entries] == [places] * 3
    with pytest.raises(UserError, match="cannot be pushed"):
        pushing.push(actor=lead, release=release, dataset="acme/tasks")


@pytest.mark.usefixtures("read_back_migrated")
def test_a_new_release_of_the_same_tasks_is_read_back_and_has_no_secret(project, built_before):
    built_before(OLD_ORIGIN)
    assert holding(files_of(released(project, "1.1", layouts=["enterpriseops-gym"])), SECRET) == []


def test_a_token_that_is_in_its_own_seed_keeps_no_release_back(project, built_before):
    token = find_seed(project, "itsm", "harbourline").rows()["users"][0]["static_token"]
    assert holding(files_of(built_before(with_token(token))), "x-itsm-user-token")
