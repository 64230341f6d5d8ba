import sqlite3
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from goldsmith_runtime.engine.definition import Reference
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_names
from tests.worlds.editor.shop import Maker, workbook

DDL = """-- A dump, with what dumps have.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
DROP TABLE IF EXISTS orders;
CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(60) NOT NULL, password TEXT);
INSERT INTO customers VALUES (1, 'Zoë; Ltd', 'hunter2');
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
  status TEXT NOT NULL DEFAULT 'new' CHECK (status IN ('new', 'sent'))
);
COMMIT;
"""


def test_a_workbook_gives_types_keys_choices_references_and_rows(shop):
    tables = shop.world.tables
    bike, repair = tables["bike"].columns, tables["repair"].columns
    assert (list(tables), shop.world.user_table, shop.world.tenant_table) == (
        ["staff", "bike", "repair"],
        "staff",
        None,
    )
    assert [column.type for column in bike.values()] == ["text", "text", "integer", "number", "boolean", "instant"]
    assert (repair["repair_id"].pattern, repair["status"].choices) == ("R-{:03}", ("Open", "Done"))
    assert tables["repair"].references == {
        "bike": Reference("bike", "bike_id"),
        "mechanic": Reference("staff", "staff_id"),
    }
    shop.saves("world-publish")
    assert shop.rows("staff")[0]["phone"] == "0161 496 0001"
    assert [row["bought"] for row in shop.rows("bike")] == ["2025-05-01", "2025-06-12", None]
    assert [(row["bike"], row["mechanic"], row["status"]) for row in shop.rows("repair")] == [
        ("BIKE_001", "S-01", "Open"),
        ("BIKE_002", "S-02", "Done"),
        ("BIKE_003", None, "Open"),
    ]


def test_the_proposed_tools_work(shop):
    assert shop.call("create_repair", title="Bent wheel", bike="BIKE_001").result["repair_id"] == "R-004"
    assert [row["title"] for row in shop.call("list_repairs", status="Done").result] == ["Flat battery"]
    assert shop.call("update_bike", bike_id="BIKE_001", gears=24).result["gears"] == 24
    assert shop.call("get_staff", staff_id="S-02").result["name"] == "Omar Reyes"
    assert shop.call("delete_repair", repair_id="R-001").ok
    assert not shop.call("delete_bike", bike_id="BIKE_001").ok


def test_an_ambiguous_date_is_asked_about_and_not_guessed(maker):
    content = workbook({"Visits": [["Name", "Day"], ["First", "01/02/2026"]]})
    assert "sheet “Visits”, line 2, Day: Which date is “01/02/2026”?" in maker.start(content=content).text
    maker.start(file=SimpleUploadedFile("a.xlsx", content), dates="day-first")
    assert maker.call("list_visits").result[0]["day"] == "2026-02-01"


def test_a_misspelt_name_leaves_its_column_as_text_and_says_so(maker):
    sheets = {"Bikes": [["Name"], ["Red"]], "Hires": [["Bike", "Days"], ["Red", 1], ["Rde", 2]]}
    maker.start(content=workbook(sheets))
    assert not maker.world.tables["hire"].references
    assert "Hires: Bike was not made a reference, since “Rde” is not one row of Bikes." in maker.own.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_dump_gives_tables_and_rows_however_it_was_saved(maker, encoding):
    maker.start(content=DDL.replace("\n", "\r\n").encode(encoding))
    assert (list(maker.world.tables), maker.world.user_table) == (["customers", "orders", "app_user"], "app_user")
    assert maker.call("list_customers").result == [{"id": 1, "name": "Zoë; Ltd"}]
    assert maker.call("create_order", customer_id=1).result == {"id": 1, "customer_id": 1, "status": "new"}


@pytest.mark.parametrize(
    ("more", "table", "name"),
    [
        ("INSERT INTO orders (id) VALUES (1) /* cut short", "app_user", "Alex Operator"),
        ("CREATE TABLE staff (name TEXT PRIMARY KEY); INSERT INTO staff VALUES ('Nora');", "staff", "Nora"),
    ],
)
def test_a_dumps_seed_has_its_own_users_or_one_that_was_added(maker, more, table, name):
    maker.start(start="sql", sql=DDL + more)
    maker.saves("world-publish")
    assert ([row["name"] for row in maker.rows(table)], len(maker.rows("customers"))) == ([name], 1)


def test_sql_pasted_from_a_web_page_keeps_hard_spaces_only_in_its_texts(maker):
    maker.start(start="sql", sql=DDL.replace(" ", "\xa0"))
    assert maker.call("list_customers").result[0]["name"] == "Zoë;\xa0Ltd"


def test_a_sqlite_file_gives_its_tables_and_rows_but_not_its_views(maker, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        db.executescript(f"""PRAGMA journal_mode=wal; {DDL} CREATE VIEW v AS SELECT 1;
            CREATE TABLE log (said TEXT); INSERT INTO log VALUES ('hello');""")
    maker.start(content=(tmp_path / "shop.db").read_bytes())
    assert maker.call("list_logs").result == [{"said": "hello", "log_id": 1}]
    assert "The view v was left out, since a world holds only tables." in maker.own.notes


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (DDL.replace("DEFAULT 'new'", "DEFAULT DEFAULT"), 'line 9: near "DEFAULT": syntax error'),
        (DDL.replace("VALUES (1,", "VALUES (1, 2,"), "line 6: table customers has 3 columns"),
        ("CREATE TABLE t (a TEXT);", "table t: it needs a PRIMARY KEY"),
        ("CREATE TABLE t (a TEXT PRIMARY KEY REFERENCES u);", "table t, column a: it refers to u"),
        ("CREATE TABLE t (a TEXT PRIMARY KEY);\nCREATE VIEW v AS SELECT 1;", "line 2: a schema holds CREATE TABLE"),
        ("-- nothing", "a world has 1 to 500 tables"),
        ("SQLite format 3\0" + "x" * 2000, "the database cannot be read"),
        ("SQLite format 3\0", "shop.xlsx"),
        ("PK\x03\x04 cut short", "shop.xlsx"),
    ],
)
def test_a_wrong_source_is_refused_with_its_place_and_cause(maker, content, said):
    response = maker.start(content=content.encode())
    assert (response.status_code, maker.project.worlds.count()) == (422, 0)
    assert said in response.text


@pytest.mark.parametrize("name", bundled_names())
def test_a_copy_of_a_bundled_world_has_its_tools_and_every_form_opens(maker, name):
    response = maker.start(start="copy", source=name)
    assert response.status_code == 204, response.text
    assert list(maker.world.tools) == list(bundled_world(name).tools)
    for route, names in (("world-table", maker.world.tables), ("world-tool", maker.world.tools)):
        assert {maker.client.get(maker.url(route, one)).status_code for one in list(names)[::8]} == {200}


def test_a_name_is_used_once_and_only_a_lead_starts_from_a_file(shop, author, project):
    assert "already a world called bike_shop" in shop.start().text
    assert "already a world called itsm" in shop.start("ITSM").text
    assert Maker(author, project).start("Mine").status_code == 403
