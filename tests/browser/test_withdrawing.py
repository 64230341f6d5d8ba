"""An author and a reviewer on the same task: nothing that one does by a slip costs the other."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_saving import open_sample
from tests.browser.workbench import go_to, wait_until_saved


@pytest.fixture
def reviewing(page, add_person):
    """A reviewer's page, on the review screen of a task that `page` has edited and submitted."""
    theirs = add_person("Ravi Reviewer")
    open_sample(page)
    page.get_by_label("The expert’s plan").fill("Look it up.")
    wait_until_saved(page)
    go_to(page, "submit")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.locator("#task-state")).to_have_text("In review")
    theirs.goto(page.url.replace("/submit/", "/review/"))
    return theirs


def approve(reviewing):
    reviewing.get_by_role("button", name="Approve").click()
    expect(reviewing.locator("#task-state")).to_have_text("Approved")


def test_typing_in_an_approved_task_asks_first_and_keeps_the_typing(page, reviewing, assert_accessible):
    reviewing.keyboard.press("Control+z")
    approve(reviewing)

    go_to(page, "request")
    page.get_by_label("Extra rules").fill("Never at night.")
    expect(page.get_by_role("dialog")).to_contain_text("Ravi Reviewer approved")
    assert_accessible(page)
    page.get_by_role("button", name="Keep the approval").click()
    expect(page.locator("#save-state")).to_contain_text("Not saved")
    page.reload()
    expect(page.locator("#task-state")).to_have_text("Approved")
    expect(page.get_by_label("Extra rules")).to_have_value("Never at night.")

    page.get_by_role("button", name="Save it").click()
    page.get_by_role("button", name="Edit it anyway").click()
    expect(page.locator("#task-state")).to_have_text("Draft")
    expect(page.get_by_text("An edit makes it a draft")).to_be_hidden()
    wait_until_saved(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#task-state")).to_have_text("Approved")

    go_to(page, "gold")
    steps = page.locator(".steps-list > li").count()
    page.get_by_role("button", name="Delete step 1", exact=True).click()
    page.get_by_role("button", name="Edit it anyway").click()
    expect(page.locator(".steps-list > li")).to_have_count(steps - 1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#task-state")).to_have_text("Approved")

    go_to(page, "data")
    cell = page.locator("#grid tbody tr").first.locator("td").nth(1)
    cell.press("Enter")
    page.locator("#cell-editor textarea").fill("Typed in a cell")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Edit it anyway").click(delay=300)
    expect(cell).to_have_text("Typed in a cell")


def test_reply_puts_the_cursor_in_its_box_in_every_section(page, reviewing):
    reviewing.locator(".thread summary").first.click()
    reviewing.keyboard.type("Why this?")
    reviewing.keyboard.press("Control+Enter")
    expect(reviewing.locator(".comment")).to_contain_text("Why this?")

    go_to(page, "gold")
    page.locator(".thread summary", has_text="Reply").click()
    page.keyboard.type("hm, 2 reasons")
    expect(page.locator(".thread textarea:visible")).to_have_value("hm, 2 reasons")
