"""Saying on a table's form what cannot be taken back, and keeping `only_while` in step with the form's edits."""

import pytest
from django.http import QueryDict

from goldsmith_runtime.engine.definition import State
from goldsmith_runtime.engine.world_files import outline_from_files
from worlds.editor import editing, forms

SCHEMA = """
CREATE TABLE staff (id TEXT PRIMARY KEY);
CREATE TABLE claim (id TEXT PRIMARY KEY, status TEXT CHECK (status IN ('Open', 'Held', 'Paid')),
  reason TEXT, urgent BOOLEAN, deadline DATE);
"""
COLUMNS = """{
  status: {irreversible: [Paid]}, reason: {only_while: {status: [Held]}}, deadline: {only_while: {urgent: true}}}
"""
ABOUT = {
    "own": f"name: claims\nusers: staff\ntables: {{claim: {{irreversible: true, columns: {COLUMNS}}}}}",
    "shared": f"name: claims\nusers: staff\ncolumns: {COLUMNS}",
}


@pytest.fixture(params=ABOUT)
def saved(request):
    """Returns a function that gives the table after its form is saved."""

    def save(form):
        files = {"schema.sql": SCHEMA, "world.yaml": ABOUT[request.param]}
        world = outline_from_files(files)
        editing.change_table(files, world, "claim", forms.read_table(world, world.tables["claim"], QueryDict(form)))
        return outline_from_files(files).tables["claim"]

    return save


@pytest.fixture(autouse=True)
def _no_sandbox(request, monkeypatch):
    if "maker" not in request.fixturenames:
        monkeypatch.setattr(editing, "_outline", outline_from_files)


STATUS, PAID = "column.status.kind=text", "column.status.irreversible=2"
HELD, URGENT = State("status", ("Held",)), State("urgent", (True,))


@pytest.mark.parametrize(
    ("form", "irreversible", "reason", "deadline"),
    [
        (f"{STATUS}&{PAID}", ("Paid",), HELD, URGENT),
        (STATUS, (), HELD, URGENT),
        (f"{STATUS}&{PAID}&column.status.irreversible=0&column.status.irreversible=9", ("Open", "Paid"), HELD, URGENT),
        (f"{STATUS}&{PAID}&column.status.choice.2=Settled", ("Settled",), HELD, URGENT),
        (f"{STATUS}&{PAID}&column.status.choice.1=Waiting", ("Paid",), State("status", ("Waiting",)), URGENT),
        (f"{STATUS}&{PAID}&column.status.choice.1=&column.status.choice.2=", (), None, URGENT),
        (f"{STATUS}&{PAID}&" + "&".join(f"column.status.choice.{n}=" for n in range(3)), (), None, URGENT),
        ("column.urgent.kind=text", ("Paid",), HELD, None),
        ("column.urgent.kind=boolean&column.urgent.remove=on", ("Paid",), HELD, None),
    ],
)
def test_the_settings_follow_the_columns_and_their_choices(saved, form, irreversible, reason, deadline):
    columns = saved(form).columns

    assert columns["status"].irreversible == irreversible
    assert (columns["reason"].only_while, columns["deadline"].only_while) == (reason, deadline)


def test_a_column_that_others_look_at_can_go(saved):
    assert saved(f"{STATUS}&column.status.remove=on").columns["reason"].only_while is None


def test_the_table_is_ticked_and_unticked(saved):
    assert (saved("irreversible=on").irreversible, saved("").irreversible) == (True, False)


def test_the_page_shows_what_was_ticked(maker):
    assert maker.start(start="sql", sql=SCHEMA).status_code == 204
    maker.saves("world-table", "claim", **QueryDict(f"irreversible=on&{STATUS}&{PAID}").dict())

    page = maker.client.get(maker.url("world-table", "claim")).text

    assert 'name="irreversible" checked' in page
    assert 'irreversible" value="2" checked' in page and 'irreversible" value="1" checked' not in page


def test_the_state_in_which_a_row_can_be_corrected_follows_its_choice(saved, monkeypatch):
    about = "name: claims\nusers: staff\ntables: {claim: {editable_while: {status: Held}}}"
    for name in ABOUT:
        monkeypatch.setitem(ABOUT, name, about)

    assert saved(f"{STATUS}&column.status.choice.1=Waiting").editable_while == State("status", ("Waiting",))
    assert saved(f"{STATUS}&column.status.choice.1=").editable_while is None
