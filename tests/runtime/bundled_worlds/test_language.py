"""The parts of the tool language that ITSM does not use, and what is said of a wrong declaration."""

from contextlib import ExitStack

import pytest

from goldsmith_runtime.engine.definition import WorldError
from goldsmith_runtime.engine.loading import world_from_files
from tests.runtime.bundled_worlds.harness import open_rows

FILES = {
    "schema.sql": """
        CREATE TABLE member (id TEXT PRIMARY KEY, name TEXT NOT NULL, pin TEXT);
        CREATE TABLE book (id TEXT PRIMARY KEY, title TEXT NOT NULL, copies INTEGER NOT NULL CHECK (copies >= 0));
        CREATE TABLE loan (id TEXT PRIMARY KEY, book TEXT NOT NULL REFERENCES book, member TEXT REFERENCES member,
                           returned DATETIME);
        CREATE TABLE note (id INTEGER PRIMARY KEY, words TEXT);
    """,
    "world.yaml": """
        name: library
        users: member
        tables:
          member: {columns: {pin: {secret: true}}}
          loan: {columns: {id: {pattern: "L{:02}"}}}
    """,
}
ROWS = {
    "member": [{"id": "M1", "name": "Ines", "pin": "4711"}],
    "book": [{"id": "B1", "title": "Emma", "copies": 1}, {"id": "B2", "title": "Kim", "copies": 0}],
    "loan": [{"id": "L99", "book": "B2", "member": "M1"}],
}


@pytest.fixture
def library(tmp_path):
    """Opens the library with one tool, named `it`."""
    with ExitStack() as stack:

        def open_with(declaration):
            (tmp_path / "tools").mkdir()
            for name, text in (FILES | {"tools/a.yaml": f"it:\n            about: A test.\n{declaration}"}).items():
                (tmp_path / name).write_text(text)
            return stack.enter_context(open_rows(tmp_path, ROWS, tmp_path, "M1"))

        yield open_with


def test_a_follow_up_changes_another_table_and_its_failure_undoes_the_call(library):
    session = library("""
            create: loan
            set: book!
            values: {member: $user.id}
            then: UPDATE book SET copies = copies - 1 WHERE id = $new.book
    """)

    assert session.call("it", {"book": "B1"}).result == {"id": "L100", "book": "B1", "member": "M1", "returned": None}
    assert session.row("book", "B1")["copies"] == 0
    assert "copies >= 0" in session.call("it", {"book": "B1"}).error
    assert len(session.changes()) == 2


@pytest.mark.parametrize(
    ("body", "gave"),
    [
        ("list: book, sql: \"SELECT x'00' AS cover\"", "a BLOB in 'cover'"),
        ("list: book, also: {cover: CAST(title AS BLOB)}", "a BLOB in 'cover'"),
        ("count: book, measure: 9e999", "an infinite number in 'count'"),
        ("create: note, values: {words: zeroblob(2)}", "a BLOB in 'words'"),
    ],
)
def test_sql_that_gives_what_json_cannot_hold_is_a_refusal(library, body, gave):
    session = library("".join(f"            {line}\n" for line in body.split(", ")))

    assert session.call("it", {}).error == f"The tool failed: its SQL gave {gave}, which an answer cannot hold."
    assert session.changes() == []


def test_an_update_may_take_no_values_and_see_only_some_rows(library):
    session = library("""
            update: loan
            find: id!
            only: returned IS NULL AND member = $user.id
            values: {returned: $now}
            answer: {loan: $new.id, message: "Thanks, $user.name: back on $new.returned."}
    """)

    answer = session.call("it", {"id": "L99"})

    assert answer.result == {"loan": "L99", "message": "Thanks, Ines: back on 2026-03-02 09:00:00."}
    assert "No loan matches id 'L99'" in session.call("it", {"id": "L99"}).error


