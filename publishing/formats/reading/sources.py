"""What the manifests among an import's files say about the files beside them."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.files.limits import Allowance, BrokenFile
from core.files.text import Flaw, check, check_size, decode, parse_file
from goldsmith_runtime.export_readers.manifest import ALL_HELD_OUT, MANIFEST, WORLD_LAYOUT, Entry, Lineage, Manifest
from publishing.formats.reading.contents import FoundTask, validated
from publishing.formats.reading.files import InputFile

_NUMBERED_WORLD = re.compile(r"worlds/[^/]+-0*([1-9]\d{0,5})/world\.yaml")


@dataclass(frozen=True)
class Source:
    export: str | None = None  # the folder of the export of tasks that holds the file
    entry: Entry | None = None
    lineage: Lineage | None = None
    position: int = 0  # among the named files, which come oldest first


class Sources:
    def __init__(self, files: Iterable[InputFile]) -> None:
        self._by_path: dict[str, Source] = {}
        self._held_out: set[str] = set()  # tasks' ids
        self._held_out_folders: set[str | None] = set()
        allowance, by_path = Allowance(), {file.path: file for file in files}
        for path, file in by_path.items():
            if path.name == MANIFEST:
                self._add(str(path.parent), manifest := _read(file, allowance))
                self._held_out.update(manifest.held_out or ())
                # The held-out split of an older release says so in its card alone.
                card = by_path.get(path.with_name("README.md")) if manifest.layout == "release" else None
                if card and f"\n{ALL_HELD_OUT}\n".encode() in card.read():
                    self._held_out_folders.add(str(path.parent))

    def held_out_among(self, tasks: Iterable[FoundTask]) -> list[str]:
        """Return the ids of the tasks that were held out where they come from."""
        if not (self._held_out or self._held_out_folders):
            return []
        return [
            found.spec.id
            for found in tasks
            if found.spec.id in self._held_out or self.of(found.file).export in self._held_out_folders
        ]

    def of(self, name: str) -> Source:
        return self._by_path.get(posixpath.normpath(name), Source())

    def _add(self, folder: str, manifest: Manifest) -> None:
        export = None if manifest.layout == WORLD_LAYOUT else folder
        positions = {path: position for position, path in enumerate(manifest.named, 1)}
        for path in {*manifest.files, *manifest.named}:
            lineage = manifest.lineages.get(path)
            if lineage is None and (numbered := _NUMBERED_WORLD.fullmatch(path)):
                lineage = Lineage(version=int(numbered[1]))
            source = Source(export, manifest.named.get(path), lineage, positions.get(path, 0))
            self._by_path[posixpath.normpath(posixpath.join(folder, path))] = source


def _read(file: InputFile, allowance: Allowance) -> Manifest:
    data = parse_file(file.name, decode(file.name, file.read())[0], allowance)
    try:
        check_size(data)
        check(data)
        return validated(Manifest, data)
    except Flaw as flaw:
        raise BrokenFile(file.name, flaw.cause, flaw.key) from None
