"""Dates in the grid's filters and in conditions."""

from urllib.parse import parse_qs, urlsplit

import apsw
import pytest

from goldsmith_runtime.engine.world_files.schema import read_schema
from goldsmith_runtime.judging.conditions import condition_sql, holds
from goldsmith_runtime.task_file.spec import Condition

SCHEMA = "CREATE TABLE loan (id TEXT PRIMARY KEY, due DATE, seen DATETIME)"
ROW = {"id": "L1", "due": "2026-03-02", "seen": "2026-03-02T14:00:00"}


@pytest.mark.parametrize(
    ("column", "value", "true_of"),
    [
        ("due", "2026-03-02 09:00:00", "is"),
        ("due", "2026-03-03 09:00:00", "below"),
        ("seen", "2026-03-02", "is"),
        ("seen", "2026-03-01", "above"),
        ("seen", "2026-03-02 09:00:00", "above"),
    ],
)
def test_a_condition_compares_days_where_either_side_has_no_time(column, value, true_of):
    table, db = read_schema(SCHEMA)["loan"], apsw.Connection(":memory:")
    db.execute(f"{SCHEMA}; INSERT INTO loan VALUES (:id, :due, :seen)", ROW)
    for operator in ("is", "above", "below"):
        condition = Condition(column=column, operator=operator, value=value)
        in_sql = db.execute(f"SELECT {condition_sql(table, condition)} FROM loan").get
        assert (holds(table, [condition], ROW), in_sql) == (operator == true_of,) * 2


def test_the_grid_filters_by_whole_days(desk):
    desk.set("incident", "INC_001", "resolved", "2031-05-06 14:00")

    def found(operator, value):
        answer = desk.get("task-data-filter", table="incident", column="resolved", operator=operator, value=value)
        return desk.keys(table="incident", where=parse_qs(urlsplit(answer["Location"]).query)["where"])

    assert (found("is", "2031-05-06"), found("above", "2031-05-06")) == (["INC_001"], [])
    assert found("above", "2031-05-06 00:00") == ["INC_001"]
