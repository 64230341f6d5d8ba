"""On a phone, only a table scrolls sideways, inside its own box."""

from playwright.sync_api import expect

from tests.browser.test_saving import open_sample
from tests.browser.workbench import go_to, wait_until_saved

SECTIONS = [
    *("data", "request", "request/preview", "gold", "verifiers", "submit", "review", "export"),
    *("history", "trials", "variants", "json", "append"),
]


def test_the_task_list_and_every_section_fit_a_phone(page, add_person):
    listing = page.url
    task = open_sample(page).removesuffix("request/")
    page.get_by_label("Title").fill("Averylongtitle" * 10)
    wait_until_saved(page)
    go_to(page, "submit")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.locator("#task-state")).to_have_text("In review")
    reviewer = add_person("Ravindranath Reviewer-Longname")
    visits = [(page, f"{task}{section}/") for section in SECTIONS]
    visits += [(reviewer, address) for address in (listing, f"{listing}?q=crane", f"{task}review/")]
    too_wide = {}
    for visitor, address in visits:
        visitor.set_viewport_size({"width": 390, "height": 800})
        assert visitor.goto(address).ok
        if (width := visitor.evaluate("document.documentElement.scrollWidth")) > 390:
            too_wide[address] = width
    assert not too_wide
