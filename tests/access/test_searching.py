import pytest
from django.urls import reverse

from core.projects import set_role
from programme.targets.services import add_target
from tests.forms import signed_in
from tests.programme.programme import member, written


def actions_found(lead, text):
    lines = signed_in(lead).get("/api/v1/projects/helpdesk/audit/", {"q": text}).json()["results"]
    return sorted(line["entry"]["action"] for line in lines)


@pytest.mark.parametrize("text", ["Dvořák", "DVOŘÁK", "dvorak", "Dvor\u030ca\u0301k", "dvorak soren"])
def test_the_audit_log_is_searched_by_the_names_of_those_who_act_and_are_acted_on(lead, project, text):
    person = member(project, "Søren Dvořák")
    set_role(actor=lead, project=project, user=person, role="author")
    add_target(actor=lead, project=project, count=1, people=[person])
    written(person, project)
    assert actions_found(lead, text) == ["member.role_set", "target.assigned", "task.created"]


@pytest.mark.parametrize("text", ["école", "ECOLE", "strasse", "STRAßE", "принтер", "(a+b)", "人事"])
def test_a_title_is_found_in_any_case_and_with_or_without_accents(lead, project, text):
    written(lead, project, title="École, Große Straße: ПРИНТЕР (a+b) 人事部")
    written(lead, project, key="other", title="Another")
    assert actions_found(lead, text) == ["task.created"]


@pytest.mark.parametrize("text", [".*", "[a-z]", "\\w", "%", "_", "^"])
def test_punctuation_stands_for_itself(lead, project, text):
    written(lead, project)
    assert actions_found(lead, text) == []


def test_people_are_found_without_their_accents(admin, project):
    member(project, "Łucja Émond")
    found = signed_in(admin).get("/api/v1/people/", {"q": "emond lucja"}).json()["results"]
    assert [one["name"] for one in found] == ["Łucja Émond"]


@pytest.mark.parametrize("text", ["dvorak", "DVOŘÁK", "Dvor\u030ca\u0301k strasse", "принтер"])
def test_tasks_are_found_with_or_without_their_accents(lead, project, text):
    written(lead, project, key="wanted", title="Søren Dvořák, Große Straße: ПРИНТЕР")
    written(lead, project, key="other", title="Another")
    found = signed_in(lead).get("/api/v1/projects/helpdesk/tasks/", {"q": text}).json()["results"]
    assert [one["key"] for one in found] == ["wanted"]


@pytest.mark.parametrize("text", ["dvorak", "DVOŘÁK", "soren-", "strasse", "STRAßE", "[ß]"])
def test_a_worlds_rows_are_found_with_or_without_their_accents(lead, project, text):
    task, client = written(lead, project), signed_in(lead)
    rows = f"/api/v1/tasks/{task.pk}/worlds/itsm/tables/users/rows/"
    change = {"version": task.version, "column": "last_name", "value": "Søren-Dvořák-Straße[ß]"}
    assert client.patch(f"{rows}USER_003/", change, "application/json").status_code == 200
    grid = client.get(reverse("task-data", args=[task.pk]), {"table": "users", "q": text}).text
    assert "Søren-Dvořák" in grid and "Aisha" not in grid
    picker = client.get(reverse("task-pick", args=[task.pk]), {"table": "users", "q": text}).json()
    assert [one["text"] for one in picker["options"]] == [f"Noor {change['value']}"]
