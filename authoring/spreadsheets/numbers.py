"""Numbers as people type them."""

import math
import re
import unicodedata
from decimal import Decimal

from authoring.spreadsheets.sheets import BadCell, Value, as_text
from worlds.engine.definition import Column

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
_LARGEST = 2**63 - 1


def read_number(value: Value, column: Column) -> dict[str, int | float]:
    """What the cell means under each decimal mark that fits it."""
    if isinstance(value, int | float):
        amounts = dict.fromkeys(DECIMAL_MARKS, Decimal(str(value)))
    else:
        amounts = _amounts(_without_unit(as_text(value), column))
    if not amounts or not all(math.isfinite(amount) for amount in amounts.values()):
        raise BadCell("is not a number.")
    if column.type != "integer":
        return {mark: float(amount) for mark, amount in amounts.items()}
    whole: dict[str, int | float] = {mark: int(amount) for mark, amount in amounts.items() if amount == int(amount)}
    if not whole:
        raise BadCell("is not a whole number.")
    if any(abs(amount) > _LARGEST for amount in whole.values()):
        raise BadCell("is too large.")
    return whole


def looks_like_number(text: str) -> bool:
    return bool(_amounts(text))


def currency_of(text: str) -> str | None:
    found = _CURRENCY.search(text)
    if not found:
        return None
    sign = found[0].upper()
    return {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}.get(sign, sign)


def is_unit(text: str, column: Column) -> bool:
    """A currency, or the unit that the column is named for. Any other unit would need converting."""
    text = text.strip(" ()[]")
    words = f"{column.name} {column.label}".lower().replace("_", " ").split()[1:]
    named = len(text) >= 3 and any(word.startswith(text.lower().rstrip(".")) for word in words)
    return column.type in ("integer", "number") and (named or bool(_CURRENCY.fullmatch(text)))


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
