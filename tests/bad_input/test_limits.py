"""The real commands and servers, given what is past a limit. `python -m benchmarks.refusals` tries every such input."""

import sys

import pytest

from benchmarks import oversized
from benchmarks.refusals import bench
from core.files.limits import BrokenFile
from goldsmith_runtime.engine.definition import WorldError
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from goldsmith_runtime.errors import UserError
from tests.publishing import examples
from tests.worlds.spreadsheets.reader import read, rows_of

# Parsed as they come, most of these take gigabytes.
MEGABYTES = 500
CHOSEN = [
    "99 MB of `[[],[],…]`",
    "A task with 900,000 faults",
    "A zip of 1,800,000 files",
    "Parquet of 50 GB in rows",
    "YAML aliases for 10¹² values",
    "CSV of 99 MB of commas",
    "xlsx of 9,000,000 cells in a row",
    "Runs as 99 MB of `[[],[],…]`",
    "A body of 20 MB of `[[],[],…]`",
    "99 MB of `[[],[],…]` to the gym",
]
STORED = """
from core.models import Project
project = Project.objects.get()
print(project.tasks.count() + project.seeds.exclude(name="harbourline").count() + project.worlds.count())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Memory is measured as Linux does it.")
@pytest.mark.slow
def test_each_way_in_refuses_clearly_in_little_memory_and_stores_nothing():
    inputs = {given.name: given for given in oversized.INPUTS}
    with bench() as own:
        for name in CHOSEN:
            got = own.send(inputs[name])
            assert got.is_refused and inputs[name].refusal in got.message and "Traceback" not in got.message, name
            assert 20 < got.megabytes < MEGABYTES, name
        assert own.python(STORED) == "0"


@pytest.mark.parametrize(
    ("limit", "files", "cause"),
    [
        (
            "core.files.limits.MAX_TOTAL_VALUES",
            {f"{n}.json": examples.seed() for n in range(40)},
            "passes 1,000 values",
        ),
        (
            "core.files.limits.MAX_TOTAL_VALUES",
            {"a.json": examples.gym_row(verifiers=[[]] * 1000)},
            "passes 1,000 values",
        ),
        ("core.files.limits.MAX_TOTAL_BYTES", {"a.sql": oversized.roles("i", 100)}, "the import passes"),
        (
            "publishing.formats.detection.MAX_TASKS",
            {"a.json": [oversized.TASK | {"id": str(n)} for n in range(1001)]},
            "1,000 tasks",
        ),
        (
            "core.files.text.MAX_VALUES",
            {"a.json": examples.goldsmith_task(tags=["a"] * 1000)},
            "may hold up to 1,000 values",
        ),
    ],
    ids=["many files", "JSON in a cell", "SQL that makes rows", "many tasks", "one task"],
)
def test_an_import_is_held_to_what_its_files_turn_into(project, monkeypatch, limit, files, cause):
    monkeypatch.setattr(limit, 1000)
    with pytest.raises(BrokenFile, match=cause):
        examples.bring(project, files, world="itsm")
    assert not (project.tasks.exists() or project.seeds.exists())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]", "aliases repeat"),
        ("a: 1" + ":1" * 100_000, "too many digits"),
        ("a: &a [*a]", "nested"),
        ("a: !!bool perhaps", "does not fit its tag"),
    ],
    ids=["long alias", "base 60", "holds itself", "wrong tag"],
)
def test_yaml_that_would_exhaust_the_reader_is_refused(text, cause):
    with pytest.raises(WorldError, match=cause):
        read_yaml(text)


def test_a_refusal_does_not_repeat_a_long_value(project):
    with pytest.raises(BrokenFile, match=r"^a\.json, task 1 .*x…x.* is not a date") as refusal:
        examples.bring(project, {"a.json": examples.goldsmith_task(clock="x" * 100_000)})
    assert len(str(refusal.value)) < 2100


def test_an_open_quotation_mark_on_every_line_is_refused():
    with pytest.raises(UserError, match="quotation mark that is not closed"):
        read("name\tstatus\n" + 'a"\t"b\n' * 100_000)


def test_a_sheet_with_as_many_rows_as_the_limit_is_read(monkeypatch):
    monkeypatch.setattr("worlds.spreadsheets.layout.finding.MAX_ROWS", 3)
    row = b'<row><c t="inlineStr"><is><t>Dock</t></is></c></row>'
    for sheet in (lambda n: oversized.workbook(oversized.SHEET, b"</sheetData>", row * n), '{"name": "a"}'.__mul__):
        assert len(rows_of(sheet(3))) == 3
        with pytest.raises(UserError, match="more than 3 rows"):
            read(sheet(4))
