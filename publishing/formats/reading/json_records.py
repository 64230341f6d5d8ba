"""Reads a JSON file one record at a time, so that a long list of tasks is never in memory at once."""

import json
import re
from collections.abc import Iterator

from core.files import decoding
from core.files.limits import MAX_FILE_BYTES, MAX_FILE_VALUES, MAX_TOTAL_VALUES, MEGABYTE, Allowance, BrokenFile
from core.files.text import MAX_DEPTH, MAX_LINES, MAX_VALUES, object_of, syntax_cause
from goldsmith_runtime.engine.json_text import count_values_in, has_more_values
from publishing.formats.reading.files import InputFile

MAX_VALUES_IN_HAND = 10 * MAX_VALUES  # The cursor reads up to eight times the length of the value that it is in.
_NOT_SPACE = re.compile(r"\S")
_DECODER = json.JSONDecoder(object_pairs_hook=object_of)
_MARGIN = 32  # A value or a fault this near the end of what has been read may only be cut short.


class JsonRecords:
    """The items of a file's list, or else its values, which may follow one another as in JSON Lines."""

    def __init__(self, file: InputFile, encoding: str, allowance: Allowance) -> None:
        self._file = file
        self.start = decoding.sample_of(file.pieces(), encoding)
        most = MAX_TOTAL_VALUES if file.is_exported_list else MAX_FILE_VALUES
        if (values := count_values_in(self._texts(), most)) > most:
            raise BrokenFile(file.name, f"it holds more than {most:,} values.")
        allowance.spend(file.name, values=values)

    @property
    def is_list(self) -> bool:
        return _Cursor(self._file.name, self._texts()).peek() == "["

    def __iter__(self) -> Iterator[object]:
        cursor = _Cursor(self._file.name, self._texts())
        if not cursor.peek():
            raise BrokenFile(self._file.name, "the file is empty.")
        if cursor.take("["):
            yield from _items(cursor)
            return
        for _ in range(MAX_LINES):
            yield cursor.value()
            if not cursor.peek():
                return
        raise BrokenFile(self._file.name, f"it holds more than {MAX_LINES:,} lines of JSON.")

    def _texts(self) -> Iterator[str]:
        try:
            yield from decoding.decode_pieces(self._file.pieces(), self.start.encoding)
        except decoding.NotText as error:
            raise BrokenFile(self._file.name, str(error)) from None


def _items(cursor: "_Cursor") -> Iterator[object]:
    while not cursor.take("]"):
        yield cursor.value()
        if cursor.take(","):
            if cursor.peek() == "]":
                raise cursor.broken("JSON allows no comma before “]”.")
        elif cursor.peek() != "]":
            raise cursor.unexpected("Expecting ',' delimiter")
    if cursor.peek():
        raise cursor.unexpected("Extra data")


class _Cursor:
    """A position in text that comes in pieces. What lies before it is forgotten."""

    def __init__(self, name: str, texts: Iterator[str]) -> None:
        self._name, self._texts = name, texts
        self._text, self._position = "", 0
        self._line, self._column = 1, 1  # of the start of the text

    def peek(self) -> str:
        """Skip spaces, and return the next character, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            self._position = len(self._text)
            if not self._read_on():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, mark: str) -> bool:
        is_there = self.peek() == mark
        self._position += is_there
        return is_there

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                if (self._is_near_end(error.pos) or error.msg.startswith("Unterminated")) and self._read_on():
                    continue
                raise self._refusal(error) from None
            except RecursionError:
                raise self.broken(f"it is nested more than {MAX_DEPTH} deep.") from None
            except ValueError:
                raise self.broken("a number in this value has too many digits.") from None
            if not (isinstance(value, int | float) and self._is_near_end(end) and self._read_on()):
                self._position = end
                return value

    def broken(self, cause: str) -> BrokenFile:
        line, column = self._place()
        return BrokenFile(self._name, cause, f"line {line}, column {column}")

    def unexpected(self, message: str) -> BrokenFile:
        self._read_on()
        return self._refusal(json.JSONDecodeError(message, self._text, self._position))

    def _refusal(self, error: json.JSONDecodeError) -> BrokenFile:
        self._position = error.pos
        is_nul = self._text.startswith("\0", error.pos)
        return self.broken("a NUL character cannot be stored." if is_nul else syntax_cause(error))

    def _is_near_end(self, position: int) -> bool:
        return position > len(self._text) - _MARGIN

    def _read_on(self) -> bool:
        """Read several times as much text as is in hand, so that one long value is parsed only a few times."""
        in_hand = len(self._text) - self._position
        if in_hand > MAX_FILE_BYTES:
            raise self.broken(f"this value is larger than {MAX_FILE_BYTES // MEGABYTE} MB.")
        pieces, wanted = [], min(7 * in_hand, MAX_FILE_BYTES - in_hand)
        for text in self._texts:
            pieces.append(text)
            if (wanted := wanted - len(text)) < 0:
                break
        if pieces:
            self._line, self._column = self._place()
            self._text, self._position = "".join([self._text[self._position :], *pieces]), 0
            if has_more_values(self._text, MAX_VALUES_IN_HAND):
                raise self.broken(f"this value holds too many values. A task may hold up to {MAX_VALUES:,}.")
        return bool(pieces)

    def _place(self) -> tuple[int, int]:
        if lines := self._text.count("\n", 0, self._position):
            return self._line + lines, self._position - self._text.rfind("\n", 0, self._position)
        return self._line, self._column + self._position
