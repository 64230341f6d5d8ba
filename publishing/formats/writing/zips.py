"""Writes zips whose bytes depend only on their files."""

import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO

from core.files.paths import inside
from core.files.scratch import Files


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    with zip_of(files.items()) as archive:
        return archive.read()


def zip_of(files: Iterable[tuple[str, bytes]]) -> IO[bytes]:
    """Zip pairs of a path and its content into a temporary file."""
    return _zipped((path, len(content), [content]) for path, content in files)


def zip_file(files: Files) -> IO[bytes]:
    """Zip an export into a temporary file, without holding any of its files whole."""
    return _zipped((path, files.size(path), files.pieces(path)) for path in files)


def _zipped(members: Iterable[tuple[str, int, Iterable[bytes]]]) -> IO[bytes]:
    output = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(output, "w") as archive:
        for path, size, pieces in members:
            member = zipfile.ZipInfo(inside(path))  # dated 1980, so that the bytes do not depend on the day
            member.create_system, member.external_attr = 3, (0o100755 if path.endswith(".sh") else 0o100644) << 16
            member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
            with archive.open(member, "w") as stream:
                stream.writelines(pieces)
    output.seek(0)
    return output
