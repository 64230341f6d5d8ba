"""A finished export: a layout's files with their card and manifest, as a folder or a zip."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from authoring.formats.card import card
from authoring.formats.files import leads_out
from authoring.formats.layout import LOSS_HEADINGS, ExportTask, Layout, each_with_variants
from authoring.formats.manifest import MANIFEST, Manifest
from authoring.formats.notes import Note, grouped
from authoring.formats.text import json_bytes
from core.errors import UserError


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes]
    losses: dict[str, list[Note]]  # by heading
    statuses: dict[str, str]  # by task: approved, unreviewed or left_out
    configs: dict[str, dict[str, str]]

    @property
    def approved(self) -> int:
        return list(self.statuses.values()).count("approved")

    @property
    def drafts(self) -> int:
        return list(self.statuses.values()).count("unreviewed")

    @property
    def left_out(self) -> int:
        return len(self.statuses) - self.total

    @property
    def total(self) -> int:
        return self.approved + self.drafts


class NothingFits(UserError):
    def __init__(self, message: str, losses: dict[str, list[Note]]) -> None:
        super().__init__(message)
        self.losses = losses


def bundle(layout: Layout, tasks: list[ExportTask], title: str) -> Bundle:
    """The same tasks give the same bytes, in whatever order they come."""
    if not layout.keeps_variants:
        tasks = each_with_variants(tasks)
    tasks = sorted(tasks, key=lambda task: task.spec.id)
    written = layout.write(tasks)
    losses = {
        heading: notes
        for kind, heading in LOSS_HEADINGS.items()
        if (notes := grouped((loss.task, loss.text) for loss in written.losses if loss.kind == kind))
    }
    left_out = {loss.task for loss in written.losses if loss.kind == "left_out"}
    kept = [task for task in tasks if task.spec.id not in left_out]
    if not kept:
        reasons = " ".join(note.text for note in losses[LOSS_HEADINGS["left_out"]][:3])
        raise NothingFits(f"None of these tasks can be written in the {layout.title} layout. {reasons}", losses)
    files = {**written.files, "README.md": card(title, layout, kept, written.configs, losses).encode()}
    manifest = Manifest(layout=layout.name, files=sorted(files), named=written.named)
    files[MANIFEST] = json_bytes(manifest.model_dump(exclude_none=True))
    statuses = {task.spec.id: "left_out" if task.spec.id in left_out else task.review_status for task in tasks}
    return Bundle(dict(sorted(files.items())), losses, statuses, written.configs)


def zip_bytes(files: dict[str, bytes]) -> bytes:
    output = io.BytesIO()
    write_zip(files.items(), output)
    return output.getvalue()


def write_zip(files: Iterable[tuple[str, bytes]], output: IO[bytes]) -> None:
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in files:
            member = zipfile.ZipInfo(_inside(path))  # dated 1980, so that the bytes do not depend on the day
            member.create_system, member.external_attr = 3, (0o100755 if path.endswith(".sh") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def write_folder(files: Mapping[str, bytes | Path], folder: Path) -> None:
    """Builds the folder beside its place and renames it, so that nobody sees half an export."""
    check_replaceable(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".goldsmith-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for path, content in files.items():
            (new / _inside(path)).parent.mkdir(parents=True, exist_ok=True)
            (new / path).write_bytes(content.read_bytes() if isinstance(content, Path) else content)
            if path.endswith(".sh"):
                (new / path).chmod(0o755)
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


def _inside(path: str) -> str:
    """The layouts make safe names. A stored release's paths may have come with a backup, from anywhere."""
    if leads_out(path):
        raise UserError(f"The path {path} leads out of the export.")
    return path


def check_replaceable(folder: Path) -> None:
    """Only an empty folder, or one that holds nothing but an earlier export, is ever replaced."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file. An export is a folder, so give it a new name.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise UserError(f"{folder} is the folder that you are in, which cannot be replaced. Name a new folder in it.")
    ours = {".DS_Store", *_files_of_export(folder)}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if (path.is_symlink() or not path.is_dir()) and name not in ours:
            raise UserError(f"{folder} holds {name}, which is not from an earlier export. Name a new or empty folder.")


def _files_of_export(folder: Path) -> list[str]:
    try:
        return [MANIFEST, *Manifest.model_validate_json((folder / MANIFEST).read_bytes()).files]
    except (FileNotFoundError, ValidationError):
        return []
