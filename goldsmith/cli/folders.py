import sys
from collections.abc import Mapping
from pathlib import Path

from publishing.formats.writing.folders import write_folder


def write_export(files: Mapping[str, bytes | Path], folder: Path) -> None:
    if kept := write_folder(files, folder):
        print(
            f"What was in {folder} is now in {kept}. An earlier Goldsmith wrote it, and kept no record that would "
            "show edits. Delete it if you made none.",
            file=sys.stderr,
        )
