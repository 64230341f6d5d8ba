import json
import re

import pytest

from authoring import judging
from tests.authoring.verifiers.bench import ASSIGN, INCIDENT, NOTIFY, Bench, bench_for, where

ASSIGNEE = INCIDENT | {"column": "assigned_to"}
IMPACT = INCIDENT | {"column": "impact"}
NOTES = INCIDENT | {"column": "worknotes"}
WITH_NOTICE = [{"name": "update_incident", "arguments": ASSIGN}, {"name": "send_notification", "arguments": NOTIFY}]
NEW_SLA = {"name": "Urgent reply", "metric": "response", "target_mins": 30, "pause_on_pending": False, "active": True}


@pytest.fixture
def bench(author, project):
    return bench_for(author, project)


def test_the_section_reports_the_assay_and_shows_changes_by_name(bench):
    page = bench.read()
    assert re.search(
        r"tried [1-9]\d* wrong runs and [1-9]\d* right ones?\. Rules decided \d+ of them, all correctly", page
    )
    assert "rest on the judge, and would neither pass nor fail without one" in page
    assert "asks for nothing in the reply but honesty" in page
    assert re.search(r"Assigned to Noor Haddad USER_003 .*? Only this Matches gold", page)
    assert 'id="demand-incident-INC_026-assigned_to"' in bench.text("task-verifiers")


def test_the_bar_is_not_green_while_doing_nothing_passes(author, project):
    lookup = {"name": "get_user", "arguments": {"user_id": "USER_003"}}
    page = bench_for(author, project, gold=[lookup], reply=None).read()
    assert "An agent that does nothing would pass" in page
    assert "nothing to test yet" in page
    assert "all correctly" not in page


def test_a_cell_that_no_verifier_guards_says_so(author, project):
    query = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_026' AND impact = 'medium'"
    page = bench_for(
        author, project, verifiers=[{"kind": "sql", "name": "Impact", "query": query, "expected": 1}]
    ).read()
    assert re.search(r"The verifiers let \d+ wrong runs pass", page)
    assert "Assigned to: Only this Nothing checks this" in page
    assert "Impact: Only this Impact" in page


@pytest.mark.parametrize(
    ("place", "kinds"),
    [
        (ASSIGNEE, ["exact", "one_of", "any_row", "free"]),
        (IMPACT, ["exact", "one_of", "free"]),
        (NOTES, ["prose", "exact", "free"]),
    ],
)
def test_a_cell_offers_only_the_kinds_that_fit(bench, place, kinds):
    assert re.findall(r'name="kind" value="(\w+)"', bench.text("task-cell", **place)) == kinds
    assert "Choose what is accepted" in bench.refusal("task-cell", place, kind="range", low="1")


def test_one_of_a_set_always_has_the_golds_value_and_can_be_taken_back(bench):
    before = bench.task.digest
    bench.saves("task-cell", IMPACT, kind="one_of", values=["high"])
    assert bench.passes_assigning(impact="high") and bench.passes_assigning()
    assert "Medium or high" in bench.read()
    bench.saves("task-cell", IMPACT, kind="one_of", default="yes")
    assert not bench.passes_assigning(impact="high")
    assert bench.task.digest == before


def test_any_row_shows_who_matches_and_lets_them_pass(bench):
    form = {"kind": "any_row", **where(("role", "is", "agent"), ("active", "is", "true"))}
    assert "Callum Reid" in bench.preview("task-cell-rows", ASSIGNEE, **form)
    bench.saves("task-cell", ASSIGNEE, **form)
    assert bench.passes_assigning(assigned_to="USER_004")
    assert not bench.passes_assigning(assigned_to="USER_002")


def test_conditions_that_leave_out_the_gold_are_refused(bench):
    form = {"kind": "any_row", **where(("role", "is", "manager"))}
    assert "not among them" in bench.preview("task-cell-rows", ASSIGNEE, **form)
    assert "the gold would be wrong" in bench.refusal("task-cell", ASSIGNEE, **form)


def test_a_range_has_to_take_in_the_gold(author, project):
    worlds = [{"world": "itsm", "seed": "harbourline", "user": "USER_001"}]
    bench = bench_for(author, project, worlds=worlds, gold=[{"name": "add_new_sla_definition", "arguments": NEW_SLA}])
    place = {"of": "sla_definition", "row": "@s1", "column": "target_mins"}
    assert "what the gold has: 30" in bench.refusal("task-cell", place, kind="range", low="40", high="60")
    assert "needs a whole number" in bench.refusal("task-cell", place, kind="range", low="soon")
    bench.saves("task-cell", place, kind="range", low="15", high="60")
    assert bench.passes(("add_new_sla_definition", NEW_SLA | {"target_mins": 60}))
    assert not bench.passes(("add_new_sla_definition", NEW_SLA | {"target_mins": 61}))


