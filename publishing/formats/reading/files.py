"""The files of one import, gathered from paths, uploads and zips. A zip is never extracted."""

import os
import stat
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from core.files.limits import MAX_FILE_BYTES, MAX_NAME, MEGABYTE, Allowance, BrokenFile
from core.files.paths import leads_out
from core.files.scratch import pieces_in, scratch_file
from core.files.zips import BadZip, open_zip, pieces_of
from goldsmith_runtime.engine.values import NOT_TEXT
from goldsmith_runtime.export_readers.manifest import LAYOUTS_FOLDER, MANIFEST, TASK_LISTS, TRIALS_FOLDER

MAX_FILES = 20_000
READABLE = (".json", ".jsonl", ".ndjson", ".parquet", ".sql", ".md")


@dataclass(frozen=True)
class InputFile:
    name: str  # as shown to the person, with forward slashes
    size: int
    content: Callable[[], bytes | Iterable[bytes]]  # whole, or in pieces
    named: bool = True  # chosen by the person, rather than found in a folder
    is_exported_list: bool = False  # An export's list of tasks may pass the limits for a single file.

    def pieces(self) -> Iterator[bytes]:
        return iter([content] if isinstance(content := self.content(), bytes) else content)

    def read(self) -> bytes:
        return b"".join(self.pieces())

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def files_at(paths: Iterable[Path]) -> Iterator[InputFile]:
    for path in paths:
        if path.is_dir():
            yield from _files_under(path)
        elif path.is_file():
            yield _on_disk(path, named=True)
        else:
            raise BrokenFile(str(path), "there is no such file or folder.")


def gather(files: Iterable[InputFile]) -> list[InputFile]:
    """List the files, with those inside any zip that the person chose, and check the limits before reading."""
    gathered: list[InputFile] = []
    allowance = Allowance()
    passed_over: tuple[str, ...] = ()  # A release's layouts and trials. Its manifest always comes before them.
    zips, lists = Counter[str](), set[PurePosixPath]()
    for given in files:
        opened: Iterable[InputFile] = [given]
        if given.named and given.suffix == ".zip":
            zips[given.name] += 1  # Two downloads of one project have one name, and their files must not mix.
            name = f"{given.name} ({zips[given.name]})" if zips[given.name] > 1 else given.name
            opened = _members(replace(given, name=name))
        for file in opened:
            if not file.named and file.path.as_posix().startswith(passed_over):
                continue
            if file.path.name == MANIFEST:
                passed_over += tuple(f"{file.path.parent / folder}/" for folder in (LAYOUTS_FOLDER, TRIALS_FOLDER))
                lists |= {file.path.parent / name for name in TASK_LISTS}
            if file.path in lists:
                file = replace(file, is_exported_list=True)
            gathered.append(file)
            if file.suffix in READABLE:
                _check_size(file)
                allowance.spend(file.name, size=file.size)
            if len(gathered) > MAX_FILES:
                raise BrokenFile(file.name, f"with this file the import passes {MAX_FILES:,} files.")
            if NOT_TEXT.search(file.name):
                raise BrokenFile(file.name, "the file's name is not valid text. Rename it.")
    return gathered


def _check_size(file: InputFile) -> None:
    if file.size > MAX_FILE_BYTES and not file.is_exported_list:
        raise BrokenFile(file.name, f"the file is larger than {MAX_FILE_BYTES // MEGABYTE} MB.")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _files_under(folder: Path) -> Iterator[InputFile]:
    def refuse(error: OSError) -> None:
        raise BrokenFile(str(error.filename), f"the folder cannot be read ({error.strerror}).")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in sorted(names):
            if not _is_clutter(name) and (path := Path(parent, name)).is_file():
                yield _on_disk(path, named=False)


def _on_disk(path: Path, *, named: bool) -> InputFile:
    def read() -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                yield from pieces_in(file)
        except OSError as error:
            raise BrokenFile(str(path), f"the file cannot be read ({error.strerror}).") from None

    return InputFile(path.as_posix(), path.stat().st_size, read, named)


def _members(file: InputFile) -> Iterator[InputFile]:
    _check_size(file)
    copy = scratch_file(file)
    copy.writelines(file.pieces())
    try:
        archive = open_zip(copy)
    except BadZip as error:
        raise BrokenFile(file.name, str(error)) from None
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if len(member.filename) > MAX_NAME:
            raise BrokenFile(file.name, f"the path is longer than {MAX_NAME:,} characters.", f"{member.filename[:80]}…")
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if leads_out(member.filename):
            raise BrokenFile(file.name, "the path leads out of the zip.", member.filename)
        if not member.filename.endswith(("/", "\\")) and not any(map(_is_clutter, path.parts)):
            read = partial(_read_member, file, archive, member, path)
            yield InputFile(f"{file.name}/{path}", member.file_size, read, named=False)


def _read_member(
    zipped: InputFile, archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: PurePosixPath
) -> Iterator[bytes]:
    name = f"{zipped.name}/{path}"
    if stat.S_ISLNK(member.external_attr >> 16):
        raise BrokenFile(name, "this is a link to a file, not the file. Zip the file itself.")
    try:
        yield from pieces_of(archive, member)
    except BadZip as error:
        raise BrokenFile(name, str(error)) from None
