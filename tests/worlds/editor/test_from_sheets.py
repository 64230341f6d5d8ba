"""A world that is made from a workbook holds what the workbook's owner sees."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.access.test_api import PROJECT, Api
from tests.worlds.spreadsheets.reader import arranged, workbook
from worlds.editor.sandboxed.questions import OpenQuestions
from worlds.editor.sandboxed.workbooks import from_workbook

HEAD = ["Name", "Colour", "Seats"]
VANS = [["Ada", "Red", 2], ["Bea", "Blue", 3]]
WORDS = [["Name", "Colour", "Depot"], ["Ada", "Red", "North"], ["Bea", "Blue", "South"]]


def source_of(rows, answers=None, **more):
    return from_workbook(arranged(rows, name="Vans", **more), answers or {})


def rows_of(rows, answers=None, **more):
    found = source_of(rows, answers, **more).rows["van"]
    return [{name: value for name, value in row.items() if name != "van_id"} for row in found]


def questions_of(rows, **more):
    with pytest.raises(OpenQuestions) as asked:
        source_of(rows, **more)
    return {question.id: [option.value for option in question.options] for question in asked.value.questions}


@pytest.mark.parametrize(
    "above",
    [
        [["Fleet list", None, "As of March"], []],
        [["Fleet list", "As of March"]],
        [["Fleet list"], ["Kept by", "Nora"], ["Checked", "1 March 2026"], []],
    ],
)
def test_a_title_of_several_cells_is_not_the_headings(above):
    assert rows_of([*above, HEAD, *VANS])[0] == {"name": "Ada", "colour": "Red", "seats": 2}


def test_where_either_of_two_lines_could_be_the_headings_it_is_asked():
    rows = [["Fleet list", "Draft"], *WORDS]

    assert questions_of(rows) == {"van.headings": ["1", "2", "none"]}
    assert rows_of(rows, {"van.headings": "2"}) == rows_of(WORDS)


def test_an_empty_line_under_the_headings_does_not_make_them_a_title():
    rows = [HEAD, [], ["Cy", "Red", "unknown"], *VANS]

    assert questions_of(rows) == {"van.headings": ["1", "3", "none"]}
    assert len(rows_of(rows, {"van.headings": "1"})) == 3


@pytest.mark.parametrize("first", [["Ada", "Yes", "Yes"], ["Ada", "Yes", None]])
def test_a_first_row_is_not_joined_to_headings_that_have_a_gap(first):
    rows = [[None, "North", "South"], first, ["Bea", "No", "Yes"], ["Cy", "No", "No"]]

    assert questions_of(rows) == {"van.headings": ["1", "2", "none"]}
    assert [row["column_a"] for row in rows_of(rows, {"van.headings": "1"})] == ["Ada", "Bea", "Cy"]


def test_a_sheet_with_no_headings_does_not_lose_its_first_row():
    assert list(questions_of(VANS)) == ["van.headings"]
    assert [row["column_a"] for row in rows_of(VANS, {"van.headings": "none"})] == ["Ada", "Bea"]


def test_years_may_be_headings_and_a_heading_may_be_missing():
    assert list(rows_of([["Name", 2025, 2026], ["Ada", 5, 6]])[0]) == ["name", "column_2025", "column_2026"]
    assert list(rows_of([["Name", None, "Seats"], *VANS])[0]) == ["name", "column_b", "seats"]


@pytest.mark.parametrize("merged", [[], ["A1:A2", "B1:C1", "D1:E1"]])
def test_headings_on_two_lines_are_joined(merged):
    head = [["Name", "Front", None, "Rear", None], [None, "Seats", "Doors", "Seats", "Load"]]

    assert rows_of([*head, ["Ada", 2, 2, 3, 900], ["Bea", 3, 2, 0, 1200]], merged=merged)[0] == {
        "name": "Ada",
        "front_seats": 2,
        "doors": 2,
        "rear_seats": 3,
        "load": 900,
    }


def test_merged_cells_fill_their_rows_and_percentages_are_as_shown():
    rows = [["Name", "Depot", "Excess"], ["Ada", "North", 0.15], ["Bea", None, 0.1]]
    source = source_of(rows, merged=["B2:B3"], formats={"C2": "0%", "C3": "0%"})

    assert [(row["depot"], row["excess"]) for row in source.rows["van"]] == [("North", 15), ("North", 10)]
    assert source.settings["van"]["columns"]["excess"]["label"] == "Excess (%)"


def test_only_a_column_such_as_status_becomes_a_closed_list():
    rows = [[f"Van {n}", ("Austin", "Reno")[n % 2], ("TX", "NV")[n % 2], ("Out", "In")[n % 2]] for n in range(12)]
    source = source_of([["Name", "City", "State", "Status"], *rows])

    assert re.findall(r"CHECK \((\w+)", source.schema) == ["status"]
    assert "Vans: Status takes only “Out”, “In”. Add any other choices." in source.notes


def test_a_column_of_one_initial_is_not_yes_or_no():
    assert rows_of([["Name", "Band"], ["Ada", "F"], ["Bea", "F"]])[0]["band"] == "F"


def test_headings_that_a_printed_report_repeats_are_not_a_row():
    assert rows_of([HEAD, VANS[0], HEAD, VANS[1]]) == rows_of([HEAD, *VANS])


def test_a_line_of_units_joins_the_headings():
    assert rows_of([["Name", "Load", "Cost"], [None, "kg", "(EUR)"], ["Ada", 900, 5]]) == [
        {"name": "Ada", "load_kg": 900, "cost_eur": 5}
    ]


def test_numbers_that_could_be_dates_without_their_format_get_a_question():
    rows = [["Name", "Start date", "Paid to date", "Miles"], ["Ada", 46070, 46070, 46070]]

    assert list(questions_of(rows)) == ["van.holds:start_date", "van.holds:paid_to_date"]
    assert rows_of(rows, {"holds:start_date": "dates", "holds:paid_to_date": "numbers"}) == [
        {"name": "Ada", "start_date": "2026-02-17", "paid_to_date": 46070, "miles": 46070}
    ]


def test_norway_is_not_a_no():
    assert rows_of([["Name", "Country", "Paid"], ["Ada", "NO", "NO"]]) == [
        {"name": "Ada", "country": "NO", "paid": False}
    ]


def test_an_amount_of_money_is_not_a_date():
    assert rows_of([["Name", "Valued at"], ["Ada", 25000]], formats={"B2": '"$"#,##0'})[0]["valued_at"] == 25000


def test_a_cell_that_turns_a_column_of_numbers_into_text_is_named():
    notes = source_of([HEAD, *VANS, ["Cy", "Red", "about 4"]]).notes

    assert "Vans: Seats was made a column of text, since on line 4 “about 4” is not a number." in notes


def test_a_sheet_of_instructions_is_not_a_table():
    content = workbook(**{"Read me": [["Keep this list up to date."]], "Vans": [HEAD, *VANS]})

    assert list(from_workbook(content, {}).rows) == ["van"]


def test_the_page_asks_about_hidden_rows_and_columns_and_keeps_earlier_answers(maker):
    content = arranged([HEAD, *VANS], name="Vans", hidden_rows=[3], hidden_columns="B")
    answers = {"answer.van.hidden-rows": "skip"}

    asked = maker.start(file=SimpleUploadedFile("a.xlsx", content), **answers).text
    assert re.findall(r'type="(\w+)" name="answer.van.([\w-]+)" value="skip"', asked) == [
        ("hidden", "hidden-rows"),
        ("radio", "hidden-columns"),
    ]
    assert not maker.project.worlds.exists()
    maker.start(file=SimpleUploadedFile("a.xlsx", content), **answers, **{"answer.van.hidden-columns": "skip"})
    assert maker.call("list_vans").result == [{"van_id": "VAN_001", "name": "Ada", "seats": 2}]


def test_the_api_offers_answers_and_takes_them(lead, project):
    content = arranged([HEAD, *VANS], name="Vans", hidden_rows=[3], hidden_columns="B")

    def send(query):
        files = {"files": [SimpleUploadedFile("a.xlsx", content)]}
        return Api(lead).client.post(f"/api/v1/{PROJECT}/own-worlds/?title=Fleet{query}", files)

    refused = send("")
    assert (refused.status_code, "van.hidden-rows=skip" in refused.text) == (422, True)
    assert send("&answers=skip").status_code == 400
    assert send('&answers={"van.hidden-rows": "skip", "hidden-columns": "read"}').status_code == 201


def test_the_command_asks_and_then_publishes(new_site, tmp_path):
    (file := tmp_path / "vans.xlsx").write_bytes(arranged([HEAD, *VANS], name="Vans", hidden_rows=[3]))

    asked = new_site.run("new-world", "fleet", str(file))
    made = new_site.run("new-world", "fleet", str(file), "--json", "--answer", "van.hidden-rows=read")

    assert (asked.returncode, "van.hidden-rows=read" in asked.stderr) == (2, True)
    assert json.loads(made.stdout)["tables"] == ["van", "app_user"]
    assert "Hidden rows were read too" in made.stderr
    assert new_site.run("read-rows", "fleet", "van", str(file), "--answer", "hidden-rows=skip").returncode == 0


def test_sql_that_is_not_unicode_is_shown_and_its_encoding_can_be_named(maker):
    sql = "CREATE TABLE staff (name TEXT PRIMARY KEY); INSERT INTO staff VALUES ('Dvořák');"
    maker.start(file=SimpleUploadedFile("a.sql", sql.encode("cp1250")), encoding="cp1250")

    assert "Central European (cp1250): “Dvořák”" in maker.own.notes[0]
