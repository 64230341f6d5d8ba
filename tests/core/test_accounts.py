import pytest
from django.core.cache import cache

from core.accounts.services import add_person, create_first_account, password_path, setup_path
from core.models import AuditEntry, User
from goldsmith_runtime.errors import UserError
from tests.site import PASSWORD

pytestmark = pytest.mark.django_db

FOUNDER = {"name": "Amir Admin", "email": "Amir@Example.com", "password": PASSWORD}


def test_the_first_visit_says_where_the_setup_link_is(client):
    response = client.get("/", follow=True)
    assert "printed in the terminal" in response.text and "goldsmith setup-link" in response.text
    assert setup_path().split("=")[1] not in response.text


@pytest.mark.parametrize("path", ["/setup", "/setup?token=wrong", "/setup?token=é"])
def test_no_account_is_made_without_the_link(client, path):
    assert "printed in the terminal" in client.post(path, FOUNDER).text
    assert not User.objects.exists()


def test_the_setup_link_makes_one_admin_who_lands_in_a_project(client):
    response = client.post(setup_path(), FOUNDER)
    founder = User.objects.get()
    assert (founder.email, founder.is_admin) == ("amir@example.com", True)
    assert response.url == f"/p/{founder.memberships.get().project.slug}/"

    client.logout()
    client.post(setup_path(), FOUNDER | {"email": "second@example.com"})
    assert User.objects.count() == 1


def test_the_loser_of_a_race_for_the_setup_link_is_refused():
    create_first_account(**FOUNDER)
    with pytest.raises(UserError, match="already been created"):
        create_first_account(**FOUNDER | {"email": "second@example.com"})


def test_a_weak_password_is_refused(client):
    assert "too common" in client.post(setup_path(), FOUNDER | {"password": "password"}).text
    assert not User.objects.exists()


def test_an_admin_adds_a_reviewer_whose_link_is_shown_once(client, admin, project):
    client.force_login(admin)
    fields = {"name": "Noor", "email": "NOOR@example.com", "project": project.slug, "role": "reviewer"}
    link = client.post("/people", fields, follow=True).context["link"]
    assert link.startswith("http://testserver/password/")
    assert "link" not in client.get("/people").context
    assert project.memberships.get(user__email="noor@example.com").role == "reviewer"
    assert AuditEntry.objects.filter(actor=admin, action="person.added", subject="noor@example.com").exists()
    assert "already has an account" in client.post("/people", fields).text


def test_a_password_link_works_once_and_only_for_its_owner(client, lead):
    noor = add_person(actor=None, name="Noor", email="noor@example.com")
    link = password_path(actor=None, user=noor)
    assert client.get(link.replace(f"/{noor.pk}/", f"/{lead.pk}/")).status_code == 422
    client.post(link, {"password": PASSWORD})
    assert client.get("/session").json() == {"signed_in": True}
    assert client.post(link, {"password": "a second good phrase"}).status_code == 422
    noor.refresh_from_db()
    assert noor.check_password(PASSWORD)


def test_only_admins_add_people_or_make_password_links(client, lead, admin):
    client.force_login(lead)
    assert client.get("/people").status_code == 403
    assert client.post("/people", {"name": "N", "email": "n@example.com", "role": "lead"}).status_code == 403
    assert client.post(f"/people/{admin.pk}/password-link").status_code == 403


def test_signing_in_returns_to_the_page_asked_for_but_never_to_another_site(client):
    create_first_account(**FOUNDER)
    fields = {"login": "AMIR@example.com", "password": PASSWORD}
    assert client.post("/sign-in", fields | {"next": "/people"}).url == "/people"
    client.post("/sign-out")
    assert client.post("/sign-in", fields | {"next": "https://example.org/"}).url == "/"


def test_repeated_wrong_passwords_hold_up_the_next_attempt(client):
    create_first_account(**FOUNDER)
    for _ in range(5):
        client.post("/sign-in", {"login": "amir@example.com", "password": "wrong"})
    assert "Too many failed" in client.post("/sign-in", {"login": "amir@example.com", "password": PASSWORD}).text


def test_guesses_at_the_current_password_are_counted_for_every_process(client):
    client.force_login(create_first_account(**FOUNDER))
    new = {"password1": "another good phrase", "password2": "another good phrase"}
    for _ in range(5):
        assert "Too many" not in client.post("/password", new | {"oldpassword": "wrong"}).text
        cache.clear()  # Another process remembers nothing.
    assert "Too many attempts" in client.post("/password", new | {"oldpassword": PASSWORD}).text


def test_sessions_name_the_backend_as_stored_ones_do(client, author):
    client.force_login(author, backend="core.accounts.sessions.Backend")
    assert client.get("/session").json() == {"signed_in": True}
