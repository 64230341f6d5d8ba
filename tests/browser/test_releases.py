import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.hub_server import READER, WRITER, Hub

ROOT = Path(__file__).parents[2]
APPROVE_SAMPLES = """
import django
django.setup()
from authoring.models import Task
from core.models import User
from tests.publishing.releases.making import approve

reviewer = User.objects.create(name="Ravi Reviewer", email="ravi@example.com")
for task in Task.objects.order_by("pk")[:3]:
    approve(reviewer, task)
"""


@pytest.fixture
def hub():
    with Hub() as server:
        yield server


@pytest.fixture
def site(new_site, hub):
    """Whatever the machine has set, this site knows only the stand-in for Hugging Face."""
    others = {name: value for name, value in new_site.environment.items() if not name.startswith(("HF_", "HUGGING"))}
    new_site.environment = {**others, **hub.variables, "HF_HOME": str(new_site.home / "hub"), "NO_PROXY": "127.0.0.1"}
    new_site.serve()
    new_site.wait_until_healthy()
    return new_site


def wait_for_the_reload(page):
    """A job's outcome can show just before it ends, and the page then loads once more."""
    expect(page.get_by_role("progressbar")).to_have_count(0)
    page.wait_for_load_state()


def test_a_lead_builds_downloads_and_publishes_a_release(page, site, hub, assert_accessible, tmp_path):
    page.get_by_role("link", name="Releases").click()
    expect(page.get_by_text("First have a task approved")).to_be_visible()
    subprocess.run([sys.executable, "-c", APPROVE_SAMPLES], env=site.environment, cwd=ROOT, check=True)
    page.reload()
    page.get_by_role("link", name="New release").click()
    page.get_by_label("Version").fill("1.0")
    page.get_by_label("Licence").select_option("cc-by-4.0")
    page.get_by_role("checkbox", name="Harbor").check()
    page.get_by_label("Tier").select_option("adversarial")
    expect(page.get_by_text("1 public task and 0 held out")).to_be_visible()
    page.get_by_label("Tier").select_option("")
    assert_accessible(page)
    page.get_by_role("button", name="Freeze and build").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Every gold passed when read back")).to_be_visible(timeout=120_000)
    wait_for_the_reload(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download public").click()
    download.value.save_as(tmp_path / "release.zip")

    for token, outcome in ((READER, "no permission to write"), (WRITER, "Sent to acme/tasks")):
        if token == WRITER:
            page.get_by_text("It uses the project’s token").click()
        page.get_by_label("Access token").fill(token)
        page.get_by_role("button", name="Save token").click()
        page.get_by_label("Dataset", exact=True).fill("acme/tasks")
        page.get_by_role("button", name="Push").click()
        expect(page.get_by_text(outcome)).to_be_visible(timeout=60_000)
        wait_for_the_reload(page)
    assert_accessible(page)
    archive = zipfile.ZipFile(tmp_path / "release.zip")
    assert {name: archive.read(name) for name in archive.namelist()}.items() < hub.repos["acme/tasks"].files().items()
    assert hub.repos["acme/tasks"].private and WRITER not in page.content() + site.log()


def test_a_lead_holds_a_task_out_and_lifts_that(page, site, assert_accessible):
    subprocess.run([sys.executable, "-c", APPROVE_SAMPLES], env=site.environment, cwd=ROOT, check=True)
    page.get_by_role("link", name="Tasks", exact=True).click()
    row = page.get_by_role("row").filter(has_text="Approved").first
    row.get_by_role("checkbox").check()
    page.get_by_text("Hold out", exact=True).click()
    page.get_by_role("button", name="Hold them out").click()
    page.get_by_label("Split").select_option("held-out")
    expect(page.get_by_role("row").filter(has_text="Held out")).to_have_count(1)
    assert_accessible(page)
    row.get_by_role("link").click()
    page.get_by_role("link", name="Held out", exact=True).click()
    expect(page.get_by_text("held this task out")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Export this task").click()
    expect(page.get_by_text("Held out, and so left out of exports")).to_be_visible()
    page.get_by_label("Include the held-out task").check()
    expect(page.get_by_text("1 is held out, so do not publish it")).to_be_visible()
    page.go_back()
    page.get_by_label("Why may it now be published?").fill("It was picked by mistake")
    page.get_by_role("button", name="Lift the hold").click()
    expect(page.get_by_role("heading", name="Not held out")).to_be_visible()
    page.get_by_role("button", name="Hold this task out").dblclick()
    expect(page.get_by_role("heading", name="Held out", exact=True)).to_be_visible()
    page.get_by_role("link", name="Releases").click()
    page.get_by_role("link", name="New release").click()
    expect(page.get_by_text("2 public tasks and 1 held out")).to_be_visible()
