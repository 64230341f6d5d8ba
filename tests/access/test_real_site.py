"""Against `goldsmith serve`, set up for a loopback OpenID provider and a proxy on this machine."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.access.openid_provider import Provider
from tests.access.openid_site import Browser, invitation, site_with
from tests.site import PASSWORD


@pytest.fixture(scope="module")
def site(sites):
    with site_with(Provider(), sites) as site:
        yield site


def arrive(site, email, *, subject=None, verified=True, browser=None):
    site.provider.claims = {"sub": subject or email, "email": email, "email_verified": verified, "name": "Some One"}
    browser = browser or Browser(site)
    browser.page = browser.get(re.search(r'href="(/sign-in/oidc[^"]*)', browser.get("/sign-in?next=/tokens").text)[1])
    return browser


def test_a_verified_address_at_a_listed_domain_gets_an_account_in_no_project(site):
    browser = arrive(site, "Sam@staff.example")
    assert (browser.email, browser.page.url) == ("sam@staff.example", f"{site.url}/tokens")
    assert browser.get("/p/samples/").status_code == 404


def test_only_a_verified_address_links_to_an_account_and_only_once(site):
    refused = arrive(site, "amir@example.com", verified=False)
    assert (refused.email, "has not verified" in refused.page.text) == (None, True)
    assert arrive(site, "new@staff.example", verified="false").email is None
    assert arrive(site, "amir@example.com", subject="7").email == "amir@example.com"
    assert arrive(site, "renamed@example.com", subject="7").email == "amir@example.com"
    assert arrive(site, "amir@example.com", subject="8").email is None


def test_anyone_else_needs_an_invitation(site):
    assert "has no account here" in arrive(site, "guest@notstaff.example").page.text
    browser = Browser(site)
    browser.get(invitation(site))
    assert arrive(site, "guest@notstaff.example", browser=browser).get("/p/samples/").status_code == 200


def test_an_invitation_does_not_let_in_an_address_that_the_provider_calls_unverified(site):
    browser = Browser(site)
    browser.get(invitation(site))
    assert arrive(site, "doubted@notstaff.example", verified=False, browser=browser).email is None


def test_whoever_typed_another_persons_address_loses_the_account_to_its_owner(site):
    squatter = Browser(site)
    squatter.submit(invitation(site), name="Not Pat", email="pat@staff.example", password=PASSWORD)
    assert squatter.email == "pat@staff.example"
    assert arrive(site, "pat@staff.example").email == "pat@staff.example"
    assert squatter.email is None


def test_a_deactivated_person_cannot_come_back_through_the_provider(site):
    person = arrive(site, "leaver@staff.example").get("/api/v1/me/").json()["id"]
    site.admin.submit(f"/people/{person}", change="deactivate")
    again = arrive(site, "leaver@staff.example")
    assert (again.email, "deactivated" in again.page.text) == (None, True)


def test_an_answer_for_another_client_or_another_browser_is_refused(site, monkeypatch):
    assert "did not sign you in" in Browser(site).get("/sign-in/oidc/callback?code=x&state=y").text
    monkeypatch.setattr(site.provider, "audience", "another")
    refused = arrive(site, "sam@staff.example", subject="9")
    assert (refused.email, "did not sign you in" in refused.page.text) == (None, True)


def test_the_server_passes_on_what_a_proxy_says_of_the_client(site):
    browser = Browser(site)
    browser.headers["X-Forwarded-For"] = "192.0.2.7"
    browser.submit("/sign-in", login="amir@example.com", password=PASSWORD)
    assert browser.get("/api/v1/audit/").json()["results"][0]["entry"]["details"]["client"] == "192.0.2.7"


def test_the_script_in_the_docs_creates_validates_and_exports_a_task(site, tmp_path):
    page = (Path(__file__).parents[2] / "docs/developers/api.md").read_text()
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    token = re.search(r"gsm_[\w-]+", site.admin.submit("/tokens", name="Docs").text)[0]
    environment = site.environment | {"SITE": site.url, "TOKEN": token}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout == "The verifiers match this gold: True\n", ran.stderr
    with zipfile.ZipFile(tmp_path / "handover.zip") as export:
        assert any(b"Noor Haddad" in export.read(name) for name in export.namelist() if "tasks" in name)


def test_grading_loads_nothing_of_the_api_or_of_openid_connect(site, tmp_path):
    (tmp_path / "runs.jsonl").write_text('{"id": "idle", "task": "sample-escalate", "calls": []}')
    graded = site.run("grade", tmp_path / "runs.jsonl", "--project", "samples", PYTHONVERBOSE="1")
    imported = set(re.findall(r"^import '([\w.]+)'", graded.stderr, re.MULTILINE))
    assert "idle" in graded.stdout
    assert "core.models" in imported
    assert not imported & {"rest_framework", "drf_spectacular", "allauth.socialaccount", "requests", "jwt", "oauthlib"}
