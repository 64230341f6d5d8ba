import pytest

from goldsmith_runtime.engine import seeds
from goldsmith_runtime.engine.loading import bundled_world, world_from_files
from goldsmith_runtime.engine.seeds import (
    SeedError,
    pack_seed,
    packed_from_sql,
    seed_as_sql,
    seed_from_json,
    unpack_seed,
)
from tests.runtime.engine.library import ENDLESS, FILES, SEED

WORLD = world_from_files(FILES)
BOOK = {"book_id": "B_1", "title": "Kim"}


def seed_from_sql(world, text):
    return unpack_seed(seeds.run_seed_sql.here(world, text).content)


def test_the_same_rows_pack_the_same_however_they_are_spelt():
    listed = {"book": [BOOK | {"price": 8.0, "pages": 3}], "member": SEED["member"][:1]}
    keyed = {
        "member": {"M1": SEED["member"][0] | {"active": "TRUE", "pin": 1815}},
        "hold": [],
        "book": {"B_1": {"pages": "3", "price": 8, "title": "Kim", "added": "", "borrower_id": None}},
    }
    assert pack_seed(WORLD, listed) == pack_seed(WORLD, keyed)
    assert unpack_seed(pack_seed(WORLD, keyed)) == seed_from_json(WORLD, listed)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "a seed is an object"),
        ({"Book": []}, r"no table 'Book' \(did you mean 'book'\?\)"),
        ({"book": 3}, "table book: it must be a list"),
        ({"book": [BOOK, "Emma"]}, "table book, row 2: a row is an object"),
        ({"book": [{"book_id": "B_1"}]}, r"table book, row 1 \(B_1\), column title: it must have a value"),
        ({"book": [BOOK | {"author": "Kipling"}]}, "there is no column 'author'"),
        ({"book": {"B_1": BOOK | {"added": "01/02/2026"}}}, "row B_1, column added: '01/02/2026' is not a date"),
        ({"book": [BOOK | {"price": float("nan")}]}, "column price: nan is not a number"),
        ({"book": [BOOK | {"pages": 10**30}]}, "column pages"),
        ({"book": [BOOK | {"pages": 1.5}]}, "column pages"),
        ({"book": [BOOK | {"title": "\ud800"}]}, "column title"),
        ({"book": {"B_2": BOOK}}, "row B_2: the row says that its key is 'B_1'"),
        ({"book": [BOOK, BOOK]}, "table book, row 2: row 1 also has book_id 'B_1'"),
        ({"member": [row | {"card": "c"} for row in SEED["member"]]}, "row 2: row 1 also has card 'c'"),
    ],
)
def test_wrong_rows_are_refused_with_their_place(data, message):
    with pytest.raises(SeedError, match=message):
        seed_from_json(WORLD, data)


def test_sql_reads_as_people_save_it():
    script = """\ufeff-- Books; then a correction
    PRAGMA foreign_keys=OFF;
    BEGIN TRANSACTION;
    /* it's one row; */ INSERT INTO `book` (book_id, title, borrower_id, added)
    VALUES ("B_1", 'Kim; -- it''s\ngood', 'M9', datetime('now', '-1 day'));;
    commit;
    UPDATE book SET state = 'mislaid'""".replace("\n", "\r\n")
    [book] = seed_from_sql(WORLD, script)["book"]
    assert (book["title"], book["state"], book["added"]) == ("Kim; -- it's\ngood", "mislaid", "2026-03-01 09:00:00")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("INSERT INTO branch VALUES\n('a', 'A'),\n('b' 'B');", "line 5: near"),
        ("INSERT INTO branch VALUES ('a', 'A);\nSELECT 1;", "line 3: unrecognized token"),
        ("INSERT INTO shelf VALUES (1);", "line 3: no such table: shelf"),
        ("INSERT INTO branch VALUES ('a', 'A'), ('a', 'B');", "line 3: UNIQUE .*branch.id, in row 2 of this statement"),
        ("CREATE TABLE shelf (id TEXT);", "line 3: a seed holds data only"),
        ("DROP TABLE book;", "line 3: a seed holds data only"),
        ("ROLLBACK;", "line 3: a seed holds data only"),
        ("PRAGMA writable_schema = ON;", "line 3: a seed holds data only"),
        ("VACUUM INTO ':memory:';", "line 3: "),
        ("INSERT INTO branch VALUES (random(), 'A');", r"line 3: random\(\) is not available"),
        ("INSERT INTO branch VALUES ('a', X'00');", r"table branch, row 1 \(a\), column name"),
        ("INSERT INTO branch VALUES ('a', CAST(X'ff' AS TEXT));", "table branch: it holds text that is not"),
        (f"INSERT INTO branch VALUES ('a', ({ENDLESS}));", "line 3: it ran for more than"),
    ],
)
def test_wrong_sql_is_refused_with_its_place(statement, message, monkeypatch):
    monkeypatch.setattr(seeds, "SQL_SECONDS", 0.3)
    with pytest.raises(SeedError, match=message):
        seed_from_sql(WORLD, f"-- é\nDELETE FROM book;\n{statement}")


def test_a_seed_written_as_sql_reads_back_the_same():
    awkward = [{"book_id": f"X{n}", "title": 'it\'s "x";\r\n\0 -- é', "price": 0.1 + n} for n in range(450)]
    rows = seed_from_json(WORLD, SEED | {"book": SEED["book"] + awkward})
    assert seed_from_sql(WORLD, seed_as_sql(WORLD, rows)) == rows
    assert packed_from_sql(WORLD, seed_as_sql(WORLD, rows)).content == pack_seed(WORLD, rows)


def test_an_empty_file_is_refused_but_an_empty_seed_reads_back():
    with pytest.raises(SeedError, match="no SQL statements"):
        seed_from_sql(WORLD, "\ufeff-- The export failed.\n")
    assert seed_from_sql(WORLD, seed_as_sql(WORLD, {})) == seed_from_json(WORLD, {})


def test_the_published_sql_seed_loads(shared):
    [file] = (shared / "data/enterpriseops-gym/seeds").iterdir()
    rows = unpack_seed(packed_from_sql(bundled_world("itsm"), file.read_text()).content)
    assert (len(rows["users"]), rows["change"][0]["cab_required"]) == (10, True)


def test_a_large_seed_is_given_more_time(monkeypatch):
    monkeypatch.setattr(seeds, "SQL_SECONDS", 0.1)
    monkeypatch.setattr(seeds, "SQL_SECONDS_A_MEGABYTE", 0.1)
    with pytest.raises(SeedError, match=r"ran for more than 0\.3 seconds"):
        seed_from_sql(WORLD, f"-- {'x' * 2_000_000}\nINSERT INTO branch VALUES ('a', ({ENDLESS}));")


def test_a_statement_that_writes_rows_without_end_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setattr(seeds, "MAX_ROWS", 50)
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
    with pytest.raises(SeedError, match="line 2: it writes more than 50 rows"):
        seed_from_sql(WORLD, f"\nINSERT INTO book (book_id, title) {counting} SELECT 'B_' || i, 'Kim' FROM n;")
