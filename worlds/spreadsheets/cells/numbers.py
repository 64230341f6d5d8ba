"""Numbers as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from goldsmith_runtime.engine.definition import Column
from worlds.spreadsheets.sheets import BadCell, Cell, Formatted, Value

DECIMAL_MARKS = ("point", "comma")
_CURRENCY = re.compile(
    r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪]|kr\.?|zł|Kč|Fr\.|Rs\.?"
    r"|USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|SGD|HKD|KRW",
    re.IGNORECASE,
)
_SPELLINGS = {
    name: re.compile(
        # Groups of two are how India writes thousands.
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{group} '’])(?:\d{{3}}(?P=gap))*\d{{3}}|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d{{1,3}})?"
    )
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_MINUSES = str.maketrans("−–", "--")
_MONEY = re.compile(r"(?:^|[\W_])(?:price|cost|amount|total|fee|balance|salary)$", re.IGNORECASE)
LARGEST_NUMBER = 2**63 - 1
SCALES = {"points": Decimal(1), "fraction": Decimal("0.01")}
_NAMED_FOR_PERCENTAGES = re.compile(r"%|per ?cent|(?<![a-z])pct(?![a-z])", re.IGNORECASE)


def read_number(value: Value, column: Column, percent: Decimal = Decimal(1)) -> dict[str, int | float]:
    """Return what the cell means under each decimal mark that fits it. `percent` is what the column keeps for 1%."""
    amounts = amounts_in(_without_unit(value, column) if isinstance(value, str) else value)
    if is_percentage(value):
        is_money = _MONEY.search(column.label) and not is_named_for_percentages(column)
        amounts = {} if is_money else {mark: amount * percent for mark, amount in amounts.items()}
    if not amounts or not all(math.isfinite(amount) for amount in amounts.values()):
        raise BadCell("is not a number.")
    if column.type != "integer":
        return {mark: float(amount) for mark, amount in amounts.items()}
    whole: dict[str, int | float] = {mark: int(amount) for mark, amount in amounts.items() if amount == int(amount)}
    if not whole:
        raise BadCell("is not a whole number.")
    if any(abs(amount) > LARGEST_NUMBER for amount in whole.values()):
        raise BadCell("is too large.")
    return whole


def amounts_in(cell: Cell) -> dict[str, Decimal]:
    """Return the number that a cell shows under each decimal mark that fits it, without its currency or per cent."""
    if isinstance(cell, str):
        return _amounts(cell.strip().removesuffix("%"))
    number = cell.number if isinstance(cell, Formatted) else cell
    return dict.fromkeys(DECIMAL_MARKS, Decimal(str(number))) if isinstance(number, int | float) else {}


def is_currency(text: str) -> bool:
    return bool(_CURRENCY.fullmatch(text))


def currency_of(cell: Cell) -> str | None:
    found = _CURRENCY.search(cell.unit if isinstance(cell, Formatted) else cell if isinstance(cell, str) else "")
    if not found:
        return None
    sign = found[0].upper()
    return {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}.get(sign, sign)


def is_unit(text: str, column: Column) -> bool:
    """Tell whether the text is a currency, per cent, or the column's own unit. Any other would need converting."""
    text = text.strip(" ()[]")
    words = f"{column.name} {column.label}".lower().replace("_", " ").split()[1:]
    named = len(text) >= 3 and any(word.startswith(text.lower().rstrip(".")) for word in words)
    return column.type in ("integer", "number") and (named or is_currency(text) or text == "%")


def is_percentage(cell: Cell) -> bool:
    return cell.unit == "%" if isinstance(cell, Formatted) else isinstance(cell, str) and "%" in cell


def is_named_for_percentages(column: Column) -> bool:
    return bool(_NAMED_FOR_PERCENTAGES.search(f"{column.name} {column.label}"))


def keeps_points(column: Column, held: Iterable[object]) -> bool:
    """Tell whether the column's name and the numbers that it holds leave no doubt that it keeps 15% as 15."""
    sizes = [abs(number) for number in held if isinstance(number, int | float) and number]
    if column.type == "integer":
        return True
    if is_named_for_percentages(column):
        return not sizes or max(sizes) > 1
    return bool(sizes) and min(sizes) >= 2 and max(sizes) <= 100


def _without_unit(text: str, column: Column) -> str:
    found = re.fullmatch(r"(.*\d) ?([A-Za-z]+\.?)", text[:100])
    return found[1] if found and is_unit(found[2], column) else text


def _amounts(text: str) -> dict[str, Decimal]:
    if len(text) > 100:
        return {}
    text = _CURRENCY.sub("", unicodedata.normalize("NFKC", text).translate(_MINUSES), count=1).strip()
    text = re.sub(r"(?<=\d)[.,]-$", "", text)  # a round price, not a negative one
    negative = re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", text)
    digits = (negative[negative.lastindex or 0] if negative else text.removeprefix("+")).strip()
    amounts = {}
    for mark, spelling in _SPELLINGS.items():
        found = spelling.fullmatch(digits)
        if found and (found["whole"] or found["fraction"]):
            whole = re.sub(r"\D", "", found["whole"])
            sign = "-" if negative else ""
            amounts[mark] = Decimal(f"{sign}0{whole}.{found['fraction'] or 0}{found['exponent'] or ''}")
    return amounts
