import pytest

from goldsmith_runtime.errors import UserError
from worlds.inputs.typed_values import read_typed

CLOCK = "2026-03-02T09:00:00"


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("number", "1,250", 1250),
        ("number", "1.250", 1.25),
        ("number", "€1.250,50", 1250.5),
        ("number", "12,5", 12.5),
        ("number", "(40)", -40),
        ("integer", "1,000", 1000),
        ("integer", "12 500", 12500),
        ("instant", "5 March 2026", "2026-03-05 00:00:00"),
        ("instant", "25/03/2026 2:30 pm", "2026-03-25 14:30:00"),
        ("instant", "yesterday", "2026-03-01 09:00:00"),
    ],
)
def test_a_typed_value_is_read_as_a_cell_of_a_sheet_is(kind, text, value):
    assert read_typed("Cost", kind, text, CLOCK) == value


@pytest.mark.parametrize(
    ("kind", "text", "said"),
    [
        ("instant", "01/02/2026", "1 February 2026 .* or 2 January 2026"),
        ("integer", "1.000", "Which number"),
        ("integer", "2.5", "Cost needs a whole number"),
        ("number", "n/a", "Cost needs a number"),
        ("number", "1e999", "Cost needs a number"),
        ("number", "9" * 30, "Cost needs a number"),
    ],
)
def test_a_value_with_two_meanings_or_none_is_not_guessed(kind, text, said):
    with pytest.raises(UserError, match=said):
        read_typed("Cost", kind, text, CLOCK)


def test_the_cell_editor_the_new_row_form_and_filters_take_such_values(desk):
    desk.set("configuration_item", "CI_001", "cost", "1,250")
    desk.add("incident", short_description="Jam", caller_id="USER_019", resolved="5 March 2026")
    assert desk.rows("configuration_item")["CI_001"]["cost"] == 1250
    assert desk.rows("incident")["INC_043"]["resolved"] == "2026-03-05 00:00:00"
    answer = desk.get("task-data-filter", table="configuration_item", column="cost", operator="is", value="$1,250")
    assert answer["Location"].endswith("cost:is:1250")
