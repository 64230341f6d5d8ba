"""What holds for every page."""

import re
from pathlib import Path

import pytest
from django.template import engines
from django.test import Client

from core import navigation, views

ROOT = Path(__file__).resolve().parents[2]
HTMX = {"HX-Request": "true"}


def templates():
    return {str(path.relative_to(ROOT)): path.read_text() for path in (ROOT / "templates").rglob("*.html")}


def test_a_visitor_is_sent_to_sign_in_but_htmx_gets_401(client, lead):
    assert client.get("/projects").url == "/sign-in?next=/projects"
    assert client.get("/projects", headers=HTMX).status_code == 401


def test_a_post_without_the_csrf_token_changes_nothing(admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin)
    response = client.post("/projects/new", {"name": "HR"})
    assert response.status_code == 403
    assert "Nothing was changed" in response.text
    assert not admin.memberships.exists()


def test_a_user_error_is_plain_text_for_htmx_and_a_page_otherwise(client, lead):
    client.force_login(lead)
    address = f"/p/helpdesk/members/{lead.pk}"
    response = client.post(address, {"role": "x"}, headers=HTMX)
    assert (response.status_code, response["Content-Type"]) == (422, "text/plain; charset=utf-8")
    assert response.text.startswith("Choose one of these roles")
    assert f"<p>{response.text}</p>" in client.post(address, {"role": "x"}).text


def test_a_bug_gets_a_friendly_page_with_no_details(lead, monkeypatch):
    monkeypatch.setattr(views, "visible_projects", lambda user: 1 / 0)
    client = Client(raise_request_exception=False)
    client.force_login(lead)
    response = client.get("/projects")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "ZeroDivision" not in response.text


def test_an_unknown_host_name_is_told_what_to_set(client):
    response = client.get("/sign-in", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400
    assert "GOLDSMITH_ALLOWED_HOSTS" in response.text


def test_too_large_a_form_is_refused(client, admin, settings):
    client.force_login(admin)
    response = client.post("/projects/new", {"name": "x" * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)})
    assert response.status_code == 400
    assert "smaller parts" in response.text


def test_the_security_policy_is_strict(client, lead):
    policy = client.get("/sign-in")["Content-Security-Policy"]
    assert "script-src 'self'; style-src 'self';" in policy
    assert "unsafe" not in policy


def test_names_stay_text(client, lead):
    lead.name = "<b>Lena</b>"
    lead.save()
    client.force_login(lead)
    page = client.get("/p/helpdesk/members").text
    assert "&lt;b&gt;Lena" in page
    assert "<b>Lena" not in page


@pytest.mark.parametrize("blocked", [r'\sstyle="', r"\shx-on", r"\son(click|change|input|submit|load)=", r"<style"])
def test_no_template_has_what_the_security_policy_blocks(blocked):
    assert [name for name, text in templates().items() if re.search(blocked, text)] == []


def test_every_icon_in_a_template_is_in_the_sprite():
    drawn = set(re.findall(r'<symbol id="([\w-]+)"', (ROOT / "static/vendor/icons.svg").read_text()))
    used = {name for text in templates().values() for name in re.findall(r'\bicon\("([\w-]+)"', text)}
    in_menus = {page.icon for page in navigation.PAGES if page.icon}
    assert used and in_menus
    assert (used | in_menus) - drawn == set()


def test_every_template_compiles_and_calls_only_filters_that_exist():
    engine = engines["jinja2"].env
    names = engine.list_templates(extensions=["html"])
    assert len([engine.get_template(name) for name in names]) > 100
