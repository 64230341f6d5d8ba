import io
import json
import pickle
import zipfile

import pytest

from core.files.limits import BrokenFile
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.errors import UserError
from publishing.formats.detection import read_files
from publishing.formats.reading import files, parquet
from publishing.formats.reading.files import files_at
from tests.publishing import examples
from tests.publishing.examples import given, goldsmith_task, gym_row, gym_task, seed, worlds_task

TASK = goldsmith_task(request="Rename the café.")
TEXT = json.dumps(TASK, indent=1, ensure_ascii=False)


def read(contents, named=True, world=None):
    return read_files(given(contents, named), {"itsm": bundled_world("itsm")}, world)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, examples.as_bytes(content))
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_read_alike_however_they_were_saved(encoding, line_end):
    texts = {"task.json": TEXT, "desk-policy.md": examples.POLICY}
    # Only an old Macintosh ends its lines with a carriage return alone.
    saved_as = "mac_roman" if (encoding, line_end) == ("cp1252", "\r") else encoding
    contents = read({name: text.replace("\n", line_end).encode(saved_as) for name, text in texts.items()})
    assert next(iter(contents.tasks)).spec.request == "Rename the café."
    assert contents.policies[0].text == examples.POLICY
    assert bool(contents.notes) == (encoding == "cp1252")


