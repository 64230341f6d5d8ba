"""What an author typed outlives a change of mind."""

from playwright.sync_api import expect

from tests.browser.test_saving import open_sample
from tests.browser.workbench import fill_step, go_to, pick_tool, wait_until_saved


def test_a_conversations_facts_outlive_a_single_request_and_a_reload(page):
    open_sample(page)
    page.get_by_label("A conversation").check()
    page.get_by_label("About").fill("laptop")
    page.get_by_label("They say").fill("The grey one")
    page.get_by_label("A single request").check()
    expect(page.get_by_text("are set aside")).to_be_visible()
    wait_until_saved(page)
    page.reload()
    expect(page.get_by_text("are set aside")).to_be_hidden()
    page.get_by_label("A conversation").check()
    wait_until_saved(page)
    page.reload()
    expect(page.get_by_label("They say")).to_have_value("The grey one")


def test_a_half_written_step_outlives_a_look_at_another_tool(page):
    open_sample(page)
    go_to(page, "gold")
    pick_tool(page, "Create incident")
    fill_step(page, {"Short description": "The gate is stuck"})
    pick_tool(page, "Find incident by number")
    pick_tool(page, "Create incident")
    expect(page.locator("#step-form").get_by_label("Short description")).to_have_value("The gate is stuck")


def test_json_typed_earlier_does_not_replace_later_edits_unasked(page):
    request = open_sample(page)
    page.goto(request.replace("/request/", "/json/"))
    box = page.get_by_label("The task file")
    box.fill(box.input_value().replace("{", '{"policy_addition": "Never at night.",', 1))
    page.goto(request)
    page.get_by_label("The expert’s plan").fill("Typed later.")
    wait_until_saved(page)
    page.goto(request.replace("/request/", "/json/"))
    box.press("Control+Enter")
    expect(page.get_by_role("dialog")).to_contain_text("replaces all of these changes")
    page.get_by_role("button", name="Save mine on top").click()
    wait_until_saved(page)
    page.goto(request)
    expect(page.get_by_label("Extra rules")).to_have_value("Never at night.")


def test_typing_that_is_offered_back_shows_the_newer_text_that_it_would_replace(page, add_person):
    colleague, request = add_person("Carla Colleague", "author"), open_sample(page)
    page.route("**/request/", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    page.get_by_label("The expert’s plan").fill("Mine, never sent.")
    page.reload()
    expect(page.get_by_role("button", name="Save it")).to_be_visible()
    expect(page.get_by_text("Saving it replaces")).to_be_hidden()

    colleague.goto(request)
    colleague.get_by_label("The expert’s plan").fill("Carla’s newer plan.")
    wait_until_saved(colleague)
    page.reload()
    expect(page.get_by_label("The expert’s plan")).to_have_value("Mine, never sent.")
    expect(page.get_by_text("Saving it replaces")).to_contain_text("Carla’s newer plan.")
