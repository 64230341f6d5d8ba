"""Writes an export as a folder, and never at the cost of a file that someone edited or put there."""

import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path

from authoring.formats.files import inside
from authoring.formats.manifest import MANIFEST, Manifest, manifest_in
from authoring.formats.scratch import Files
from core.errors import UserError


def write_folder(files: Mapping[str, bytes | Path], folder: Path) -> None:
    """Builds the folder beside its place and renames it, so that nobody sees half an export."""
    place = folder.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place.parent, prefix=".goldsmith-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for path in files:
            _write(files, path, new / inside(path))
        check_replaceable(folder)  # Last, since someone may have edited a file meanwhile.
        try:
            if place.exists():
                place.rename(old)
            new.rename(place)
        finally:
            if old.exists() and not place.exists():
                old.rename(place)


def check_replaceable(folder: Path) -> None:
    """Only an empty folder, or one that holds nothing but an earlier export as it was written, is ever replaced."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file. An export is a folder, so give it a new name.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise UserError(f"{folder} is the folder that you are in, which cannot be replaced. Name a new folder in it.")
    manifest = manifest_in((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).is_file() else None
    listed = {MANIFEST, *manifest.files} if manifest else set()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (path.is_dir() and not path.is_symlink()) or path.name == ".DS_Store":
            continue
        if manifest is None or name not in listed or path.is_symlink():
            raise UserError(f"{folder} holds {name}, which is not from an earlier export. Name a new or empty folder.")
        if not manifest.sha256:
            raise UserError(
                f"{folder} holds an export from an earlier Goldsmith, which did not record what it wrote, so edits "
                "to it could be lost. Delete the folder, or name a new one."
            )
        if _sha256(path) != (_own_sha256(manifest) if name == MANIFEST else manifest.sha256.get(name)):
            raise UserError(
                f"{folder / name} was edited after it was exported, and the edit would be lost. "
                "Move that file out of the folder, or name a new folder."
            )


def _write(files: Mapping[str, bytes | Path], path: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as output:
        if isinstance(files, Files):
            output.writelines(files.pieces(path))
        else:
            output.write(content.read_bytes() if isinstance(content := files[path], Path) else content)
    if path.endswith(".sh"):
        target.chmod(0o755)


def _own_sha256(manifest: Manifest) -> str:
    return hashlib.sha256(manifest.as_bytes()).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
