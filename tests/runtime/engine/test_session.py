import random
from dataclasses import replace

import pytest

from goldsmith_runtime.engine import session as sessions
from goldsmith_runtime.engine.session import images, open_session
from goldsmith_runtime.engine.sql import queries
from goldsmith_runtime.engine.sql.queries import QueryError
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.engine.tables.storage import next_ids
from goldsmith_runtime.engine.titles import search, title_of, titles
from tests.runtime.engine.library import ENDLESS, SEED, everything, library_start, write

LEND = "UPDATE book SET state = 'out', borrower_id = 'M1' WHERE book_id = 'B_009'"
ADD = "INSERT INTO book (book_id, title) VALUES ('B_011', 'Kim')"


@pytest.fixture
def start(tmp_path):
    return library_start(tmp_path)


@pytest.fixture
def session(start):
    with open_session(start) as session:
        yield session


def test_rows_keep_the_seeds_order_and_their_types(session):
    assert [row["book_id"] for row in session.rows("book")] == ["B_009", "B_002", "B_010"]
    assert session.user["active"] is True
    assert session.row("hold", "B_009:M4") == {"book_id": "B_009", "member_id": "M4"}
    assert session.row("hold", "B_009") is None


def test_the_clock_stands_still_for_sql_too(session):
    assert write(session, ADD).result == "2026-03-02 09:00:00"
    assert session.row("book", "B_011")["added"] == "2026-03-02 09:00:00"
    assert session.query("SELECT datetime('now', '-1 day')").rows == [("2026-03-01 09:00:00",)]


def test_a_ticking_clock_counts_the_calls_that_were_not_refused(start):
    with open_session(replace(start, clock_ticks=True)) as session:
        write(session)
        write(session, refuse=True)
        with session.branch():
            write(session)
        assert write(session).result == "2026-03-02 09:00:01"
        assert session.query("SELECT CURRENT_TIME").rows == [("09:00:02",)]


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("UPDATE book SET state = 'lost'", "state must be one of in, out, reader's room"),
        ("UPDATE book SET price = -1", "the values break the rule price >= 0"),
        ("UPDATE book SET title = NULL", "title must have a value"),
        ("UPDATE member SET card = 'c1'", "another member has the same card"),
        ("UPDATE book SET borrower_id = 'M9'", "Lent to is 'M9', and there is no such member."),
        ("DELETE FROM member WHERE member_id = 'M2'", "Member M2 is still in use: book B_002 refers to it"),
        ("DROP TABLE hold", "a tool may only read and write rows"),
        ("COMMIT", "a tool may only read and write rows"),
    ],
)
def test_a_call_that_breaks_a_rule_is_refused_in_words(session, statement, error):
    before = everything(session)
    assert error in write(session, ADD, statement).error
    assert (everything(session), session.changes()) == (before, [])
    assert write(session, ADD).ok


def test_an_unknown_tool_or_a_missing_user_is_a_refusal(start, session):
    assert session.call("burn", {}).error == "There is no tool 'burn'."
    with open_session(replace(start, user=None)) as nobody:
        assert "no acting user" in write(nobody, ADD).error


def test_a_call_that_is_stopped_loses_no_earlier_work(session, monkeypatch):
    monkeypatch.setattr(sessions, "CALL_SECONDS", 0.05)
    write(session, LEND)
    lent = everything(session)
    with session.branch():
        write(session, ADD, "DELETE FROM book WHERE book_id = 'B_009'")
        inside = everything(session)
        assert "was stopped" in write(session, f"UPDATE book SET pages = ({ENDLESS})").error
        assert everything(session) == inside
    assert everything(session) == lent
    assert "no such member" in write(session, "UPDATE book SET borrower_id = 'M9'").error


def test_changes_are_net_and_include_cascades(session):
    write(session, ADD, "UPDATE book SET pages = 5 WHERE book_id = 'B_002'")
    write(session, "UPDATE book SET pages = NULL", "DELETE FROM book WHERE book_id IN ('B_011', 'B_009')")
    gone = {"delete": True}
    assert as_task_changes(session.world, session.changes()) == {
        "book": {"B_009": gone},
        "hold": {"B_009:M1": gone, "B_009:M4": gone},
    }
    assert {change.key for change in session.last_changes() if change.table == "book"} == {"B_002", "B_009", "B_011"}


