"""Adding, renaming and removing a column's choices, and what holds them."""

import pytest

from tests.worlds.editor.shop import Maker
from tests.worlds.editor.test_editing import DONE, column
from worlds.editor import services
from worlds.services import seeds_of

SCHEMA = """
CREATE TABLE staff (id TEXT PRIMARY KEY, name TEXT, status TEXT CHECK (status IN ('Open', 'Away')));
CREATE TABLE claim (id TEXT PRIMARY KEY, title TEXT, owner TEXT REFERENCES staff,
  cause TEXT CHECK (cause IN ('Fire, theft', 'Flood')),
  status TEXT DEFAULT 'Open' CHECK (status IN ('Open', 'Paid', 'Lost')), CHECK (status != 'Open' OR title != ''));
INSERT INTO staff VALUES ('S1', 'Nora Quill', 'Open');
INSERT INTO claim VALUES ('C1', 'Open', 'S1', 'Fire, theft', 'Open'), ('C2', 'Cellar', 'S1', 'Flood', 'Paid');
"""
TOOLS = """
reopen:
  about: Reopen a claim.
  update: claim
  find: [id!]
  values: {status: "iif($user.status = 'Open', 'Open', 'Lost')"}
  guards:
    - {refuse: "$old.status IN ('Lost', 'Open')", say: Not that one.}
    - {refuse: "(SELECT status FROM staff WHERE id = $old.owner) != 'Open'", say: The owner is away.}
waiting:
  about: List what waits.
  list: claim
  only: status = 'Open' AND title = 'Open' AND owner IN (SELECT s.id FROM staff AS s WHERE s.status = 'Open')
  find: [status: {choices: [Open]}]
  answer: $rows
"""


@pytest.fixture
def claims(maker):
    assert maker.start(start="sql", sql=SCHEMA).status_code == 204
    return maker


def choices(name, *texts, add="", default=""):
    typed = {f"choice.{number}": text for number, text in enumerate(texts)}
    return column(f"column.{name}", kind="text", choices=add, default=default, **typed)


def statuses(maker, table="repair"):
    return [row["status"] for row in maker.rows(table)]


def test_a_choice_with_a_comma_stays_whole_when_others_are_added(claims):
    claims.saves("world-table", "claim", **choices("cause", "Fire, theft", "Flood", add="Storm, hail\r\nSubsidence"))
    assert claims.world.tables["claim"].columns["cause"].choices == (
        "Fire, theft",
        "Flood",
        "Storm, hail",
        "Subsidence",
    )
    assert 'one of: "Fire, theft", Flood' in claims.call("update_claim", id="C1", cause="Fire").error


def test_a_first_choice_with_a_comma_is_not_taken_for_two(shop):
    cause = column("new.0", label="Cause", kind="text", choices="Fire, theft")
    assert "“Fire, theft” would be the only choice of Cause" in shop.refusal("world-table", "repair", **cause)


def test_rows_defaults_and_guards_follow_a_renamed_choice(shop):
    shop.saves("world-tool", "update_repair", about="Change a repair.", **DONE)
    shop.saves("world-policy", policy="Never touch a repair that is Done.")
    shop.saves("world-table", "repair", **choices("status", "Open", "Done", default="Open"))
    shop.saves("world-table", "repair", **choices("status", "Waiting", "Finished", default="Open"))
    assert "The policy still says “Done”" in shop.client.get(shop.url("world")).text
    assert shop.call("create_repair", title="Bell").result["status"] == "Waiting"
    assert shop.call("update_repair", repair_id="R-002", title="x").error == "It is done."
    shop.saves("world-publish")
    assert statuses(shop) == ["Waiting", "Finished", "Waiting"]


def test_a_name_can_be_used_again_and_each_row_is_renamed_once(shop):
    shop.saves("world-publish")
    shop.saves("world-table", "repair", **choices("status", "Open", "Closed"))
    shop.saves("world-table", "repair", **choices("status", "Done", "Closed"))
    for _ in range(2):
        shop.saves("world-publish")
        assert statuses(shop) == ["Done", "Closed", "Done"]
        shop.saves("world", label="Part")


