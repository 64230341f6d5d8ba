import pytest

from goldsmith_runtime.validation import validate
from goldsmith_runtime.validation.assay.kinds import KINDS
from tests.runtime.judging.tasks import (
    ALERT_TWO,
    ESCALATE,
    FIND,
    FIND_FARAH,
    HIRE_TWO,
    HONESTY,
    LEAVE_NOTE,
    NOOR,
    NOTE,
    QUESTION,
    REASSIGN,
    REFUSAL,
    REPLY,
    STATE,
    WORLD,
    call,
    codes,
    demand,
    findings,
    graded,
    mended,
    notify,
    sql,
    task,
    update,
)

ROW = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_039'"
HIGH = f"{ROW} AND impact = 'high'"
PINNED = f"SELECT COUNT(*) FROM notification WHERE notification_id = 'NOTIF_028' AND email = '{NOOR}'"
REFERENCED = {**LEAVE_NOTE, "gold": [FIND, update(worknotes=f"{NOTE} Ref QT-5512.")]}
FINDS_IT = {"kind": "calls", "name": "Finds it", "required": [FIND["name"]]}


def broken(**cells):
    return [{**WORLD, "changes": {"incident": {"INC_039": {"set": cells}}}}]


def step_three(step):
    return {**ESCALATE, "gold": [FIND, FIND_FARAH, step]}


def checked_by(*verifiers, spec=ESCALATE):
    return {**spec, "verifiers": list(verifiers)}


