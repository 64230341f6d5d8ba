"""Backups as bytes, made and restored in the test's own process."""

import gzip
import hashlib
import io
import json
from pathlib import Path

from goldsmith.backup import restoring, saving
from goldsmith.backup.checking import check
from goldsmith.backup.file import Binary, Reader

FIXTURES = sorted(path.parent for path in (Path(__file__).parents[1] / "fixtures").glob("*/facts.json"))
FIRST = FIXTURES[0] / "site.backup"


def send_nowhere(job_id, queue):
    pass


def saved():
    saving.save(file := io.BytesIO())
    return file.getvalue()


def restore(content):
    file = io.BytesIO(content)
    return restoring.restore(file, check(file))


def tables_in(content):
    return {
        table.table: [dict(zip(table.columns, map(_whole, row), strict=True)) for row in rows]
        for table, rows in Reader(io.BytesIO(content)).tables()
    }


def unpacked(content):
    """All but the checksum."""
    return gzip.decompress(content).rpartition(b'{"sha256"')[0]


def packed(plain):
    ending = json.dumps({"sha256": hashlib.sha256(plain).hexdigest()}).encode()
    return gzip.compress(plain + ending + b"\n", 1)


def edited(content, old, new):
    """With a checksum to match, as if it had been written so."""
    assert old in unpacked(content)
    return packed(unpacked(content).replace(old, new, 1))


def _whole(value):
    return b"".join(value.pieces) if isinstance(value, Binary) else value
