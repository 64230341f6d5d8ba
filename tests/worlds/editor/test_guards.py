"""Dates in guards and in tools' filters. A draft is tried at 09:00 on 2 March 2026."""

import pytest

SCHEMA = """
CREATE TABLE staff (id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE loan (id TEXT PRIMARY KEY, note TEXT, end_date DATE, seen DATETIME, amount REAL,
  staff TEXT REFERENCES staff);
INSERT INTO staff VALUES ('S1', 'Nora Quill'), ('S2', 'Omar Reyes');
INSERT INTO loan VALUES
  ('yesterday', '', '2026-03-01', '2026-03-01T23:00:00', 1000, 'S1'),
  ('morning', '', '2026-03-02', '2026-03-02T08:00:00', 1250, 'S1'),
  ('evening', '', '2026-03-02', '2026-03-02 18:00:00', 1251, 'S2'),
  ('tomorrow', '', '2026-03-03', '2026-03-03 00:00:00', 2000, 'S2');
"""
LOANS = ["yesterday", "morning", "evening", "tomorrow"]


@pytest.fixture
def loans(maker):
    assert maker.start(start="sql", sql=SCHEMA).status_code == 204
    return maker


def guard(column, operator, value):
    parts = {"subject": f"$old.{column}", "operator": operator, "value": value, "say": "No."}
    return {"about": "Change a loan."} | {f"guard.0.{name}": part for name, part in parts.items()}


def refused(maker):
    return [key for key in LOANS if not maker.call("update_loan", id=key, note="Seen").ok]


@pytest.mark.parametrize(
    ("column", "operator", "value", "fires_on"),
    [
        ("end_date", "<", "today", ["yesterday"]),
        ("end_date", "=", "today", ["morning", "evening"]),
        ("end_date", "IS NOT", "today", ["yesterday", "tomorrow"]),
        ("seen", "=", "today", ["morning", "evening"]),
        ("seen", ">", "today", ["tomorrow"]),
        ("seen", "<", "now", ["yesterday", "morning"]),
        ("seen", ">", "2026-03-02", ["tomorrow"]),
        ("seen", "=", "2026-03-02 08:00:00", ["morning"]),
    ],
)
def test_a_guard_compares_days_with_days_and_times_with_times(loans, column, operator, value, fires_on):
    loans.saves("world-tool", "update_loan", **guard(column, operator, value))
    assert refused(loans) == fires_on
    assert f'name="guard.0.value" value="{value}"' in loans.client.get(loans.url("world-tool", "update_loan")).text


def test_a_guard_takes_a_number_as_an_upload_does(loans):
    loans.saves("world-tool", "update_loan", **guard("amount", ">", "1,250"))
    assert refused(loans) == ["evening", "tomorrow"]


def test_a_guard_on_a_reference_takes_a_name_and_refuses_one_that_no_row_has(loans):
    assert "no staff" in loans.refusal("world-tool", "update_loan", **guard("staff", "=", "Omar Rayes"))
    loans.saves("world-tool", "update_loan", **guard("staff", "=", "Omar Reyes"))
    assert refused(loans) == ["evening", "tomorrow"]


def test_a_guard_with_only_its_value_is_not_dropped(loans):
    assert "Choose what" in loans.refusal("world-tool", "update_loan", about="Change.", **{"guard.0.value": "today"})


def test_a_stored_guard_that_compares_a_date_with_a_time_is_right_and_opens_as_a_sentence(loans):
    tool = """update_loan: {about: Change., update: loan, find: [id!], set: [note],
        guards: [{refuse: $old.end_date < $now, say: No.}]}"""
    loans.saves("world-files", **{"file.tools/loan.yaml": tool})
    page = loans.client.get(loans.url("world-tool", "update_loan")).text
    assert 'name="guard.0.value" value="today"' in page
    assert refused(loans) == ["yesterday"]
    loans.saves("world-tool", "update_loan", **guard("end_date", "<", "today"))
    assert refused(loans) == ["yesterday"]


@pytest.mark.parametrize(
    ("match", "value", "found"),
    [
        ("until", "2026-03-02", ["yesterday", "morning", "evening"]),
        ("after", "2026-03-02", ["tomorrow"]),
        ("before", "2026-03-02 09:00:00", ["yesterday"]),
        ("from", "2026-03-02 09:00:00", ["morning", "evening", "tomorrow"]),
        ("equals", "2026-03-02 09:00:00", ["morning", "evening"]),
    ],
)
def test_a_tool_finds_by_a_date_column_in_whole_days(loans, match, value, found):
    tool = f"due: {{about: Find., list: loan, find: [end_date: {match}], answer: $rows}}"
    loans.saves("world-files", **{"file.tools/loan.yaml": tool})
    assert [row["id"] for row in loans.call("due", end_date=value).result] == found


@pytest.mark.parametrize(
    ("sql", "fires_on"),
    [
        ("$old.end_date = $now", ["morning", "evening"]),
        ("$old.end_date IS NOT $now", ["yesterday", "tomorrow"]),
        ("$now > $new.end_date", ["yesterday"]),
        ("(SELECT end_date FROM loan WHERE id = $old.id) < $now", ["yesterday"]),
        ("EXISTS (SELECT 1 FROM loan l WHERE l.id = :id AND l.end_date >= $now)", LOANS[1:]),
        ("datetime($old.seen) < $now", ["yesterday", "morning"]),
        ("$now > $old.end_date || ' 08:00'", LOANS[:3]),
    ],
)
def test_sql_compares_the_clock_with_a_date_column_in_whole_days(loans, sql, fires_on):
    tool = f"""update_loan: {{about: Change., update: loan, find: [id!], set: [note],
        guards: [{{refuse: "{sql}", say: No.}}]}}"""
    loans.saves("world-files", **{"file.tools/loan.yaml": tool})
    assert refused(loans) == fires_on
