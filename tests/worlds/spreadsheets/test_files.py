import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from goldsmith_runtime.errors import UserError
from tests.worlds.spreadsheets.reader import WORLD, read, rows_of, saved, workbook

CLEAN = 'name,status,cost\n"Écran, salle 2",in_use,349.99\nDock scale,retired,12400\n'
ROWS = [
    {"name": "Écran, salle 2", "status": "in_use", "cost": 349.99},
    {"name": "Dock scale", "status": "retired", "cost": 12400},
]
SEMICOLONS = "name;status;cost\nÉcran, salle 2;in_use;349,99\nDock scale;retired;12.400,00\n"
GRID = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
OBJECTS = (
    '{"name": "Écran, salle 2", "status": "in_use", "cost": 349.99}',
    '{"cost": "12,400.00", "name": "Dock scale", "status": "Retired"}',
)
SAME = {
    "pasted": "name\tstatus\tcost\nÉcran, salle 2\tin_use\t349.99\nDock scale\tretired\t12400",
    "semicolons": SEMICOLONS,
    "declared separator": "sep=!\r\n" + SEMICOLONS.replace(";", "!"),
    "markdown": "| name | status | cost |\n|---|:---:|---|\n| Écran, salle 2 | in_use | 349.99 |\n"
    "| Dock scale | retired | 12400 |",
    "fenced": f"```csv\n{CLEAN}```\n",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "padded": 'name , status , cost \n "Écran, salle 2" , in_use , 349.99\nDock\xa0scale , retired , 12400',
    "title": "Stock take; March, 2026\nStatus,final\n\n" + CLEAN,
    "empty rows and columns": ',,,,\n,name,,status,cost,\n,,,,\n,"Écran, salle 2",,in_use,349.99,\n  \n'
    ",Dock scale,,retired,12400,\n,,,,\n",
    "labels": CLEAN.replace("name,status,cost", "NAME*,Status:,Cost (CAD)"),
    "units and totals": CLEAN.replace("cost\n", "cost\n,,$\n") + "Total,,12749.99\n",
    "repeated header": CLEAN.replace("Dock", "name,status,cost\nDock"),
    "separate accents": CLEAN.replace("É", "E\u0301"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")},
    "json": f"[{OBJECTS[0]}, {OBJECTS[1]}]",
    "json lines": "\n".join(OBJECTS),
    "json seed": f'{{"location": [{{"name": "x"}}], "configuration_item": {{"a": {OBJECTS[0]}, "b": {OBJECTS[1]}}}}}',
    "workbook": workbook(Sheet=GRID),
    "later sheet": workbook(Notes=[["Read me"]], Data=[["Stock"], [], *([None, *row] for row in GRID)]),
}


def rezipped(data, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


@pytest.mark.parametrize("form", SAME)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert rows_of(SAME[form]) == ROWS


@pytest.mark.parametrize("table", WORLD.tables.values(), ids=WORLD.tables)
def test_every_column_is_matched_by_its_label(table):
    reading = read("\t".join(column.label.upper() for column in table.columns.values()), table.name)

    assert [heading.column for heading in reading.columns] == list(table.columns)


def test_headings_may_be_everyday_words():
    reading = read("ID,Surname,E-mail address,Organization,Location name,Date created,Is active?", "users")

    expected = ["user_id", "last_name", "email", "org_id", "location_id", "created_on", "active"]
    assert [heading.column for heading in reading.columns] == expected


def test_what_is_skipped_is_reported():
    reading = read("Stock take\nname,cost,Stauts\nScale,5,retired\nTotal,5,\n")

    assert [note[:20] for note in reading.notes] == ["Line 1, “Stock take”", "Line 4, “Total 5”, w"]
    assert "Is it Status?" in reading.columns[2].problem


def test_a_row_that_is_named_total_is_kept():
    assert rows_of("name,status\nScale,retired\nTotal,in_use")[1] == {"name": "Total", "status": "in_use"}


def test_a_single_column_keeps_its_commas():
    assert rows_of("Name\nÉcran, salle 2\n") == [{"name": "Écran, salle 2"}]


def test_pasted_cells_keep_their_quotation_marks_and_line_breaks():
    rows = rows_of('name\tcost\n"Big" screen\t1\n"Two\r\nlines"\t2\n24" monitor\t3')

    assert [row["name"] for row in rows] == ['"Big" screen', "Two\nlines", '24" monitor']


def test_errors_name_the_line_as_an_editor_counts_it():
    reading = read('name,cost\n"Two\nlines",1\n\nScale,dear\n')

    assert [(row.line, row.errors) for row in reading.rows] == [(2, {}), (5, {"cost": "“dear” is not a number."})]


@pytest.mark.parametrize("line", ["Scale,retired,1,200.50", "Exported on Monday"])
def test_a_line_with_the_wrong_number_of_cells_is_an_error(line):
    (row,) = read(f"name,status,cost\n{line}\n").rows

    assert "where the header has 3" in row.errors["cost"]
    assert "cost" not in row.values


def test_a_key_may_stand_only_once():
    assert read("ID,name\nCI_100,a\nCI_100,b").rows[1].errors == {
        "configuration_item_id": "“CI_100” is also on line 2."
    }


def test_a_key_that_a_json_row_lacks_is_not_an_empty_cell():
    assert rows_of('[{"name": "a"}, {"name": "b", "cost": null}]') == [{"name": "a"}, {"name": "b", "cost": None}]


def test_columns_can_be_matched_by_hand():
    assert rows_of("name,Price,status\nScale,5,retired", columns={1: "cost", 2: None}) == [{"name": "Scale", "cost": 5}]


def test_two_columns_with_one_heading_get_a_question():
    (question,) = read("name,cost,Cost\nScale,5,6").questions

    assert rows_of("name,cost,Cost\nScale,5,6", answers={question.id: "C"}) == [{"name": "Scale", "cost": 6}]


def test_rows_pasted_without_a_header_are_not_lost():
    columns = {0: "name", 1: "cost"}

    assert [question.id for question in read("Scale\t5\nCamera\t6", columns=columns).questions] == ["header"]
    assert len(rows_of("Scale\t5\nCamera\t6", columns=columns, answers={"header": "no"})) == 2
    assert len(rows_of("Scale\t5\nScale\t5", columns=columns, answers={"header": "no"})) == 2


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1250") for name in ("Dvořák", "Łódź")),
        *((name, "cp1252") for name in ("Größe Müller", "São João, Conceição", "Muñíz")),
        *(("Весы склада", "cp1251"), ("倉庫の秤", "cp932"), ("Café", "mac_roman")),
    ],
)
def test_a_file_that_is_not_unicode_is_read_and_its_words_are_shown(name, encoding):
    reading = read(f"name;cost\n{name};5\n".encode(encoding))

    assert (reading.ready, reading.rows[0].values["name"]) == (True, name)
    assert name.split()[0] in reading.notes[0]


