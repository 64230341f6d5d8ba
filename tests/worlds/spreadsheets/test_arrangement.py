"""Merged and hidden cells, headings on two lines, and lines that are not rows."""

import io

import openpyxl
import pytest

from tests.worlds.spreadsheets.reader import arranged, read, rows_of, saved, workbook

HEAD = ["Name", "Status", "Cost"]
STOCK = [HEAD, ["Scale", "In use", 5], ["Camera", "Retired", 7], ["Radio", "Retired", 11]]


def names(data, **answers):
    return [row["name"] for row in rows_of(data, answers=answers)]


def test_a_cell_that_is_merged_down_is_the_value_of_each_row():
    data = arranged([*STOCK[:3], ["Radio", None, 11], ["Mast", None, 2]], merged=["B3:B4"])

    assert [row["status"] for row in rows_of(data)] == ["in_use", "retired", "retired", None]
    assert "merged over several rows" in read(data).notes[0]


def test_a_row_that_is_two_lines_tall_is_one_row():
    data = arranged([HEAD, STOCK[1], [], STOCK[2]], merged=["A2:A3", "B2:B3", "C2:C3"])

    assert names(data) == ["Scale", "Camera"]


def test_a_cell_that_is_merged_across_columns_gets_a_question():
    data = arranged([["Name", "Serial number", "Cost"], ["SC-1", None, 5]], merged=["A2:B2"])

    assert [question.id for question in read(data).questions] == ["merged"]
    assert rows_of(data, answers={"merged": "each"})[0]["serial_number"] == "SC-1"
    assert rows_of(data, answers={"merged": "first"})[0]["serial_number"] is None


def test_a_merged_title_and_columns_that_are_two_cells_wide_need_no_question():
    rows = [["Name"], ["Name", None, "Cost"], ["Scale", None, 5]]

    assert rows_of(arranged(rows, merged=["A1:C1", "A2:B2", "A3:B3"])) == [{"name": "Scale", "cost": 5}]


def test_hidden_rows_get_a_question():
    data = arranged(STOCK, hidden_rows=[3, 4])
    (question,) = read(data).questions

    assert "2 of the 3 rows (lines 3 to 4)" in question.text
    assert names(data, **{question.id: "skip"}) == ["Scale"]
    assert names(data, **{question.id: "read"}) == ["Scale", "Camera", "Radio"]


def test_what_is_hidden_is_found_wherever_the_file_is_cut_into_pieces(monkeypatch):
    monkeypatch.setattr("core.files.zips.PIECE", 7)
    data = arranged([*STOCK[:3], ["Radio", None, 11]], hidden_rows=[2], merged=["B3:B4"])

    assert [row["status"] for row in rows_of(data, answers={"hidden-rows": "skip"})] == ["retired", "retired"]


def test_a_hidden_column_gets_a_question_only_if_it_would_be_read():
    data = arranged(STOCK[:2], hidden_columns="C")

    assert "C “Cost”" in read(data).questions[0].text
    assert rows_of(data, answers={"hidden-columns": "skip"}) == [{"name": "Scale", "status": "in_use"}]
    assert rows_of(data, answers={"hidden-columns": "read"})[0]["cost"] == 5
    assert names(arranged([["Name", "Working"], ["Scale", 3]], hidden_rows=[9], hidden_columns="B")) == ["Scale"]


def test_a_hidden_sheet_is_named():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Now=STOCK, Before=STOCK)))
    book["Before"].sheet_state = "hidden"

    assert read(saved(book)).notes == ["Hidden sheets were left out: “Before”."]


@pytest.mark.parametrize(
    ("head", "merged"),
    [
        ([["Name", "Details", None], [None, "Serial number", "Cost"]], ["A1:A2", "B1:C1"]),
        ([["Name", "Details", None], [None, "Serial number", "Cost"]], []),
        ([["Name", "Numbers", "Cost"], [None, "Serial", None]], []),
    ],
)
def test_headings_may_take_two_lines(head, merged):
    data = arranged([*head, ["Scale", "SC-1", 5]], merged=merged)

    assert rows_of(data) == [{"name": "Scale", "serial_number": "SC-1", "cost": 5}]


