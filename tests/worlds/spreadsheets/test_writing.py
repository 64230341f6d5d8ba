import csv
import io

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from goldsmith_runtime.errors import UserError
from tests.worlds.spreadsheets.reader import SEED, WORLD, rows_of
from worlds.spreadsheets.writing import write_csv, write_xlsx

ITEMS = WORLD.tables["configuration_item"]
FORMULAS = ["=1+1", "+19025550110", "-2", "@SUM(A1)", "\t=1", " =1"]
writers = pytest.mark.parametrize("write", [write_csv, write_xlsx])


@writers
@pytest.mark.parametrize("table", WORLD.tables.values(), ids=WORLD.tables)
def test_a_downloaded_table_reads_back_whole_but_for_its_secrets(write, table):
    public = [{name: value for name, value in row.items() if name != "static_token"} for row in SEED[table.name]]

    assert rows_of(write(table, SEED[table.name]), table.name) == public


@writers
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    names=st.lists(
        st.text("'=\"#-_x0,;\t\r\n \xa0\x1be\u0301é") | st.text(st.characters(min_codepoint=1, codec="utf-8"))
    ),
    cost=st.floats(allow_nan=False, allow_infinity=False),
)
@example(names=[*FORMULAS, "'=1", "''", "", "#N/A", "1.9E+10", "007", "_x000D_", "_x005F_", "a\r\nb"], cost=1.234)
def test_any_text_and_number_read_back_unchanged(write, names, cost):
    rows = [dict.fromkeys(ITEMS.columns) | {"name": name, "status": "in_use", "cost": cost} for name in names]

    assert rows_of(write(ITEMS, rows)) == rows


def test_text_is_never_a_formula_in_csv():
    lines = csv.DictReader(io.StringIO(write_csv(ITEMS, [{"name": name} for name in FORMULAS]).decode("utf-8-sig")))

    assert [line["name"] for line in lines] == [f"'{name}" for name in FORMULAS]


def test_text_is_never_a_formula_in_a_workbook():
    sheet = openpyxl.load_workbook(io.BytesIO(write_xlsx(ITEMS, [{"name": name} for name in FORMULAS]))).active

    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert sheet["B2"].value == "=1+1"


def test_text_too_long_for_a_workbook_is_refused_rather_than_cut():
    with pytest.raises(UserError, match="Download CSV"):
        write_xlsx(ITEMS, [{"name": "x" * 40_000}])
