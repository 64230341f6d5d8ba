import pytest

from tests.runtime.judging.tasks import ESCALATE, FIND, STATE, WORLD, call, codes, findings, mended, sql, task

ROW = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_039'"


@pytest.mark.parametrize(
    "test",
    [
        "\"impakt\" = 'low'",
        '"impakt"=="low";',
        "'low' = \"impakt\" -- not lowered",
        "NOT \"impakt\" <> 'low'",
        '("impakt" IN (\'low\', "medium"))',
        "\"impakt\" LIKE 'lo%' AND 1",
        '"impakt" IS NULL',
        "lower(\"impakt\") = 'low'",
        '"impakt" BETWEEN -1 AND 2.5',
    ],
)
def test_a_misspelt_column_in_double_quotes_is_found_and_mended(case_of, test):
    spec = {**ESCALATE, "verifiers": [STATE, sql(f"{ROW} AND {test}", 0)]}
    assert codes(case_of(spec)) == ["verifier_error"]
    case, labels = mended(case_of, spec)
    assert (labels, findings(case)) == (["Write impact for impakt"], [])


def test_a_column_of_another_table_is_text_too(case_of):
    assert codes(case_of(ESCALATE, verifiers=[STATE, sql(f"{ROW} AND \"first_name\" = 'Noor'", 0)])) == [
        "verifier_error"
    ]


@pytest.mark.parametrize(
    "query",
    [
        f'{ROW} AND impact = "high"',
        f'{ROW} AND "Impact" = "high";',
        f'{ROW} AND "high" = "incident"."impact"',
        f'{ROW} AND "high" IN (impact, "low")',
        f"{ROW} AND impact || \"!\" = 'high!'",
        f"{ROW} AND \"high!\" = '' || impact || '!'",
        f'{ROW} AND "high" = lower(impact) AND 1 = 1',
        f"{ROW} /* AND \"impakt\" = 'low' */",
        f'SELECT "the count" = 1 FROM (SELECT ({ROW}) AS "the count")',
    ],
)
def test_text_in_double_quotes_beside_a_column_is_sound(case_of, query):
    assert codes(case_of(ESCALATE, verifiers=[STATE, sql(query)])) == []


def with_changes(**changes):
    return {**ESCALATE, "worlds": [{**WORLD, "changes": changes}]}


def test_a_deleted_row_is_one_finding_however_many_refer_to_it(case_of):
    spec = with_changes(users={"USER_003": {"delete": True}})
    (finding,) = [finding for finding in findings(case_of(spec)) if finding.code == "seed_broken"]
    assert finding.message.startswith("The task deletes user USER_003, but there are ")
    case, labels = mended(case_of, spec)
    assert (labels, findings(case)) == (["Undo this change to the data"], [])


def test_references_are_grouped_by_the_row_that_is_missing(case_of):
    callers = {"INC_001": "USER_404", "INC_002": "USER_405", "INC_003": "USER_404"}
    spec = with_changes(incident={key: {"set": {"caller_id": user}} for key, user in callers.items()})
    assert [finding.place.row for finding in findings(case_of(spec))] == ["INC_001", "INC_002"]
    case, labels = mended(case_of, spec)
    assert (len(labels), findings(case)) == (2, [])


def starting(wish, day, **fields):
    link = call("link_new_incident_sla", incident_id="INC_039", sla_def_id="SLA_001", start_time=f"{day}T00:00:00")
    return task(f"Start SLA_001 on INC-000039 {wish}.", FIND, link, **fields)


@pytest.mark.parametrize("wish", ["now", "tomorrow", "in a few more months"])
def test_a_loose_word_of_time_does_not_excuse_an_invented_date(case_of, wish):
    assert codes(case_of(starting(wish, "2027-08-13"))) == ["unknowable_value"]


@pytest.mark.parametrize(
    ("wish", "day", "policy"),
    [
        ("tomorrow", "2026-03-03", ""),
        ("in 529 days", "2027-08-13", ""),
        ("now, from the second Friday of August next year", "2027-08-13", ""),
        ("now", "2026-03-09", "An SLA starts after five working days."),
        ("now", "2027-08-13", "An SLA starts after 529 days."),
        ("now", "2026-08-17", "An SLA starts after 24 weeks."),
        ("now", "2026-09-02", "An SLA starts after half a year."),
        ("now", "2026-06-30", "An SLA starts at the end of the next quarter."),
    ],
)
def test_a_date_that_can_be_worked_out_is_known(case_of, wish, day, policy):
    assert codes(case_of(starting(wish, day, policy_addition=policy))) == []
