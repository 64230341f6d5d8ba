"""Writes zips whose bytes depend only on their files."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO

from core.files.paths import inside
from core.files.scratch import Files


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    output = io.BytesIO()
    write_zip(files.items(), output)
    return output.getvalue()


def zip_file(files: Files) -> IO[bytes]:
    """Return the zip in a temporary file, which is gone once it is closed."""
    output = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(output, "w") as archive:
        for path in files:
            _add(archive, path, files.size(path), files.pieces(path))
    output.seek(0)
    return output


def write_zip(files: Iterable[tuple[str, bytes]], output: IO[bytes]) -> None:
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in files:
            _add(archive, path, len(content), [content])


def _add(archive: zipfile.ZipFile, path: str, size: int, pieces: Iterable[bytes]) -> None:
    member = zipfile.ZipInfo(inside(path))  # dated 1980, so that the bytes do not depend on the day
    member.create_system, member.external_attr = 3, (0o100755 if path.endswith(".sh") else 0o100644) << 16
    member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
    with archive.open(member, "w") as stream:
        stream.writelines(pieces)
