import pytest

from tests.worlds.spreadsheets.reader import read, rows_of


def column(name, *cells, table="configuration_item", **answers):
    return read("\n".join([name, *cells]), table, answers=answers)


def values(reading):
    assert reading.ready, reading
    return [value for row in reading.rows for value in row.values.values()]


def error(reading):
    (message,) = (message for row in reading.rows for message in row.errors.values())
    return message


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        *((cell, 1234.5) for cell in ("1,234.5", "1.234,50", "1 234,5", "1'234.50", "$1,234.50", "1234,5 €")),
        *((cell, 1234.5) for cell in ("CAD 1234.5", "1.2345E+03", "１２３４.５")),
        *((cell, -45.5) for cell in ("-45.5", "−45,5", "(45.50)", "45.5-", "-$45.50")),
        ("0,125", 0.125),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("12,-", 12),
        ("n/a", None),
    ],
)
def test_numbers_are_read_as_people_type_them(cell, number):
    assert values(column("cost", cell)) == [number]


@pytest.mark.parametrize("cell", ["about 5", "NaN", "inf", "1e999", "#DIV/0!", "5%", "1,2,3", "5 kg", "$", "1.5k"])
def test_what_is_no_number_is_an_error(cell):
    assert error(column("cost", "5", cell)) == f"“{cell}” is not a number."


def test_a_whole_number_may_carry_its_own_unit_but_no_other():
    assert values(column("target_mins", "15 min", "60.0", "1,440", table="sla_definition")) == [15, 60, 1440]
    assert "not a number" in error(column("target_mins", "4 hours", table="sla_definition"))
    assert "not a whole number" in error(column("target_mins", "1.5", table="sla_definition"))


def test_currencies_may_not_be_mixed():
    assert "another currency" in error(column("cost", "$5", "6 USD", "€7"))


def test_an_ambiguous_number_is_settled_by_its_column_or_by_an_answer():
    (question,) = column("cost", "7", "1,234").questions

    assert (question.line, [option.value for option in question.options]) == (3, ["point", "comma"])
    assert values(column("cost", "1,234", **{question.id: "comma"})) == [1.234]
    assert values(column("cost", "1,234", "2.50")) == [1234, 2.5]
    assert values(column("cost", "1,234", "2,50")) == [1.234, 2.5]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-02-17T14:30:00",
        "2026-02-17 14:30Z",
        "2026-02-17T20:00:00+05:30",
        "2026/2/17 14:30",
        "17/02/2026 14:30",
        "17.02.26, 14:30:00",
        "2/17/2026 2:30 PM",
        "2/17/2026 9:30 am -0500",
        "17-Feb-26 14:30",
        "Tuesday, February 17th, 2026 at 2:30pm",
        "17 février 2026 14:30",
        "46070.6041666667",
        "1771338600",
        "1771338600000",
    ],
)
def test_dates_are_read_in_common_spellings(cell):
    assert values(column("created_on", cell)) == ["2026-02-17 14:30:00"]


@pytest.mark.parametrize("cell", ["2026-02-30", "17 Feb", "2026", "14:30", "tomorrow", "31/13/2026", "1 jui 2026"])
def test_no_part_of_a_date_is_made_up(cell):
    assert "is not a date" in error(column("created_on", cell))


def test_an_ambiguous_date_gets_a_question_and_no_value():
    reading = column("created_on", "2026-01-20", "03/02/2026")

    (question,) = reading.questions
    assert [option.label for option in question.options] == [
        "3 February 2026 (day first)",
        "2 March 2026 (month first)",
    ]
    assert (question.line, reading.rows[1].values, reading.ready) == (3, {}, False)


def test_the_order_of_a_date_is_settled_by_its_column_or_by_an_answer():
    assert values(column("created_on", "03/02/2026", "17/02/2026"))[0] == "2026-02-03 00:00:00"
    assert values(column("created_on", "03/02/2026", dates="month-first")) == ["2026-03-02 00:00:00"]
    assert "does not fit" in error(column("created_on", "17/02/2026", dates="month-first"))


def test_a_column_that_mixes_orders_settles_nothing():
    assert column("created_on", "17/02/2026", "02/17/2026", "03/02/2026").questions[0].line == 4


def test_yes_and_no_have_many_spellings():
    cells = ("Yes", "TRUE", "1", "x", "Active", "no", "N", "0", "Inactive")

    assert values(column("active", *cells, table="users")) == [True] * 5 + [False] * 4
    assert "neither yes nor no" in error(column("active", "maybe", table="users"))


def test_choices_are_read_by_label():
    cells = ("In Progress", "on-hold", "Cancelled", "1 - New")

    assert values(column("status", *cells, table="incident")) == ["in_progress", "on_hold", "canceled", "new"]
    assert "choices: in_use, in_stock" in error(column("status", "broken"))


def test_text_stays_as_typed():
    assert values(column("name", "007", "n/a", "=1+1", "'Tis fine", "1,5")) == [
        "007",
        "n/a",
        "=1+1",
        "'Tis fine",
        "1,5",
    ]


@pytest.mark.parametrize(("cell", "cause"), [("#REF!", "error"), ("1.90256E+10", "shortened"), ("a\0b", "stored")])
def test_damaged_text_is_an_error(cell, cause):
    assert cause in error(column("serial_number", cell))


@pytest.mark.parametrize(
    "name",
    ["USER_012", "user_012", "luc theriault", "Thériault, Luc", "Luc.Theriault@harbourline.example", "Luc (USER_012)"],
)
def test_a_name_stands_for_an_id(name):
    assert values(column("Owner", name)) == ["USER_012"]


def test_a_number_or_a_serial_number_stands_for_an_id():
    rows = rows_of("Incident,Configuration item\nINC-000039,SW-7741-0418", "incident_affected_cis")

    assert rows == [{"incident_id": "INC_039", "configuration_item": "CI_001"}]


def test_a_well_formed_id_needs_no_row_but_a_name_does():
    assert values(column("owner_id", "USER_999")) == ["USER_999"]
    assert error(column("owner_id", "Calum Reid")) == "“Calum Reid” names no user. Did you mean “Callum Reid”?"
    assert "names no user" in error(column("owner_id", "GROUP_001"))


def test_a_shared_name_gets_a_question_that_tells_the_rows_apart():
    (question,) = column("Owner", "Maria Santos", "Maria Santos").questions

    assert [option.value for option in question.options] == ["USER_018", "USER_019", "USER_038"]
    assert "inactive" in question.options[0].label
    assert "Harbourline Cold Chain" in question.options[2].label
    assert values(column("Owner", "Maria Santos", **{question.id: "USER_019"})) == ["USER_019"]
    assert column("Owner", "Maria Santos", **{question.id: "USER_001"}).questions


def test_a_row_can_name_another_row_of_the_file():
    rows = rows_of("Parent incident,ID,Short description\nPower cut,INC_101,No lights\n,INC_100,Power cut", "incident")

    assert rows[0]["parent_incident"] == "INC_100"


def test_a_secret_is_masked_in_the_preview():
    assert read("first_name,static_token\nAda,hunter2", "users").rows[0].cells == ["Ada", "••••"]
