"""Whether a column keeps 15% as 15 or as 0.15."""

import re
from collections.abc import Iterable
from decimal import Decimal

from goldsmith_runtime.engine.definition import Column
from worlds.spreadsheets.sheets import Cell, Formatted

SCALES = {"points": Decimal(1), "fraction": Decimal("0.01")}
_NAMED = re.compile(r"%|per ?cent|(?<![a-z])pct(?![a-z])", re.IGNORECASE)


def is_percentage(cell: Cell) -> bool:
    return cell.unit == "%" if isinstance(cell, Formatted) else isinstance(cell, str) and "%" in cell


def is_named_for_percentages(column: Column) -> bool:
    return bool(_NAMED.search(f"{column.name} {column.label}"))


def keeps_points(column: Column, held: Iterable[object]) -> bool:
    """Tell whether the column's name and the numbers that it holds leave no doubt that it keeps 15% as 15."""
    sizes = [abs(number) for number in held if isinstance(number, int | float) and number]
    if column.type == "integer":
        return True
    if is_named_for_percentages(column):
        return not sizes or max(sizes) > 1
    return bool(sizes) and min(sizes) >= 2 and max(sizes) <= 100
