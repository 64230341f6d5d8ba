import re

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import new_task


@pytest.fixture
def data(page):
    new_task(page, "Grid work")
    expect(page.locator("#grid")).to_be_visible()
    return page


def row(page, key):
    return page.locator(f'#grid tr[data-key="{key}"]')


def test_cells_are_edited_by_keyboard_alone(data):
    cells, editor, keys = row(data, "INC_002").locator("td"), data.locator("#cell-editor"), data.keyboard
    row(data, "INC_001").locator("th").focus()
    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Enter"]:
        keys.press(key)
    expect(editor.locator("textarea")).to_be_focused()
    keys.press("Control+A")
    keys.press("Backspace")
    keys.press("Enter")
    expect(editor).to_contain_text("Short description cannot be empty.")
    keys.type("Kiosk is frozen\n")
    expect(cells.nth(1)).to_have_text("Kiosk is frozen")
    expect(cells.nth(1)).to_be_focused()

    keys.press("ArrowRight")
    keys.press("Enter")
    expect(editor.get_by_role("button", name="Closed")).to_be_focused()
    keys.type("n\n")
    expect(cells.nth(2)).to_have_text("New")
    expect(cells.nth(2)).to_be_focused()

    keys.press("ArrowRight")
    keys.press("Enter")
    expect(editor.locator(".ts-control input")).to_be_focused()
    keys.type("farah")
    expect(editor.locator(".option.active")).to_contain_text("Farah Qureshi")
    keys.press("Enter")
    expect(cells.nth(3)).to_contain_text("Farah Qureshi")
    expect(row(data, "INC_002").locator("td.changed")).to_have_count(3)

    keys.press("Space")
    expect(data.locator("#row-panel")).to_be_focused()
    keys.press("Escape")
    expect(data.locator("#row-panel")).to_have_count(0)
    expect(cells.nth(3)).to_be_focused()


def test_a_picker_keeps_keys_that_come_before_its_timers(data):
    """A busy browser handles keys first and timers later."""
    data.clock.install(time=0)
    data.clock.pause_at(3600)
    row(data, "INC_002").locator("td").nth(3).press("Enter")
    typed = data.locator("#cell-editor .ts-control input")
    expect(typed).to_be_focused()
    data.keyboard.type("farah")
    expect(typed).to_have_value("farah")
    data.clock.resume()
    expect(data.locator("#cell-editor .option.active")).to_contain_text("Farah Qureshi")


def test_a_search_has_an_address_and_a_found_row_can_be_copied_and_undone(data, assert_accessible):
    data.get_by_role("link", name=re.compile("^Users")).click()
    data.get_by_label("Search users").press_sequentially("noor haddad", delay=160)
    expect(data).to_have_url(re.compile("table=users&q=noor%20haddad"))
    data.reload()
    data.get_by_role("link", name="USER_003").click()
    expect(data.locator("#row-panel")).to_contain_text("Rows that refer to this one")
    assert_accessible(data)

    data.get_by_role("button", name="Copy as a look-alike").click()
    data.get_by_role("dialog").get_by_label("Active").select_option("No")
    assert_accessible(data)
    data.get_by_role("button", name="Add the row").click()
    expect(row(data, "USER_049")).to_contain_text("noor.haddad2@")
    expect(row(data, "USER_049")).to_be_in_viewport()
    data.get_by_role("button", name="Undo").click()
    expect(row(data, "USER_049")).to_have_count(0)
    expect(row(data, "USER_048")).to_have_count(1)


def test_pasted_rows_are_asked_about_added_and_shared(data, assert_accessible):
    data.emulate_media(color_scheme="dark")
    data.reload()
    data.get_by_role("button", name="Paste or upload").click()
    data.get_by_label("Paste from a spreadsheet").fill("Short description\tCaller\nMouse is dead\tDaniel Okafor\n")
    expect(data.get_by_role("dialog")).to_contain_text("1 waiting for an answer")
    data.keyboard.press("Escape")
    expect(data.get_by_role("dialog")).to_be_hidden()
    data.get_by_role("button", name="Paste or upload").click()
    expect(data.get_by_label("Paste from a spreadsheet")).to_be_visible()
    expect(data.get_by_role("dialog")).to_contain_text("1 waiting for an answer")
    assert_accessible(data)
    data.get_by_label("Cold Chain").click()
    data.get_by_role("button", name="Add 1 row").click()
    expect(row(data, "INC_043")).to_contain_text("USER_035")

    data.get_by_role("link", name="This task’s changes").click()
    data.get_by_role("button", name="Save as a shared seed").click()
    data.get_by_role("button", name="See which tasks would break").click()
    expect(data.get_by_role("dialog")).to_contain_text("No task would break.", timeout=60_000)
    data.get_by_role("button", name="Save the new version").click()
    expect(data.locator(".data-seed")).to_contain_text("version 2")
