"""The text of a file, whatever it was saved as."""

import json
import re

from authoring.spreadsheets.results import Option, Question, Unanswered
from authoring.spreadsheets.sheets import in_quotes
from core.errors import UserError

ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac_roman": "Macintosh",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
# What other encodings turn into when they are read as Windows-1252, and Western European text does not hold.
_NOT_WESTERN = re.compile(
    r"[ƒ†‡ˆ‰ŠšŽžŸ˜¤¦¨¬¯¸ÐðÞþÝý\ufffd]"
    r"|[a-z][À-ÖØ-Ü]|[a-z][£¥¹³¼¾¿¡][a-z]|[£¥¼¾][A-Za-zÀ-ÿ]"
    r"|(?!(?i:ç[ãõ]|é[éçâ]|[äöü]ß|[äö][äö]|ñ[áéíó]|aí|úñ|çí))[À-ÿ]{2}"
    r"|[^\x00-\x7f\xa0]{4}"
)


def decode(data: bytes, chosen: str | None, notes: list[str]) -> str:
    encoding = json.detect_encoding(data)  # UTF-8, -16 or -32, with or without a byte order mark
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or _is_mostly_utf8(data):
            line = data[: error.start].count(b"\n") + 1
            raise UserError(f"Line {line} is not valid text. Save the file again as UTF-8 or as xlsx.") from None
        text = _decode_legacy(data, chosen, notes)
    return text.lstrip("\ufeff")


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", errors="ignore")) - broken > 2 * broken


def _decode_legacy(data: bytes, chosen: str | None, notes: list[str]) -> str:
    if chosen in ENCODINGS and (text := _attempt(data, chosen)):
        return text
    western = data.decode("cp1252", errors="replace")
    odd = _NOT_WESTERN.search(western)
    if not odd:
        notes.append("The file is not UTF-8, and was read as Western European (Windows-1252).")
        return western
    line = western.count("\n", 0, odd.start())
    options = [
        Option(encoding, f"{name}: {_foreign_words(text, line)}")
        for encoding, name in ENCODINGS.items()
        if (text := _attempt(data, encoding))
    ]
    raise Unanswered(Question("encoding", "The file is not UTF-8. Which of these reads right?", options, line + 1))


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _foreign_words(text: str, line: int) -> str:
    words = re.split(r'[ \t\r,;"]+', text.split("\n", line + 1)[line])
    return in_quotes(" ".join(word for word in words if not word.isascii()))
