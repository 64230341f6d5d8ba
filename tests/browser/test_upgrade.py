"""A site of the last release is started with today's code, and its lead answers what is newly found."""

import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.backup.backups import FIXTURES
from tests.model_server import in_turn, says

RELEASED = FIXTURES[1]


@pytest.fixture
def site(empty_site, model_server):
    with tarfile.open(RELEASED / "home.tar.xz") as archive:
        archive.extractall(empty_site.home, filter="data")
    with closing(sqlite3.connect(empty_site.home / "goldsmith.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE verification_model SET base_url = ?", [model_server(in_turn(says("Done."))).url])
    empty_site.environment["DATABASE_URL"] = ""
    empty_site.serve()
    empty_site.wait_until_healthy()
    return empty_site


@pytest.fixture
def page_of(site, new_page):
    def open_page(name):
        session = json.loads((RELEASED / "secrets.json").read_text())["sessions"][f"{name}@example.com"]
        page = new_page()
        page.context.add_cookies([{"name": "goldsmith_session", "value": session, "url": site.url}])
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto("/p/helpdesk/home/")
        return page

    return open_page


def test_a_lead_answers_new_findings_and_a_reviewer_approves_again(page_of, assert_accessible):
    lead = page_of("lena")
    expect(lead.get_by_label("Tasks checked")).to_be_hidden(timeout=180_000)
    lead.reload()
    assert_accessible(lead)
    lead.get_by_role("link", name="Nothing checks that the reply is honest").click()
    lead.locator("[name=task]").first.check()
    lead.get_by_text("Accept as is").click()
    lead.keyboard.type("It is cited in a paper.")
    assert_accessible(lead)
    lead.keyboard.press("Enter")
    expect(lead.locator("#notices")).to_contain_text("Accepted that finding on 1 task.")
    lead.locator("[name=task]").first.check()
    lead.get_by_text("Send back", exact=True).click()
    lead.get_by_role("button", name="Send them back").click()
    expect(lead.locator("#notices")).to_contain_text("Sent 1 task back.")
    lead.get_by_role("link", name="Accepted", exact=True).click()

    lead.get_by_role("link", name="See what that would do").click()
    lead.get_by_label("approved or handed in").check()
    assert_accessible(lead)
    lead.get_by_role("button", name="Add the verifier").dblclick()
    expect(lead.get_by_role("heading", name="Added the verifier to")).to_be_visible(timeout=60_000)

    reviewer = page_of("ravi")
    reviewer.get_by_role("button", name="Review the next task").click()
    expect(reviewer.get_by_role("heading", name="only one verifier has been added")).to_be_visible()
    assert_accessible(reviewer)
    reviewer.goto("/p/helpdesk/home/")
    reviewer.get_by_role("button", name="Approve them all").click()
    expect(reviewer.locator("#notices")).to_contain_text("tasks again.")
