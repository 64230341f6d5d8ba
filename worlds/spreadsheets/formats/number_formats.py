"""What a workbook's number formats add to its values: per cent signs, units, leading zeros and short years."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from worlds.spreadsheets.cells.numbers import is_currency
from worlds.spreadsheets.sheets import Cell, Formatted, Month

EXCEL_DIGITS = 15
_TOKEN = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|\[[^]]*\]|[_*].|(?P<sign>.)')
_PLACES = ("0", "#", "?")
_SHORT_DATES = ("mm-dd-yy", "m/d/yy h:mm")  # openpyxl's names for two formats that Excel shows with the whole year
_MISREAD_YEARS = range(1930, 1970)


@dataclass(frozen=True)
class _Format:
    unit: str = ""
    decimals: int | None = None
    code: tuple[str | None, ...] = ()  # as in "EMP-"0000: texts, with None for each digit
    zeros: int = 0
    is_hundredfold: bool = False  # A per cent sign in quotation marks is only a unit.


def shown_number(number: int | float, number_format: str) -> Cell:
    if abs(number) >= 10**EXCEL_DIGITS:
        # Excel has dropped its last digits, so it is no use as a code.
        return f"{Decimal(number):.{EXCEL_DIGITS - 1}E}"
    if isinstance(number, float):
        # A formula may leave 0.30000000000000004, which Excel never shows.
        number = float(f"{number:.{EXCEL_DIGITS}g}")
    found = _parsed(number_format)
    if found.code and number >= 0 and number % 1 == 0:
        return _as_code(int(number), found)
    if found.is_hundredfold:
        number = float(Decimal(str(number)) * 100)
    return Formatted(number, found.unit, found.decimals) if found.unit or found.decimals is not None else number


def shown_date(moment: datetime, number_format: str) -> Cell:
    """Return a date as text if its century is in doubt: Excel stores a typed 28-Feb-31 as 1931, and shows “31”."""
    if moment.year in _MISREAD_YEARS and number_format not in _SHORT_DATES:
        letters = number_format.lower()
        if "yy" in letters and "yyy" not in letters:
            return f"{moment:%d-%b-%y %H:%M:%S}".removesuffix(" 00:00:00")
    signs = {(token["sign"] or "").lower() for token in _TOKEN.finditer(_for_positives(number_format))}
    return Month.combine(moment, moment.time()) if signs & set("ymdh") == {"y", "m"} else moment


def shown_duration(duration: timedelta) -> str:
    minutes, seconds = divmod(abs(round(duration.total_seconds())), 60)
    return f"{'-' if duration.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


@lru_cache(maxsize=1000)
def _parsed(number_format: str) -> _Format:
    signs = ""
    parts: list[str | None] = []
    for token in _TOKEN.finditer(_for_positives(number_format)):
        sign = token["sign"] or ""
        signs += sign
        if sign in _PLACES:
            parts.append(None)
        elif sign not in (".", ","):
            parts.append(token[token.lastgroup] if token.lastgroup else "")
    if None not in parts or re.search("[eE][-+]|/[?#]", signs):
        return _Format()
    fraction = signs.partition(".")[2]
    decimals = sum(map(fraction.count, _PLACES))
    if "%" in signs:
        return _Format("%", decimals, is_hundredfold=True)
    if re.search(r"[0#],(?![0#?,])", signs):
        return _Format()  # It is shown in thousands or millions, and the stored number is the amount.
    unit = "".join(filter(None, parts)).strip()
    last_digit = len(parts) - parts[::-1].index(None)
    is_decorated = bool("".join(filter(None, parts[:last_digit])).strip()) and not is_currency(unit)
    zeros = len(re.sub("[^0#]", "", signs).lstrip("#"))  # In a French phone's 0# ## ##, the first 0 pads them all.
    if not re.search("[.,]", signs) and (is_decorated or (not unit and zeros > 1)):
        return _Format(code=tuple(parts), zeros=zeros)
    return _Format(unit, decimals)


def _for_positives(number_format: str) -> str:
    """Return the first of a format's sections, or the second if the first is for small numbers, as a phone's is."""
    sections: list[str] = re.findall(r'(?:"[^"]*"|\\.|[^;])+', number_format[:255]) or [""]
    return sections[1] if re.match(r"\[<=?9+\]", sections[0]) and len(sections) > 1 else sections[0]


def _as_code(number: int, found: _Format) -> str:
    digits = list(f"{number:0{found.zeros}}")
    first = found.code.index(None)
    rest = [(digits.pop() if digits else "") if part is None else part for part in reversed(found.code[first:])]
    return "".join([*filter(None, found.code[:first]), *digits, *reversed(rest)]).removeprefix("() ").strip()
