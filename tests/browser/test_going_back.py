"""Back, reload and a second tab neither lose typing nor pass old text off as saved."""

from playwright.sync_api import expect

from tests.browser.test_saving import open_sample
from tests.browser.workbench import go_to, wait_until_saved


def save_standards(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save the standards").click()


def test_standards_typed_before_going_away_and_back_overwrite_nobody(page):
    tasks, other, questions = page.url, page.context.new_page(), []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    for tab in (page, other):
        tab.goto(f"/p/{tasks.split('/')[4]}/standards/")
    page.get_by_label("Guidelines").click()
    page.get_by_label("Guidelines").fill("Mine")
    other.get_by_label("Guidelines").fill("Theirs")
    save_standards(other)
    page.goto(tasks)
    page.go_back()
    expect(page.get_by_label("Guidelines")).to_have_value("Mine")
    save_standards(page)
    expect(page.get_by_role("alert").filter(has_text="nothing was saved")).to_contain_text("Theirs")
    save_standards(page)
    expect(page.locator("#notices")).to_contain_text("The standards are saved.")
    assert questions == ["beforeunload"]


def test_going_back_shows_the_request_as_it_is_now_and_each_tab_keeps_its_typing(page):
    address, other = open_sample(page), page.context.new_page()
    plan, other_plan = (tab.get_by_label("The expert’s plan") for tab in (page, other))
    plan.fill("First")
    wait_until_saved(page)
    go_to(page, "gold")
    other.goto(address)
    other_plan.fill("Second")
    wait_until_saved(other)
    page.go_back()
    page.wait_for_load_state("networkidle")
    expect(plan).to_have_value("Second", timeout=3000)

    plan.fill("Third")
    wait_until_saved(page)
    other_plan.fill("Held back")
    expect(other.get_by_role("dialog")).to_contain_text("Third")
    plan.fill("Fourth")
    wait_until_saved(page)
    with other.expect_navigation():
        other.get_by_role("button", name="Load the latest").click()
    expect(other_plan).to_have_value("Held back")
    expect(other.get_by_text("Saving it replaces")).to_contain_text("Fourth")