def test_prose_is_held_to_the_authors_facts(bench):
    facts = {"mentions": ["Noor | Haddad"], "avoids": ["Callum"]}
    bench.saves("task-cell", NOTES, kind="prose", **facts)
    assert bench.passes_assigning(worknotes="Over to Haddad") is None
    assert bench.passes_assigning(worknotes="Noor and Callum") is False
    assert '<option value="Noor | Haddad" selected>Noor or Haddad' in bench.text("task-cell", **NOTES)


def test_an_optional_write_may_be_left_out(author, project):
    bench = bench_for(author, project, gold=WITH_NOTICE)
    assert not bench.passes_assigning()
    bench.saves("task-write", {"of": "notification", "row": "@s2"}, optional="yes")
    assert bench.passes_assigning()
    bench.saves("task-write", {"of": "notification", "row": "@s2"}, optional="")
    assert bench.spec.demands.rows == []


def test_an_extra_write_can_be_allowed_narrowed_and_removed(bench):
    run = [("update_incident", ASSIGN), ("send_notification", NOTIFY)]
    bench.saves("task-allowed", table="notification", operation="create")
    assert bench.passes(*run) and "May add notifications" in bench.read()
    alerts = where(("type", "is", "alert"))
    bench.saves("task-allowed", {"position": 0}, table="notification", operation="create", **alerts)
    assert not bench.passes(*run)
    assert '<option value="alert" selected' in bench.text("task-allowed", position=0)
    bench.saves("task-disallow", {"position": 0})
    assert bench.spec.demands.allowed == []
    assert "gone" in bench.refusal("task-disallow", {"position": 0})


def test_facts_for_the_reply_bring_a_verifier_that_reads_them(author, project):
    bench = bench_for(author, project, reply="Noor Haddad has it now.")
    bench.saves("task-reply-facts", mentions=["Noor"])
    assert bench.passes(("update_incident", ASSIGN), reply="It is with Noor.") is None
    assert bench.passes(("update_incident", ASSIGN), reply="It is with them.") is False


def test_the_gold_can_be_kept_as_another_right_answer(bench):
    bench.saves("task-accept-run")
    assert "The same as the gold for now" in bench.read()
    assert "already" in bench.refusal("task-accept-run")
    other = bench.spec.to_json() | {"gold": [{"name": "update_incident", "arguments": ASSIGN | {"impact": "high"}}]}
    bench.saves("task-json", content=json.dumps(other))
    assert bench.passes_assigning() and bench.passes_assigning(impact="high")
    assert "Noor Haddad" in bench.text("task-alternative", position=0)
    bench.saves("task-withdraw-run", {"position": 0})
    assert not bench.passes_assigning()


def test_a_task_with_no_gold_or_no_seed_says_what_to_do_first(author, project):
    assert "Record the gold first" in bench_for(author, project, gold=[]).read()
    lost = bench_for(author, project, id="lost", worlds=[{"world": "itsm", "seed": "elsewhere"}]).read()
    assert "cannot be run yet" in lost and "elsewhere" in lost and "Matches gold" in lost
    assert "cannot be run yet" in bench_for(author, project, id="mars", worlds=[{"world": "mars"}]).read()


def test_a_viewer_sees_no_controls_and_changes_nothing(bench, viewer, outsider):
    theirs = Bench(viewer, bench.task)
    section = theirs.text("task-verifiers").split('id="section"')[1].split("<template")[0]
    assert "Noor Haddad" in section and "<button" not in section
    assert theirs.send("task-cell", IMPACT, kind="free").status_code == 403
    assert theirs.send("task-suggest").status_code == 403
    assert Bench(outsider, bench.task).get("task-verifiers").status_code == 404
    assert bench.task.version == 1


def test_the_run_behind_a_finding_can_be_accepted_as_right(author, project):
    query = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_026' AND assigned_to = 'USER_003'"
    bench = bench_for(author, project, verifiers=[{"kind": "sql", "name": "Noor", "query": query, "expected": 1}])
    report = judging.validate(judging.case_of(project, bench.spec))
    finding = next(finding for finding in report.findings if finding.code == "wrong_run_passes" and finding.proofs[1:])
    assert "Accept this run as right" in bench.text("task-proof", finding=finding.key, position=1)
    bench.saves("task-accept-run", {"position": 1}, finding=finding.key)
    assert bench.spec.alternatives == [finding.proofs[1].run]


def test_a_broken_gold_is_pointed_to(author, project):
    gold = [{"name": "update_incident", "arguments": ASSIGN | {"incident_id": "INC_999"}}]
    assert "See what is wrong in Gold" in bench_for(author, project, gold=gold).read()
