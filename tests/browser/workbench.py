"""What an author does on the task page, by what is on the screen."""

from playwright.sync_api import expect


def go_to(page, section):
    page.locator(f"#stage-{section}").click()
    expect(page.locator("#section")).to_have_attribute("data-section", section)
    page.wait_for_load_state()


def wait_until_saved(page):
    expect(page.locator("#save-state")).to_have_text("Saved")


def new_task(page, title):
    page.get_by_role("link", name="New task").click()
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("harbourline").check()
    page.get_by_role("button", name="Create the task").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def field(scope, label):
    return scope.locator(".field").filter(has=scope.page.locator(f'label:text-is("{label}")')).last


def fill(scope, label, value):
    """Types into a field, or picks from it, whichever it is."""
    box = field(scope, label)
    box.wait_for()  # count() does not wait, and would take a field still on its way for another kind
    if box.locator("select[data-picker]").count():
        box.locator(".ts-control").click()
        scope.page.keyboard.type(value)
        box.locator(".ts-dropdown .option", has_text=value).first.click()
    elif box.locator("select").count():
        box.locator("select").select_option(label=value)
    else:
        box.locator("input, textarea").first.fill(value)


def pick_tool(page, tool):
    box = field(page.locator("#composer"), "Tool")
    box.locator(".ts-control").click()
    page.keyboard.type(tool)
    box.locator(f'.ts-dropdown .option[data-value="{tool.lower().replace(" ", "_")}"]').click()
    expect(page.locator("#step-form [name=tool]")).to_have_value(tool.lower().replace(" ", "_"))


def run(page):
    steps = page.locator(".steps-list > li").count()
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".steps-list > li")).to_have_count(steps + 1)
    expect(page.locator(".step-broken")).to_have_count(0)


def fill_step(page, values):
    form = page.locator("#step-form")
    for label, value in values.items():
        if (chip := form.get_by_role("button", name=f"+ {label}", exact=True)).count():
            chip.click()
        fill(form, label, value)


def record(page, tool, values):
    pick_tool(page, tool)
    fill_step(page, values)
    run(page)
