"""Moving a task to a seed version in which the answer to its question is another."""

from playwright.sync_api import expect

from tests.browser.workbench import fill, go_to, new_task, record, wait_until_saved


def test_an_author_sees_the_differences_before_moving(page, assert_accessible):
    home = page.url
    new_task(page, "A question")
    question = page.url
    go_to(page, "request")
    page.locator("#request").fill("How does INC-000002 stand?")
    fill(page.locator("#section"), "Acting user", "Noor Haddad")
    wait_until_saved(page)
    go_to(page, "gold")
    record(page, "Find incident by number", {"Number": "INC-000002"})
    page.get_by_label("Reply to the user").fill("That incident is closed.")
    wait_until_saved(page)

    page.goto(home)
    new_task(page, "Reopening")
    page.locator('#grid tr[data-key="INC_002"] td').nth(2).dblclick()
    page.locator("#cell-editor").get_by_role("button", name="New").click()
    page.get_by_role("link", name="This task’s changes").click()
    page.get_by_role("button", name="Save as a shared seed").click()
    page.get_by_role("button", name="See which tasks would break").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("would be new, not closed. The reply says “closed”.", timeout=60_000)
    page.get_by_role("button", name="Save the new version").click()
    expect(page.locator(".data-seed")).to_contain_text("version 2")

    page.goto(question)
    page.locator(".data-seed").get_by_role("button", name="Change").click()
    dialog.locator("[name=tenant]").last.check()
    expect(dialog.locator("#outlook")).to_contain_text("Step 1 would be refused")
    dialog.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="See what moving would do").click()
    expect(dialog).to_contain_text("The task would not be the same.")
    assert_accessible(page)
    dialog.get_by_role("button", name="Move it anyway").click()
    expect(page.locator(".data-seed")).to_contain_text("version 2")
    go_to(page, "gold")
    expect(page.get_by_label("Reply to the user")).to_have_value("That incident is ⟦check: closed or new⟧.")
