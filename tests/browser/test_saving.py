"""Nothing that an author types is lost, and nobody's edit is overwritten unseen."""

from playwright.sync_api import expect

from tests.browser.workbench import fill_step, go_to, pick_tool, wait_until_saved
from tests.site import PASSWORD


def open_sample(page):
    page.get_by_role("link", name="Escalate the crane outage").click()
    page.wait_for_load_state()
    return page.url


def test_a_second_tab_is_told_what_changed_and_keeps_its_typing(page):
    other = page.context.new_page()
    other.goto(open_sample(page))
    page.get_by_label("Extra rules").fill("Never at night.")
    wait_until_saved(page)

    other.get_by_label("The expert’s plan").fill("My plan")
    expect(other.get_by_role("dialog")).to_contain_text("Never at night.")
    other.get_by_role("button", name="Load the latest").click()
    expect(other.get_by_label("Extra rules")).to_have_value("Never at night.")
    expect(other.get_by_label("The expert’s plan")).to_have_value("My plan")
    other.get_by_role("button", name="Save it").click()
    expect(other.get_by_role("button", name="Save it")).to_have_count(0)

    page.get_by_label("Title").fill("Renamed")
    with page.expect_navigation():
        page.get_by_role("button", name="Save mine on top").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Renamed")
    expect(page.get_by_label("The expert’s plan")).to_have_value("My plan")


def test_typing_outlives_a_lost_connection_an_expired_sign_in_and_a_reload(page):
    address = open_sample(page)
    page.context.set_offline(True)
    page.get_by_label("Extra rules").fill("Typed while offline.")
    expect(page.locator("#save-state")).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    wait_until_saved(page)

    page.context.clear_cookies(name="goldsmith_session")
    page.get_by_label("The expert’s plan").fill("Typed while signed out.")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Email").fill("amir@example.com")
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.get_by_role("button", name="Sign in").click()
    wait_until_saved(page)

    page.get_by_label("Title").fill("Left at once")
    go_to(page, "gold")
    pick_tool(page, "Update incident")
    fill_step(page, {"Work notes": "Half a thought"})
    page.reload()
    expect(page.get_by_label("Work notes")).to_have_value("Half a thought")

    page.goto(address)
    expect(page.get_by_label("Extra rules")).to_have_value("Typed while offline.")
    expect(page.get_by_label("The expert’s plan")).to_have_value("Typed while signed out.")
    expect(page.get_by_label("Title")).to_have_value("Left at once")
    expect(page.get_by_role("button", name="Discard it")).to_have_count(0)


def test_an_undo_says_what_it_took_back_and_the_typing_stays_gone(page):
    open_sample(page)
    page.get_by_label("Extra rules").press_sequentially("Never at night.")
    wait_until_saved(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notices")).to_contain_text("Undid: ")
    expect(page.get_by_label("Extra rules")).to_have_value("")
    page.reload()
    expect(page.get_by_label("Extra rules")).to_have_value("")
    expect(page.locator("#notices")).not_to_contain_text("Undid: ")


def test_typing_outlives_a_database_that_is_away_and_a_full_disk(page, browser):
    # In a context of its own, since the fixture's takes these answers for bugs.
    with browser.new_context(storage_state=page.context.storage_state()) as context:
        own = context.new_page()
        own.goto(open_sample(page))
        for status, said in ((503, "Goldsmith cannot be reached"), (507, "The disk is full")):
            answer = {"status": status, "content_type": "text/plain", "body": "The disk is full."}
            own.route("**/request/", lambda route, _, answer=answer: route.fulfill(**answer))
            own.get_by_label("Extra rules").fill(f"Typed during a {status}.")
            expect(own.get_by_text(said)).to_be_visible()
            expect(own.locator("#save-state")).to_contain_text("Not saved yet")
            own.unroute("**/request/")
            wait_until_saved(own)
    page.reload()
    expect(page.get_by_label("Extra rules")).to_have_value("Typed during a 507.")


def test_saved_does_not_show_while_the_reply_is_not(page):
    open_sample(page)
    go_to(page, "gold")
    page.route("**/gold/reply/", lambda route: route.abort())
    page.get_by_label("Reply to the user").fill("Never sent.")
    expect(page.locator("#save-state")).to_contain_text("Not saved yet")
    page.reload()
    expect(page.get_by_label("Reply to the user")).to_have_value("Never sent.")
    expect(page.locator("#save-state")).to_contain_text("Not saved")

    go_to(page, "request")
    page.get_by_label("Title").fill("Renamed")
    expect(page.get_by_role("heading", level=1)).to_have_text("Renamed")
    page.unroute("**/gold/reply/")
    page.get_by_role("link", name="The reply is not saved").click()
    page.get_by_role("button", name="Save it").click()
    wait_until_saved(page)


def test_a_reply_typed_while_a_step_runs_is_saved(page):
    open_sample(page)
    go_to(page, "gold")
    held = []
    page.route("**/gold/step/", lambda route: held.append(route))
    page.get_by_role("button", name="Move step 2 up").click()
    page.get_by_label("Reply to the user").press_sequentially("Typed meanwhile.")
    reply = page.get_by_label("Reply to the user").input_value()
    with page.expect_response("**/gold/reply/"):
        held[0].continue_()
    wait_until_saved(page)
    expect(page.get_by_label("Reply to the user")).to_be_focused()
    page.reload()
    expect(page.get_by_label("Reply to the user")).to_have_value(reply)
    expect(page.get_by_role("button", name="Discard it")).to_have_count(0)


def test_the_mark_follows_typing_that_waits_for_a_button_and_not_a_refused_button(page):
    open_sample(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#notices")).to_contain_text("nothing to undo")
    wait_until_saved(page)
    page.goto(page.url.replace("/request/", "/json/"))
    content = page.get_by_label("The task file").input_value()
    page.get_by_label("The task file").fill("{")
    expect(page.locator("#save-state")).to_contain_text("Not saved")
    page.get_by_label("The task file").fill(content)
    wait_until_saved(page)


def test_typing_on_into_the_conflict_dialog_presses_no_button(page):
    other = page.context.new_page()
    other.goto(open_sample(page))
    page.get_by_label("Extra rules").fill("Never at night.")
    wait_until_saved(page)
    other.get_by_label("The expert’s plan").fill("My")
    expect(other.get_by_role("dialog")).to_be_visible()
    expect(other.locator("button:focus")).to_have_count(0)
    other.keyboard.press("Escape")
    expect(other.get_by_role("button", name="Save it")).to_be_visible()
