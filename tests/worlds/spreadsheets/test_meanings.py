"""Cells whose stored value is not all that their owner sees: percentages, formats, short years, and names with ids."""

from datetime import datetime, timedelta

import pytest

from goldsmith_runtime.engine.definition import Column, Table
from tests.worlds.spreadsheets.reader import arranged, read, rows_of
from worlds.spreadsheets.reading import read_rows
from worlds.spreadsheets.results import Choices


class Holding:
    def __init__(self, values):
        self.values = values

    def rows(self, table, columns):
        return [dict.fromkeys(columns, value) for value in self.values]


def reading_of(name, kind, cells, number_format="General", held=(), **answers):
    table = Table("t", "T", "Ts", ("id",), {name: Column(name, name.replace("_", " "), kind, "exact")}, ())
    formats = number_format if isinstance(number_format, list) else [number_format] * len(cells)
    data = arranged([[name], *([cell] for cell in cells)], formats={f"A{n}": one for n, one in enumerate(formats, 2)})
    return read_rows(data, table, Holding(held), Choices(answers))


def values(*arguments, **more):
    reading = reading_of(*arguments, **more)
    assert reading.ready, reading
    return [value for row in reading.rows for value in row.values.values()]


@pytest.mark.parametrize(("name", "held"), [("discount", (5, 8, 12, 0, None)), ("discount_percent", ())])
def test_a_percentage_is_kept_as_its_column_keeps_them(name, held):
    assert values(name, "number", [0.15, 0.07, 0.125], "0%", held) == [15, 7, 12.5]
    assert values(name, "number", ["15%", "7,5 %"], held=held) == [15, 7.5]


@pytest.mark.parametrize(("name", "held"), [("discount", ()), ("discount", (0.05, 0.1)), ("discount_percent", (0.05,))])
def test_a_percentage_gets_a_question_where_the_column_leaves_doubt(name, held):
    reading = reading_of(name, "number", [0, 0.15], "0%", held)

    assert [option.label for option in reading.questions[0].options] == ["15", "0.15"]
    assert reading.rows[1].values == {}
    assert values(name, "number", [0.15], "0%", held, percent="fraction") == [0.15]
    assert values(name, "number", [0.15], "0%", held, percent="points") == [15]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.15, "0%", "15%"),
        (15, '0"%"', "15%"),
        (42, '"EMP-"0000', "EMP-0042"),
        (21340001, "00000\\-0000", "02134-0001"),
        (9025550110, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(902) 555-0110"),
        (1.1, "0.00", "1.10"),
        (0.1 + 0.7, "General", "0.8"),
        (12, '0 "kg"', "12 kg"),
        (12.5, "[$€-407]#,##0.00", "€12.50"),
        (timedelta(hours=26, minutes=30), "[h]:mm:ss", "26:30:00"),
    ],
)
def test_a_number_in_a_column_of_text_is_kept_as_it_is_shown(value, number_format, shown):
    assert values("remark", "text", [value], number_format) == [shown]


@pytest.mark.parametrize(
    "number_format",
    [
        "#,##0",
        '"$"#,##0.00',
        '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)',
        '"CHF "0',
        '#,##0,"k"',
        "0.00E+00",
        "# ?/?",
        "@",
    ],
)
def test_a_format_does_not_change_an_amount(number_format):
    assert values("cost", "number", [12500, -3], number_format) == [12500, -3]


def test_currencies_in_formats_may_not_be_mixed():
    reading = reading_of("cost", "number", [5, 6], ['"$"0.00', "0.00\\ [$€-407]"])

    assert "another currency" in reading.rows[1].errors["cost"]


def test_rounding_and_units_that_only_a_format_shows_are_said():
    reading = reading_of("wait_minutes", "number", [4.256], '0.0 "h"')

    assert reading.rows[0].values == {"wait_minutes": 4.256}
    assert "“4.3 h” is shown rounded" in reading.notes[0]
    assert "without its unit" in reading.notes[1]


