"""A POST that arrives again is done once, and one that is meant twice is done twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from authoring.models import Task
from core import repeats
from core.accounts import invitations
from core.accounts.tokens import make_token
from core.jobs import workers
from core.models import ApiToken, AuditEntry, Invitation, Project, SentForm, User
from programme.models import Target
from tests.forms import form_in, opened, signed_in
from tests.programme import programme

TARGETS = "/p/helpdesk/targets/"
TOKEN = re.compile(r"gsm_[\w-]+")


def later(monkeypatch, **time):
    then = timezone.now() + timedelta(**time)
    monkeypatch.setattr(timezone, "now", lambda: then)


def pressed(client, address, key, **data):
    return client.post(address, data, headers={"HX-Request": "true", "Idempotency-Key": key})


@pytest.mark.parametrize(
    ("route", "typed", "made"),
    [
        ("targets", {"count": 5}, Target),
        ("invitations", {}, Invitation),
        ("new-task", {"title": "Reset a password"}, Task),
        ("tokens", {"name": "Nightly"}, ApiToken),
        ("new-project", {"name": "Payroll"}, Project),
        ("people", {"name": "Nia New", "email": "nia@example.com"}, User),
    ],
)
def test_a_form_sent_twice_makes_one_thing_and_gets_one_answer(admin, project, route, typed, made):
    address = reverse(route, args=[project.slug] if made in (Target, Invitation, Task) else [])
    form, before = opened(admin, address), made.objects.count()
    first, second = form.send(**typed), form.send(**typed)
    assert made.objects.count() == before + 1
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    assert second.content == first.content


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_make_one_token_and_all_show_it(author):
    form, together = opened(author, reverse("tokens")), Barrier(4)

    def send(client):
        with closing(connection):
            together.wait()
            return TOKEN.search(replace(form, client=client).send(name="Nightly").text)[0]

    with ThreadPoolExecutor(4) as pool:
        shown = set(pool.map(send, [signed_in(author) for _ in range(4)]))
    assert (len(shown), ApiToken.objects.count()) == (1, 1)


def test_a_reload_makes_no_token_and_says_so(author, monkeypatch):
    form = opened(author, reverse("tokens"))
    form.send(name="Nightly")
    later(monkeypatch, days=3)
    repeats.forget_old()
    reloaded = form.send(name="Nightly", follow=True)
    assert "was not done again" in reloaded.text and not TOKEN.search(reloaded.text)
    assert ApiToken.objects.count() == 1


def test_what_is_meant_twice_is_done_twice(author):
    form = opened(author, reverse("tokens"))
    form_in(form.send(name="Nightly")).send(name="Nightly")
    form.send(name="Weekly")  # After Back, with other values.
    assert sorted(ApiToken.objects.values_list("name", flat=True)) == ["Nightly", "Nightly", "Weekly"]


def test_a_key_is_its_senders_alone(author, lead):
    form = opened(author, reverse("tokens"))
    theirs = replace(form, client=signed_in(lead))
    assert TOKEN.search(form.send(name="Nightly").text)[0] != TOKEN.search(theirs.send(name="Nightly").text)[0]


def test_nothing_readable_is_kept_and_the_worker_clears_it(author, monkeypatch):
    form = opened(author, reverse("tokens"))
    token = TOKEN.search(form.send(name="Nightly").text)[0]
    kept = SentForm.objects.get()
    stored = kept.digest.encode() + bytes(kept.answer) + bytes(kept.landing)
    assert token.encode() not in stored and form.fields["form_key"][0].encode() not in stored
    later(monkeypatch, minutes=1)
    workers.beat("Worker", [])
    assert SentForm.objects.get().answer is None
    later(monkeypatch, days=31)
    workers.beat("Worker", [])
    assert not SentForm.objects.exists()


def test_what_was_refused_can_be_sent_again(admin, lead, project):
    form = opened(lead, reverse("members", args=[project.slug]))
    assert "Nobody has an account" in form.send(email="nia@example.com").text
    nia = User.objects.create(name="Nia New", email="nia@example.com")
    form.send(email="nia@example.com")
    assert project.memberships.filter(user=nia).exists()


def test_joining_twice_signs_the_newcomer_in(lead, project):
    _, link = invitations.invite(actor=lead, project=project, role="author", days=1, places=1)
    form = form_in(Client().get(link))
    typed = {"name": "Nia New", "email": "nia@example.com", "password": "a long enough one"}
    form.send(**typed)
    second = replace(form, client=Client()).send(**typed, follow=True)  # The browser dropped the first answer.
    assert second.status_code == 200 and second.wsgi_request.user.email == "nia@example.com"


def test_a_password_link_asked_for_twice_is_made_once(admin, author):
    form = opened(admin, reverse("people"), reverse("change-person", args=[author.pk]))
    form.action = reverse("password-link", args=[author.pk])
    form.send(), form.send()
    assert AuditEntry.objects.filter(action="password.link_made").count() == 1


def test_htmx_sends_its_key_as_a_header(author, project, monkeypatch):
    task, client = programme.submitted(author, project), signed_in(author)
    address = reverse("task-duplicate", args=[task.pk])
    first, again, meant = (pressed(client, address, key, version=task.version) for key in ("one", "one", "two"))
    assert first["HX-Redirect"] == again["HX-Redirect"] != meant["HX-Redirect"]
    later(monkeypatch, hours=1)
    assert "not done again" in pressed(client, address, "one", version=task.version).text
    assert Task.objects.count() == 3


def test_a_repeat_of_what_never_finished_is_not_done(lead, monkeypatch):
    form = opened(lead, TARGETS)
    form.send(count=5)
    SentForm.objects.update(landing=None, answer=None)
    monkeypatch.setattr(repeats, "WAIT_SECONDS", 0.1)
    again = form.send(count=5)
    assert (again.status_code, "was interrupted" in again.text, Target.objects.count()) == (429, True, 1)


def test_an_upload_is_a_repeat_only_with_the_same_contents(lead, project):
    form = opened(lead, reverse("import", args=[project.slug]))
    task = programme.submitted(lead, project).spec
    for name in ("first", "first", "other"):
        form.send(
            files=SimpleUploadedFile("task.json", task.model_copy(update={"id": name}).model_dump_json().encode())
        )
    assert SentForm.objects.count() == 2


def test_the_api_does_a_request_with_a_key_once(lead, project):
    def script(user):
        return Client(headers={"Authorization": f"Bearer {make_token(actor=user, name='Script')}"})

    def add(**headers):
        return client.post("/api/v1/projects/helpdesk/targets/", {"count": 5}, "application/json", headers=headers)

    client = script(lead)
    first, again = add(Idempotency_Key="one"), add(Idempotency_Key="one")
    assert (again.status_code, again.json(), Target.objects.count()) == (201, first.json(), 1)
    assert len({answer.json()["id"] for answer in (first, add(Idempotency_Key="two"), add(), add())}) == 4
    lead.api_tokens.all().delete()
    assert add(Idempotency_Key="one").status_code == 401


def test_the_api_makes_one_world_of_an_upload_with_a_key(lead, project):
    client = signed_in(lead)
    for _ in range(2):
        upload = {"files": SimpleUploadedFile("desks.sql", b"CREATE TABLE desk (id INTEGER PRIMARY KEY, name TEXT);")}
        made = client.post("/api/v1/projects/helpdesk/own-worlds/?title=Desks", upload, headers={repeats.HEADER: "one"})
        assert made.status_code == 201
    assert project.worlds.count() == 1