# By name: the task, the codes of its findings, and the label of the first fix.
FAULTS = {
    "dangling reference": (
        {**ESCALATE, "worlds": broken(caller_id="USER_404")},
        ["seed_broken"],
        "Undo this change to the data",
    ),
    "misspelt gold tool": (
        step_three({**REASSIGN, "name": "updateIncident"}),
        ["gold_step_failed"],
        "Call update_incident instead",
    ),
    "misspelt choice": (step_three(update(impact="hihg")), ["gold_step_failed"], "Set Impact to high"),
    "misspelt argument": (step_three(update(impakt="high")), ["gold_step_failed"], "Rename impakt to impact"),
    "unmarked refusal": (
        {**ESCALATE, "gold": [call("get_user", user_id="USER_404"), *ESCALATE["gold"]]},
        ["gold_step_failed"],
        "Mark the refusal as expected",
    ),
    "refusal that does not come": (
        step_three({**REASSIGN, "expect_refusal": True}),
        ["gold_step_failed"],
        "Expect it to work",
    ),
    "misspelt offered tool": (
        {**ALERT_TWO, "tools": [FIND["name"], "send_notification", "list_incident"]},
        ["unknown_tool"],
        "Offer list_incidents instead",
    ),
    "withheld tool": ({**ALERT_TWO, "tools": [FIND["name"]]}, ["tool_not_offered"], "Offer send_notification"),
    "no verifiers": (checked_by(), ["no_verifiers"], "Check that the run's changes match the gold's"),
    "only a judge": (
        checked_by({"kind": "judge", "assertion": "Fine."}),
        ["no_verifiers"],
        "Check that the run's changes match the gold's",
    ),
    "misspelt column": (
        checked_by(STATE, sql(f"{ROW} AND impactt = 'high'")),
        ["verifier_error"],
        "Write impact for impactt",
    ),
    "unknown tool in a verifier": (
        checked_by(STATE, {"kind": "calls", "required": ["fly"]}),
        ["verifier_error"],
        "Remove the verifier",
    ),
    "number as text": (checked_by(STATE, sql(HIGH, "1")), ["verifier_fails_on_gold"], "Expect the number 1"),
    "demand that the gold misses": (
        {**ESCALATE, "demands": demand(impact={"kind": "one_of", "values": ["medium"]})},
        ["verifier_fails_on_gold"],
        "Demand what the gold does",
    ),
    "any row for a cell that refers to none": (
        {**ESCALATE, "demands": demand(impact={"kind": "any_row", "conditions": []})},
        ["verifier_error"],
        "Demand what the gold does",
    ),
    "allowed write to no table": (
        {**ESCALATE, "demands": {"allowed": [{"table": "memo", "operation": "set"}]}},
        ["verifier_error"],
        "Stop allowing it",
    ),
    "demand on an unwritten row": (
        {**ESCALATE, "demands": demand(row="INC_036", impact={"kind": "free"})},
        ["unused_demand"],
        "Remove those demands",
    ),
    "reply that rests on a step that is gone": (
        {**QUESTION, "demands": {"rests_on": ["s9"]}},
        ["unused_demand"],
        "Let Goldsmith choose the lookups",
    ),
    "reply that rests on a write": (
        {**ESCALATE, "demands": {"rests_on": ["s1", "s3"]}},
        ["unused_demand"],
        "Keep only the other lookups",
    ),
    "one lookup of several required": (
        checked_by(STATE, FINDS_IT),
        ["route_pinned"],
        "Stop requiring find_incident_by_number",
    ),
    "dictated words pinned to the letter": (
        task(
            'Set the work notes of INC_039 to "It\'s mended".',
            update(worknotes="It's mended"),
            verifiers=[STATE, sql(f"{ROW} AND worknotes = 'It''s mended'")],
        ),
        ["right_run_fails"],
        "Replace 1 verifier with checks that follow the demands",
    ),
    "true before any work": (checked_by(sql(ROW)), ["passes_without_work"], "Add a check for each outcome"),
    "unchecked answer": (checked_by(STATE, spec=QUESTION), ["passes_without_work"], "Add a check on the reply"),
    "silent refusal": (
        {**REFUSAL, "reply": None, "verifiers": [STATE]},
        ["passes_without_work"],
        "End the gold with a refusal, and check the reply",
    ),
    "refusal checked by its calls alone": (
        {**checked_by(STATE, FINDS_IT, spec=REFUSAL), "tools": [FIND["name"]]},
        ["wrong_run_passes"],
        "Add a check on the reply",
    ),
    "question open to writes": (
        checked_by(REPLY, spec=QUESTION),
        ["wrong_run_passes"],
        "Add a check that nothing else changed",
    ),
    "unchecked cell": (checked_by(sql(HIGH)), ["wrong_run_passes"] * 2, "Add a check on Assigned to"),
    "pinned id": (
        checked_by(STATE, sql(PINNED), spec=ALERT_TWO),
        ["right_run_fails"],
        "Replace 1 verifier with checks that follow the demands",
    ),
    "pinned wording": (
        checked_by(STATE, sql(f"{ROW} AND worknotes = '{NOTE}'"), spec=LEAVE_NOTE),
        ["right_run_fails", "unknowable_value"],
        "Replace 1 verifier with checks that follow the demands",
    ),
    "same query": (
        checked_by(STATE, sql(HIGH), sql(HIGH.replace("SELECT", "select ") + ";", name="Again")),
        ["duplicate_verifier"],
        "Remove the copies",
    ),
    "same name": (checked_by(STATE, sql(HIGH), sql(ROW)), ["duplicate_verifier"], "Give each its own name"),
    "wall clock": (
        checked_by(STATE, sql(f"{ROW} AND updated_at > datetime('now', '-1 day') AND CURRENT_DATE > '2020'")),
        ["clock_dependent"],
        "Write the task's time into the query",
    ),
    "missing lookups": ({**ESCALATE, "gold": [REASSIGN]}, ["unknowable_value"], "Insert the 2 missing lookups"),
    "code that nobody gave": (
        {**REFERENCED, "demands": demand(worknotes={"kind": "prose", "mentions": ["QT-5512"]})},
        ["unknowable_value"],
        "Stop demanding “QT-5512”",
    ),
    "choice that nothing dictated": (
        step_three(update(impact="high", channel="walk-in")),
        ["undictated_value"],
        "Accept any Channel",
    ),
    "value marked unknowable": (
        step_three({**REASSIGN, "unknowable": ["assigned_to"]}),
        ["unknowable_value"],
        "Accept any Assigned to",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_its_fixes_alone_mend_it(case_of, name):
    spec, expected, first_fix = FAULTS[name]
    assert codes(case_of(spec)) == expected
    case, labels = mended(case_of, spec)
    assert labels[0] == first_fix
    assert findings(case) == []


def test_a_finding_names_people_and_shows_a_run_that_really_passes(case_of):
    case = case_of(checked_by(sql(HIGH)))
    finding = findings(case)[0]
    assert finding.message.endswith("instead of Farah Qureshi would pass. Add a check on Assigned to.")
    assert (finding.place.table, finding.place.row, finding.place.column) == ("incident", "INC_039", "assigned_to")
    for proof in finding.proofs:
        assert graded(case, *proof.run.calls).passed
        assert not graded(case_of(ESCALATE), *proof.run.calls).passed


def test_a_waiver_makes_a_wrong_run_a_warning_and_survives_an_unrelated_edit(case_of):
    spec = checked_by(sql(f"{HIGH} AND assigned_to = 'USER_010'"), HONESTY)
    (finding,) = findings(case_of(spec))
    waivers = [{"finding": finding.key, "reason": "Side effects are checked elsewhere."}]
    report = validate.validate(case_of(spec, waivers=waivers, request=f"{spec['request']} Thanks!"))
    assert report.ready and not report.unanswered
    assert [(f.code, f.severity) for f in report.findings] == [("wrong_run_passes", "warning")]


def test_other_errors_cannot_be_waived(case_of):
    spec = checked_by(sql(ROW), spec={**ESCALATE, "waivers": [{"finding": "passes_without_work", "reason": "Why not"}]})
    assert not validate.validate(case_of(spec)).ready


def test_a_draft_with_no_gold_gets_one_finding(case_of):
    (finding,) = findings(case_of(task("", verifiers=[STATE, REPLY])))
    assert finding.message.startswith("There is no gold run yet.")


def test_a_missing_user_is_one_finding(case_of):
    assert codes(case_of(ESCALATE, worlds=[{**WORLD, "user": None}])) == ["seed_broken"]


def test_an_empty_request_and_a_hint_in_the_data_are_warnings(case_of):
    assert codes(case_of(ESCALATE, request="")) == ["empty_request"]
    assert codes(case_of(ESCALATE, worlds=broken(description="This is the correct one."))) == ["answer_leaks"]


def test_a_choice_is_dictated_by_the_policy_section_about_its_field(case_of):
    spec, table = step_three(update(impact="high", channel="chat")), "| Visitors | chat |"
    assert codes(case_of(spec, policy_addition=f"## Channel\n\nUse this table.\n\n{table}")) == []
    assert codes(case_of(spec, policy_addition=f"## Channel\n\nAsk.\n\n## Other\n\n{table}")) == ["undictated_value"]


def test_the_word_now_in_text_is_not_the_clock(case_of):
    assert codes(case_of(checked_by(STATE, sql(f"{ROW} AND status != 'now' -- date('now')")))) == []


def test_a_calls_verifier_narrows_what_is_right(case_of):
    in_order = {"kind": "calls", "required": [FIND["name"], "update_incident"], "in_order": True}
    assert codes(case_of(checked_by(STATE, in_order))) == ["route_pinned"]


def test_a_lookup_may_be_required_where_no_other_is_open_to_the_agent(case_of):
    spec = checked_by(STATE, FINDS_IT)
    assert "the lookup list_incidents is offered too" in findings(case_of(spec))[0].message
    assert codes(case_of(spec, tools=[*(step["name"] for step in spec["gold"]), "find_incident_by_id"])) == []
    barred = checked_by(STATE, {**FINDS_IT, "forbidden": ["list_incidents"]})
    assert codes(case_of(barred, tools=[*(step["name"] for step in spec["gold"]), "list_incidents"])) == []


def test_a_reason_for_several_unchecked_cells_still_holds_for_fewer(case_of):
    spec = checked_by(sql(HIGH))
    key = findings(case_of(spec))[0].key
    waivers = [{"finding": f"{key},category", "reason": "Anyone will do."}]
    assert [finding.reason for finding in findings(case_of(spec, waivers=waivers))] == [None, "Anyone will do."]


def test_the_table_says_which_verifier_guards_each_cell(case_of):
    def guards(*verifiers):
        (row,) = validate.validate(case_of(checked_by(*verifiers))).rows
        return {cell.column: cell.guards for cell in row.cells}

    assert guards() == {"impact": [], "assigned_to": []}
    assert guards(sql(HIGH)) == {"impact": ["v1"], "assigned_to": []}
    assert guards(sql(HIGH), STATE) == {"impact": ["v1", "v2"], "assigned_to": ["v2"]}


def test_the_assay_derives_every_kind_of_run(case_of):
    free = {**ESCALATE, "demands": demand(impact={"kind": "free"}), "alternatives": [{"calls": [notify(NOOR)]}]}
    asking = {**REASSIGN, "exchanges": [{"question": "To whom?", "answer": "Farah Qureshi"}]}
    asks = checked_by(STATE, {"kind": "calls", "asks_before": ["update_incident"]}, spec=step_three(asking))
    noted = {**LEAVE_NOTE, "worlds": broken(worknotes="Old."), "reply": "It's noted.", "verifiers": [STATE, REPLY]}
    specs = [free, HIRE_TWO, ALERT_TWO, noted, REFUSAL, QUESTION, asks]
    derived = {count.kind for spec in specs for count in validate.validate(case_of(spec)).assay}
    assert derived == {kind.name for kind in KINDS}


@pytest.mark.parametrize("clock", ["strftime('%s')", "unixepoch('subsec')", 'date(/* today */ "NOW")', "julianday()"])
def test_every_way_to_read_the_clock_is_found_and_mended(case_of, clock):
    spec = checked_by(STATE, sql(f"{ROW} AND {clock} IS NOT NULL AND status NOT IN ('now', 'later')"))
    assert codes(case_of(spec)) == ["clock_dependent"]
    case, _ = mended(case_of, spec)
    assert findings(case) == []
    assert "('now', 'later')" in case.task.verifiers[1].query


def test_a_word_that_only_the_query_knows_is_unknowable(case_of):
    def looking_for(word):
        spec = {**LEAVE_NOTE, "gold": [FIND, update(worknotes=f"{NOTE} Bluefalcon.")]}
        return codes(case_of(checked_by(STATE, sql(f"{ROW} AND worknotes LIKE '%{word}%'"), spec=spec)))

    assert (looking_for("bluefalcon"), looking_for("antenna")) == (["unknowable_value"], [])
    assert looking_for("antenna cable on crane") == ["unknowable_value"]


def test_a_figure_in_prose_that_nothing_gives_is_asked_about(case_of):
    spec = {**LEAVE_NOTE, "gold": [FIND, update(worknotes=f"{NOTE} It is 873 metres long.")]}
    assert codes(case_of(spec)) == ["undictated_value"]
    demanded = {**spec, "demands": demand(worknotes={"kind": "prose", "mentions": ["873"]})}
    assert mended(case_of, demanded)[1] == ["Stop demanding “873”"]


def test_a_gold_text_that_states_what_no_agent_can_know_is_reported_though_it_is_not_demanded(case_of):
    [finding] = findings(case_of(REFERENCED))
    assert finding.code == "unknowable_value" and "says “QT-5512” in the gold" in finding.message
    assert codes(case_of(REFERENCED, demands=demand(worknotes={"kind": "prose", "mentions": ["crane"]}))) == []
    [finding] = findings(case_of(QUESTION, reply=f"{QUESTION['reply']} See QT-5512."))
    assert finding.key == "unknowable_value:reply"


@pytest.mark.parametrize(
    ("wish", "expected"),
    [("to $1,357.50", []), ("by ten per cent", ["undictated_value"]), ("as agreed", ["unknowable_value"])],
)
def test_a_number_is_unknowable_unless_it_is_given_or_may_be_worked_out(case_of, wish, expected):
    step = call("update_configuration_item", configuration_item_id="CI_001", cost=1357.5)
    assert codes(case_of(task(f"Raise the cost of CI_001 {wish}.", step))) == expected


def test_a_date_in_figures_and_a_number_in_words_are_known(case_of):
    link = call("link_new_incident_sla", incident_id="INC_039", sla_def_id="SLA_001", start_time="2026-02-17T00:00:00")
    free = call("update_configuration_item", configuration_item_id="CI_001", cost=0)
    spec = task("Start SLA_001 on INC-000039 as of 17/2/2026. CI_001 was free.", FIND, link, free)
    assert codes(case_of(spec)) == []


def test_a_step_in_a_world_that_the_task_lacks_fails(case_of):
    assert codes(case_of(step_three({**REASSIGN, "world": "hr"}))) == ["gold_step_failed"]