def test_sessions_on_one_seed_do_not_see_each_other(start, session):
    write(session, ADD)
    for _ in range(2):
        with open_session(start) as other:
            assert write(other, ADD).ok


def test_the_acting_user_follows_changes_to_their_row(session):
    with session.branch():
        write(session, "UPDATE member SET active = FALSE")
        assert session.user["active"] is False
    assert session.user["active"] is True


def test_new_ids_go_on_from_the_highest_number(session):
    book = session.world.tables["book"]
    assert next_ids(session.db, book) == {"book_id": "B_011", "shelf_mark": "S-00011"}
    write(session, "INSERT INTO book (book_id, title) VALUES ('OLD1000', 'Kim'), ('B_999', 'Ulysses')")
    assert next_ids(session.db, book)["book_id"] == "B_1001"


def test_the_work_of_a_run_does_not_grow_with_the_seed(tmp_path):
    def steps(books):
        rows = [{"book_id": f"B_{n}", "title": "More", "branch_id": "north"} for n in range(100, 100 + books)]
        counted = []
        with open_session(library_start(tmp_path, SEED | {"book": SEED["book"] + rows})) as session, session.branch():
            session.db.set_progress_handler(lambda: bool(counted.append(1)), 1)
            next_ids(session.db, session.world.tables["book"])
            write(session, LEND, "DELETE FROM hold", "DELETE FROM member WHERE member_id = 'M4'")
            assert session.query("SELECT count() FROM run_changes").rows == [(5,)]
        return len(counted)

    assert steps(2000) <= steps(1) * 1.1


def test_a_damaged_image_on_disk_is_built_again(start, tmp_path, monkeypatch):
    with open_session(start) as session:
        before = everything(session)
    [image] = (tmp_path / "images").iterdir()
    for content in (image.read_bytes(), image.read_bytes()[:5000], b""):
        monkeypatch.setattr(images, "_idle", [])
        image.write_bytes(content)
        with open_session(start) as session:
            assert everything(session) == before


def random_statement(chance):
    book, member = f"'B_{chance.choice([2, 9, 10, 11]):03}'", f"'M{chance.randint(1, 5)}'"
    return chance.choice(
        [
            f"INSERT INTO book (book_id, title, price) VALUES ({book}, 'New', {chance.randint(-1, 3)})",
            f"REPLACE INTO member (member_id, name, card, branch_id) VALUES ({member}, 'New', 'c1', 'north')",
            f"INSERT OR IGNORE INTO hold VALUES ({book}, {member})",
            f"UPDATE book SET borrower_id = {member} WHERE book_id = {book}",
            f"UPDATE book SET book_id = {book} WHERE title = 'New'",
            f"UPDATE member SET active = NOT active WHERE member_id != {member}",
            f"DELETE FROM book WHERE book_id = {book}",
            f"DELETE FROM member WHERE member_id = {member}",
            "DELETE FROM hold",
        ]
    )


def by_key(session):
    tables = session.world.tables
    return {(name, tables[name].key_of(row)): row for name, rows in everything(session).items() for row in rows}


def test_refusals_change_nothing_and_changes_are_the_whole_difference(session):
    chance, first, answers = random.Random(7), by_key(session), []
    for _ in range(60):
        with session.branch():
            for _ in range(8):
                before = by_key(session)
                statements = [random_statement(chance) for _ in range(chance.randint(1, 2))]
                answers.append(write(session, *statements, refuse=chance.random() < 0.2).ok)
                now = by_key(session)
                assert answers[-1] or now == before
                assert session.db.execute("PRAGMA foreign_key_check").fetchall() == []
                for since, changes in ((first, session.changes()), (before, session.last_changes())):
                    differing = {k: (since.get(k), now.get(k)) for k in since | now if since.get(k) != now.get(k)}
                    assert {(c.table, c.key): (c.before, c.after) for c in changes} == differing
        assert by_key(session) == first
    assert min(answers.count(True), answers.count(False)) > 100


