import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.models import AuditEntry, Project
from tests.publishing.examples import as_bytes, bring, goldsmith_task, seed
from tests.publishing.releases.making import approve

IMPORT, EXPORT = "/p/helpdesk/import/", "/p/helpdesk/export/"


def upload(client, files):
    return client.post(IMPORT, {"files": [SimpleUploadedFile(name, as_bytes(data)) for name, data in files.items()]})


def downloaded(response):
    return zipfile.ZipFile(io.BytesIO(response.getvalue()))


@pytest.fixture
def two_tasks(project):
    bring(project, {"t.json": [goldsmith_task(id="a"), goldsmith_task(id="b", tools=[])], "orchard.json": seed()})


def test_an_upload_links_to_its_tasks_and_says_what_waits(client, project, author):
    client.force_login(author)
    page = upload(client, {"t.json": goldsmith_task(title="<b>Phone</b>")}).text
    assert f'href="{reverse("task", args=[project.tasks.get().pk])}">&lt;b&gt;Phone' in page
    assert "waits for the seed “orchard”" in page
    assert "now have it" in upload(client, {"orchard.json": seed()}).text
    assert "All of this was already here" in upload(client, {"orchard.json": seed()}).text


def test_a_seeds_rows_are_counted_with_a_thousands_separator(client, project, author):
    client.force_login(author)
    roles = [{"role_id": f"ROLE_{number:04}", "name": f"role {number}"} for number in range(1200)]
    assert "1,200 rows" in upload(client, {"roles.json": {"role": roles, "incident": []}}).text


def test_a_broken_upload_is_explained_on_the_page(client, project, author):
    client.force_login(author)
    response = upload(client, {"good.json": goldsmith_task(), "bad.json": "{\n<script>"})
    assert (response.status_code, project.tasks.count()) == (422, 0)
    assert "bad.json, line 2, column 1" in response.text
    assert "<script>" not in response.text


def test_what_a_variant_loses_is_listed_under_its_task(client, project, author):
    varied = goldsmith_task(parameters={"phone": "0199"}, variants=[{"name": "Other", "values": {"phone": "0188"}}])
    bring(project, {"t.json": varied, "orchard.json": seed()})
    client.force_login(author)
    losses = client.get(EXPORT + "losses/", {"layout": "chat", "drafts": "on"}).context["losses"]
    assert [some.tasks for _, some in losses["Graded differently"]] == [[project.tasks.get()]]


def test_a_viewer_may_export_but_not_import_and_an_outsider_neither(client, two_tasks, viewer, outsider):
    choices = {"layout": "goldsmith", "drafts": "on"}

    def statuses():
        responses = [client.get(IMPORT), upload(client, {"t.json": goldsmith_task()}), client.get(EXPORT)]
        responses += [client.get(EXPORT + "losses/", choices), client.post(EXPORT + "download/", choices)]
        return [response.status_code for response in responses]

    assert statuses() == [302] * 5
    client.force_login(outsider)
    assert statuses() == [404] * 5
    client.force_login(viewer)
    assert statuses() == [403, 403, 200, 200, 200]
    assert AuditEntry.objects.get(action="export.made").actor == viewer


def test_drafts_are_offered_while_nothing_is_approved(client, project, two_tasks, reviewer):
    client.force_login(reviewer)
    page = client.get(EXPORT).text
    assert "Nothing is approved yet" in page
    assert 'name="drafts" checked' in page
    approve(reviewer, project.tasks.get(key="a"))
    page = client.get(EXPORT).text
    assert "1 approved</strong> and 1 draft." in page
    assert 'name="drafts" checked' not in page
    archive = downloaded(client.post(EXPORT + "download/", {"layout": "goldsmith"}))
    assert [task["id"] for task in json.loads(archive.read("tasks.json"))] == ["a"]
    assert "unreviewed-tasks.json" not in archive.namelist()


def test_losses_are_shown_before_the_download(client, two_tasks, author):
    client.force_login(author)
    assert "offered every tool" in client.get(EXPORT + "losses/?layout=enterprise-worlds&drafts=on").text
    assert "Nothing is lost" in client.get(EXPORT + "losses/?layout=goldsmith&drafts=on").text
    assert "nothing to download" in client.get(EXPORT + "losses/?layout=goldsmith").text


def test_one_task_can_be_exported_but_only_from_its_own_project(client, project, two_tasks, admin):
    client.force_login(admin)
    pk = project.tasks.get(key="b").pk
    response = client.post(EXPORT + "download/", {"layout": "goldsmith", "drafts": "on", "task": pk})
    assert "helpdesk-goldsmith-unreviewed.zip" in response["Content-Disposition"]
    assert [task["id"] for task in json.loads(downloaded(response).read("unreviewed-tasks.json"))] == ["b"]
    Project.objects.create(slug="other", name="Other")
    for address in (f"/p/other/export/?task={pk}", EXPORT + "?task=abc", EXPORT + "?task=" + "9" * 30):
        assert client.get(address).status_code == 404


def chosen_layout(response):
    return re.findall(r'name="layout" value="([^"]+)" checked', response.text)


@pytest.fixture
def hr_task(project):
    worlds = [{"world": "hr", "seed": "larkspur", "user": "10"}]
    gold = [{"name": "update_hr_case", "arguments": {"hr_case_id": 29, "assigned_to": "Erin Doyle"}}]
    bring(project, {"t.json": goldsmith_task(id="hr", worlds=worlds, gold=gold)})
    return project.tasks.get(key="hr")


def test_the_page_starts_on_a_layout_that_carries_the_tasks(client, project, two_tasks, hr_task, author):
    client.force_login(author)
    assert chosen_layout(client.get(EXPORT, {"task": project.tasks.get(key="a").pk})) == ["enterprise-worlds"]
    assert chosen_layout(client.get(EXPORT)) == ["enterpriseops-gym"]
    [layout] = chosen_layout(client.get(EXPORT, {"task": hr_task.pk}))
    assert client.post(EXPORT + "download/", {"layout": layout, "drafts": "on", "task": hr_task.pk}).status_code == 200


def test_a_task_of_several_worlds_starts_on_a_layout_that_carries_it(client, project, author):
    client.force_login(author)
    client.post(IMPORT, {"samples": "tasks_across_worlds"})
    [layout] = chosen_layout(client.get(EXPORT))
    export = client.get(EXPORT + "losses/", {"layout": layout, "drafts": "on"}).context["export"]
    assert export.total and not export.left_out


def test_a_refused_download_comes_back_to_the_choices(client, two_tasks, hr_task, author):
    client.force_login(author)
    choices = {"layout": "enterprise-worlds", "drafts": "on", "task": hr_task.pk}
    assert "data-refused" in client.get(EXPORT + "losses/", choices).text
    response = client.post(EXPORT + "download/", choices)
    assert (response.status_code, chosen_layout(response)) == (422, ["enterprise-worlds"])
    assert "ITSM world alone" in response.text and f'name="task" value="{hr_task.pk}"' in response.text


def test_a_chosen_task_that_was_archived_meanwhile_is_not_dropped_in_silence(client, project, two_tasks, author):
    client.force_login(author)
    a, b = project.tasks.order_by("key")
    project.tasks.filter(pk=b.pk).update(archived_at=b.updated_at)
    response = client.post(EXPORT + "download/", {"layout": "goldsmith", "drafts": "on", "task": [a.pk, b.pk]})
    assert (response.status_code, "was archived" in response.text) == (422, True)
    assert re.findall(r'name="task" value="(\d+)"', response.text) == [str(a.pk)]
