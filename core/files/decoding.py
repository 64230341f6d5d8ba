"""The one place where the bytes of a user's file become text."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice

import chardet

from goldsmith_runtime.errors import UserError

# By chardet's names. It knows more, but some of those, such as UTF-7, would change plain text that happens to fit.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
    "iso8859-1": "Western European, ISO",
    "iso8859-2": "Central European, ISO",
    "mac-roman": "Western European, Macintosh",
    "cp850": "Western European, DOS",
}
SAMPLE_WORDS = 5
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x40]{0,20}")


class NotText(UserError):
    """The file's bytes are not valid in its encoding."""


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str

    @property
    def sample(self) -> str:
        """Return the first few words that another encoding would read differently. A Unicode file has none."""
        if self.encoding in UNICODE:
            return ""
        words = (
            re.split("[^A-Za-z]", self.text[max(found.start() - 20, 0) : found.start()])[-1] + found[0]
            for found in islice(_NOT_ASCII.finditer(self.text), 100)
        )
        return " ".join(list(dict.fromkeys(words))[:SAMPLE_WORDS])

    @property
    def note(self) -> str:
        """Return a note that shows how a file was read unless it is Unicode, since detection can be wrong."""
        if not (sample := self.sample):
            return ""
        name = f"{ENCODINGS[self.encoding]} ({self.encoding})" if self.encoding in ENCODINGS else self.encoding
        return f"The file is not UTF-8, and was read as {name}: “{sample}”. If that is wrong, name another encoding."


def encoding_of(data: bytes, named: str = "") -> str:
    """Detect a file's encoding. `named` is what the user says that it is, if it is not Unicode."""
    try:
        detected = chardet.detect(
            data,
            max_bytes=len(data) + 1,  # The first accent may be anywhere.
            include_encodings=[*UNICODE, *([named] if named else ENCODINGS)],
            no_match_encoding=None,
            compat_names=False,
        )
    except ValueError:
        raise UserError(f"There is no encoding called {named[:40]!r}. Try one of {', '.join(ENCODINGS)}.") from None
    return detected["encoding"] or named or "utf-8"


def decode(data: bytes, named: str = "") -> Decoded:
    encoding = encoding_of(data, named)
    try:
        return Decoded(data.decode(encoding).lstrip("\ufeff"), encoding)
    except UnicodeDecodeError as error:
        raise _not_text(error, encoding) from None


def sample_of(pieces: Iterator[bytes], named: str = "") -> Decoded:
    """Read the part of a large file that tells its encoding: two pieces, from the first that is more than ASCII."""
    telling = dropwhile(lambda piece: piece.isascii() and b"\0" not in piece, pieces)
    data = b"".join(islice(telling, 2))
    encoding = encoding_of(data, named) if data else "utf-8"
    return Decoded(data.decode(encoding, errors="ignore"), "utf-8" if encoding == "ascii" else encoding)


def decode_pieces(pieces: Iterator[bytes], encoding: str) -> Iterator[str]:
    """Decode a file without holding it whole. Every line end becomes a newline."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line, has_begun = 1, False
    for piece in chain(filter(None, pieces), [b""]):
        try:
            text = decoder.decode(piece, final=not piece)
        except UnicodeDecodeError as error:
            raise _not_text(error, encoding, line) from None
        yield text if has_begun else text.lstrip("\ufeff")
        line, has_begun = line + text.count("\n"), True


def _not_text(error: UnicodeDecodeError, encoding: str, first_line: int = 1) -> NotText:
    line = first_line + error.object[: error.start].decode(encoding, errors="replace").count("\n")
    return NotText(f"Line {line} is not valid text in {encoding}. Save the file again as UTF-8.")
