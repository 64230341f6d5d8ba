from playwright.sync_api import expect

from tests.browser.workbench import fill, go_to, new_task, wait_until_saved


def wait_for_picker(page, name):
    expect(page.locator(f'select.tomselected[name="{name}"]')).to_be_attached()


def test_an_author_adds_a_world_appends_a_task_and_declares_a_variant(page, assert_accessible):
    new_task(page, "New phone number")
    go_to(page, "data")
    page.get_by_role("button", name="Add a world").click()
    page.get_by_label("World and seed").select_option("hr/larkspur")
    assert_accessible(page)
    page.get_by_role("button", name="Add the world").click()
    expect(page.get_by_role("button", name="Remove hr")).to_be_visible()
    page.get_by_role("link", name="Choose the acting user").click()
    wait_for_picker(page, "user.1")
    page.locator("textarea[name=request]").fill("Tell me the number of Maya Lindberg in HR.")
    fill(page.locator("#section"), "Acting user in itsm", "Noor Haddad")
    fill(page.locator("#section"), "Acting user in hr", "Helena Marsh")
    wait_until_saved(page)

    go_to(page, "gold")
    page.locator("#composer .ts-control").click()
    page.keyboard.type("Get user using name")
    page.locator('.option[data-value="hr__get_user_using_name"]').click()
    page.get_by_label("First name").fill("Maya")
    page.get_by_label("Last name").fill("Lindberg")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".steps-list > li")).to_have_count(1)

    page.locator("#more summary").click()
    page.get_by_role("link", name="Append another task").click()
    wait_for_picker(page, "other")
    fill(page.locator("#section"), "Task to append", "Escalate the crane")
    assert_accessible(page)
    page.get_by_role("button", name="Append it").click()
    expect(page.locator(".steps-list > li")).to_have_count(14)
    expect(page.locator(".step-broken")).to_have_count(0)

    page.locator("#more summary").click()
    page.get_by_role("link", name="Variants").click()
    wait_for_picker(page, "value")
    fill(page.locator("#section"), "A value in this task", "Lindberg")
    page.get_by_label("What it is").fill("Surname")
    page.get_by_role("button", name="Mark it as a parameter").click()
    expect(page.get_by_text("In: request, gold")).to_be_visible()
    page.get_by_role("link", name="Add a variant").click()
    wait_for_picker(page, "user.hr")
    page.get_by_label("Name", exact=True).fill("The other Maya")
    page.get_by_label("Surname").fill("Lindgren")
    fill(page.locator("#world-2"), "Acting user", "Renate Vogel")
    assert_accessible(page)
    page.get_by_role("button", name="Save and validate").click()

    variant = page.get_by_role("article", name="Variant The other Maya")
    expect(variant).to_contain_text("Passes validation")
    variant.get_by_text("See its gold").click()
    expect(variant.locator(".steps-list > li").first).to_contain_text("Maya Lindgren")
    assert_accessible(page)
