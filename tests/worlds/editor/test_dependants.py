"""A guard follows the column that it looks at, or the change to that column is refused."""

import pytest

from tests.worlds.editor.test_editing import column
from tests.worlds.editor.test_guards import guard

SCHEMA = """
CREATE TABLE staff (id TEXT PRIMARY KEY, name TEXT, grade TEXT);
CREATE TABLE guest (id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE loan (id TEXT PRIMARY KEY, note TEXT, grade TEXT, days TEXT, late TEXT, amount REAL, due DATETIME,
  staff TEXT REFERENCES staff);
INSERT INTO staff VALUES ('S1', 'Nora Quill', 'Junior');
INSERT INTO guest VALUES ('S1', 'Omar Reyes');
INSERT INTO loan VALUES ('L1', '', 'A', '14', 'true', 900, '2026-03-02 00:00:00', 'S1');
"""


@pytest.fixture
def loans(maker):
    assert maker.start(start="sql", sql=SCHEMA).status_code == 204
    return maker


@pytest.mark.parametrize(
    ("name", "operator", "value", "kind"),
    [("days", "=", "14", "integer"), ("late", "=", "true", "boolean"), ("due", "=", "2026-03-02 00:00", "date")],
)
def test_a_guard_still_fires_when_its_column_holds_another_kind(loans, name, operator, value, kind):
    loans.saves("world-tool", "update_loan", **guard(name, operator, value))
    loans.saves("world-table", "loan", **column(f"column.{name}", kind=kind))
    assert loans.call("update_loan", id="L1", note="Seen").error == "No."


@pytest.mark.parametrize(
    ("name", "operator", "value", "change"),
    [
        ("amount", ">", "1000", {"kind": "text"}),
        ("days", "=", "many", {"kind": "integer"}),
        ("grade", "=", "Z", {"kind": "text", "choices": "A\nB"}),
        ("staff", "=", "Nora Quill", {"kind": "table:guest"}),
    ],
)
def test_a_change_that_would_leave_a_guard_meaningless_is_refused(loans, name, operator, value, change):
    loans.saves("world-tool", "update_loan", **guard(name, operator, value))
    assert "guard of the tool update_loan" in loans.refusal("world-table", "loan", **column(f"column.{name}", **change))


def test_the_users_keep_a_column_that_a_guard_reads(loans):
    loans.saves("world-tool", "update_loan", **guard("grade", "=", "Junior") | {"guard.0.subject": "$user.grade"})
    removal = column("column.grade", kind="text", remove="on")
    assert "acting user’s Grade" in loans.refusal("world-table", "staff", **removal)
    assert "acting user’s Grade" in loans.refusal("world-settings", users="guest")


def test_removing_a_tool_that_the_policy_names_is_pointed_out(loans):
    loans.saves("world-policy", policy="End a loan with delete_loan.")
    loans.saves("world-tool", "delete_loan", remove="on")
    assert "The policy still names delete_loan" in loans.client.get(loans.url("world")).text