def test_sql_follows_only_where_it_means_that_column(claims):
    claims.saves("world-files", **{"file.tools/staff.yaml": TOOLS})
    claims.saves("world-table", "claim", **choices("status", "New", "Paid", "Lost", default="Open"))
    assert claims.call("reopen", id="C2").result["status"] == "New"
    assert claims.call("reopen", id="C1").error == "Not that one."
    assert [row["id"] for row in claims.call("waiting", status="New").result] == ["C1"]
    assert "status != 'New' OR" in services.draft_files(claims.own)["schema.sql"]


def test_a_rename_is_refused_where_sql_could_mean_either_column(claims):
    tool = """t: {about: T., update: claim, find: [id!], set: [title],
        then: "UPDATE staff SET name = (SELECT max('Open', title) FROM claim)"}"""
    claims.saves("world-files", **{"file.tools/staff.yaml": tool})
    said = claims.refusal("world-table", "claim", **choices("status", "New", "Paid", "Lost"))
    assert "The tool t has “Open”" in said


def test_a_choice_in_use_cannot_be_removed_but_can_be_merged(claims):
    assert "1 claim" in claims.refusal("world-table", "claim", **choices("status", "Open", "", "Lost"))
    claims.saves("world-files", **{"file.tools/staff.yaml": TOOLS})
    assert "The tool reopen" in claims.refusal("world-table", "claim", **choices("status", "Open", "Paid", ""))
    claims.saves("world-table", "claim", **choices("status", "Open", "Lost", "Lost"))
    claims.saves("world-publish")
    assert statuses(claims, "claim") == ["Open", "Lost"]


def test_choices_cannot_be_given_to_a_column_whose_rows_hold_other_values(claims):
    assert "“Cellar”" in claims.refusal("world-table", "claim", **choices("title", add="Open\nRoof"))


def test_choices_are_reordered_without_renaming_and_never_swapped(shop):
    assert "arrows" in shop.refusal("world-table", "repair", **choices("status", "Done", "Open"))
    shop.saves("world-table", "repair", **choices("status", "Open", "Done"), **{"column.status.order": [1, 0]})
    shop.saves("world-publish")
    assert shop.world.tables["repair"].columns["status"].choices == ("Done", "Open")
    assert statuses(shop) == ["Open", "Done", "Open"]


def test_a_renamed_choice_is_not_added_again_in_the_same_save(shop):
    """Its rows would take the new name, while guards would keep the old one."""
    assert "take its name" in shop.refusal("world-table", "repair", **choices("status", "Open", "Finished", add="Done"))


def test_in_the_files_a_rename_has_to_be_declared(shop):
    files = services.draft_files(shop.own)
    schema = {"file.schema.sql": files["schema.sql"].replace("'Done'", "'Finished'")}
    assert "renamed_choices" in shop.refusal("world-files", **schema)
    about = files["world.yaml"] + "columns: {status: {renamed_choices: [{Done: Finished}]}}\n"
    shop.saves("world-files", **schema, **{"file.world.yaml": about})
    assert shop.call("get_repair", repair_id="R-002").result["status"] == "Finished"


@pytest.mark.parametrize(("old", "new"), [("phone", "mobile"), ("repair", "job")])
def test_renaming_a_column_or_a_table_in_the_files_does_not_empty_it(shop, old, new):
    files = {f"file.{name}": text.replace(old, new) for name, text in services.draft_files(shop.own).items()}
    assert "change its label" in shop.refusal("world-files", **files)


def test_a_new_column_joins_the_tools_of_a_table_that_was_relabelled(shop):
    shop.saves("world-table", "repair", label="Job", plural="Jobs")
    shop.saves("world-table", "repair", **column("new.0", label="Bay", kind="text"))
    assert shop.call("update_repair", repair_id="R-001", bay="2").ok


def test_a_new_column_with_no_name_is_not_dropped(shop):
    assert "a name" in shop.refusal("world-table", "repair", **column("new.0", kind="text", choices="Low\nHigh"))


def test_a_copy_of_a_bundled_world_follows_in_its_tools_and_seeds(lead, project):
    maker = Maker(lead, project, "desk")
    maker.start("Desk", start="copy", source="erp")
    status = maker.world.tables["period"].columns["status"]
    renamed = ["running" if choice == "open" else choice for choice in status.choices]
    maker.saves("world-table", "period", **choices("status", *renamed, default=status.default or ""))
    maker.saves("world-publish")
    assert "running" in {row["status"] for row in seeds_of(project, "desk")[0].rows()["period"]}
    assert "AND status = 'running')" in " ".join(services.draft_files(maker.own)["tools/stock.yaml"].split())
