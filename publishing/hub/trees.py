"""What one commit of a dataset on Hugging Face holds."""

import hashlib
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.utils.functional import cached_property
from huggingface_hub import RepoFile

from goldsmith_runtime.export_readers.manifest import MANIFEST, Manifest, manifest_in
from publishing.hub.client import Dataset

CARD = "README.md"
_HEADING = re.compile(r"^# .* (v?\d\S*?)(, held out)?\n\n.* for testing AI agents .* made with Goldsmith", re.MULTILINE)
_ONLY_FRONT_MATTER = re.compile(rb"\s*(---\s*\n((?!---).*\n)*---)?\s*")


class Named(NamedTuple):
    version: str
    held_out: bool


class Tree:
    def __init__(self, dataset: Dataset, revision: str) -> None:
        self._dataset, self.commit = dataset, dataset.commit_of(revision)

    @cached_property
    def files(self) -> dict[str, RepoFile]:
        return self._dataset.listing(self.commit)

    @cached_property
    def manifest(self) -> Manifest | None:
        found = manifest_in(self._read(MANIFEST))
        return found if found and found.layout == "release" else None

    @cached_property
    def release(self) -> Named | None:
        """Return the release that the card names."""
        found = _HEADING.search(self._card.decode(errors="replace"))
        return Named(found[1], bool(found[2])) if found else None

    def lists(self, path: str) -> bool:
        return path in self._listed

    def sha256(self, path: str) -> str:
        large = self.files[path].lfs
        return large.sha256 if large else hashlib.sha256(self._read(path)).hexdigest()

    def is_blank_card(self, path: str) -> bool:
        """Tell whether a file is the card, with only a licence, that the Hub gives a dataset made on its site."""
        return path == CARD and self.manifest is None and bool(_ONLY_FRONT_MATTER.fullmatch(self._card))

    @cached_property
    def _listed(self) -> set[str]:
        return {MANIFEST, *self.manifest.files} if self.manifest else set()

    @cached_property
    def _card(self) -> bytes:
        return self._read(CARD)

    def _read(self, path: str) -> bytes:
        """Return a file's content, or nothing if it is not there."""
        if path not in (self.files if "/" in path else self._top):
            return b""
        with tempfile.TemporaryDirectory(prefix="goldsmith-hub-") as scratch:
            return b"".join(self._dataset.download(path, self.commit, Path(scratch)))

    @cached_property
    def _top(self) -> dict[str, RepoFile]:
        return self._dataset.listing(self.commit, recursive=False)


def has_content(there: RepoFile | None, file: Path) -> bool:
    if there is None or there.size != file.stat().st_size:
        return False
    return (there.lfs.sha256 if there.lfs else there.blob_id) in _hashes(file)


@cache
def _hashes(file: Path) -> tuple[str, str, str]:
    """Return each hash that the Hub may give a file: its SHA-256 if it is large, or else either of Git's."""
    content = file.read_bytes()
    blob = b"blob %d\0%b" % (len(content), content)
    return hashlib.sha256(content).hexdigest(), hashlib.sha1(blob).hexdigest(), hashlib.sha256(blob).hexdigest()
