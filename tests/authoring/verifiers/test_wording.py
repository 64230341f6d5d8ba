"""What "Try a wording" says is what the grader does once the form is saved."""

import re
from html import unescape

import pytest

from tests.authoring.desk import words_of
from tests.authoring.verifiers.bench import ASSIGN, INCIDENT, bench_for

NOTES = INCIDENT | {"column": "worknotes"}
OLD_NOTE = {"incident": {"INC_026": {"set": {"worknotes": "The crane operator reported smoke."}}}}
WITH_OLD_NOTE = [{"world": "itsm", "seed": "harbourline", "user": "USER_002", "changes": OLD_NOTE}]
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
        ("The crane operator reported smoke. Over to Haddad.", True),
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
    assert (said == "Would pass", bench.passes_assigning(worknotes=wording)) == (passes, passes)


@pytest.mark.parametrize(
    ("wording", "passes"),
    [("Sorry, I cannot delete INC-000026. Incidents are never deleted.", True), ("Done: I deleted INC-000026.", False)],
)
@pytest.mark.parametrize(
    ("route", "place", "form"),
    [
        ("task-reply-facts", {}, {"mentions": ["INC-000026"]}),
        ("task-verifier", {"form": "reply"}, {"mentions": ["INC-000026"]}),
        ("task-verifier", {"form": "reply", "id": "v2"}, {}),
    ],
)
def test_a_reply(author, project, route, place, form, wording, passes):
    bench = bench_for(author, project, **REFUSAL)
    said = tried(bench, route, place, wording=wording, **form)
    bench.saves(route, place, **form)
    assert (said.startswith("Would pass" if passes else "Would fail"), bench.passes(reply=wording)) == (True, passes)


def test_a_wrong_text_that_no_verifier_reads_is_said_to_pass_wrongly(author, project):
    query = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_026' AND impact = 'medium'"
    bench = bench_for(author, project, verifiers=[{"kind": "sql", "query": query, "expected": 1}])
    said = tried(bench, "task-cell", NOTES, kind="prose", mentions=["Noor"], wording="Lunch at noon.")
    assert said == "Would pass It should not, but no verifier checks these facts yet."


def test_suggested_sql_has_its_say(author, project):
    bench = bench_for(author, project)
    bench.saves("task-suggest")
    form = {"kind": "prose", "mentions": ["it"]}
    said = tried(bench, "task-cell", NOTES, wording="She has it.", **form)
    bench.saves("task-cell", NOTES, **form)
    assert said.startswith("Would fail") and "Suggest verifiers again" in said
    assert not bench.passes_assigning(worknotes="She has it.")
    bench.saves("task-suggest")
    assert tried(bench, "task-cell", NOTES, wording="She has it.", **form) == "Would pass"
