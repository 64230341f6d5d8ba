import gzip
import io
import random
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from goldsmith.backup.checking import check
from goldsmith.backup.file import LONG_TEXT, Damaged, Header, Reader, Table, Writer
from goldsmith.backup.schema import known_migrations, shapes_after
from goldsmith_runtime.errors import UserError
from tests.backup.backups import FIRST, edited, packed, tables_in, unpacked

GOOD = FIRST.read_bytes()
BLOBS = b'{"table": "core_blob", "columns": {"digest": "text", "content": "binary"}, "last_id": null}\n'
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def written(rows):
    header = Header(
        made_at=timezone.now(), made_by="1", database="sqlite", migrations=[], secret_key="k", key_fingerprint=""
    )
    with gzip.GzipFile(fileobj=(file := io.BytesIO()), mode="wb") as stream:
        writer = Writer(stream, header)
        writer.table(Table(table="t", columns=dict.fromkeys("abc", "text"), last_id=None), rows)
        writer.finish()
    return file.getvalue()


def refusal(content):
    with pytest.raises(UserError) as refused:
        check(io.BytesIO(content))
    return str(refused.value)


def a_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("../outside", "text")
    return file.getvalue()


long_text = st.text(min_size=1).map(lambda text: text * (LONG_TEXT // len(text) + 1))
values = st.none() | st.booleans() | st.integers() | st.text() | long_text | st.binary()


@seeded
@given(st.lists(st.tuples(values, values, values), max_size=4))
def test_any_values_come_back_as_they_were(rows):
    assert tables_in(written(rows)) == {"t": [dict(zip("abc", row, strict=True)) for row in rows]}


def test_a_file_cut_anywhere_is_refused():
    content = written([("one", b"two\n", "three" * LONG_TEXT)])
    for length in range(len(content)):
        with pytest.raises(UserError, match="cut short" if length >= 2 else "not a Goldsmith backup"):
            tables_in(content[:length])


def test_a_changed_bit_is_refused_or_changes_nothing():
    content = written([("one", b"two\n", "three" * LONG_TEXT)])
    whole, refused = tables_in(content), 0
    for place in range(len(content)):
        try:
            assert tables_in(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]) == whole
        except UserError:
            refused += 1
    assert refused > len(content) - 12  # gzip's own heading has a time and such, which nothing depends on.


json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["text", "t"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "binary", "table", "columns", "sha256"]), inner, max_size=3)
    ),
)


@seeded
@given(st.lists(json_values.map(lambda value: repr(value).replace("'", '"').encode()) | st.binary(), max_size=4))
def test_any_lines_are_read_or_refused_plainly(lines):
    with suppress(Damaged):
        rows = tables_in(packed(unpacked(written([])) + b"\n".join([*lines, b""])))["t"]
        assert all(set(row) == set("abc") and dict not in map(type, row.values()) for row in rows)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a Goldsmith backup"),
        (lambda: b"SQLite format 3\0", "not a Goldsmith backup"),
        (a_zip, "not a Goldsmith backup"),
        (lambda: gzip.compress(random.Random(1).randbytes(10_000)), "not a Goldsmith backup"),
        (lambda: GOOD[: len(GOOD) // 2], "cut short, in the table core_blob"),
        (lambda: gzip.compress(unpacked(GOOD)), "cut short"),
        (lambda: GOOD + GOOD, "something follows its end"),
        (lambda: gzip.compress(gzip.decompress(GOOD).replace(b"Ada", b"Eva")), "does not match its checksum"),
        (lambda: edited(GOOD, b"backup/1", b"backup/999"), "format 999, from a newer Goldsmith"),
        (lambda: edited(GOOD, b"0002_access", b"0999_later"), "newer Goldsmith (0.1.0): this one lacks the migration"),
        (lambda: edited(GOOD, b'"table": "core_user"', b'"table": "../x; --"'), "../x; -- is repeated, or is not as"),
        (lambda: edited(GOOD, b'"is_admin": "b', b'"is_root": "b'), "core_user is repeated, or is not as"),
        (lambda: edited(GOOD, b'"Ada Author", false', b'"Ada Author", "no"'), "wrong kind of value in is_admin"),
        (lambda: edited(GOOD, BLOBS, BLOBS + BLOBS), "core_blob is repeated"),
        (lambda: packed(unpacked(GOOD).partition(BLOBS)[0]), "lacks the table core_blob"),
        (lambda: edited(GOOD, BLOBS, BLOBS + b"[" * 100_000 + b"\n"), "cannot be read past the table core_blob"),
    ],
)
def test_a_file_that_is_no_sound_backup_is_refused_with_the_cause(content, cause):
    assert cause in refusal(content())


@pytest.mark.parametrize(
    ("opening", "cause"),
    [
        (b'["', "cannot be read past"),
        (b'[{"text": 1000000000000}, null]\n', "over 128 MB of text"),
        (b'["a", {"binary": 1000000000000}]\n', "cut short"),
    ],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_in_little_memory(opening, cause):
    content = gzip.compress(unpacked(GOOD).partition(BLOBS)[0] + BLOBS + opening) + gzip.compress(b"a" * 2**20) * 200
    tracemalloc.start()
    try:
        with pytest.raises(Damaged, match=cause):
            Reader(io.BytesIO(content)).read_through()
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_a_backup_has_every_table_and_knows_every_kind_of_column():
    shapes = shapes_after(known_migrations())
    assert set(shapes) == {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    assert all(shape.columns for shape in shapes.values())


def test_every_migration_can_run_inside_a_restores_transaction():
    assert [str(one) for one in MigrationLoader(None).disk_migrations.values() if not one.atomic] == []
