import pytest
from playwright.sync_api import expect

from tests.site import PASSWORD


def sign_in(page, email, password=PASSWORD):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def open_members(page):
    page.get_by_role("navigation", name="Project").get_by_text("Team").click()
    page.get_by_role("navigation", name="Project").get_by_role("link", name="Members").click()
    expect(page.get_by_role("heading", name="Members")).to_be_visible()


def test_a_new_person_follows_their_link_changes_their_password_and_signs_in_again(add_person):
    ravi = add_person("Ravi Reviewer")
    ravi.locator("summary", has_text="Ravi Reviewer").click()
    ravi.get_by_role("link", name="Change password").click()
    ravi.get_by_label("Current password").fill(PASSWORD)
    ravi.get_by_label("New password", exact=True).fill("another good phrase")
    ravi.get_by_label("New password again").fill("another good phrase")
    ravi.get_by_role("button", name="Change password").click()
    expect(ravi.locator("#notices")).to_contain_text("Password successfully changed")

    ravi.locator("summary", has_text="Ravi Reviewer").click()
    ravi.get_by_role("button", name="Sign out").click()
    sign_in(ravi, "ravi@example.com")
    expect(ravi.get_by_text("do not match an account")).to_be_visible()
    sign_in(ravi, "Ravi@Example.com", "another good phrase")
    expect(ravi.get_by_role("navigation", name="Project")).to_be_visible()


def test_a_page_carries_on_after_an_expired_sign_in_and_a_lost_connection(page, add_person):
    add_person("Ravi Reviewer")
    open_members(page)
    role = page.get_by_label("Role of Ravi Reviewer")
    expired = page.get_by_text("Your sign-in has expired")

    page.context.clear_cookies(name="goldsmith_session")
    role.select_option("author")
    expect(expired).to_be_visible()
    with page.context.expect_page() as tab:
        page.get_by_role("link", name="Sign in again").click()
    sign_in(tab.value, "amir@example.com")
    expect(expired).to_be_hidden()
    role.select_option("viewer")
    expect(page.locator("#notices")).to_contain_text("role is now viewer")

    page.context.set_offline(True)
    role.select_option("lead")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("cannot be reached")).to_be_hidden()

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Remove Ravi Reviewer").click()  # A plain form, whose own token is from before the sign-in.
    expect(page.locator("#notices")).to_contain_text("no longer a member")


def test_a_refusal_appears_as_a_toast(add_person):
    lena = add_person("Lena Lead", role="lead")
    open_members(lena)
    lena.get_by_label("Role of Lena Lead").select_option("viewer")
    expect(lena.locator("#notices")).to_contain_text("You would lose the right to manage this project")


def test_the_theme_follows_the_system_until_one_is_chosen(new_page):
    page = new_page(color_scheme="dark")
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "light")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_account_pages_are_accessible(page, add_person, new_page, assert_accessible, theme):
    add_person("Ravi Reviewer")
    page.emulate_media(color_scheme=theme)
    open_members(page)
    page.locator("summary", has_text="Amir Admin").click()
    assert_accessible(page)
    for path in ["/people", "/projects", "/projects/new", "/password", "/no-such-page"]:
        page.goto(path)
        assert_accessible(page)

    visitor = new_page(color_scheme=theme)
    visitor.goto("/")
    sign_in(visitor, "nobody@example.com")
    expect(visitor.get_by_text("do not match an account")).to_be_visible()
    assert_accessible(visitor)
