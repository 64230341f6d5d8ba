from playwright.sync_api import expect

from tests.site import PASSWORD


def test_a_newcomer_joins_by_a_link_and_makes_a_token_and_the_log_shows_it(page, new_page, assert_accessible):
    page.get_by_text("Team", exact=True).click()
    page.get_by_role("link", name="Invitations").click()
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Invitation link").input_value()
    assert_accessible(page)

    newcomer = new_page()
    newcomer.goto(link)
    newcomer.get_by_label("Name").fill("Nia New")
    newcomer.get_by_label("Email").fill("nia@example.com")
    newcomer.get_by_label("Password").fill(PASSWORD)
    assert_accessible(newcomer)
    newcomer.get_by_role("button", name="Create an account and join").click()
    newcomer.locator("summary", has_text="Nia New").click()
    newcomer.get_by_role("link", name="API tokens").click()
    newcomer.get_by_label("Name").fill("Nightly export")
    newcomer.get_by_role("button", name="Make a token").click()
    expect(newcomer.get_by_text("Your new token")).to_be_visible()
    assert_accessible(newcomer)
    newcomer.get_by_role("link", name="API reference").click()
    newcomer.get_by_text("List tasks", exact=True).click()
    expect(newcomer.locator("#list_tasks").get_by_role("link", name="TaskSummary")).to_be_visible()

    page.goto("/audit/")
    expect(page.get_by_text("Nia New joined as reviewer")).to_be_visible()
    assert_accessible(page)