def test_a_group_heading_says_whose_name_it_is():
    rows = [["Item", None, "Owner", None], ["Name", "Cost", "Name", "Floor"], ["Scale", 5, "Noor Haddad", 2]]

    assert rows_of(arranged(rows, merged=["A1:B1", "C1:D1"])) == [{"name": "Scale", "cost": 5, "owner_id": "USER_003"}]


def test_a_line_above_the_headings_and_a_first_row_are_not_part_of_them():
    assert rows_of("Owner,Noor\nName,Cost\nScale,5") == [{"name": "Scale", "cost": 5}]
    assert names("Name,Sort by\nScale,Status") == ["Scale"]


@pytest.mark.parametrize(
    "lines",
    [
        "Scale,In use,5\nSubtotal,,5\nCamera,Retired,7\nRadio,Retired,11\nSubtotal,,18\nGrand total,,23",
        "Scale,In use,5\nIn use Total,,5\nCamera,Retired,7\nRadio,Retired,11\nRetired Total,,18",
        "Scale,In use,5\nCamera,Retired,7\nRadio,Retired,11\nTotal cost:,,$23.00",
        "Scale,In use,5\nCamera,Retired,7\nRadio,Retired,11\nTotal (3 items),,23\nAverage,,7.67",
        "Scale,In use,5\nCamera,Retired,7\nRadio,Retired,11\n,,23",
    ],
)
def test_lines_of_totals_are_not_rows(lines):
    assert names(f"Name,Status,Cost\n{lines}") == ["Scale", "Camera", "Radio"]


def test_a_subtotal_beside_a_merged_cell_is_not_a_row():
    rows = [["In use", "Scale", 5], [None, "Camera", 7], [None, "Subtotal", 12], ["Retired", "Radio", 11]]

    assert names(arranged([["Status", "Name", "Cost"], *rows], merged=["A2:A4"])) == ["Scale", "Camera", "Radio"]


@pytest.mark.parametrize(("label", "numbers"), [("Total station", "2,900"), ("Total", ",13")])
def test_a_line_that_could_be_a_total_or_a_row_gets_a_question(label, numbers):
    data = f"Name,Count,Cost\nScale,1,5\nCamera,1,7\n{label},{numbers}\nRadio,1,11"

    assert [question.id for question in read(data).questions] == ["totals"]
    assert names(data, totals="skip") == ["Scale", "Camera", "Radio"]
    assert names(data, totals="read") == ["Scale", "Camera", label, "Radio"]


def test_a_last_row_that_is_called_average_is_kept():
    assert names("Name,Cost\nGood,4\nAverage,3") == ["Good", "Average"]


def test_a_row_whose_name_has_total_in_it_is_kept():
    assert names("Name,Cost\nScale,5\nTotal station,5\nRadio,7\nTotal Care plan,90")[1::2] == [
        "Total station",
        "Total Care plan",
    ]


@pytest.mark.parametrize(
    "data",
    [
        arranged([*STOCK, [], ["Counted by the night shift"]]),
        arranged([HEAD, ["North shed"], *STOCK[1:]], merged=["A2:C2"]),
    ],
    ids=["footnote", "caption"],
)
def test_a_caption_or_a_footnote_gets_a_question(data):
    assert [question.id for question in read(data).questions] == ["captions"]
    assert names(data, captions="skip") == ["Scale", "Camera", "Radio"]
    assert len(names(data, captions="read", merged="first")) == 4


def test_a_row_with_only_a_name_needs_no_question():
    assert names(arranged([*STOCK, ["Mast"]]))[-1] == "Mast"


@pytest.mark.parametrize(("foot", "asked"), [(["Page 1 of 2"], "captions"), (["Average", None, 7.67], "totals")])
def test_a_page_number_or_a_lone_average_gets_a_question(foot, asked):
    data = arranged([*STOCK, foot])

    assert [question.id for question in read(data).questions] == [asked]
    assert names(data, **{asked: "skip"}) == ["Scale", "Camera", "Radio"]
