import json

import pytest

from goldsmith_runtime.engine.definition import Reference, WorldError
from goldsmith_runtime.engine.loading import bundled_world, world_from_files
from goldsmith_runtime.engine.world_files import pack_world
from tests.runtime.engine.library import FILES, SCHEMA, SETTINGS


def test_columns_follow_from_the_schema():
    tables = world_from_files(FILES).tables
    book, member = tables["book"].columns, tables["member"].columns
    assert [book[name].type for name in ("title", "price", "pages", "added")] == [
        "text",
        "number",
        "integer",
        "instant",
    ]
    assert (book["state"].choices, book["state"].default) == (("in", "out", "reader's room"), "in")
    assert book["title"].choices == ()
    assert book["borrower_id"].references == Reference("member", "member_id")
    assert (book["added"].stamp, book["added"].compare) == ("created", "ignored")
    assert member["active"].default is True
    assert [name for name, column in member.items() if column.required] == ["member_id", "name", "active", "branch_id"]
    assert tables["member"].unique == (("card",),)
    assert tables["hold"].key == ("book_id", "member_id")


def test_labels_are_written_or_follow_from_names():
    tables = world_from_files(FILES).tables
    labels = [tables["book"].columns[name].label for name in ("book_id", "shelf_mark", "borrower_id", "branch_id")]
    assert labels == ["ID", "Shelf mark", "Lent to", "Branch"]
    assert tables["branch"].plural == "Branches"


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ("CREATE TABLE x (\n a TEXT,,\n)", r"schema.sql, line 30: near \",\""),
        ("CREATE TABLE x (a TEXT)", "table x: it needs a PRIMARY KEY"),
        ("CREATE TABLE x (a BLOB PRIMARY KEY)", "table x, column a: the type must be"),
        ("CREATE TABLE x (a TEXT PRIMARY KEY) WITHOUT ROWID", "leave out WITHOUT ROWID"),
        ("CREATE TABLE x (a TEXT PRIMARY KEY REFERENCES shelf (id))", "refers to shelf, and there is no such table"),
        ("CREATE TABLE x (a TEXT PRIMARY KEY REFERENCES book (title))", r"book \(title\) is not one key or UNIQUE"),
        ('CREATE TABLE "a b" (a TEXT PRIMARY KEY)', "letters, digits and underscores"),
        ("CREATE TABLE run_changes (a TEXT PRIMARY KEY)", "reserved"),
        ("INSERT INTO branch VALUES ('a', 'b')", "table branch: rows belong in a seed"),
        ("CREATE VIEW v AS SELECT 1", "line 29: a schema holds CREATE TABLE and CREATE INDEX only"),
        ("PRAGMA foreign_keys = OFF", "line 29: a schema holds"),
    ],
)
def test_a_wrong_schema_is_refused_with_its_place(added, message):
    with pytest.raises(WorldError, match=message):
        world_from_files(FILES | {"schema.sql": SCHEMA + added})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("users: member", "users: members", r"users: there is no table 'members' \(did you mean 'member'\?\)"),
        ("users: member", "", "users is missing"),
        ("title: [name]", "titel: [name]", "tables.member: there is no setting 'titel'"),
        ("title: [name]", "title: name", "tables.member.title: it must be a list"),
        ("title: [name]", "title: [pin]", "pin is secret"),
        ("{label: Lent to}", "{compare: fuzzy}", "borrower_id.compare: it must be one of exact"),
        ("{label: Lent to}", "{stamp: created}", "only a DATETIME column"),
        ("B_{:03}", "{0.real}", "book_id.pattern: a pattern"),
        ("numbered_by: book_id", "numbered_by: title", "both columns need a pattern"),
        ("column: branch_id", "column: site", "tenants.column: there is no column 'site'"),
        ("title: [name]", "title: [name", "world.yaml, line 8"),
    ],
)
def test_wrong_settings_are_refused_with_their_place(old, new, message):
    with pytest.raises(WorldError, match=message):
        world_from_files(FILES | {"world.yaml": SETTINGS.replace(old, new)})


def test_a_folder_saved_on_windows_is_the_same_version(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert json.loads(pack_world(tmp_path)) == FILES


def test_an_unknown_world_names_those_there_are():
    with pytest.raises(WorldError, match=r"The worlds are: .*itsm"):
        bundled_world("../itsm")
