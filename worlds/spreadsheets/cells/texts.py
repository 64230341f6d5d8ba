"""Text in a cell: tidied when it is read, unless an apostrophe in front says to take it as it stands."""

import re
import unicodedata

from goldsmith_runtime.engine.values import NOT_TEXT
from worlds.spreadsheets.sheets import BadCell

_SPREADSHEET_ERROR = re.compile(
    r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{2,})|Err:5\d\d"
    # A CSV has them in the language of the program that saved it.
    r"|#(?:NV|N/[BD]|Н/Д|¡?(?:REF|VALOR|DIV/0|NUM)!|¿?(?:NOM|NOME|NOMBRE|NAAM)\?)"
    r"|#(?:BEZUG|WERT|ZAHL|VALEUR|NOMBRE|VALORE|RIF|VERW|WAARDE|ADR|ARG|ЗНАЧ|ССЫЛКА)!"
)
_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
# What a spreadsheet would run as a formula, or lose digits of, or what would be taken for a rule or for no value.
_AT_RISK = re.compile(r"[-=+@＝＋－＠].*|0\d+|\d{12,}|:-.*", re.DOTALL)
_EDGES = " \t\n\0\u200b\ufeff"


def tidied(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n").strip(_EDGES).strip()


def needs_apostrophe(text: str) -> bool:
    """Tell whether a spreadsheet program, or our own reading, would change the text."""
    bare = text.lstrip("'")
    return not bare or tidied(bare) != bare or bool(_AT_RISK.fullmatch(bare) or _damage(bare))


def reads_unchanged(text: str) -> bool:
    return bool(text) and tidied(text) == text and not _damage(text) and not _is_marked(text)


def read_text(text: str) -> str:
    if _is_marked(text):
        text = text[1:]
    elif damage := _damage(text := tidied(text)):
        raise BadCell(damage)
    if NOT_TEXT.search(text):
        raise BadCell("holds a character that cannot be stored.")
    return text


def _is_marked(text: str) -> bool:
    return text.startswith("'") and needs_apostrophe(text[1:])


def _damage(text: str) -> str | None:
    if _SPREADSHEET_ERROR.fullmatch(text):
        return "is a spreadsheet's error, not a value."
    if _SHORTENED_NUMBER.fullmatch(text):
        return "is a long number that a spreadsheet has shortened. Format the column as text and type it again."
    return None
