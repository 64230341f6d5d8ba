import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldsmith_runtime.engine.definition import Column, Table
from goldsmith_runtime.judging.conditions import holds, where_sql
from goldsmith_runtime.phrases import occurs, plain, spaced
from goldsmith_runtime.task_file.spec import Condition


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("escalated", "An escalation, sadly", False),
        ("Dan", "Ask Daniel", False),
        ("Daniel", "It is Daniel's.", True),
        ("INC_01", "See INC_012", False),
        ("INC-000039", "(inc\u2011000039)", True),
        ("7", "Crane 17", False),
        ("7", "It is 7.5, not 1.7", False),
        ("7", "On the 7th", True),
        ("03-12", "2026-03-12T09:00", True),
        ("Thériault", "THERIAULT rang", True),
        ("spare tablet", "A spare cable for the tablet", False),
        ("?!", "?!", False),
    ],
)
def test_a_phrase_is_found_only_whole(phrase, text, found):
    assert occurs(phrase, spaced(text)) == found


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ('Don\'t say "no" - wait', "don\u2019t  say \u201cno\u201d\u2014wait.", True),
        ("Ask Bo, then go", "Ask Bo ,then\u00a0go\u200b!", True),
        ("Set it to 5", "Set it to -5", False),
        ("Items 1, 200", "Items 1,200", False),
        ("It works", "It works?", False),
    ],
)
def test_only_case_and_typography_make_no_difference(one, other, same):
    assert (plain(one) == plain(other)) == same


TABLE = Table(
    "t",
    "Thing",
    "Things",
    ("name",),
    {"name": Column("name", "Name", "text", "exact"), "order": Column("order", "Order", "number", "number")},
    ("name",),
)
TEXTS = st.none() | st.text("aB%_'\\ ", max_size=3)
NUMBERS = st.none() | st.integers(-2, 2)
OPERATORS = st.sampled_from(["is", "is_not", "contains", "above", "below", "is_empty", "is_not_empty"])
CONDITIONS = st.builds(Condition, column=st.just("name"), operator=OPERATORS, value=TEXTS) | st.builds(
    Condition, column=st.just("order"), operator=OPERATORS, value=NUMBERS | st.just("1")
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(CONDITIONS, TEXTS, NUMBERS)
def test_a_condition_means_the_same_in_python_and_in_sql(condition, name, order):
    query = f'SELECT {where_sql(TABLE, [condition])} FROM (SELECT ? AS name, ? AS "order")'
    in_sql = apsw.Connection(":memory:").execute(query, [name, order]).get
    assert holds(TABLE, [condition], {"name": name, "order": order}) == bool(in_sql)


def test_containing_the_number_zero_is_not_containing_anything():
    conditions = [Condition(column="name", operator="contains", value=0)]
    assert [holds(TABLE, conditions, {"name": name}) for name in ("Pier 10", "Pier 4")] == [True, False]
    assert where_sql(TABLE, conditions) == "name LIKE '%0%'"