@pytest.mark.parametrize(("name", "encoding"), [("Ærø ÉCOLE", "cp1252"), ("Dvořák", "cp1250"), ("秤", "gb18030")])
def test_another_encoding_can_be_named(name, encoding):
    reading = read(f"name;cost\n{name};5".encode(encoding), answers={"encoding": encoding})

    assert (reading.rows[0].values["name"], reading.encoding) == (name, encoding)


def test_sheets_that_both_fit_get_a_question():
    data = workbook(March=GRID[:2], April=[GRID[0], GRID[2]], Notes=[["Read me"]])

    assert [option.value for option in read(data).questions[0].options] == ["March", "April"]
    assert rows_of(data, answers={"sheet": "April"}) == ROWS[1:]


def test_a_sheet_that_was_asked_for_must_exist():
    with pytest.raises(UserError, match=r"no sheet “May”.*March"):
        read(workbook(March=GRID), answers={"sheet": "May"})


def test_a_formula_gives_its_saved_result_or_an_error():
    data = workbook(Sheet=[["name", "cost"], ["Scale", "=2*3"]])

    assert "no saved result" in read(data).rows[0].errors["cost"]
    assert rows_of(rezipped(rezipped(data, b"<v />", b"<v></v>"), b"<v></v>", b"<v>6</v>"))[0]["cost"] == 6


def test_typed_cells_of_a_workbook_keep_their_meaning():
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.append(["serial_number", "cost", "created_on"])
    book.active.append([417, 1.234, datetime(2026, 2, 3, 9, 15)])
    book.active["A2"].number_format = "000000"

    assert rows_of(saved(book)) == [{"serial_number": "000417", "cost": 1.234, "created_on": "2026-02-03 09:15:00"}]


BROKEN = {
    "is empty": b" \r\n",
    "Line 3 has a quotation mark": b'name,cost\na,1\n"b,2\nc,3\n',
    "Line 3 is not valid text": "name\nééé\n".encode() + b"\xff",
    "old Excel workbook": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "damaged or cut short": SAME["workbook"][:900],
    "workbook is damaged": rezipped(SAME["workbook"], b"<worksheet ", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet '),
    "no comma before": b'[{"name": "a"},]',
    "appears twice": b'[{"name": "a", "name": "b"}]',
    "Item 2": b'[{"name": "a"}, 5]',
    "more than 500 columns": b"name" + b",x" * 500,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_is_refused_with_its_cause(cause):
    with pytest.raises(UserError, match=cause):
        read(BROKEN[cause])


@pytest.mark.parametrize(
    ("limit", "data", "cause"),
    [
        ("reading.MAX_FILE_BYTES", CLEAN, "larger than"),
        ("layout.finding.MAX_ROWS", CLEAN, "more than 1 rows"),
        ("formats.workbook_survey.MAX_UNZIPPED_BYTES", SAME["workbook"], "unpacks to"),
        ("formats.workbook.MAX_CELLS", SAME["workbook"], "more than 1 cells"),
        ("formats.workbook.MAX_SHEETS", SAME["later sheet"], "more than 1 sheets"),
    ],
    ids=lambda value: value if isinstance(value, str) and "MAX" in value else "",
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, data, cause):
    monkeypatch.setattr(f"worlds.spreadsheets.{limit}", 1)

    with pytest.raises(UserError, match=cause):
        read(data)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(list(SAME.values())), st.integers(0, 6000), st.binary(max_size=4), st.integers(0, 6))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(sample, place, junk, cut):
    data = sample if isinstance(sample, bytes) else sample.encode()
    place %= len(data)
    try:
        reading = read(data[:place] + junk + data[place + cut :])
    except UserError:
        return
    assert all(len(row.cells) == len(reading.columns) for row in reading.rows)
