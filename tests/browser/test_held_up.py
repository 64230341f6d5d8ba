"""A lead sends on a task that nobody can solve, and sees what fewer approvals would approve."""

from playwright.sync_api import expect

from tests.browser.test_programme import submit_tasks


def test_a_lead_moves_a_held_up_task_on(page, site, add_person, assert_accessible, tmp_path):
    page.goto("/p/samples/standards/")
    page.get_by_label("Require a blind solve").check()
    page.get_by_label("Approvals needed").fill("2")
    page.get_by_role("button", name="Save the standards").click()
    submit_tasks(page, site, tmp_path, [{"title": "Handover"}])

    page.get_by_role("link", name="Home").click()
    expect(page.get_by_text("Nobody can solve it blind")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Handover", exact=True).click()
    page.get_by_label("Why does it go without one?").fill("I work alone this week.")
    assert_accessible(page)
    page.get_by_role("button", name="Send it to review").click()
    expect(page.locator("#task-state")).to_have_text("In review")

    reviewer = add_person("Ravi Reviewer")
    reviewer.get_by_role("button", name="Review the next task").click()
    expect(reviewer.get_by_text("I work alone this week.")).to_be_visible()
    reviewer.get_by_role("button", name="Approve").click()
    expect(reviewer.get_by_text("nobody who is left can give")).to_be_visible()

    page.goto("/p/samples/standards/")
    page.get_by_label("Approvals needed").fill("1")
    for _ in range(2):  # Enter saves, but never confirms.
        with page.expect_navigation():
            page.get_by_label("Approvals needed").press("Enter")
        expect(page.get_by_text("1 task would be approved")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save, and change these tasks").click()
    expect(page.locator("#notices")).to_contain_text("The standards are saved.")
    reviewer.goto("/notifications/")
    expect(reviewer.get_by_text("“Handover” is approved with the approvals that it had")).to_be_visible()