def test_own_sql_takes_a_list_of_objects(library):
    session = library("""
            update: book
            inputs: {lines!: {many: true, fields: [id!: {references: book.id}, copies!: {min: 1}]}}
            sql: |
              UPDATE book SET copies = copies + (line.value ->> 'copies') FROM json_each(:lines) AS line
              WHERE book.id = line.value ->> 'id' RETURNING id, copies;
            answer: $pairs
    """)
    line = session.world.tools["it"].input_schema["properties"]["lines"]["items"]

    assert line["required"] == ["id", "copies"] and line["properties"]["copies"]["type"] == "integer"
    assert session.call("it", {"lines": [{"id": "B1", "copies": 2}]}).result == {"B1": 3}
    assert "no book has id 'B9'" in session.call("it", {"lines": [{"id": "B9", "copies": 2}]}).error


def test_a_follow_up_gets_the_next_id_of_its_table(library):
    session = library("""
            update: book
            find: id!
            inputs: {to!: {fields: [member!]}}
            then:
              - INSERT INTO loan (id, book, member) VALUES ($next.loan, $old.id, :to.member)  -- ends in :nothing
              - INSERT INTO loan (id, book) VALUES ($next.loan, $old.id)
    """)

    assert session.call("it", {"id": "B1", "to": {"member": "M1"}}).ok
    assert {change.key: change.after["member"] for change in session.changes()} == {"L100": "M1", "L101": None}


def test_sqlite_numbers_an_integer_key(library):
    assert library("            create: note").call("it", {}).result == {"id": 1, "words": None}


def test_a_join_does_not_carry_a_secret_out(library):
    session = library("""
            get: loan
            sql: SELECT loan.book, member.* FROM loan JOIN member ON member.id = loan.member
    """)

    assert session.call("it", {}).result == {"book": "B2", "id": "M1", "name": "Ines"}


def test_a_row_that_others_refer_to_is_not_deleted(library):
    session = library("""
            delete: book
            find: {id!: {many: true}}
    """)

    assert "B2 is still in use" in session.call("it", {"id": ["B1", "B2"]}).error
    assert session.call("it", {"id": ["B1"]}).result == {"deleted_count": 1}


def test_a_follow_up_may_remove_what_refers_to_a_deleted_row(library):
    session = library("""
            delete: book
            find: id!
            then: DELETE FROM loan WHERE book = $old.id
    """)

    assert session.call("it", {"id": "B2"}).ok
    assert sorted(change.key for change in session.changes()) == ["B2", "L99"]


