from playwright.sync_api import expect

from authoring.samples import sample_tasks
from tests.model_server import plays

SLOW = 60_000


def test_from_adding_a_model_to_reading_a_trial_and_its_report(page, model_server, assert_accessible):
    spec = next(spec for spec in sample_tasks("itsm") if spec.id == "sample-escalate")
    server = model_server(plays(spec, spec.gold[:-1]))
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Trials", exact=True).click()
    page.get_by_role("link", name="Add a model").click()
    page.get_by_label("Provider").select_option(label="OpenAI-compatible server")
    page.get_by_label("Model id").fill("local")
    page.get_by_label("Base URL").fill(server.url)
    page.get_by_role("button", name="Add the model").click()

    page.goto("/p/samples/trials/rule/")
    page.get_by_label("local", exact=True).check()
    page.get_by_label("Trials of a task").fill("2")
    page.get_by_role("button", name="Turn the filter on").click()
    expect(page.get_by_role("button", name="Save the rule")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Who judges").select_option(label="local")
    page.get_by_role("button", name="Save both").click()
    expect(page.locator("#notices").get_by_text("It holds for trials")).to_be_visible()

    page.get_by_role("link", name="Tasks", exact=True).click()
    page.get_by_role("link", name=spec.title).click()
    page.locator(".task-head").get_by_role("link", name="Trials").click()
    page.get_by_role("button", name="Sort it now").click()
    expect(page.get_by_text("agree on one end state")).to_be_visible(timeout=SLOW)

    page.get_by_role("button", name="Test the judge").click()
    expect(page.get_by_text("Passed a wrong run").first).to_be_visible(timeout=SLOW)

    server.script = plays(spec)
    page.get_by_label("Trials of a task").fill("1")
    page.get_by_role("button", name="Start 1 trial").click()
    expect(page.get_by_text("1 of 1 done: 1 passed")).to_be_visible(timeout=SLOW)
    assert_accessible(page)

    page.get_by_role("link", name="local, trial 2").first.click()
    expect(page.get_by_text("It never made gold step")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Accept as another right answer").click()
    expect(page.locator("#live").get_by_role("status")).to_have_text("Pass", timeout=SLOW)

    page.goto("/p/samples/trials/")
    expect(page.get_by_text("2 of 2 done: 2 passed")).to_be_visible(timeout=SLOW)
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("region", name="Pass rate")).to_contain_text("100%")
    assert_accessible(page)
