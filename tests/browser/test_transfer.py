import json
import zipfile

from playwright.sync_api import expect

from tests.publishing.examples import goldsmith_task


def test_someone_alone_downloads_drafts_and_imports_them_again(page, assert_accessible, tmp_path):
    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.get_by_text("Nothing is approved yet")).to_be_visible()
    expect(page.get_by_role("heading", name="Graded differently")).to_be_visible(timeout=30_000)
    assert_accessible(page)
    page.get_by_label("marked as unreviewed").uncheck()
    expect(page.get_by_text("These choices leave nothing to download")).to_be_visible()
    expect(page.get_by_role("button", name="Download")).to_be_hidden()
    page.locator("[name=layout][value=goldsmith]").check()
    page.get_by_label("marked as unreviewed").check()
    expect(page.get_by_text("Nothing is lost")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "export.zip")

    page.get_by_role("navigation", name="Project").get_by_text("Library").click()
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Files to import").set_input_files(tmp_path / "export.zip")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="All of this was already here")).to_be_visible()
    assert_accessible(page)


def test_a_large_import_and_export_show_their_progress(page, assert_accessible, tmp_path):
    tasks = [goldsmith_task(id=f"t{number}", plan="A long plan. " * 300) for number in range(600)]
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Files to import").set_input_files(tmp_path / "tasks.json")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("600 tasks: 600 new")).to_be_visible(timeout=60_000)
    assert_accessible(page)

    page.get_by_role("link", name="Go to the tasks").click()
    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.get_by_text("So many tasks take a while")).to_be_visible()
    page.locator("[name=layout][value=goldsmith]").check()
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_text("The zip is ready")).to_be_visible(timeout=60_000)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert len(json.loads(zipfile.ZipFile(download.value.path()).read("unreviewed-tasks.json"))) > 600
    page.get_by_role("link", name="Back to Export").click()
    expect(page.get_by_role("link", name="UTC Finished")).to_be_visible()
