from playwright.sync_api import expect

from tests.browser.workbench import fill, go_to, new_task, record, wait_until_saved


def begin(page, request):
    new_task(page, "Linked values")
    go_to(page, "request")
    page.locator("textarea[name=request]").fill(request)
    fill(page.locator("#section"), "Acting user", "Callum Reid")
    wait_until_saved(page)
    go_to(page, "gold")


def test_numbers_follow_a_move_and_a_broken_step_is_mended(page, assert_accessible):
    begin(page, "Raise incidents for Farah Qureshi: a printer jam, which is urgent, and a scanner fault.")
    for fault in ("Printer jam", "Scanner fault"):
        record(page, "Create incident", {"Caller": "Farah Qureshi", "Short description": fault})
    record(page, "Update incident", {"Incident": "INC-000043", "Work notes": "Urgent"})
    page.get_by_label("Reply to the user").fill("The jam is INC-000043.")
    wait_until_saved(page)

    page.get_by_role("button", name="Move step 2 up").click()
    expect(page.get_by_label("Reply to the user")).to_have_value("The jam is INC-000044.")

    page.get_by_role("button", name="Delete step 2").click()
    expect(page.locator(".step-broken")).to_contain_text("Came from a step that has been deleted")
    expect(page.locator("[data-code=broken_link]")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("button", name="Choose it again").click()
    expect(page.locator("#composer-title")).to_have_text("Edit step 2")
    fill(page.locator("#step-form"), "Incident", "INC-000043")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".step-broken")).to_have_count(0)


def two_incidents(page):
    begin(page, "Raise incidents for Farah Qureshi: a printer jam and a scanner fault.")
    for fault in ("Printer jam", "Scanner fault"):
        record(page, "Create incident", {"Caller": "Farah Qureshi", "Short description": fault})
    return page.get_by_label("Reply to the user")


def test_a_reply_that_is_typed_just_before_a_move_follows_it(page):
    reply = two_incidents(page)
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # The reply waits for a timer before it saves itself.
    reply.fill("The jam is INC-000043.")
    page.get_by_role("button", name="Move step 2 up").click()
    page.clock.resume()

    expect(reply).to_have_value("The jam is INC-000044.")
    wait_until_saved(page)


def test_a_reply_that_is_typed_during_a_move_does_not_overwrite_what_followed(page):
    reply = two_incidents(page)
    reply.fill("The jam is INC-000043.")
    wait_until_saved(page)
    held = []
    page.route("**/gold/step/", lambda route: held.append(route))
    with page.expect_request("**/gold/step/"):
        page.get_by_role("button", name="Move step 2 up").click()
    reply.fill("The jam is INC-000043. Sorry!")
    held[0].continue_()

    expect(page.locator(".restored")).to_contain_text("The jam is INC-000044.")
    expect(reply).to_have_value("The jam is INC-000043. Sorry!")
    expect(page.locator("#save-state")).to_have_text("Not saved")


def test_a_variant_follows_a_person_picked_by_name_and_shows_its_verifiers(page, assert_accessible):
    begin(page, "Please hand INC-000026 to Noor Haddad.")
    record(page, "Find incident by number", {"Number": "INC-000026"})
    record(page, "Get user using name", {"First name": "Noor", "Last name": "Haddad"})
    record(page, "Update incident", {"Incident": "INC-000026", "Assigned to": "Noor Haddad"})
    expect(page.locator(".step-source")).to_have_text(["from step 1", "from step 2"])

    page.locator("#more summary").click()
    page.get_by_role("link", name="Variants").click()
    expect(page.locator("select.tomselected[name=value]")).to_be_attached()
    fill(page.locator("#section"), "A value in this task", "Noor Haddad")
    page.get_by_label("What it is").fill("Person")
    page.get_by_role("button", name="Mark it as a parameter").click()
    expect(page.get_by_role("button", name="Remove the parameter Person")).to_be_visible()
    page.get_by_role("link", name="Add a variant").click()
    page.get_by_label("Name", exact=True).fill("Farah")
    page.get_by_label("Person").fill("Farah Qureshi")
    page.get_by_role("button", name="Save and validate").click()
    page.get_by_text("See its verifiers").click()

    expect(page.locator("article .checks-card").first).to_contain_text("Farah Qureshi")
    assert_accessible(page)
