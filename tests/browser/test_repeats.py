"""Double clicks, reloads and lost answers."""

from playwright.sync_api import expect

from tests.browser.workbench import go_to, pick_tool, wait_until_saved


def open_targets(page):
    page.goto(f"/p/{page.url.split('/')[4]}/targets/")
    return page.get_by_role("button", name="Remove")


def second_click(page, button):
    """The second half of a double click, on a page that was quick enough to be drawn again by then."""
    button.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_double_click_makes_one_target_and_removes_one(page):
    targets = open_targets(page)
    for count in (1, 2):
        page.get_by_label("Number of tasks").fill("5")
        page.get_by_label("Tag").fill(f"Tag {count}")
        page.get_by_role("button", name="Add the target").dblclick()
        expect(targets).to_have_count(count)
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        targets.first.click()
    second_click(page, targets.first)
    page.reload()
    expect(targets).to_have_count(1)


def test_a_reload_makes_no_second_token_and_the_form_does(page):
    page.goto("/tokens")
    for count in (1, 2):
        page.get_by_label("Name").fill("Nightly")
        with page.expect_navigation():
            page.get_by_role("button", name="Make a token").click()
        page.reload()
        expect(page.get_by_role("button", name="Revoke Nightly")).to_have_count(count)


def test_a_press_whose_answer_was_lost_can_be_made_again(page):
    tasks = page.url
    page.get_by_role("link", name="Escalate the crane outage").click()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/duplicate*/**", lose_the_answer, times=1)
    page.locator("#more summary").click()
    page.get_by_role("button", name="Duplicate").click()
    expect(page.get_by_text("Goldsmith cannot be reached")).to_be_visible()
    page.locator("#more summary").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Duplicate").click()
    page.goto(tasks)
    expect(page.get_by_role("link", name="Escalate the crane outage")).to_have_count(2)


def test_the_same_call_can_be_recorded_again_and_a_double_click_records_it_once(page):
    page.get_by_role("link", name="Escalate the crane outage").click()
    go_to(page, "gold")
    heading = page.locator("#composer-title")
    first = int(heading.inner_text().split()[-1])
    for done in (1, 2):
        pick_tool(page, "List incidents")
        page.locator("#run").dblclick()
        expect(heading).to_have_text(f"Step {first + done}")
        wait_until_saved(page)
    page.reload()
    expect(heading).to_have_text(f"Step {first + 2}")
