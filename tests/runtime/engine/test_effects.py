"""The settings of world.yaml that say what cannot be taken back, and what a cell means."""

import pytest

from goldsmith_runtime.engine.definition import Column, Schedule, State, WorldError
from goldsmith_runtime.engine.world_files import outline_from_files
from goldsmith_runtime.judging.values import same

SCHEMA = """CREATE TABLE visit (id TEXT PRIMARY KEY, status TEXT CHECK (status IN ('open', 'held', 'closed')),
  note TEXT, paid BOOLEAN, due DATETIME, zone TEXT)"""


def visit(settings):
    about = f"name: clinic\nusers: visit\ntables: {{visit: {{{settings}}}}}"
    return outline_from_files({"schema.sql": SCHEMA, "world.yaml": about}).tables["visit"]


def test_they_are_read():
    table = visit(
        "irreversible: true, schedule: {start: due, start_zone: zone},"
        " columns: {status: {irreversible: [closed]}, note: {only_while: {status: held}},"
        " due: {only_while: {paid: false}}}"
    )

    assert (table.irreversible, table.columns["status"].irreversible) == (True, ("closed",))
    assert table.schedule == Schedule("due", "zone", "due", "zone")
    assert table.columns["note"].only_while == State("status", ("held",))
    assert table.columns["due"].only_while == State("paid", (False,))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("irreversible: [closed]", "visit.irreversible: it must be true or false"),
        ("columns: {status: {irreversible: true}}", "status.irreversible: it must be a list of text"),
        ("columns: {status: {irreversible: [clsoed]}}", "there is no choice 'clsoed' (did you mean 'closed'?)"),
        ("columns: {note: {irreversible: [closed]}}", "note has no choices"),
        ("columns: {note: {only_while: held}}", "note.only_while: it must be a mapping"),
        ("columns: {note: {only_while: {state: held}}}", "there is no column 'state'"),
        ("columns: {note: {only_while: {status: [held, gone]}}}", "there is no choice 'gone'"),
        ("columns: {note: {only_while: {status: [[held]]}}}", "a choice is text"),
        ("columns: {note: {only_while: {status: []}}}", "it must name one column and its choices"),
        ("columns: {note: {only_while: {status: held, paid: true}}}", "it must name one column"),
        ("columns: {note: {only_while: {paid: held}}}", "only_while.paid: it must be true or false"),
        ("columns: {status: {only_while: {status: held}}}", "it must name another column"),
        ("columns: {note: {ordered: true}}", "only a column with `json: true`"),
        ("columns: {due: {zone: true}}", "only a TEXT column can name a time zone"),
        ("schedule: {start: due}", "schedule: start_zone is missing"),
        ("schedule: {start: note, start_zone: zone}", "schedule.start: note must be a DATETIME column"),
        ("schedule: {start: due, start_zone: zone, rule: repeats}", "schedule.rule: there is no column 'repeats'"),
    ],
)
def test_a_wrong_one_is_refused_with_its_place(settings, words):
    with pytest.raises(WorldError, match=r"world\.yaml, tables\.visit") as raised:
        visit(settings)

    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("one", "other", "in_any_order", "in_order"),
    [
        ('{"a": 1, "b": [1, 2]}', '{"b":[1,2.0],"a":1}', True, True),
        ('[{"a": 1}, "b"]', '["b", {"a": 1}]', True, False),
        ("[1, 1, 2]", "[1, 2, 2]", False, False),
        ("[1]", "[true]", False, False),
        ("[1", "[2", False, False),
        ("[" * 900 + "]" * 900, "[]", False, False),
    ],
    ids=range(6),
)
def test_json_is_compared_by_what_it_holds(one, other, in_any_order, in_order):
    columns = [Column("c", "C", "text", "exact", json=True, ordered=ordered) for ordered in (False, True)]

    assert [same(column, one, other) for column in columns] == [in_any_order, in_order]
