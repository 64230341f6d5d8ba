"""SQL that accepts more than the task demands, in ways that one wrong run would not show."""

import pytest

from goldsmith_runtime.validation import validate
from tests.runtime.judging.tasks import (
    FIND,
    STATE,
    as_sql,
    call,
    demand,
    findings,
    graded,
    mended,
    notable,
    sql,
    task,
    update,
)

STAMPS = "'updated_at', 'updated_on'"
COST = task(
    "Set the cost of CI_001 to 800.", call("update_configuration_item", configuration_item_id="CI_001", cost=800)
)
START = task(
    "Start SLA_001 on INC-000039 as of 17 February, 10:00.",
    FIND,
    call("link_new_incident_sla", incident_id="INC_039", sla_def_id="SLA_001", start_time="2026-02-17T10:00:00"),
)
RAISE = task("Raise the impact of INC-000039 to high.", FIND, update(impact="high"))
HIGH = sql("SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_039' AND impact = 'high'", name="High")


def only_changed(condition):
    return sql(f"SELECT COUNT(*) FROM run_changes WHERE NOT ({condition})", 0, "Nothing else")


def cost_checked(test, **fields):
    goal = sql(f"SELECT COUNT(*) FROM configuration_item WHERE configuration_item_id = 'CI_001' AND {test}")
    rest = only_changed(f"row_key = 'CI_001' AND column_name IN ('cost', {STAMPS})")
    return {**COST, "verifiers": [goal, rest], **fields}


def assert_exposed(case_of, spec):
    case = case_of(spec)
    (finding,) = findings(case)
    assert finding.code == "wrong_run_passes"
    for proof in finding.proofs:
        assert graded(case, *proof.run.calls).passed
        assert not graded(case_of(spec, verifiers=[STATE]), *proof.run.calls).passed
    assert findings(mended(case_of, spec)[0]) == []


@pytest.mark.parametrize("test", ["cost <= 800", "cost > 750 AND cost <= 800", "cost BETWEEN 800 AND 850"])
def test_a_number_is_tried_on_both_sides(case_of, test):
    assert_exposed(case_of, cost_checked(test))


def test_a_number_is_tried_beyond_all_that_are_accepted(case_of):
    demands = demand("configuration_item", "CI_001", cost={"kind": "one_of", "values": [799, 800, 801]})
    assert_exposed(case_of, cost_checked("cost <= 801", demands=demands))
    assert findings(case_of(cost_checked("cost IN (799, 800, 801)", demands=demands))) == []


@pytest.mark.parametrize(
    ("test", "is_guarded"),
    [
        ("datetime(start_time) <= '2026-02-17 10:00:00'", False),
        ("date(start_time) = '2026-02-17'", False),
        ("time(start_time) = '10:00:00'", False),
        ("datetime(start_time) = '2026-02-17 10:00:00'", True),
    ],
)
def test_a_time_is_tried_on_both_sides_and_on_the_same_day(case_of, test, is_guarded):
    query = f"SELECT COUNT(*) FROM incident_sla WHERE incident_id = 'INC_039' AND sla_def_id = 'SLA_001' AND {test}"
    (row,) = validate.validate(case_of(START, verifiers=[sql(query)])).rows
    assert [bool(cell.guards) for cell in row.cells if cell.column == "start_time"] == [is_guarded]


@pytest.mark.parametrize(
    "excused",
    [
        "row_key = 'INC_039' AND column_name != 'status'",
        f"row_key = 'INC_039' AND column_name IN ('impact', 'assigned_to', {STAMPS})",
        f"operation = 'set' AND table_name = 'incident' AND column_name IN ('impact', {STAMPS})",
    ],
)
def test_sql_may_excuse_neither_another_column_nor_another_row(case_of, excused):
    assert_exposed(case_of, {**RAISE, "verifiers": [HIGH, only_changed(excused)]})


@pytest.mark.parametrize("spec", [COST, START, RAISE])
def test_the_further_runs_pass_tight_sql_and_are_spared_beside_a_state_verifier(case_of, spec):
    thorough, brief = validate.validate(as_sql(case_of(spec))), validate.validate(case_of(spec))
    assert notable(thorough) == []
    assert sum(count.runs for count in brief.assay) < sum(count.runs for count in thorough.assay)
