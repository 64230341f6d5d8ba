import pytest
from playwright.sync_api import expect

from authoring.samples import sample_tasks
from tests.browser.workbench import go_to, new_task, pick_tool


def test_a_step_is_recorded_and_undone_by_keyboard_alone(page):
    page.get_by_role("link", name="Weak sample").press("Enter")
    page.wait_for_url("**/request/")
    page.keyboard.press("3")
    page.wait_for_url("**/gold/")
    steps = page.locator(".steps-list > li")
    recorded = steps.count()
    page.keyboard.press("/")
    page.keyboard.type("user using name")
    page.keyboard.press("Enter")
    expect(page.get_by_label("First name")).to_be_focused()
    page.keyboard.type("Noor")
    page.keyboard.press("Tab")
    page.keyboard.type("Haddad")
    page.keyboard.press("Control+Enter")
    expect(steps.last).to_contain_text("noor.haddad@")
    expect(page.get_by_role("combobox", name="Tool").first).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Control+z")
    expect(steps).to_have_count(recorded)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Keyboard shortcuts")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_task_page_has_no_serious_accessibility_finding(page, assert_accessible, theme):
    page.emulate_media(color_scheme=theme)
    page.reload()
    assert_accessible(page)
    page.get_by_role("link", name="Resolve the right label printer").click()
    page.wait_for_url("**/request/")
    assert_accessible(page)
    go_to(page, "gold")
    page.locator(".step-answer > summary").first.click()
    pick_tool(page, "Send notification")
    assert_accessible(page)
    go_to(page, "submit")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.get_by_text("waiting for a reviewer")).to_be_visible()
    assert_accessible(page)
    go_to(page, "review")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_a_long_title_is_whole_and_the_rarer_actions_are_under_more(page):
    title = "Hand the gate pass incident to Noor Haddad at the Service Desk, and tell the caller who has it now"
    new_task(page, title)
    assert page.locator("#task-title").evaluate("title => title.scrollWidth <= title.clientWidth")
    expect(page.get_by_role("button", name="Duplicate")).to_be_hidden()
    original = page.url
    page.locator("#more summary").press("Enter")
    page.get_by_role("button", name="Duplicate").press("Enter")
    expect(page).not_to_have_url(original)


def test_run_is_in_view_however_long_the_form_is(page):
    page.get_by_role("link", name="Weak sample").click()
    page.wait_for_url("**/request/")
    go_to(page, "gold")
    pick_tool(page, "List incidents")
    expect(page.locator("#run")).to_be_in_viewport(ratio=1)


def test_findings_and_similar_tasks_follow_typing_in_one_request_that_is_made_again_if_need_be(page):
    page.get_by_role("link", name="Weak sample").click()
    page.wait_for_url("**/request/")
    expect(page.locator("#stage-verifiers")).to_contain_text("to look at")
    asked = []

    def busy_at_first(route):
        asked.append(route.request.url.partition("?")[2])
        route.fulfill(status=204, headers={"HX-Trigger": "ask-again"}) if len(asked) == 1 else route.continue_()

    page.route("**/progress/*", busy_at_first)
    page.locator("#request").fill(next(task.request for task in sample_tasks() if task.id == "sample-escalate"))
    expect(page.locator("#similar")).to_contain_text("Escalate the crane outage")
    assert asked == ["section=request&live=findings&live=similar"] * 2

    go_to(page, "gold")
    findings = page.locator("#findings .finding")
    expect(findings.first).to_be_visible()
    assert len(asked) == 2
    page.get_by_role("button", name="Delete step 1").click()
    expect(page.locator(".steps-list > li")).to_have_count(1)
    expect(findings.first).to_be_visible()
    assert asked[2:] == ["section=gold&live=findings"]
