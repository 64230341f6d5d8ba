"""The tasks of an export in the `goldsmith` format, and the worlds, seeds and policies that they pin."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from pydantic import TypeAdapter, ValidationError

from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, files_in, pack_made, pack_world
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError, plain_fault
from goldsmith_runtime.export_readers.manifest import MANIFEST, TASK_LISTS, manifest_in
from goldsmith_runtime.runs.case import Case, WorldFiles, case_from, policy_pins
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld


class Export:
    """A folder's worlds, seeds and policies. Each is read once, when the first task that pins it is started."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).is_file() or (manifest := manifest_in(self.read(MANIFEST))) is None:
            raise UserError(f"{folder} is not the folder of a Goldsmith export: it has no readable {MANIFEST}.")
        if manifest.layout != "goldsmith":
            raise UserError(f"{folder} is in the format {manifest.layout}. Export with --format goldsmith.")
        self.manifest = manifest
        self._seeds: dict[str, Path] = {}

    def read(self, path: str) -> bytes:
        if Path(path).anchor or ".." in Path(path).parts:
            raise UserError(f"{self.folder / MANIFEST} names {path}, which is outside the export.")
        try:
            return (self.folder / path).read_bytes()
        except OSError as error:
            raise UserError(f"{self.folder / path} cannot be read: {error.strerror}.") from None

    def tasks_in(self, path: str) -> list[TaskSpec]:
        try:
            return TypeAdapter(list[TaskSpec]).validate_json(self.read(path))
        except ValidationError as error:
            raise UserError(f"{self.folder / path}: {plain_fault(error.errors()[0])}.") from None

    def case_of(self, task: TaskSpec) -> Case:
        texts, missing = [], []
        for name, digest in policy_pins(task):
            if path := self._path_of(None, name, digest):
                texts.append(self._unedited(path).decode())
            elif digest or name == task.policy:
                missing.append(f"The export lacks the version of the policy {name} that the task pins.")
        case = case_from(task, self._files, "\n\n".join(texts))
        case.missing.extend(missing)
        return case

    def _files(self, use: TaskWorld) -> WorldFiles:
        bundled = _bundled_file(use.world) if use.world in bundled_names() else None
        is_pinned = bundled and use.world_hash in (None, bundled.name)
        world = bundled if is_pinned else self._own_worlds.get(use.world_hash)
        if world is None and bundled:
            return (
                f"It pins another version of the world {use.world} than this runtime has. Install the runtime of the "
                "Goldsmith that it was written in, or move the task to the world's latest version and export again."
            )
        if world is None:
            return f"The export lacks the version of the world {use.world} that the task pins."
        if use.seed is None:
            return f"The task has no seed for {use.world}."
        if (path := self._path_of(use.world, use.seed, use.seed_hash)) is None:
            return f"The export lacks the version of the {use.world} seed {use.seed} that the task pins."
        if path not in self._seeds:
            self._seeds[path] = _stored(_packed_seed(self._unedited(path)))
        return world, self._seeds[path]

    @cached_property
    def _own_worlds(self) -> dict[str | None, Path]:
        """Each of the project's own worlds by its hash. `pack_made` marks them, so they open only in the sandbox."""
        files = [_stored(pack_made(files_in(path.parent))) for path in self.folder.glob("worlds/*/world.yaml")]
        return {file.name: file for file in files}

    def _path_of(self, world: str | None, name: str, digest: str | None) -> str | None:
        """Find a version of a world's seed, or with no world of a policy. With no hash, find the latest."""
        entries = reversed(self.manifest.named.items())
        return next((p for p, e in entries if (e.world, e.name) == (world, name) and digest in (None, e.hash)), None)

    def _unedited(self, path: str) -> bytes:
        content = self.read(path)
        if self.manifest.sha256.get(path) != hashlib.sha256(content).hexdigest():
            raise UserError(f"{self.folder / path} is not the version that was exported. Export it again.")
        return content


@dataclass(frozen=True)
class Task:
    id: str
    approved: bool  # False for a task that no reviewer has approved
    held_out: bool  # True for a task that must not be trained on or published
    spec: TaskSpec = field(repr=False)
    export: Export = field(repr=False)

    def start(self) -> Episode:
        """Start an episode, or raise a UserError that says what the task pins and the export lacks."""
        case = self.export.case_of(self.spec)
        case.require_whole()
        return Episode(case)


def read_tasks(folder: str | PathLike[str]) -> dict[str, Task]:
    export = Export(Path(folder).absolute())
    held_out = set(export.manifest.held_out or ())
    return {
        spec.id: Task(spec.id, approved, spec.id in held_out, spec, export)
        for path, approved in zip(TASK_LISTS, (True, False), strict=True)
        if path in export.manifest.files
        for spec in export.tasks_in(path)
    }


def _packed_seed(exported: bytes) -> bytes:
    """Pack a seed's rows unchecked, as the site uses them, since the seed may be for another version of its world."""
    packed = {
        name: {"columns": list(rows[0]), "rows": [list(row.values()) for row in rows]}
        for name, rows in json.loads(exported).items()
        if rows
    }
    return json.dumps(packed).encode()


@cache
def _bundled_file(name: str) -> Path:
    return _stored(pack_world(bundled_folder(name)))


def _stored(content: bytes) -> Path:
    """Write content to a file that is named by its hash, which is how the engine takes worlds and seeds."""
    with NamedTemporaryFile(dir=_scratch().name, delete=False) as draft:
        draft.write(content)
    return Path(draft.name).replace(Path(draft.name).with_name(hashlib.sha256(content).hexdigest()))


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Make a folder that lasts as long as the process, since an episode may outlive its task."""
    return TemporaryDirectory(prefix="goldsmith-runtime-")
