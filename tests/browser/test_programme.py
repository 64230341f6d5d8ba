"""A project with standards: two rounds of review from the keyboard, and a blind solve."""

import json

from playwright.sync_api import expect

from tests.browser.workbench import field, fill_step, go_to, pick_tool, record, run, wait_until_saved

TASK = {
    "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_002"}],
    "request": "Please hand incident INC-000026 to Noor Haddad.",
    "gold": [
        {"name": "find_incident_by_number", "arguments": {"number": "INC-000026"}},
        {"name": "get_user_using_name", "arguments": {"first_name": "Noor", "last_name": "Haddad"}},
        {"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_003"}},
    ],
    "verifiers": [{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}],
}


def submit_tasks(page, site, tmp_path, tasks):
    file = tmp_path / "tasks.json"
    file.write_text(json.dumps([TASK | {"id": f"t{n}", "tags": ["handover"]} | task for n, task in enumerate(tasks)]))
    site.run("import", file, "--project", "samples")
    page.goto("/p/samples/")
    page.get_by_label("Tag", exact=True).select_option("handover")
    page.wait_for_url("**tag=handover*")
    page.get_by_label("Tick every task").check()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.locator("#notices")).to_contain_text(f"Submitted {len(tasks)} task")
    for _ in range(100):
        if not page.locator(".state-validating").count():
            return
        page.wait_for_timeout(300)
        page.reload()
    raise AssertionError("The tasks are still being validated.")


def test_a_task_goes_through_two_rounds_of_review(page, site, add_person, assert_accessible, tmp_path):
    page.goto("/p/samples/standards/")
    page.get_by_label("Guidelines").fill("# Requests\n\n- Name people, never ids.\n- One goal a task.")
    page.get_by_label("Review checklist").fill("The gold follows the policy\nThe request reads naturally")
    assert_accessible(page)
    page.get_by_role("button", name="Save the standards").click()
    submit_tasks(page, site, tmp_path, [{"title": "First handover"}, {"title": "Second handover"}])

    reviewer = add_person("Ravi Reviewer")
    reviewer.get_by_role("button", name="Review the next task").click()
    expect(reviewer.get_by_role("heading", level=1)).to_have_text("First handover")
    reviewer.wait_for_load_state()
    reviewer.get_by_text("Comment on Step 2").click()
    reviewer.get_by_label("Your comment on Step 2").fill("Say why you look her up.")
    reviewer.get_by_text("Comment on Step 2").click()
    reviewer.get_by_role("button", name="Approve").click()
    expect(reviewer.locator("#section").get_by_role("alert")).to_contain_text("This comment is not sent yet.")
    expect(reviewer.get_by_label("Your comment on Step 2")).to_be_focused()
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.locator(".comment")).to_contain_text("Say why you look her up.")
    assert_accessible(reviewer)
    reviewer.keyboard.press("a")
    expect(reviewer.locator("#comment-hint")).to_contain_text("Press Ctrl+Enter to approve")
    reviewer.keyboard.press("Escape")
    expect(reviewer.locator("#comment-hint")).to_contain_text("You can also comment")
    reviewer.keyboard.press("c")
    expect(reviewer.locator("#comment-hint")).to_contain_text("Press Ctrl+Enter to ask for changes")
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.get_by_role("heading", level=1)).to_have_text("Second handover")
    reviewer.wait_for_load_state()
    reviewer.keyboard.press("r")
    reviewer.keyboard.type("It is the same as the first.")
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.locator("#task-state")).to_have_text("Rejected")

    page.goto("/notifications/")
    page.get_by_role("link", name="asked for changes to").click()
    go_to(page, "gold")
    page.locator("#step-s2").get_by_role("button", name="Resolve").click()
    expect(page.locator("#step-s2")).to_contain_text("resolved by Amir Admin")
    go_to(page, "request")
    expect(page.get_by_text("Name people, never ids.")).to_be_visible()
    page.locator("#request").fill(f"{TASK['request']} She knows the site.")
    wait_until_saved(page)
    assert_accessible(page)
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("heading", name="Came back to you")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="First handover").click()
    go_to(page, "submit")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.get_by_text("waiting for a reviewer")).to_be_visible()

    reviewer.goto("/")
    reviewer.get_by_role("button", name="Review the next task").click()
    expect(reviewer.locator(".differences ins")).to_contain_text("She knows the site.")
    expect(reviewer.get_by_role("heading", name="Gold", exact=True)).to_be_hidden()
    reviewer.wait_for_load_state()
    for key in ("x", "x", "a", "Control+Enter"):
        reviewer.keyboard.press(key)
    expect(reviewer.locator("#task-state")).to_have_text("Approved")

    page.goto("/p/samples/targets/")
    page.get_by_label("Number of tasks").fill("4")
    page.get_by_role("checkbox", name="Amir Admin").check()
    page.get_by_role("button", name="Add the target").click()
    expect(page.get_by_role("row", name="Amir Admin")).to_contain_text("1 of 4 approved")
    assert_accessible(page)
    page.get_by_role("link", name="Charts").click()
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.get_by_role("region", name="Rework by author")).to_contain_text("Amir Admin")
    assert_accessible(page)


def test_a_second_person_solves_a_task_blind(page, site, add_person, assert_accessible, tmp_path):
    page.goto("/p/samples/standards/")
    page.get_by_label("Require a blind solve").check()
    page.get_by_role("button", name="Save the standards").click()
    persona = {"facts": {"colleague": "Noor Haddad"}}
    submit_tasks(page, site, tmp_path, [{"title": "Handover", "request": "Hand on INC-000026.", "persona": persona}])

    solver = add_person("Sam Solver", role="author")
    solver.get_by_role("button", name="Solve the next task").click()
    pick_tool(solver, "Find incident by number")
    field(solver.locator("#step-form"), "Number").locator(".ts-control").click()
    solver.keyboard.type("INC-000026")
    solver.get_by_text("Use “INC-000026” as typed").click()
    run(solver)
    solver.get_by_role("button", name="Colleague?").click()
    expect(solver.locator(".said-by-user").last).to_contain_text("Noor Haddad")
    record(solver, "Get user using name", {"First name": "Daniel", "Last name": "Okafor"})
    pick_tool(solver, "Update incident")
    fill_step(solver, {"Incident": "INC-000026", "Assigned to": "Daniel"})
    assert_accessible(solver)
    run(solver)
    solver.on("dialog", lambda dialog: dialog.accept())
    solver.get_by_role("button", name="Finish").click()
    expect(solver.get_by_text("Disagrees")).to_be_visible()

    page.get_by_role("link", name="Handover", exact=True).click()
    expect(page.locator(".graded-solve")).to_contain_text("Daniel Okafor")
    assert_accessible(page)


def test_a_tag_can_be_typed_as_soon_as_its_menu_opens(page):
    page.get_by_label("Tick Weak sample").check()
    page.locator("#bulk-bar summary", has_text="Tag").click()
    page.keyboard.type("spring")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Weak sample")).to_contain_text("spring")