def test_json_lines_hold_a_task_each():
    lines = "\n\n".join(json.dumps(goldsmith_task(id=key, request="a\u2028b"), ensure_ascii=False) for key in "ab")
    assert [task.spec.id for task in read({"tasks.jsonl": lines}).tasks] == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "bad.json: the file is empty"),
        ("[]", "holds no tasks"),
        (TEXT[:-2], "ends too early"),
        ('{\n "id": "a",\n}', "line 3, column 1: JSON allows no comma before"),
        ('{\n // mine\n "id": 1}', "line 2, column 2: JSON allows no comments"),
        (TEXT.replace('"request"', '"id": "x", "request"'), "bad.json: the key “id” appears twice"),
        (TEXT.replace('"+1-202-555-0199"', "NaN"), "task 1 (new-phone), gold[0].arguments.phone: NaN is not a number"),
        (TEXT.replace('"+1-202-555-0199"', "1e999"), "Infinity is not a number"),
        (TEXT.replace('"+1-202-555-0199"', "9" * 5000), "too many digits"),
        (TEXT.replace("café", "\\u0000"), "request: the text holds a NUL"),
        (TEXT.replace('"phone"', '"\\ud83d"'), "gold[0].arguments: the text holds half of a character"),
        (TEXT.replace("café", "\0"), "line 11, column 25: a NUL character"),
        (TEXT.encode()[: TEXT.encode().index(b"\xa9")].replace(b"Rename", "é".encode()), "Line 11 is not valid text"),
        (TEXT.replace('"+1-202-555-0199"', "[" * 100 + "]" * 100), "nested more than 64 deep"),
        ("[" * 200_000, "nested more than 64 deep"),
        ([TASK, TASK], "task 2 (new-phone): task 1 has the same id"),
        ([TASK, 7], "task 2: a task should be an object"),
        ([TASK, {"id": "b"}], "task 2 (b), worlds: this key is missing"),
        (goldsmith_task(format="goldsmith-task/2"), "format: this should be 'goldsmith-task/1'"),
        (goldsmith_task(verifiers=[{"kind": "sql", "querry": ""}]), "verifiers[0].querry: this key is not part"),
        (goldsmith_task(verifiers=[{"kind": "sequel"}]), "verifiers[0]: the kind “sequel” is not one of"),
        (worlds_task(current_time="soon"), "current_time: 'soon' is not a date and time"),
        (worlds_task(scenario={"task_description": "x"}), "scenario.persona: this key is missing"),
        (gym_task(verifiers=[examples.gym_verifier(expected_value=1)]), "verifiers[0].validation_config.query: this"),
        (gym_task(verifiers="[{"), "verifiers: the JSON ends too early"),
        ({"colour": "blue"}, "not a task file, a seed or a policy"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_name_place_and_cause(content, message):
    with pytest.raises(BrokenFile, match=r"^bad\.json") as refusal:
        read({"bad.json": content})
    assert message in str(refusal.value)


def test_unknown_files_in_a_folder_are_reported_and_a_named_one_is_refused():
    others = {"notes.md": "Hello", "logo.png": b"\x89PNG", "cases.sql": "INSERT INTO cases VALUES (1);", "a.json": {}}
    contents = read({"task.json": TASK, "README.md": "", "fk_spec.json": {"users": []}, **others}, named=False)
    assert {note.file for note in contents.notes} == {"README.md", "fk_spec.json", *others}
    assert (len(contents.tasks), contents.seeds, contents.policies) == (1, [], [])
    for name, content in others.items():
        with pytest.raises(BrokenFile, match=name):
            read({"task.json": TASK, name: content})


def test_a_broken_file_in_a_folder_is_refused():
    with pytest.raises(BrokenFile, match=r"cut\.json"):
        read({"task.json": TASK, "cut.json": TEXT[:50]}, named=False)


def test_nothing_to_import_is_an_error():
    with pytest.raises(UserError, match="no task, seed or policy"):
        read({"README.md": "Hello"})


def test_a_seed_is_named_after_its_file_and_its_tables_give_its_world():
    seeds = read({"dbs/orchard.v2.json": seed(), "grove.SQL": examples.sql_seed()}).seeds
    assert [(found.name, found.world) for found in seeds] == [("orchard.v2", "itsm"), ("grove", "itsm")]
    with pytest.raises(BrokenFile, match="no world called “hr”"):
        read({"orchard.json": seed()}, world="hr")


@pytest.mark.parametrize(
    "opening",
    ["insert into incident", 'INSERT OR IGNORE\nINTO "Incident"', "DELETE FROM a;Replace into main.[incident]"],
)
def test_sql_gives_away_its_world_however_it_fills_a_table(opening):
    [found] = read({"orchard.sql": f"-- Do not reinsert into old_copy\n{opening} VALUES (1);"}).seeds
    assert found.world == "itsm"


def test_one_task_in_two_files_is_one_task_unless_they_differ():
    assert len(read({"a.json": TASK, "b.json": TASK}).tasks) == 1
    with pytest.raises(BrokenFile, match=r"b\.json, task new-phone: a\.json has a different task"):
        read({"a.json": TASK, "b.json": goldsmith_task()})


def test_all_configs_of_a_gym_task_give_the_one_with_the_fewest_tools():
    more = ["update_user_details", "get_user", "list_users"]
    configs = {f"{count}/itsm.parquet": examples.parquet([gym_row(selected_tools=more[:count])]) for count in (2, 1, 3)}
    [task] = read(configs).tasks
    assert task.spec.tools == ["update_user_details"]


def test_a_datasets_row_gives_the_same_task_as_its_file():
    rows = {"a.parquet": [{"task_id": "worlds-phone", "raw": json.dumps(worlds_task())}], "b.parquet": [gym_row()]}
    from_rows = read({name: examples.parquet(held) for name, held in rows.items()}).tasks
    from_files = read({"a.json": worlds_task(), "gym-phone.json": gym_task()}).tasks
    assert [task.spec for task in from_rows] == [task.spec for task in from_files]


def test_a_parquet_file_that_is_cut_short_or_unpacks_too_large_is_refused(monkeypatch):
    data = examples.parquet([gym_row(system_prompt="x" * 10_000)] * 50)
    with pytest.raises(BrokenFile, match="not a whole Parquet file"):
        read({"cut.parquet": data[:-20]})
    monkeypatch.setattr(parquet, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(BrokenFile, match="unpacks to over"):
        read({"large.parquet": data})


def test_a_zip_reads_as_a_folder():
    members = {"x/task.json": TASK, "x\\orchard.json": seed(), "__MACOSX/x/._task.json": b"\0", "x/a.txt": ""}
    contents = read({"all.zip": zipped(members)})
    assert [found.name for found in contents.seeds] == ["orchard"]
    assert [found.file for found in (*contents.tasks, *contents.notes)] == ["all.zip/x/task.json", "all.zip/x/a.txt"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"../task.json": TASK}), "leads out of the zip"),
        (zipped({"task.json": TASK})[:-10], "not a zip file"),
        (zipped({"task.json": TASK}, zipfile.ZIP_STORED).replace(b"Rename", b"Remake"), "damaged"),
        (zipped({"task.json": TASK}, zipfile.ZIP_BZIP2), "unusual kind of compression"),
        (zipped({"big.json": " " * 20_001}), "big.json: the file is larger than"),
        (zipped({f"{n}.json": " " * 15_000 for n in range(3)}), "2.json: with this file the import passes"),
        (zipped({f"{n}.txt": "" for n in range(6)}), "passes 5 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused(monkeypatch, data, message):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20_000)
    monkeypatch.setattr(files, "MAX_FILES", 5)
    monkeypatch.setattr("core.files.limits.MAX_TOTAL_BYTES", 40_000)
    with pytest.raises(BrokenFile, match=message):
        read({"bad.zip": data})


def test_a_folder_is_walked_without_its_hidden_files(tmp_path):
    for name in ("b/task.json", ".git/config.json", "a.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("{}")
    assert [file.path.name for file in files_at([tmp_path])] == ["a.json", "task.json"]
    with pytest.raises(BrokenFile, match="no such file"):
        list(files_at([tmp_path / "absent"]))


def test_a_broken_file_can_cross_from_the_sandbox():
    error = pickle.loads(pickle.dumps(BrokenFile("a.json", "it is cut short.", "line 3")))
    assert (type(error), str(error)) == (BrokenFile, "a.json, line 3: it is cut short.")
