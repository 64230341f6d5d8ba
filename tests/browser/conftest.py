"""A real `goldsmith serve`, and Chromium to visit it."""

import os
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.site import PASSWORD

expect.set_options(timeout=15_000)

# Chromium and htmx log every refused, dropped or replaced request. Some tests are about those.
FAILED_REQUEST_MESSAGES = (
    "Failed to load resource",
    "Response Status Error Code",
    "htmx:afterRequest",
    "htmx:sendError",
    "htmx:sendAbort",
)


@pytest.fixture
def browser():
    """Lasts for one test: while Playwright runs, its event loop makes Django refuse database calls in this thread."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def new_page(site, browser):
    """Opens a page with cookies of its own. A script error or a breach of the security policy fails the test."""
    problems = []

    def note_console(message):
        if message.type == "error" and not message.text.startswith(FAILED_REQUEST_MESSAGES):
            problems.append(message.text)

    def note_response(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            problems.append(f"{response.status} from {response.url}")

    with ExitStack() as contexts:

        def open_page(**options):
            options = {"base_url": site.url, "viewport": {"width": 1280, "height": 800}, **options}
            context = contexts.enter_context(browser.new_context(**options))
            context.on("console", note_console)
            context.on("response", note_response)
            context.on("weberror", lambda error: problems.append(str(error.error)))
            return context.new_page()

        yield open_page
    assert not problems, f"{problems}\n{site.log()}"


@pytest.fixture
def page(site, new_page):
    """The first account, Amir Admin, on the sample project's tasks."""
    page = new_page()
    page.goto(site.setup_link)
    page.get_by_label("Name").fill("Amir Admin")
    page.get_by_label("Email").fill("amir@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url("**/p/**")
    return page


@pytest.fixture
def add_person(page, new_page):
    """Adds someone to the sample project, and returns a page on which they are signed in."""

    def add(name, role="reviewer"):
        with page.context.new_page() as people:
            people.goto("/people")
            people.get_by_label("Name").fill(name)
            people.get_by_label("Email").fill(f"{name.split()[0].lower()}@example.com")
            people.get_by_label("Role").select_option(role)
            people.get_by_role("button", name="Add person").click()
            link = people.get_by_label("Password link", exact=True).input_value()
        theirs = new_page()
        theirs.goto(link)
        theirs.get_by_label("Password").fill(PASSWORD)
        theirs.get_by_role("button", name="Save and sign in").click()
        theirs.wait_for_url("**/p/**")
        return theirs

    return add


@pytest.fixture
def assert_accessible():
    """Fails on any serious or critical axe-core finding on the page as it stands."""

    def check(page):
        results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
        serious = [
            f"{violation['id']}: {node['html']}: {node['failureSummary']}"
            for violation in results.response["violations"]
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, "\n".join([page.url, *serious])

    return check