@pytest.mark.parametrize(
    "query",
    [
        'select count() from book where state = "out" and TRUE;',
        "/* ; */ SELECT count(*) FROM book WHERE title != ';' AND state = 'out'; -- done;\n",
        "WITH lent AS (SELECT * FROM book WHERE state = 'out') SELECT count(*) FROM lent, json_each('[1]')",
    ],
)
def test_queries_may_be_written_as_published_verifiers_are(session, query):
    assert session.query(query).rows == [(1,)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (ADD, "may only read"),
        ("DELETE FROM run_changes", "may only read"),
        ("PRAGMA foreign_keys = OFF", "may only read"),
        ("ATTACH ':memory:' AS other", "may only read"),
        ("RELEASE s", "may only read"),
        ("VACUUM", "may only read"),
        ("SELECT load_extension('x')", "load_extension"),
        ("SELECT random()", "same answer every time"),
        ("SELECT 1; DELETE FROM hold", "one statement"),
        (" -- nothing", "empty"),
        ("SELECT ?", "placeholder"),
        ("SELECT zeroblob(20000000)", "longer than 10 MB"),
        ("SELECT '\ud800'", "not valid Unicode"),
    ],
)
def test_a_query_that_oversteps_is_an_error(session, query, message):
    with session.branch():
        write(session, ADD)  # which leaves that statement prepared
    before = everything(session)
    with pytest.raises(QueryError, match=message):
        session.query(query)
    assert everything(session) == before


def test_an_error_points_at_its_character(session):
    with pytest.raises(QueryError, match="no such column: colour") as raised:
        session.query("SELECT 'éé', colour FROM book")
    assert raised.value.offset == 13


def test_an_endless_query_is_stopped_and_the_session_goes_on(session, monkeypatch):
    monkeypatch.setattr(queries, "SECONDS", 0.05)
    write(session, LEND)
    with pytest.raises(QueryError, match="was stopped"):
        session.query(ENDLESS)
    assert session.query("SELECT count() FROM book WHERE state = 'out'").rows == [(2,)]


def test_a_result_says_when_it_was_cut(session):
    assert [session.query("SELECT * FROM book", max_rows=n).truncated for n in (2, 3)] == [True, False]
    assert session.query("SELECT title FROM book WHERE pages = ?", [7]).columns == ["title"]


def test_run_changes_follows_the_run(session):
    view = "SELECT * FROM run_changes"
    with session.branch():
        assert session.query(view).rows == []
        write(session, LEND, ADD)
        assert session.query(view).rows == [
            ("book", "B_009", "set", "state", "in", "out"),
            ("book", "B_009", "set", "borrower_id", None, "M1"),
            ("book", "B_011", "create", None, None, None),
        ]
    assert session.query(view).rows == []


def test_secrets_read_as_null_only_in_a_masked_query(session):
    write(session, "UPDATE member SET pin = '1852' WHERE member_id = 'M1'")
    query = "SELECT (SELECT pin FROM member WHERE pin LIKE '18%'), old_value, new_value FROM run_changes"
    for _ in range(2):
        assert session.query(query).rows == [("1852", "1815", "1852")]
        assert session.query(query, masked=True).rows == [(None, None, None)]
    assert "1852" not in str(as_task_changes(session.world, session.changes()))
    assert search(session, "member", "1852", 5) == []


def test_titles_name_rows_and_the_rows_they_link(session):
    assert title_of(session, "hold", session.row("hold", "B_009:M1")) == "Ada Byron · Emma"
    assert titles(session, "member", ["M2", "M9"]) == {"M2": "Émile Zola"}


@pytest.mark.parametrize(
    ("table", "text", "found"),
    [
        ("member", "zola éMILE", ["Émile Zola"]),
        ("member", "emile", ["Émile Zola"]),
        ("member", "M3", ["Mary Shelley", "Émile Zola"]),
        ("hold", "stoker", ["Bram Stoker · Emma"]),
        ("book", "%", ["100% Dracula"]),
        ("book", "*", []),
        ("book", "", ["Emma", "Nana"]),
    ],
)
def test_search_finds_every_word_in_any_case(session, table, text, found):
    assert [title for _, title in search(session, table, text, 2)] == found
