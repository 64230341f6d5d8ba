import re

import pytest
from playwright.sync_api import expect

SOUND = "of them, all correctly."


@pytest.fixture
def weak(page):
    """The weak sample's verifiers."""
    page.get_by_role("link", name="Weak sample").click()
    page.locator("#stage-verifiers").click()
    page.wait_for_url("**/verifiers/")
    return page


def pick(page, label, text):
    page.locator(".ts-control").get_by_role("combobox", name=label, exact=True).focus()
    page.keyboard.type(text)
    page.locator(".ts-dropdown").get_by_role("option", name=text).filter(visible=True).first.click()


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_offered_fixes_alone_make_the_weak_sample_sound(weak):
    page = weak
    expect(page.locator(".assay")).to_contain_text(re.compile(r"let \d+ wrong runs pass"))
    for section in ("verifiers", "gold"):
        page.locator(f"#stage-{section}").click()
        for _ in range(8):
            page.wait_for_load_state("networkidle")
            if not page.locator(".finding").count():
                break
            version = page.locator("#section").get_attribute("data-version")
            page.locator(".finding button[name=fix]").first.click()
            expect(page.locator("#section")).not_to_have_attribute("data-version", version)
            page.reload()
    page.locator("#stage-verifiers").click()
    expect(page.locator(".assay")).to_contain_text(SOUND)
    expect(page.locator("#advice")).to_contain_text("then submit it")
    expect(page.locator(".finding, .stage-problem, .guards-none")).to_have_count(0)


def test_an_author_accepts_any_active_agent(weak, assert_accessible):
    page = weak
    accepted = page.get_by_role("button", name="Change what is accepted for Assigned to")
    accepted.click()
    page.get_by_label("Any user that meets conditions").check()
    page.get_by_label("Add a condition").select_option("Role")
    page.get_by_label("Role", exact=True).select_option("Agent")
    page.get_by_label("Add a condition").select_option("Active")
    page.get_by_label("Active", exact=True).select_option("Yes")
    expect(page.locator(".live")).to_contain_text("Active is yes")
    expect(page.locator(".matches")).to_contain_text("Noor Haddad")
    assert_accessible(page)
    save(page)
    expect(accepted).to_contain_text("Any user where Role is agent and Active is yes")
    expect(accepted).to_be_focused()


def test_a_verifier_is_built_without_sql_and_survives_a_reload(weak, assert_accessible):
    page = weak
    page.keyboard.press("n")
    page.get_by_label("Add a condition").select_option("Assigned to")
    pick(page, "Assigned to", "Callum Reid")
    page.get_by_label("Add a condition").select_option("incident_id")
    pick(page, "ID", "INC-000038")
    expect(page.locator(".live .verdict-pass")).to_be_visible()
    page.reload()
    page.keyboard.press("n")
    expect(page.locator(".preview-sentence")).to_contain_text(re.compile("Callum Reid.*INC-000038"))
    assert_accessible(page)
    page.get_by_label("Name", exact=True).fill("Callum has it")
    save(page)
    expect(page.locator("#demand-incident-INC_038-assigned_to")).to_contain_text("Callum has it")


def test_the_sql_editor_completes_marks_errors_and_lets_the_keyboard_out(weak, assert_accessible):
    page = weak
    page.get_by_role("button", name="Add a verifier").click()
    page.get_by_role("button", name="SQL", exact=True).click()
    editor = page.locator(".cm-content")
    editor.fill("SELECT stats FROM incident")
    expect(page.locator(".cm-lintRange-error")).to_have_text("stats")
    editor.press("Control+a")
    editor.press_sequentially("SELECT status FROM incident WHERE incident_i")
    expect(page.locator(".cm-tooltip-autocomplete [aria-selected]")).to_contain_text("incident_id")
    page.locator(".cm-tooltip-autocomplete [aria-selected]").click()
    editor.press_sequentially(" = 'INC_038'")
    expect(page.locator(".result td")).to_have_text(["new", "in_progress"])
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
    assert_accessible(page)
    editor.press("Tab")
    expect(page.get_by_label("Comparison")).to_be_focused()
    page.get_by_role("textbox", name="Name").fill("Work has begun")
    editor.press("Control+Enter")
    expect(page.locator(".verifiers")).to_contain_text('Expects "in_progress", finds "new"')


def test_mentions_and_claims_have_a_wording_to_try_and_survive_a_reload(weak, assert_accessible):
    page = weak
    page.get_by_role("button", name="Say what it must say").click()
    page.locator(".ts-control").get_by_role("combobox", name="Must mention").fill("Callum")
    page.get_by_label("Try a wording").fill("Noor has it now.")
    expect(page.locator(".live")).to_contain_text(re.compile(r"Fails by rule\s+The reply does not mention “Callum”"))
    page.get_by_role("button", name="Add a claim").click()
    page.keyboard.type("is polite\nsays who has it\n")
    page.get_by_role("button", name="Remove this claim").first.click()
    page.reload()
    page.get_by_role("button", name="Say what it must say").click()
    page.get_by_label("Try a wording").fill("Callum has it now.")
    expect(page.locator(".live")).to_contain_text(re.compile("A judge would decide.*says who has it", re.DOTALL))
    assert_accessible(page)
    save(page)
    expect(page.locator("#demand-reply .fact")).to_have_text("Callum")
    expect(page.locator("#demand-reply .fact-claim")).to_have_text([re.compile("^Serves"), "Says who has it"])


def test_an_author_ticks_what_a_refusal_rests_on_and_takes_it_back(page, assert_accessible):
    page.get_by_role("link", name="Refuse an agent").click()
    page.locator("#stage-verifiers").click()
    page.get_by_role("button", name="Choose the lookups").click()
    page.get_by_label("Get user").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save", exact=True).dblclick()
    expect(page.locator("#demand-rests-on")).to_contain_text("Daniel Okafor")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#demand-rests-on .lookup")).to_have_text([re.compile("CHG0000007")])


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_section_is_accessible_with_everything_unfolded(weak, assert_accessible, theme):
    page = weak
    page.emulate_media(color_scheme=theme)
    page.reload()
    page.get_by_text("What was tried").click()
    page.get_by_text("See the run").first.click()
    page.locator(".verifier-sql summary").click()
    expect(page.locator(".proof")).to_be_visible()
    assert_accessible(page)


def test_tools_are_required_in_the_order_in_which_they_were_picked(weak):
    page = weak
    page.get_by_role("button", name="Add a verifier").click()
    page.get_by_role("button", name="Tools called").click()
    page.get_by_label("In this order").check()
    pick(page, "Must call", "Update incident")
    pick(page, "Must call", "Find incident by number")
    expect(page.locator(".live")).to_contain_text("did not call these in order")