def test_a_code_that_lost_its_last_digits_is_an_error():
    assert "shortened" in reading_of("card", "text", [4111111111111110000], "0").rows[0].errors["card"]


def test_a_code_that_a_program_wrote_as_a_formula_is_its_text():
    assert rows_of('name,serial_number\nScale,="00417"')[0]["serial_number"] == "00417"


@pytest.mark.parametrize(
    ("name", "cell", "day"),
    [
        ("end_date", "28-Feb-31", "2031-02-28"),
        ("expires_on", "3/14/30", "2030-03-14"),
        ("end_date", "28 Feb 1931", "1931-02-28"),
        ("date_of_birth", "28-Feb-31", "1931-02-28"),
        ("date_of_birth", "29-Feb-04", "2004-02-29"),
        ("hired_on", "28-Feb-98", "1998-02-28"),
    ],
)
def test_a_short_year_is_in_the_century_that_its_column_means(name, cell, day):
    assert values(name, "instant", [cell]) == [f"{day} 00:00:00"]


@pytest.mark.parametrize(("name", "year"), [("built_on", "31"), ("end_date", "99")])
def test_a_short_year_that_could_be_in_either_century_gets_a_question(name, year):
    (question,) = reading_of(name, "instant", [f"28-Feb-{year}"]).questions

    assert [option.label for option in question.options] == [f"19{year}", f"20{year}"]
    assert values(name, "instant", [f"28-Feb-{year}"], **{question.id: "2000"}) == [f"20{year}-02-28 00:00:00"]


@pytest.mark.parametrize(
    "cell",
    [
        "2 March 2026",
        "2-Mar-26",
        "2026-03-02 09:30",
        "2026-03-02T00:00:00+01:00",
        "2 Mar 2026 23:00 -0500",
        datetime(2026, 3, 2),
    ],
)
def test_a_column_of_days_gets_no_time_of_day(cell):
    table = Table("t", "T", "Ts", ("id",), {"due": Column("due", "Due", "instant", "exact", date_only=True)}, ())

    assert read_rows(arranged([["Due"], [cell]]), table, Holding(())).rows[0].values == {"due": "2026-03-02"}


def test_a_century_that_a_workbook_chose_and_does_not_show_is_not_trusted():
    assert values("end_date", "instant", [datetime(1931, 2, 28)], "d-mmm-yy") == ["2031-02-28 00:00:00"]
    assert values("end_date", "instant", [datetime(1931, 2, 28)], "d-mmm-yyyy") == ["1931-02-28 00:00:00"]


@pytest.mark.parametrize("cell", ["Noor Haddad (USER_004)", "USER_004 (Noor Haddad)", "Noor Haddad [USER_999]"])
def test_a_name_and_an_id_of_different_rows_get_a_question(cell):
    (question,) = read(f"Owner\n{cell}").questions

    assert len(question.options) == 2
    assert rows_of(f"Owner\n{cell}", answers={question.id: "USER_003"}) == [{"owner_id": "USER_003"}]


def test_an_unknown_name_with_the_id_of_someone_else_is_an_error():
    assert "USER_003 is “Noor Haddad”" in read("Owner\nJo Bloggs (USER_003)").rows[0].errors["owner_id"]


@pytest.mark.parametrize("cell", ["Maria Santos (USER_019)", "M. Santos (USER_019)", "Dr Maria Santos (USER_019)"])
def test_a_name_and_an_id_that_agree_need_no_question(cell):
    assert rows_of(f"Owner\n{cell}") == [{"owner_id": "USER_019"}]


def test_the_end_of_a_span_of_time_is_not_taken_for_a_time_zone():
    assert "a start and an end" in str(reading_of("start", "instant", ["2026-03-02 09:00-10:00"]))
    assert values("start", "instant", ["2026-03-02 09:00-05:00"]) == ["2026-03-02 14:00:00"]
