"""Writes an export as a folder, and never at the cost of a file that someone edited or put there."""

import filecmp
import hashlib
import tempfile
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from core.files.paths import inside
from core.files.scratch import Files
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import MANIFEST, Manifest, manifest_in


def write_folder(files: Mapping[str, bytes | Path], folder: Path) -> Path | None:
    """Build the folder beside its place and rename it, so that nobody sees half an export.

    An earlier export that may hold edits is moved aside, and its new path is returned.
    """
    place = folder.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place.parent, prefix=".goldsmith-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for path in files:
            _write(files, path, new / inside(path))
        check_replaceable(folder)  # Last, since someone may have edited a file meanwhile.
        kept = _free_name_beside(place) if _may_hold_edits(place, new) else None
        old = kept or old
        try:
            if place.exists():
                place.rename(old)
            new.rename(place)
        finally:
            if old.exists() and not place.exists():
                old.rename(place)
    return kept


def check_replaceable(folder: Path) -> None:
    """Refuse a folder unless it is missing, empty, or holds nothing but an unedited export."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file. An export is a folder, so give it a new name.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise UserError(f"{folder} is the folder that you are in, which cannot be replaced. Name a new folder in it.")
    manifest = _manifest_of(folder)
    listed = {MANIFEST, *manifest.files} if manifest else set()
    for name, path in _contents(folder):
        if manifest is None or name not in listed or path.is_symlink():
            raise UserError(f"{folder} holds {name}, which is not from an earlier export. Name a new or empty folder.")
        if _was_edited(folder, name, manifest):
            raise UserError(
                f"{folder / name} was edited after it was exported, and the edit would be lost. "
                "Move that file out of the folder, or name a new folder."
            )


def _was_edited(folder: Path, name: str, manifest: Manifest) -> bool:
    if manifest.sha256:
        exported = hashlib.sha256(manifest.as_bytes()).hexdigest() if name == MANIFEST else manifest.sha256.get(name)
        with (folder / name).open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() != exported
    # With no hashes, only the card gives an edit away: it is always written before the manifest.
    return name == "README.md" and (folder / name).stat().st_mtime > (folder / MANIFEST).stat().st_mtime


def _may_hold_edits(folder: Path, new: Path) -> bool:
    """Tell whether the folder is an export with no hashes that has a file which the new export does not repeat."""
    if (manifest := _manifest_of(folder)) is None or manifest.sha256:
        return False
    names = [name for name, _ in _contents(folder) if name != MANIFEST]
    return filecmp.cmpfiles(folder, new, names, shallow=False)[0] != names


def _free_name_beside(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.name}-earlier-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _manifest_of(folder: Path) -> Manifest | None:
    return manifest_in((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None


def _contents(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if (path.is_symlink() or not path.is_dir()) and path.name != ".DS_Store":
            yield path.relative_to(folder).as_posix(), path


def _write(files: Mapping[str, bytes | Path], path: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as output:
        if isinstance(files, Files):
            output.writelines(files.pieces(path))
        else:
            output.write(content.read_bytes() if isinstance(content := files[path], Path) else content)
    if path.endswith(".sh"):
        target.chmod(0o755)
