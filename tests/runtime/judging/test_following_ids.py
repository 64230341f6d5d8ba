"""Wherever a task spells out a new row's id, it means that row, whichever id a run gives it."""

import pytest

from tests.runtime.judging.alike import INCIDENT as GATE
from tests.runtime.judging.alike import key, number
from tests.runtime.judging.tasks import (
    HR,
    NOOR,
    REPLY,
    STATE,
    WORLD,
    as_sql,
    call,
    codes,
    demand,
    graded,
    notify,
    task,
    update,
    verdicts,
)

LAMP = call("create_incident", caller_id="USER_022", short_description="Lamp is out", impact="high")
REQUEST = 'Open "Gate is stuck" and "Lamp is out".'
RAISE = update(impact="high")
RIGHT, WRONG = (True, True), (False, False)
SISTER = {**WORLD, "world": "sister"}


def see(place):
    return f"See {number(place)}."


def alert(place):
    return notify(NOOR, incident_id=key(place))


def link(place):
    return call("link_affected_ci_to_incident", incident_id=key(place), configuration_item="CI_001")


def note(place):
    return update(worknotes=see(place))


def article(*places):
    return call("create_knowledge_article", title="Review " + " and ".join(map(number, places)), owner_id="USER_001")


def inside(world, *calls):
    return [{**each, "name": f"{world}__{each['name']}"} for each in calls]


def allowing(table, column, value, operator="is"):
    condition = {"column": column, "operator": operator, "value": value}
    return {"allowed": [{"table": table, "operation": "create", "conditions": [condition]}]}


@pytest.mark.parametrize("own_reply", [None, see(1)])
@pytest.mark.parametrize(
    "fields",
    [
        {"verifiers": [STATE, REPLY]},
        {"verifiers": [STATE, REPLY], "demands": {"reply": {"mentions": [number(0)]}}},
        {"verifiers": [STATE, {**REPLY, "mentions": [number(0)]}]},
    ],
)
def test_the_reply_names_the_same_row_in_an_alternative_of_another_order(case_of, fields, own_reply):
    other = [LAMP, GATE, RAISE]
    alternatives = [{"calls": other, "reply": own_reply}]
    case = case_of(task(REQUEST, GATE, LAMP, reply=see(0), alternatives=alternatives, **fields))
    wrong = False if "mentions" in str(fields) else None  # Only the judge knows whether the number was called for.
    assert [graded(case, *other, reply=see(n)).passed for n in (1, 0)] == [True, wrong]
    assert [graded(case, GATE, LAMP, RAISE, reply=see(n)).passed for n in (0, 1)] == [True, wrong]


def test_a_reply_verifier_follows_an_id_that_the_demands_leave_out(case_of):
    fields = {"demands": {"reply": {"mentions": ["See"]}}, "verifiers": [STATE, {**REPLY, "mentions": [number(0)]}]}
    case = case_of(task(REQUEST, GATE, LAMP, reply=see(0), **fields))
    assert [graded(case, LAMP, GATE, reply=see(n)).passed for n in (1, 0)] == [True, False]


def test_an_allowed_write_names_the_same_row_in_an_alternative(case_of):
    other, demands = [LAMP, GATE, RAISE], allowing("notification", "incident_id", key(0))
    case = case_of(task(REQUEST, GATE, LAMP, demands=demands, alternatives=[{"calls": other}]))
    assert [verdicts(case, *other, alert(n)) for n in (1, 0)] == [RIGHT, WRONG]


def test_one_of_several_values_names_the_same_row_in_an_alternative(case_of):
    other = [LAMP, GATE, RAISE]
    demands = demand("notification", "@s3", incident_id={"kind": "one_of", "values": [key(0), "INC_039"]})
    alternatives = [{"calls": [*other, notify(NOOR)]}]
    case = case_of(task(REQUEST, GATE, LAMP, alert(0), demands=demands, alternatives=alternatives))
    assert [verdicts(case, *other, alert(n)) for n in (1, 0)] == [RIGHT, WRONG]


def test_an_allowed_write_may_bar_a_new_row(case_of):
    case = case_of(task(REQUEST, GATE, LAMP, demands=allowing("notification", "incident_id", key(0), "is_not")))
    assert [verdicts(case, LAMP, GATE, alert(n)) for n in (0, 1)] == [RIGHT, WRONG]


@pytest.mark.parametrize("value", [10, "10"])
def test_an_allowed_write_follows_a_key_that_is_a_number(case_of, value):
    pay, visas = (call("add_new_skill", name=name) for name in ("Payslips", "Work visas"))
    demands = allowing("user_skill", "skill", value)
    case = case_of(task('Add "Payslips" and "Work visas".', pay, visas, worlds=[HR], demands=demands))
    runs = [[visas, pay, call("add_new_skill_to_user", user=2, skill=skill)] for skill in (11, 10)]
    assert [verdicts(case, *run) for run in runs] == [RIGHT, WRONG]


def test_a_title_follows_the_number_that_it_quotes(case_of):
    case = case_of(task(REQUEST, GATE, LAMP, article(0)))
    assert [verdicts(case, LAMP, GATE, article(*places)) for places in ([1], [0], [1, 0])] == [RIGHT, WRONG, WRONG]
    assert set(codes(case)) == set(codes(as_sql(case))) <= {"unknowable_value", "undictated_value"}


def test_a_title_tells_alike_rows_apart(case_of):
    made = [GATE] * 3
    case = case_of(task(REQUEST, *made, link(0), article(0, 1)))
    runs = [[*made, link(2), article(*places)] for places in ([2, 0], [0, 2], [2, 2], [0, 1])]
    assert [verdicts(case, *run) for run in runs] == [RIGHT, WRONG, WRONG, WRONG]


@pytest.mark.parametrize("refer", [link, note, article])
def test_an_id_that_two_worlds_give_out_means_each_one_s_own_row(case_of, refer):
    theirs = inside("sister", GATE, refer(0))
    case = case_of(task(REQUEST, *inside("itsm", GATE, LAMP, refer(0)), *theirs, worlds=[WORLD, SISTER]))
    assert [verdicts(case, *inside("itsm", LAMP, GATE, refer(n)), *theirs) for n in (1, 0)] == [RIGHT, WRONG]
