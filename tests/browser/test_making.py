"""A world of the team's own, from a workbook to an approved task, with no SQL and no YAML typed."""

from playwright.sync_api import expect

from tests.browser.workbench import fill, go_to, record, wait_until_saved
from tests.worlds.editor.shop import workbook

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()


def make_world(page, look):
    page.get_by_text("Library").click()
    page.get_by_role("link", name="Worlds").click()
    look(page)
    page.get_by_role("link", name="New world").click()
    page.get_by_label("Name").fill("Bike shop")
    page.get_by_label("File", exact=True).set_input_files({"name": "shop.xlsx", "mimeType": XLSX, "buffer": workbook()})
    look(page)
    page.get_by_role("button", name="Make the world").click()
    expect(page.locator(".world-tables tbody tr")).to_have_count(3)
    look(page)


def add_column(page, look):
    page.get_by_role("link", name="Repairs", exact=True).click()
    page.get_by_label("Name of new column").first.fill("Urgency")
    page.get_by_label("Choices of new column").first.fill("Low\nHigh")
    page.get_by_label("Default of new column").first.fill("Middling")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".form-error")).to_contain_text("Its choices are Low, High")
    look(page)
    page.get_by_label("Default of new column").first.fill("Low")
    save(page)


def guard_and_try_a_tool(page, look):
    page.get_by_role("link", name="Tables and tools").click()
    page.get_by_role("link", name="update_repair").click()
    page.get_by_label("What is looked at").select_option(label="Status (before)")
    page.get_by_label("Value").fill("Done")
    page.get_by_label("And say").fill("A finished repair cannot be changed.")
    save(page)
    for repair, outcome in (("Flat battery", "A finished repair cannot"), ("Loose hinge", "changed 1 row")):
        fill(page.locator("#try-form"), "Repair", repair)
        fill(page.locator("#try-form"), "Urgency", "High")
        page.get_by_role("button", name="Run").click()
        expect(page.locator("#tried")).to_contain_text(outcome)
    look(page)


def test_a_lead_makes_a_world_from_a_workbook_and_a_task_in_it_is_approved(page, add_person, assert_accessible):
    reviewer = add_person("Ravi Reviewer")
    make_world(page, assert_accessible)
    add_column(page, assert_accessible)
    guard_and_try_a_tool(page, assert_accessible)
    page.get_by_role("link", name="Policy").click()
    page.get_by_label("The rules").fill("## Repairs\nGive a repair to the mechanic whom the manager names.")
    save(page)
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".making .state")).to_have_text("Version 1")
    assert_accessible(page)

    page.get_by_role("link", name="New task").click()
    page.get_by_label("Title", exact=True).fill("Hand over the hinge")
    page.get_by_role("button", name="Create the task").click()
    go_to(page, "request")
    page.locator("#request").fill("Please give the Loose hinge repair to Omar Reyes, and make its urgency High.")
    fill(page.locator("#section"), "Acting user", "Nora Quill")
    wait_until_saved(page)
    go_to(page, "gold")
    record(page, "List repairs", {"Title": "Loose hinge"})
    record(page, "List staff", {"Name": "Omar Reyes"})
    record(page, "Update repair", {"Repair": "Loose hinge", "Mechanic": "Omar Reyes", "Urgency": "High"})
    page.get_by_label("Reply to the user").fill("The loose hinge is with Omar Reyes, at high urgency.")
    wait_until_saved(page)

    go_to(page, "submit")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.get_by_text("waiting for a reviewer")).to_be_visible()
    go_to(page, "review")
    reviewer.goto(page.url)
    reviewer.get_by_role("button", name="Approve").click()
    expect(reviewer.locator("#task-state")).to_have_text("Approved")
