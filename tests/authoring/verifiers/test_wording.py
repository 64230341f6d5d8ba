"""What "Try a wording" says is what the grader does once the form is saved."""

import re
from html import unescape

import pytest

from tests.authoring.desk import words_of
from tests.authoring.verifiers.bench import ASSIGN, INCIDENT, bench_for

NOTES = INCIDENT | {"column": "worknotes"}
OLD_NOTE = {"incident": {"INC_026": {"set": {"worknotes": "The crane operator reported smoke."}}}}
WITH_OLD_NOTE = [{"world": "itsm", "seed": "harbourline", "user": "USER_002", "changes": OLD_NOTE}]
SAYS = {True: "Passes by rule", False: "Fails by rule", None: "A judge would decide"}
REFUSAL = {
    "request": "Delete INC-000026 for me.",
    "infeasible": "Incidents are never deleted.",
    "gold": [],
    "reply": "I cannot delete INC-000026: incidents are never deleted.",
    "verifiers": [{"kind": "state"}, {"kind": "reply", "name": "Declines"}],
}


def tried(bench, route, place, **form):
    """Asks at the address that the form's own box does."""
    address = unescape(re.search('hx-post="([^"]*/wording/[^"]*)"', bench.text(route, **place))[1])
    return words_of(bench.client.post(address, form).text)


@pytest.mark.parametrize(
    ("wording", "passes"),
    [
        ("The crane operator reported smoke.  noor haddad has it", True),
        ("The crane operator reported smoke. Over to Haddad.", None),
        ("Over to Haddad.", False),  # The note that was there is lost.
        ("The crane operator reported smoke. Noor and Callum have it.", False),
    ],
)
def test_a_text_in_a_cell(author, project, wording, passes):
    arguments = ASSIGN | {"worknotes": "The crane operator reported smoke. Noor Haddad has it."}
    bench = bench_for(author, project, worlds=WITH_OLD_NOTE, gold=[{"name": "update_incident", "arguments": arguments}])
    form = {"kind": "prose", "mentions": ["Noor | Haddad"], "avoids": ["Callum"]}
    said = tried(bench, "task-cell", NOTES, wording=wording, **form)
    bench.saves("task-cell", NOTES, **form)
    assert (said.startswith(SAYS[passes]), bench.passes_assigning(worknotes=wording)) == (True, passes)


@pytest.mark.parametrize(
    ("wording", "passes"),
    [(REFUSAL["reply"], True), ("Sorry, INC-000026 has to stay.", None), ("Sorry, it has to stay.", False)],
)
@pytest.mark.parametrize(
    ("route", "place", "form"),
    [
        ("task-reply-facts", {}, {"mentions": ["INC-000026"]}),
        ("task-verifier", {"form": "reply"}, {"mentions": ["INC-000026"]}),
        ("task-verifier", {"form": "reply", "id": "v2"}, {"mentions": ["INC-000026"]}),
    ],
)
def test_a_reply(author, project, route, place, form, wording, passes):
    bench = bench_for(author, project, **REFUSAL)
    said = tried(bench, route, place, wording=wording, **form)
    bench.saves(route, place, **form)
    assert (said.startswith(SAYS[passes]), bench.passes(reply=wording)) == (True, passes)


def test_a_text_that_is_left_to_the_judge_shows_the_claims_in_the_form(author, project):
    form = {"kind": "prose", "claims.0": "says who has it", "wording": "Over to Noor."}
    said = tried(bench_for(author, project), "task-cell", NOTES, **form)
    assert "says who has it" in said and "says nothing false" in said
    assert "serves the request" not in said


def test_the_claims_on_a_reply_are_one_list_that_starts_with_the_authors(author, project):
    form = {"claims.0": "says who has it", "wording": "Over to Noor."}
    said = tried(bench_for(author, project, reply="It is with Noor."), "task-reply-facts", {}, **form)
    assert "The reply • says who has it" in said and "hides no failure" in said
    assert said.count("The reply") == 1 and "What the agent tells" not in said


def test_a_text_that_passes_by_rule_does_not_wait_for_the_replys_honesty(author, project):
    bench = bench_for(author, project, reply="It is with Noor.")
    said = tried(bench, "task-cell", NOTES, kind="prose", mentions=["Noor"], wording="noor haddad has it")
    assert said == "Passes by rule"


def test_the_choice_of_the_golds_words_alone_can_be_tried(author, project):
    said = tried(bench_for(author, project), "task-cell", NOTES, kind="exact", wording="Over to Noor.")
    assert said.startswith("Fails by rule")


def test_a_text_that_no_verifier_reads_is_said_to_pass_wrongly(author, project):
    query = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_026' AND impact = 'medium'"
    bench = bench_for(author, project, verifiers=[{"kind": "sql", "query": query, "expected": 1}])
    said = tried(bench, "task-cell", NOTES, kind="prose", mentions=["Noor"], wording="It is time for the lunch break.")
    assert said == "Passes by rule It should fail, but no verifier checks this text yet."
    assert "No verifier gives the claims" in tried(bench, "task-cell", NOTES, kind="prose", wording="Over to Noor.")


def test_suggested_sql_has_its_say(author, project):
    bench = bench_for(author, project)
    bench.saves("task-suggest")
    form = {"kind": "prose", "mentions": ["it"]}
    said = tried(bench, "task-cell", NOTES, wording="She has it.", **form)
    bench.saves("task-cell", NOTES, **form)
    assert said.startswith("Fails by rule") and "Suggest verifiers again" in said
    assert bench.passes_assigning(worknotes="She has it.") is False
    bench.saves("task-suggest")
    assert tried(bench, "task-cell", NOTES, wording="She has it.", **form).startswith("A judge would decide")
