"""Reads a zip that a user sent, without trusting its list of members or its stated sizes."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from core.files.scratch import PIECE, pieces_in

MAX_ENTRIES = 100_000  # with folders and hidden files
_ENTRY = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, ValueError, OverflowError)


class BadZip(Exception):
    """Says why a zip cannot be read. The code that catches it adds the file's name."""


def open_zip(data: bytes | IO[bytes]) -> zipfile.ZipFile:
    file = io.BytesIO(data) if isinstance(data, bytes) else data
    # zipfile makes an object of every entry as it opens, whatever number the zip states.
    if sum(piece.count(_ENTRY) for piece in pieces_in(file)) > MAX_ENTRIES:
        raise BadZip(f"the zip lists more than {MAX_ENTRIES:,} files and folders.")
    try:
        return zipfile.ZipFile(file)
    except _DAMAGE:
        raise BadZip("this is not a zip file, or it is incomplete.") from None


def pieces_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Unpack a member in pieces. It yields no more than the member's stated size, which the caller must check."""
    if member.flag_bits & 1:
        raise BadZip("the file is protected by a password. Unzip it first.")
    # zipfile bounds the size of each unpacked piece for these two methods only.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadZip("the zip uses an unusual kind of compression. Unzip it first.")
    try:
        with archive.open(member) as stream:
            while piece := stream.read(PIECE):
                yield piece
    except _DAMAGE:
        raise BadZip("the zip is damaged here.") from None
