"""Questions about a file, answered on the pages that take one."""

from playwright.sync_api import expect

from tests.browser.workbench import new_task
from tests.worlds.spreadsheets.reader import arranged


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_new_world_asks_about_hidden_rows(page, assert_accessible):
    content = arranged([["Name", "Seats"], ["Ada", 2], ["Bea", 3]], name="Vans", hidden_rows=[3])
    page.get_by_text("Library").click()
    page.get_by_role("link", name="Worlds").click()
    page.get_by_role("link", name="New world").click()
    page.get_by_label("Name").fill("Fleet")
    page.get_by_label("File", exact=True).set_input_files(file("vans.xlsx", content))
    page.get_by_role("button", name="Make the world").click()
    page.get_by_label("Leave out what is hidden").check()
    assert_accessible(page)
    page.get_by_role("button", name="Make the world").click()
    expect(page.get_by_text("Hidden rows were left out: 1 of the 2 rows (line 3).")).to_be_visible()


def test_an_upload_shows_its_text_and_takes_another_encoding(page, assert_accessible):
    new_task(page, "Accents")
    content = "Short description,Caller\nCall Antonín Dvořák and Jiří Černý,Noor Haddad\n".encode("cp1250")
    page.get_by_role("button", name="Paste or upload").click()
    page.get_by_label("Or choose a file").set_input_files(file("calls.csv", content))
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("Dvořák")
    assert_accessible(page)
    page.get_by_label("choose another encoding").select_option(label="Western European")
    expect(preview).to_contain_text("Dvoøák")
    page.get_by_label("choose another encoding").select_option(label="Central European")
    expect(preview).to_contain_text("Dvořák")
    page.get_by_role("button", name="Add 1 row").click()
    expect(page.locator('#grid tr[data-key="INC_043"]')).to_contain_text("Dvořák")
