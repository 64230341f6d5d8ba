"""The product's main job, from an empty task to a dataset, with no JSON and no SQL typed."""

import json
import zipfile

import datasets
from playwright.sync_api import expect

from tests.browser.workbench import fill, fill_step, go_to, new_task, pick_tool, record, run, wait_until_saved

REQUEST = (
    "Farah Qureshi cannot print gate passes at all, and the whole team is waiting. "
    "Give INC-000043 to Noor Haddad at the Service Desk, start on it, and set its priority by the policy."
)


def add_incident(page):
    page.get_by_role("link", name="Incidents").first.click()
    expect(page.get_by_role("heading", name="Incidents")).to_be_visible()
    page.get_by_role("button", name="Add row").click()
    dialog = page.get_by_role("dialog")
    fill(dialog, "Short description", "Gate passes will not print")
    fill(dialog, "Caller", "Farah Qureshi")
    dialog.get_by_role("button", name="Add the row").click()
    expect(page.locator("#stage-data")).to_contain_text("1 row changed")


def write_request(page):
    page.locator("#request").fill(REQUEST)
    fill(page.locator("#section"), "Acting user", "Tomasz Wieczorek")
    wait_until_saved(page)


def click_in_answer(page, step, name, position=0):
    answer = page.locator(f"#step-{step} .step-answer")
    if answer.get_attribute("open") is None:
        answer.locator("summary").first.click()
    answer.locator(f".pick[data-name={name}]").nth(position).click()


def record_gold(page):
    record(page, "Find incident by number", {"Number": "INC-000043"})
    record(page, "Get user using name", {"First name": "Noor", "Last name": "Haddad"})
    record(page, "Find group by name", {"Name": "Service Desk"})
    record(page, "List group members", {"Group": "Service Desk"})

    pick_tool(page, "Update incident")
    click_in_answer(page, "s1", "incident_id")
    click_in_answer(page, "s2", "user_id")
    click_in_answer(page, "s3", "group_id")
    fill_step(page, {"Status": "In progress", "Impact": "Medium", "Urgency": "High", "Priority": "High"})
    run(page)
    expect(page.locator("#step-s5")).to_contain_text("from step 2")
    expect(page.locator("#step-s5 .row-change")).to_contain_text("Noor Haddad")

    record(page, "Find incident SLAs", {"Incident": "INC-000043"})
    record(page, "Find SLA definitions", {"Applies to priority": "High"})
    for position in (0, 1):
        pick_tool(page, "Link new incident SLA")
        click_in_answer(page, "s1", "incident_id")
        click_in_answer(page, "s7", "sla_def_id", position)
        fill_step(page, {"Start time": "now"})
        run(page)

    record(page, "Get user", {"User": "Farah Qureshi"})
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".steps-list > li")).to_have_count(9)
    page.get_by_label("Reply to the user").fill("INC-000043 is with Noor Haddad, at high priority.")
    wait_until_saved(page)


def test_an_author_writes_a_task_that_a_reviewer_approves_and_exports(page, add_person, tmp_path, monkeypatch):
    reviewer = add_person("Ravi Reviewer")
    new_task(page, "Start on the gate pass incident")
    add_incident(page)
    go_to(page, "request")
    write_request(page)
    go_to(page, "gold")
    record_gold(page)

    go_to(page, "verifiers")
    page.get_by_role("button", name="Suggest verifiers").click()
    expect(page.locator("#section")).to_contain_text("Nothing else changed")

    go_to(page, "submit")
    expect(page.locator(".finding")).to_have_count(0)
    page.get_by_role("button", name="Submit for review").click()
    expect(page.get_by_text("waiting for a reviewer")).to_be_visible()
    go_to(page, "review")
    expect(page.get_by_text("another person has to review it")).to_be_visible()

    reviewer.goto(page.url)
    expect(reviewer.locator("#section")).to_contain_text("Gate passes will not print")
    reviewer.get_by_role("button", name="Approve").click()
    expect(reviewer.locator("#task-state")).to_have_text("Approved")

    go_to(page, "export")
    page.get_by_role("link", name="Export the whole project").click()
    page.locator("[name=layout][value=enterprise-worlds]").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "download")
    folder = next((tmp_path / "download").rglob("README.md")).parent
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    [row] = datasets.load_dataset(str(folder), "itsm", split="test", cache_dir=str(tmp_path / "cache"))
    assert (row["task_description"], row["num_gold_actions"]) == (REQUEST, 9)
    assert "INC_043" in json.loads(row["initial_state_delta"])["incident"]
