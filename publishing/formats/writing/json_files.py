"""JSON and JSON Lines files that are written one task at a time."""

import json
from collections.abc import Iterator

from core.files.scratch import pieces_in, scratch_file
from core.files.text import json_cell


class JsonList:
    """A JSON list on disk, with the same bytes as `json_bytes` gives for the whole list."""

    def __init__(self) -> None:
        self._file = scratch_file(self)
        self.count = 0

    def append(self, value: object) -> None:
        indented = json.dumps([value], ensure_ascii=False, indent=1)[1:-2]
        self._file.write(f"{',' if self.count else ''}{indented}".encode())
        self.count += 1

    def pieces(self) -> Iterator[bytes]:
        yield b"["
        yield from pieces_in(self._file)
        yield b"\n]\n" if self.count else b"]\n"


class JsonLines:
    def __init__(self) -> None:
        self._file = scratch_file(self)

    def append(self, value: object) -> None:
        self._file.write(f"{json_cell(value)}\n".encode(errors="replace"))

    def pieces(self) -> Iterator[bytes]:
        return pieces_in(self._file)
