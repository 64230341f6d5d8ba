"""Sheets as other countries' spreadsheets save them, and headings that say how their cells are meant."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from tests.worlds.spreadsheets.reader import read, rows_of
from tests.worlds.spreadsheets.test_meanings import reading_of, values
from worlds.spreadsheets.layout.headings import may_be_of_another


def days(cells, **answers):
    return [value[:10] for value in values("posted", "instant", cells, "mm-dd-yy", **answers)]


def labels(reading):
    return [option.label for question in reading.questions for option in question.options]


def test_dates_that_excel_half_converted_are_asked_about():
    cells = [datetime(2026, 2, 3), "17/03/2026", datetime(2026, 3, 3)]

    assert labels(reading_of("posted", "instant", cells, "mm-dd-yy")) == ["3 February 2026", "2 March 2026"]
    assert days(cells, swapped="yes") == ["2026-03-02", "2026-03-17", "2026-03-03"]
    assert days(cells, swapped="no") == ["2026-02-03", "2026-03-17", "2026-03-03"]


@pytest.mark.parametrize("others", [["2026-03-17"], ["17 Mar 2026"], ["17/03/2026", datetime(2026, 3, 25)]])
def test_dates_that_excel_cannot_have_swapped_get_no_question(others):
    assert days([datetime(2026, 2, 3), *others])[:2] == ["2026-02-03", "2026-03-17"]


def test_short_years_that_may_come_first_are_asked_about():
    cells = ["26/03/02", "26/03/15"]

    assert labels(reading_of("posted", "instant", cells)) == ["26 March 2002 (day first)", "2 March 2026 (year first)"]
    assert days(cells, dates="year-first") == ["2026-03-02", "2026-03-15"]
    assert days(["26/03/25", "27/03/26"]) == ["2025-03-26", "2026-03-27"]


@pytest.mark.parametrize("cell", ["15/03/2569", "1447/09/13"])
def test_a_year_of_another_calendar_is_an_error(cell):
    assert "another calendar" in reading_of("posted", "instant", [cell]).rows[0].errors["posted"]


@pytest.mark.parametrize("number_format", ["yyyy-mm", "mmm-yy", "[$-de-DE]mmmm\\ yyyy;@"])
def test_a_month_gains_no_day_in_a_text_column(number_format):
    assert values("month", "text", [datetime(2026, 3, 1)], number_format) == ["2026-03"]
    assert values("posted", "instant", [datetime(2026, 3, 9)], number_format) == ["2026-03-09 00:00:00"]


def test_a_french_phone_number_keeps_its_nought():
    assert values("phone", "text", [612345678], '0#" "##" "##" "##" "##') == ["06 12 34 56 78"]


@pytest.mark.parametrize("cell", ["#NV", "#BEZUG!", "#¡REF!", "#N/D", "#VALEUR!", "#¿NOMBRE?", "#ERROR!", "Err:502"])
def test_a_spreadsheets_error_is_no_text_in_any_language(cell):
    assert "error, not a value" in read(f"Name\n{cell}").rows[0].errors["name"]


@pytest.mark.parametrize("label", ["Gesamtergebnis", "Eindtotaal", "Razem", "Итого", "合計"])
def test_a_total_in_another_language_is_no_row(label):
    assert [row["name"] for row in rows_of(f"Name;Cost\nA;100\nB;200\n{label};300")] == ["A", "B"]


@pytest.mark.parametrize("remark", ["in thousands", "$000", "£'000", "TEUR", "k€", "$m", "cents"])
def test_a_heading_that_scales_its_numbers_is_asked_about(remark):
    text = f"Name;Cost ({remark})\nA;250"

    assert [question.id for question in read(text).questions] == ["unconverted:cost"]
    assert rows_of(text, answers={"unconverted:cost": "read"}) == [{"name": "A", "cost": 250}]
    assert rows_of(text, answers={"unconverted:cost": "skip"}) == [{"name": "A"}]


@pytest.mark.parametrize("remark", ["emergency contact", "Next of Kin", "manager's", "old"])
def test_a_heading_that_may_hold_someone_elses_value_is_asked_about(remark):
    text = f"First name;Phone ({remark})\nAda;+31 20 555 0100"

    assert [question.id for question in read(text, "users").questions] == ["remark:phone"]
    assert "phone" in read(text, "users", answers={"remark:phone": "read"}).rows[0].values
    assert "phone" not in read(text, "users", answers={"remark:phone": "skip"}).rows[0].values


@pytest.mark.parametrize("remark", ["EUR", "net", "per month", "2000", "UK"])
def test_other_remarks_get_no_question(remark):
    assert rows_of(f"Name;Cost ({remark})\nA;250") == [{"name": "A", "cost": 250}]


@pytest.mark.parametrize(("zone", "is_asked"), [("EST", True), ("UTC+1", True), ("local time", True), ("UTC", False)])
def test_a_heading_that_names_another_time_zone_is_asked_about(zone, is_asked):
    assert bool(read(f"Created on ({zone})\n2026-03-02 09:00", "incident").questions) == is_asked


@pytest.mark.parametrize(("table", "asked"), [("Bookings", True), ("Next of kin", False)])
def test_a_remark_is_the_tables_own_only_by_a_whole_word(table, asked):
    phone = SimpleNamespace(label="Phone", name="phone")
    assert may_be_of_another("Phone (next of kin)", SimpleNamespace(label=table), phone) is asked