def refusal_of(**tool_files):
    with pytest.raises(WorldError) as raised:
        world_from_files(FILES | {f"tools/{name}.yaml": text for name, text in tool_files.items()})
    return str(raised.value)


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("find: id", "say what the tool does to which table"),
        ("get: book, list: book", "say what the tool does to which table"),
        ("list: boook", "there is no table 'boook' (did you mean 'book'?)"),
        ("list: book, colour: red", "colour: there is no such key"),
        ("list: book, find: [titel]", "titel: in book there is no column 'titel'"),
        ("list: book, find: [[id]]", "find: 1: write an argument as"),
        ("list: book, find: [title: near]", "match: this should be"),
        ("list: book, find: [copies: contains]", "are for text"),
        ("list: book, find: [title: {min: 1}]", "`min` is for numbers"),
        ("list: book, find: [title: {many: true, match: contains}]", "takes no `match`"),
        ("list: book, find: [title: {exists: true}]", "`exists` needs `references`"),
        ("list: book, find: [title: {references: shelf.id}]", "there is no shelf.id"),
        ("list: book, find: [x: {fields: [id]}]", "an object goes under"),
        ("list: book, find: [id, id]", "id is declared twice"),
        ("list: book, set: title", "`set` does not go with `list`"),
        ("list: book, find: id, sql: SELECT 1", "`find` does not go with `sql`"),
        ("list: book, inputs: mood", "mood would be ignored"),
        ("list: book, find: [title: {where: 'copies > 0'}]", "title would be ignored"),
        ("create: note, set: words, values: {words: $now}", "words would be ignored"),
        ("list: book, needs: [id]", "needs: id is not an argument"),
        ("list: member, find: pin", "pin is secret"),
        ("list: book, answer: $user.pin", "pin is secret"),
        ("delete: member, find: id, answer: It was $old.pin", "pin is secret"),
        ("delete: book", "say which row is meant"),
        ("delete: book, find: id, decides: title", "decides: title is not an argument"),
        ("delete: book, find: id, decides: id", "needs a `message`"),
        ("update: book, find: title, set: id", "cannot change a row's key"),
        ("update: book, find: id, set: {title: {many: true}}", "only `create` takes a list"),
        ("create: book, set: [title, name: {column: title}]", "two arguments set the same column"),
        ("create: book, set: [title: contains]", "belong to arguments under `find`"),
        ("list: book, only: colour = 1", "the SQL is wrong: no such column: colour"),
        ("list: book, only: 'title = :title'", ":title is not an argument"),
        ("list: book, only: title = $old.title", "there is no $old.title here"),
        ("list: book, only: title = $user.shoe", "no column shoe"),
        ("list: book, only: title = $next.book", "whose key has a pattern"),
        ("list: book, find: id, only: 'title = :id.x'", "is not an object with a field x"),
        ("list: book, only: 1) OR (1", "closes a bracket that it did not open"),
        ("list: book, sql: 'SELECT ?'", "? is not allowed"),
        ("list: book, sql: SELECT 1; DELETE FROM book", "write one statement"),
        ("list: book, sql: DELETE FROM book", "may do more than read"),
        ("list: book, order: random()", "random() is not available"),
        ("create: book, sql: PRAGMA foreign_keys = 0", "may only read and write rows"),
        ("create: book, then: DROP TABLE loan", "may only read and write rows"),
        ("list: book, guards: [{refuse: 'true'}]", "guards: 1: say: this key is missing"),
        ("list: book, find: {title: {named: true}}", "a column that refers to another table"),
        ("create: loan, set: {book: {separator: ','}}", "needs a column that holds JSON"),
        ("list: loan, find: {returned: {max: 3}}", "`max` is for numbers"),
        ("list: book, omit: cover", "no column 'cover'"),
        ("count: book, by: cover", "no column 'cover'"),
        ("list: book, permission: books", "needs a `permissions` query in world.yaml"),
        ("update: book, find: id, every: true, values: {copies: '0'}, answer: $new.id", "there is no $new.id here"),
        ("list: book, answer: 2026-01-01", "put 2026-01-01 in quotes"),
    ],
)
def test_a_wrong_declaration_is_refused_with_file_tool_and_cause(declaration, cause):
    message = refusal_of(a=f"it: {{about: A test., {declaration}}}")

    assert message.startswith("library/tools/a.yaml, tool it: ")
    assert cause in message


MULTIPLYING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("it: [", "line 2: this is not YAML"),
        ("it: !!python/object/apply:print [1]", "this is not YAML"),
        ("- it", "holds each tool under its name"),
        ("it: {}\nit: {}", "line 2: it is written twice"),
        ("[a]: 1", "a key must be a plain word"),
        ("two words: {}", "a tool's name is up to 64"),
        ("[" * 50, "nested more than 20 deep"),
        ("it: &it [*it]", "nested more than 20 deep"),
        (MULTIPLYING, "more than 100,000 values"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_file_is_refused_by_name(text, cause):
    message = refusal_of(a=text)

    assert message.startswith("library/tools/a.yaml")
    assert cause in message


def test_two_files_cannot_declare_one_tool():
    tool = "it: {about: A test., list: book}"

    assert refusal_of(a=tool, b=tool) == "library/tools/b.yaml, tool it: another file declares a tool of this name"
