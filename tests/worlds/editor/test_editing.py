import re

import pytest

from goldsmith_runtime.engine.definition import Reference
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, bundled_outline
from goldsmith_runtime.engine.world_files.schema import read_schema
from tests.worlds.editor.shop import Maker
from worlds.editor import services
from worlds.editor.schema_text import ColumnPlan, with_changed_column, without_column

DONE = {
    "guard.0.subject": "$old.status",
    "guard.0.operator": "=",
    "guard.0.value": "done",
    "guard.0.say": "It is done.",
}


def column(field, **parts):
    return {f"{field}.{name}": value for name, value in parts.items()}


def test_a_new_column_joins_the_usual_tools_and_one_that_goes_leaves_them(shop):
    urgency = column("new.0", label="How urgent", kind="text", choices="Low\nHigh", default="low", required="on")
    shop.saves("world-table", "repair", **urgency, **column("new.1", label="Checked by", kind="table:staff"))
    assert shop.call("get_repair", repair_id="R-001").result["how_urgent"] == "Low"
    assert shop.call("update_repair", repair_id="R-001", how_urgent="High", checked_by="S-02").ok
    assert not shop.call("update_repair", repair_id="R-001", checked_by="S-99").ok
    shop.remove_column("repair", "status")
    assert not [tool for tool in shop.world.tools.values() if "status" in tool.arguments]


def test_a_change_that_the_rows_do_not_fit_is_refused(shop):
    said = shop.refusal("world-table", "bike", **column("column.name", kind="integer"))
    assert "table bike, row 1 (BIKE_001), column name" in said
    assert "give it a default" in shop.refusal(
        "world-table", "bike", **column("new.0", label="Size", kind="text", required="on")
    )


def test_tables_and_tools_are_added_and_removed(shop):
    shop.saves("world", label="Order")
    assert shop.call("create_order", name="Spokes").result == {"order_id": "ORDE_001", "name": "Spokes"}
    shop.saves("world-new-tool", "repair", action="count", name="Tally repairs")
    assert shop.call("tally_repairs", status="Open").result == {"count": 2}
    assert "Bike of Repairs refers to Bikes" in shop.refusal("world-table", "bike", remove="1")
    shop.saves("world-table", "repair", remove="1")
    shop.saves("world-tool", "delete_bike", remove="1")
    assert {tool.table for tool in shop.world.tools.values()} == {"staff", "bike", "order"}
    assert "delete_bike" not in shop.world.tools


def test_a_guard_is_written_as_a_sentence_refuses_and_reads_back(shop):
    shop.saves("world-tool", "update_repair", about="Change a repair.", **DONE, **{"set.title": ""})
    assert shop.call("update_repair", repair_id="R-002", status="Open").error == "It is done."
    assert shop.call("update_repair", repair_id="R-001", status="Done").ok
    assert "title" not in shop.world.tools["update_repair"].arguments
    assert 'name="guard.0.value" value="Done"' in shop.client.get(shop.url("world-tool", "update_repair")).text
    wrong = DONE | {"guard.0.value": "finished"}
    assert "Its choices are Open, Done" in shop.refusal("world-tool", "update_repair", about="Change.", **wrong)


def test_a_guard_can_look_at_the_row_referred_to(shop):
    subject = "(SELECT electric FROM bike WHERE bike_id = $new.bike)"
    guard = column("guard.0", subject=subject, operator="=", value="yes", say="Not here.")
    shop.saves("world-tool", "create_repair", about="Book a repair.", **guard)
    assert [shop.call("create_repair", title="x", bike=key).ok for key in ("BIKE_001", "BIKE_002")] == [True, False]


def test_trying_a_tool_shows_its_changes_by_name_and_keeps_nothing(shop):
    given = {"argument.repair_id": "R-003", "argument.mechanic": "S-02"}
    for _ in range(2):
        text = shop.send("world-try", "update_repair", **given).text
        assert "It ran for Nora Quill, and changed 1 row" in text
        assert "Omar Reyes" in text
    found = shop.client.get(shop.url("world-pick"), {"table": "bike", "column": "bike_id", "q": "carg"}).json()
    assert [option["value"] for option in found["options"]] == ["BIKE_002"]


