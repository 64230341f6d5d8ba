from authoring.task_page.templating import markdown
from tests.authoring.desk import REQUEST, blank_desk, sound_desk
from worlds.services import save_policy


def test_only_touched_fields_are_saved(author, project):
    desk = blank_desk(author, project)
    desk.post("task-request", changed="plan", plan="One\r\nTwo", request="Stale copy")
    assert (desk.spec.plan, desk.spec.request) == ("One\nTwo", REQUEST)


def test_a_conversation_keeps_its_persona_and_facts(author, project):
    desk = blank_desk(author, project)
    desk.type(style="conversation", role="A clerk", **{"facts.0.name": "items", "facts.0.value": "Two laptops"})
    assert (desk.spec.persona.role, desk.spec.persona.facts) == ("A clerk", {"items": "Two laptops"})
    assert "Two laptops" in desk.text("task-request")
    assert "Two laptops" not in desk.text("task-preview")
    desk.type(style="single")
    assert desk.spec.persona is None


FACTS = {"facts.0.name": "items", "facts.0.value": "Two laptops"}


def test_a_conversation_comes_back_after_a_time_as_a_single_request(author, project):
    desk = blank_desk(author, project)
    desk.type(style="conversation", role="A clerk")
    desk.type(style="single", **FACTS)  # in one save, as after a quick click
    desk.type(title="Renamed")
    assert desk.spec.persona is None and "Two laptops" in desk.text("task-request")
    desk.type(style="conversation")
    assert (desk.spec.persona.role, desk.spec.persona.facts) == ("A clerk", {"items": "Two laptops"})


def test_undo_takes_back_a_switch_or_one_field_at_a_time(author, project):
    desk = blank_desk(author, project)
    states = []
    for typed in ({"style": "conversation"}, FACTS, {"plan": "Ask first."}, {"title": "Laptops"}, {"style": "single"}):
        states.append(desk.spec)
        desk.type(**typed)
    for state in reversed(states):
        desk.post("task-undo")
        assert desk.spec == state


def test_one_field_of_a_conversation_leaves_the_others_as_they_are(author, project):
    desk = blank_desk(author, project)
    desk.type(style="conversation", role="A clerk", **FACTS)
    desk.post("task-request", changed="guidance", style="conversation", guidance="Say yes", role="A stale copy")
    assert (desk.spec.persona.role, desk.spec.persona.facts) == ("A clerk", {"items": "Two laptops"})


def test_another_policy_keeps_the_chosen_sections_that_it_has_too(author, project):
    save_policy(actor=None, project=project, name="nights", text="## Handover\nBy day.\n## Alarms\nAlways.")
    desk = blank_desk(author, project)
    desk.type(policy_sections=["Handover", "Leave"])
    desk.type(policy="nights")
    assert desk.spec.policy_sections == ["Handover"]


def test_the_preview_has_what_the_agent_gets_and_nothing_else(author, project):
    desk = sound_desk(author, project)
    desk.type(policy_addition="Never on Fridays.", plan="Secret plan", clock="2026-04-03T08:30")
    desk.post("task-offer-gold-tools")
    preview = desk.text("task-preview")
    for given in ("Never on Fridays.", "2026-04-03 08:30:00", "Tomasz Wieczorek", "3 tools", REQUEST):
        assert given in preview
    assert "Secret plan" not in preview and "USER_003" not in preview


def test_a_bad_clock_is_refused(author, project):
    response = blank_desk(author, project).type(clock="soon")
    assert response.status_code == 422 and "not a date" in response.text


def test_a_request_nearly_the_same_as_another_is_pointed_out(author, project):
    first, second = blank_desk(author, project), blank_desk(author, project)
    second.type(request=REQUEST.replace("26", "38"))
    assert first.task.get_absolute_url() in second.text("task-progress", live="similar")
    second.type(request="Order a new laptop for the harbour master.")
    assert "nearly" not in second.text("task-progress", live="similar")


def test_the_plan_is_drafted_from_the_notes(author, project):
    desk = blank_desk(author, project)
    assert desk.post("task-draft-plan").status_code == 422
    desk.record("find_incident_by_number", {"number": "INC-000026"}, note="Find the incident")
    desk.post("task-draft-plan")
    assert desk.spec.plan == "1. Find the incident"


def test_a_drafted_plan_goes_under_the_authors_own_and_only_once(author, project):
    desk = blank_desk(author, project)
    desk.record("find_incident_by_number", {"number": "INC-000026"}, note="Find the incident")
    desk.type(plan="Mind the two Noors.")
    desk.post("task-draft-plan")
    assert "already has" in desk.refusal("task-draft-plan")
    assert desk.spec.plan == "Mind the two Noors.\n\n1. Find the incident"


def test_markup_in_a_policy_stays_text():
    html = markdown("## Rules\n<script>alert(1)</script> [x](javascript:alert(1)) ![y](http://localhost/y)")
    assert "<h2>Rules</h2>" in html
    assert "<script" not in html and "<a" not in html and "<img" not in html
