import pytest

from core import blobs
from core.models import Blob

pytestmark = pytest.mark.django_db


def test_the_same_content_is_stored_once():
    digest = blobs.put(b"\x00gold")
    assert blobs.put(b"\x00gold") == digest
    assert Blob.objects.filter(digest=digest).count() == 1
    assert blobs.get(digest) == b"\x00gold"


def test_the_disk_is_only_a_cache():
    digest = blobs.put(b"silver")
    blobs.path(digest).unlink()
    assert blobs.path(digest).read_bytes() == b"silver"


@pytest.mark.parametrize("digest", ["0" * 64, "../../secret-key", "", "\x00"])
def test_an_unknown_or_malformed_digest_is_refused(digest):
    assert not blobs.exists(digest)
    with pytest.raises(blobs.MissingBlob):
        blobs.get(digest)


def test_a_cached_file_that_a_power_cut_left_short_is_written_again():
    digest = blobs.put(b"platinum")
    blobs.path(digest).write_bytes(b"plat")
    assert blobs.path(digest).read_bytes() == b"platinum"
