"""What becomes of a name that is typed and never picked."""

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import field, fill_step, go_to, pick_tool, run


@pytest.fixture
def assignee(page):
    """The last field of a step that is being filled in, with the cursor in it."""
    page.get_by_role("link", name="Weak sample").click()
    page.wait_for_url("**/request/")
    go_to(page, "gold")
    pick_tool(page, "Update incident")
    fill_step(page, {"Incident": "INC-000039"})
    page.get_by_role("button", name="+ Assigned to", exact=True).click()
    box = field(page.locator("#step-form"), "Assigned to")
    box.locator(".ts-control").click()
    return box


def test_a_name_that_fits_one_row_is_taken_on_leaving(page, assignee):
    page.keyboard.type("farah")
    page.keyboard.press("Tab")
    expect(assignee.locator(".item")).to_contain_text("Farah Qureshi")


def test_a_step_waits_for_a_name_that_is_still_being_looked_up(page, assignee):
    steps = page.locator(".steps-list > li")
    recorded = steps.count()
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # The picker's own search waits for a timer.
    page.keyboard.type("Farah Qureshi")
    page.keyboard.press("Control+Enter")
    page.clock.resume()
    expect(steps.nth(recorded)).to_contain_text("Farah Qureshi")


def test_a_name_that_several_rows_share_is_taken_where_the_tool_wants_the_name(page):
    page.get_by_role("link", name="Weak sample").click()
    page.wait_for_url("**/request/")
    go_to(page, "gold")
    pick_tool(page, "Find group by name")
    box = field(page.locator("#step-form"), "Name")
    box.locator(".ts-control").click()
    page.keyboard.type("Service Desk")
    expect(box.locator('.option[data-value="Service Desk"]')).to_contain_text("Harbourline Logistics")
    page.keyboard.press("Tab")
    run(page)
    expect(page.locator(".steps-list > li").last).to_contain_text("Answer: Service Desk")


def test_a_name_that_fits_several_rows_holds_up_the_step(page, assignee):
    steps = page.locator(".steps-list > li")
    recorded = steps.count()
    page.keyboard.type("Santos")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Run").click()
    expect(assignee.get_by_role("alert")).to_contain_text("“Santos” was typed but not picked")
    expect(steps).to_have_count(recorded)
    assignee.locator(".ts-dropdown .option", has_text="Mario Santos").click()
    run(page)
    expect(steps.last).to_contain_text("Mario Santos")