def test_an_edit_from_an_older_page_is_refused_with_what_changed(shop):
    seen = shop.own.edits
    shop.saves("world-policy", policy="Be kind.")
    for route, data in (("world-policy", {"policy": "Be quick."}), ("world", {"label": "Part"}), ("world-publish", {})):
        assert "Lena Lead: Changed the policy" in shop.refusal(route, edits=seen, **data)


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("schema.sql", "CREATE TABLE a (b TEXT PRIMARY KEY);\nCREATE TABEL c;", "schema.sql, line 2"),
        ("world.yaml", "name: bike_shop\nusers: staf", "world.yaml, users"),
        ("world.yaml", "name: other\nusers: staff", "a world keeps its name"),
        ("tools/bike.yaml", "t: {about: a, list: bike, only: colour = 1}", "tools/bike.yaml, tool t: the SQL is wrong"),
        ("tools/bike.yaml", "t: {about: a, list: bike, function: os.path.exists}", "tool t:"),
        ("tools/bike.yaml", "t: !!python/name:os.getcwd", "this is not YAML"),
    ],
)
def test_a_wrong_file_is_refused_with_its_place_and_cause(shop, file, text, said):
    assert said in shop.refusal("world-files", **{f"file.{file}": text})


def test_a_copy_keeps_a_bundled_python_tool_only_while_it_is_unchanged(maker):
    maker.start(start="copy", source="calendar")
    files = services.draft_files(maker.own)
    path = next(name for name, text in files.items() if "  function: " in text)
    maker.saves("world", label="Room")
    stranger = re.sub(r"  function: \S+", "  function: os.path.exists", files[path], count=1)
    assert "only those of the bundled worlds" in maker.refusal("world-files", **{f"file.{path}": stranger})
    assert "needs the acting users" in maker.refusal("world-settings", users="room")


def test_a_users_world_is_never_opened_in_the_web_process(maker, monkeypatch):
    monkeypatch.setattr("apsw.Connection", None)
    maker.start("Bike shop", start="sql", sql="CREATE TABLE only_here (id INTEGER PRIMARY KEY, name TEXT);")
    maker.saves("world", label="Part")
    maker.saves("world-publish")
    assert maker.call("create_part", name="Chain").ok


def test_settings_name_the_users_and_the_tenants(shop):
    shop.saves("world-settings", title="Cycles", users="staff", tenants="bike", sealed="on")
    assert (shop.world.title, shop.world.tenant_column, shop.world.sealed) == ("Cycles", "bike", True)


def test_only_a_lead_edits_the_projects_world(shop, author, project):
    assert Maker(author, project).send("world", label="Part").status_code == 403
    assert not services.may_edit(author, shop.own)


def test_changing_a_column_keeps_what_the_form_does_not_show():
    schema = """CREATE TABLE a (id TEXT PRIMARY KEY);
    CREATE TABLE b (id TEXT PRIMARY KEY, -- the key, of course
      a TEXT NOT NULL DEFAULT 'NOT NULL' CHECK (a IS NOT NULL) REFERENCES a ON DELETE SET NULL, c TEXT,
      CONSTRAINT ck CHECK (c IN ('x')), UNIQUE (a, c)); CREATE INDEX i ON b (c);"""
    old = ColumnPlan("a", "A", required=True, references=Reference("a", "id"))
    changed = with_changed_column(schema, "b", old, ColumnPlan("a", "A", references=old.references))
    assert "a TEXT DEFAULT 'NOT NULL' CHECK (a IS NOT NULL) REFERENCES a ON DELETE SET NULL," in changed
    changed = with_changed_column(
        changed, "b", ColumnPlan("c", "C", choices=("x",)), ColumnPlan("c", "C", choices=("y",))
    )
    assert (read_schema(changed)["b"].columns["c"].choices, "'x'" in changed) == (("y",), False)
    assert list(read_schema(without_column(changed, "b", "c"))["b"].columns) == ["id", "a"]


@pytest.mark.parametrize("name", bundled_names())
def test_every_column_of_a_bundled_world_can_be_changed_by_the_form(name):
    schema, wanted = (bundled_folder(name) / "schema.sql").read_text(), {}
    for table in bundled_outline(name).tables.values():
        for one in table.columns.values():
            if one.name not in table.key:
                old, choices = ColumnPlan.of(one), one.choices and (*one.choices, "it's new")
                new = ColumnPlan(one.name, "", old.kind, not one.required, one.default, choices, one.references)
                schema = with_changed_column(schema, table.name, old, new)
                wanted[table.name, one.name] = (new.required, choices, one.default, one.references)
    tables = read_schema(schema)
    columns = {key: tables[key[0]].columns[key[1]] for key in wanted}
    assert {key: (c.required, c.choices, c.default, c.references) for key, c in columns.items()} == wanted
