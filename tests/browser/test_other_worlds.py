from playwright.sync_api import expect

from tests.browser.workbench import fill_step, go_to, pick_tool, record, run


def test_an_author_adds_the_hr_samples_and_goes_on_with_one_by_picking_names(page, assert_accessible):
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Sample tasks").select_option(label="Human resources (5 tasks)")
    assert_accessible(page)
    page.get_by_role("button", name="Add sample tasks").click()
    expect(page.get_by_text("5 tasks: 5 new")).to_be_visible()
    page.get_by_role("link", name="Escalate a payroll case").click()
    go_to(page, "gold")

    pick_tool(page, "Create new hr case")
    values = {"Short description": "Check the on-call rota", "Centre of excellence": "Payroll"}
    fill_step(page, values | {"Opened for": "Maya Lindberg", "Assigned to": "Erin Doyle", "Skills needed": "German"})
    run(page)
    record(page, "Send notification", {"HR case": "on-call rota", "Recipient": "Erin Doyle"})

    expect(page.locator(".steps-list > li").nth(10)).to_contain_text("Maya Lindberg")
    expect(page.locator(".steps-list > li").last).to_contain_text("step 11")


def test_an_author_records_an_event_with_its_nested_times(page):
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Sample tasks").select_option(label="Calendar (5 tasks)")
    page.get_by_role("button", name="Add sample tasks").click()
    page.get_by_role("link", name="Book a meeting and a room across time zones").click()
    go_to(page, "gold")

    pick_tool(page, "Create event")
    fill_step(page, {"Calendar": "Birch Room"})
    page.locator("[name$='start.dateTime']").fill("2026-03-05T09:00:00")
    page.locator("[name$='end.dateTime']").fill("2026-03-05T10:00:00")
    run(page)

    expect(page.locator(".steps-list > li")).to_have_count(9)
    expect(page.locator(".steps-list > li").last).to_contain_text("Birch Room")
