"""A small world for the engine's tests: branches of a library, which lend books."""

import hashlib
import json

from goldsmith_runtime.engine.definition import Refusal, Tool
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.sql.queries import QueryError
from goldsmith_runtime.engine.state import Start

SCHEMA = """
CREATE TABLE branch (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE member (
    member_id TEXT PRIMARY KEY,
    name VARCHAR(60) NOT NULL,
    card TEXT UNIQUE,
    pin TEXT,
    active BOOLEAN NOT NULL DEFAULT TRUE,
    sponsor_id TEXT REFERENCES member,
    branch_id TEXT NOT NULL REFERENCES branch
);
CREATE TABLE book (
    book_id TEXT PRIMARY KEY,
    shelf_mark TEXT,
    title TEXT NOT NULL,
    -- CHECK (title IN ('not', 'this'))
    state TEXT NOT NULL DEFAULT 'in' CHECK (state IN ('in', 'out', 'reader''s room')),
    price REAL CHECK (price >= 0),
    pages INTEGER DEFAULT 100,
    borrower_id TEXT REFERENCES member,
    branch_id TEXT REFERENCES branch,
    added DATETIME DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE hold (
    book_id TEXT REFERENCES book ON DELETE CASCADE,
    member_id TEXT REFERENCES member,
    PRIMARY KEY (book_id, member_id)
);
"""
SETTINGS = """
name: library
users: member
tenants: {table: branch, column: branch_id}
tables:
  member:
    title: [name]
    columns:
      pin: {secret: true}
  book:
    title: [title]
    columns:
      book_id: {pattern: "B_{:03}"}
      shelf_mark: {pattern: "S-{:05}", numbered_by: book_id}
      state: {former_choices: [lost]}
      borrower_id: {label: Lent to}
  hold:
    title: [member_id, book_id]
"""
FILES = {"schema.sql": SCHEMA, "world.yaml": SETTINGS}
SEED = {
    "branch": [{"id": "north", "name": "North"}, {"id": "south", "name": "South"}],
    "member": [
        {"member_id": "M1", "name": "Ada Byron", "card": "c1", "pin": "1815", "branch_id": "north"},
        {"member_id": "M2", "name": "Émile Zola", "card": "c2", "branch_id": "south", "sponsor_id": "M3"},
        {"member_id": "M3", "name": "Mary Shelley", "branch_id": "south"},
        {"member_id": "M4", "name": "Bram Stoker", "branch_id": "south"},
    ],
    "book": [
        {"book_id": "B_009", "title": "Emma", "branch_id": "north", "price": 8},
        {"book_id": "B_002", "title": "Nana", "branch_id": "north", "state": "out", "borrower_id": "M2"},
        {"book_id": "B_010", "title": "100% Dracula", "branch_id": "south"},
    ],
    "hold": [{"book_id": "B_009", "member_id": "M1"}, {"book_id": "B_009", "member_id": "M4"}],
}
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


def run_sql(context, arguments):
    """A tool that runs any statements, and may then refuse."""
    for statement in arguments["statements"]:
        context.db.execute(statement).fetchall()
    if arguments.get("refuse"):
        raise Refusal("Changed my mind.")
    return context.now


def stored(folder, content):
    path = folder / hashlib.sha256(content).hexdigest()
    path.write_bytes(content)
    return path


def library_start(folder, seed=SEED, **fields):
    world_file = stored(folder, json.dumps(FILES).encode())
    world = load_world(world_file)
    world.tools["run_sql"] = Tool("run_sql", "", "update", "book", {}, {}, run_sql)
    fields = {"user": "M1", "clock": "2026-03-02T09:00:00"} | fields
    return Start(world_file, stored(folder, pack_seed(world, seed)), **fields)


def write(session, *statements, refuse=False):
    return session.call("run_sql", {"statements": statements, "refuse": refuse})


def everything(session):
    return {name: session.rows(name) for name in session.world.tables}


def outcomes(start, queries):
    """For the sandbox: each query's first value, or its error."""
    found = []
    with open_session(start) as session:
        for query in queries:
            try:
                found.append(session.query(query).rows[0][0])
            except QueryError as error:
                found.append(str(error))
    return found
