from playwright.sync_api import expect

from tests.model_server import calls, fails, in_turn


def test_an_admin_adds_a_model_and_tests_the_connection(page, model_server, assert_accessible):
    server = model_server(in_turn(calls("ping", {"word": "hello"}), fails(401)))
    page.locator("summary", has_text="Amir Admin").click()
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_text("No model is set up")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Add a model").click()
    page.get_by_label("Provider").select_option(label="OpenAI-compatible server")
    page.get_by_label("Model id").fill("local")
    page.get_by_label("Base URL").fill(server.url)
    page.get_by_label("Key", exact=True).fill("fake-key-for-tests")
    assert_accessible(page)
    page.get_by_role("button", name="Add the model").click()

    page.get_by_role("button", name="Test the connection").click()
    expect(page.get_by_text("and called a tool")).to_be_visible(timeout=60_000)
    page.get_by_role("button", name="Test the connection").click()
    expect(page.get_by_text("The provider refused the key")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Edit local").click()
    expect(page.get_by_label("Key", exact=True)).to_be_empty()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No model is set up")).to_be_visible()
