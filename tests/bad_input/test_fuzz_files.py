"""Whatever a file holds, its reader takes it or refuses it with a UserError. Anything else fails the test."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest
import yaml
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from authoring.samples import sample_files
from goldsmith_runtime.engine.loading import bundled_world, world_from_files
from goldsmith_runtime.engine.seeds import run_seed_sql
from goldsmith_runtime.engine.world_files import bundled_folder, files_in
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from goldsmith_runtime.errors import UserError
from publishing.formats.runs import read_runs
from tests.bad_input.mutations import changed_bytes, changed_members, changed_text, changed_values, fuzz, noise, saved
from tests.publishing import examples
from tests.publishing.formats.test_reading import zipped
from tests.runtime.engine.library import SCHEMA
from tests.worlds.editor.shop import workbook
from tests.worlds.spreadsheets.reader import read
from tests.worlds.spreadsheets.test_files import SAME
from worlds.editor.sandboxed.sources import read_source

TASKS = {
    "goldsmith": examples.goldsmith_task(),
    "the fullest sample": json.loads(max(sample_files("itsm"), key=lambda file: file.stat().st_size).read_bytes()),
    "variants": examples.goldsmith_task(
        parameters={"who": "Basile"}, variants=[{"name": "b", "values": {"who": "Anouk"}, "worlds": {"itsm": {}}}]
    ),
    "enterprise-worlds": examples.worlds_task(initial_state_delta={"users": {"USER_002": {"set": {"active": False}}}}),
    "enterpriseops-gym": examples.gym_task(),
    "dataset rows": [examples.gym_row(), {"raw": json.dumps(examples.worlds_task())}],
}
SQL_WORDS = ["NULL", "x'ff'", "CAST(x'ff' AS TEXT)", "1e999", ";", "--", "/*", "(", ")", "?", "DEFAULT", "AS", "TEMP"]
YAML_WORDS = ["&a ", "*a", "<<: ", "? ", "- ", "|", "---\n", "2026-01-01", "2026-13-01", "0x_", "1:1", ".inf", "~"]
YAML_WORDS += [f"!!{tag} " for tag in ("int", "float", "bool", "timestamp", "binary", "set", "omap", "python/name:a")]
XML_WORDS = ["<", ">", "&", "&#0;", "<f/>", "XFE1", "A0", "A1048577", "99999999999", "1e400", "d", "e", "b", "str"]
SHOP = workbook()
DUMP = f"{SCHEMA}INSERT INTO branch VALUES ('B1', 'North');\nINSERT INTO book (book_id, title) VALUES ('K1', 'Emma');"
WORLD = read_source("library.sql", DUMP.encode(), "library", "Library", {}).files


@contextmanager
def taken_or_refused():
    try:
        yield
    except UserError as error:
        assert str(error).encode() and "\0" not in str(error)  # fit for a terminal and a page


def try_import(project, files):
    with transaction.atomic(), taken_or_refused():
        examples.bring(project, files)
        assert all(task.spec for task in project.tasks.all())  # What was stored can be read again.
        transaction.set_rollback(True)
    assert not project.tasks.exists()


def database():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"PRAGMA page_size = 512; {DUMP}")
        return db.serialize()


def test_the_samples_are_valid_until_they_are_spoilt(project):
    archive = zipped({f"library/{name}": content for name, content in ARCHIVE.items()})
    for content in TASKS.values():
        assert examples.bring(project, {"a.json": content}).tasks
    assert len(examples.bring(project, {"a.zip": archive}).data) == 3
    assert read_runs("a", json.dumps(RUNS).encode()) and read(TABLE).ready
    assert read_source("a", database(), "a", "A", {}).seeds


@pytest.mark.parametrize("kind", TASKS)
@fuzz(20)
@given(st.data())
def test_task_files(project, kind, data):
    if not project.seeds.exists():
        examples.bring(project, {"orchard.json": examples.seed()})
    text = json.dumps(TASKS[kind])
    spoilt = changed_values(TASKS[kind]).map(json.dumps)
    try_import(project, {"a.json": data.draw(st.one_of(spoilt, spoilt.map(saved), changed_text(text).map(saved)))})


@fuzz(50)
@given(changed_values(examples.seed()))
def test_json_seeds(project, seed):
    try_import(project, {"a.json": json.dumps(seed)})


@fuzz(30)
@given(changed_text(examples.sql_seed(), SQL_WORDS).map(saved))
def test_sql_seeds(data):
    with taken_or_refused():
        run_seed_sql.here(bundled_world("itsm"), data.decode(errors="replace"))


@fuzz(30)
@given(changed_bytes(examples.parquet([examples.gym_row()])) | noise(b"PAR1"))
def test_parquet(project, data):
    try_import(project, {"a.parquet": data})


@fuzz(50)
@given(changed_bytes(zipped({"a/é.json": TASKS["goldsmith"], "a/policy.md": "Be kind."})) | noise(b"PK\x03\x04"))
def test_zips(project, data):
    try_import(project, {"a.zip": data})


@fuzz(20)
@given(st.sampled_from(["a.json", "a.jsonl", "a.sql", "policy.md", "goldsmith-export.json", "world.yaml"]), noise())
def test_noise(project, name, data):
    try_import(project, {name: data})


RUNS = [
    {"id": 1, "task": "a", "calls": examples.GOLD, "reply": "Done."},
    {"task": "a", "calls": [{"name": "a", "arguments": '{"b": 1}', "exchanges": [{"question": "c", "answer": "d"}]}]},
]


@fuzz(100)
@given(changed_values(RUNS).map(json.dumps).map(saved) | changed_text(json.dumps(RUNS)).map(saved) | noise())
def test_runs_files(data):
    with taken_or_refused():
        assert read_runs("runs.jsonl", data)


TABLE = (
    "name,status,cost,owner_id,created_on\nDock,in_use,349.99,Noor Haddad,2026-03-02 09:00\nScale,retired,1,,3 Mar 26"
)


@fuzz(120)
@given(
    st.sampled_from([TABLE, *(text for text in SAME.values() if isinstance(text, str))])
    .flatmap(changed_text)
    .map(saved)
    | changed_values(json.loads(SAME["json seed"])).map(json.dumps)
    | changed_members(SAME["workbook"], XML_WORDS)
    | changed_bytes(SAME["workbook"])
    | noise()
)
def test_spreadsheets(data):
    with taken_or_refused():
        json.dumps([row.values for row in read(data).rows], allow_nan=False, ensure_ascii=False).encode()


@fuzz(50)
@given(changed_text(DUMP, SQL_WORDS).map(saved) | changed_bytes(database()) | changed_members(SHOP, XML_WORDS))
def test_what_a_world_starts_from(data):
    with taken_or_refused():
        world_from_files(read_source("a", data, "a", "A", {}).files)


@fuzz(50)
@given(st.data())
def test_the_yaml_of_a_small_world(data):
    name = data.draw(st.sampled_from(["world.yaml", "tools/book.yaml"]))
    spoilt = changed_values(read_yaml(WORLD[name])).map(yaml.safe_dump) | changed_text(WORLD[name], YAML_WORDS)
    with taken_or_refused():
        world_from_files(WORLD | {name: saved(data.draw(spoilt)).decode(errors="replace")})


@pytest.mark.parametrize("world", ["itsm", "erp"])
@fuzz(10)
@given(st.data())
def test_the_declarations_of_tools_with_guards_and_sql(world, data):
    files = files_in(bundled_folder(world))
    tools = read_yaml(files[data.draw(st.sampled_from(sorted(name for name in files if name.startswith("tools/"))))])
    name = data.draw(st.sampled_from(sorted(tools)))
    text = yaml.safe_dump({name: data.draw(changed_values(tools[name]))})
    with taken_or_refused():
        world_from_files({"schema.sql": files["schema.sql"], "world.yaml": files["world.yaml"], "tools/a.yaml": text})


ARCHIVE = WORLD | {
    "seeds/first.json": {"branch": [{"id": "B1", "name": "North"}]},
    "seeds/names.json": {"seeds/first.json": "First/seed"},
    "policy.md": "Be kind.",
}


@fuzz(10)
@given(changed_members(zipped({f"library/{name}": content for name, content in ARCHIVE.items()}), YAML_WORDS))
def test_world_archives(project, data):
    try_import(project, {"library.world.zip": data})
