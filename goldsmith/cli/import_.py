from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from core.projects import project_named
from goldsmith.cli.shared import add_json_option, add_project_option, print_json, shown_progress
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_dataset, import_files
from publishing.imports.results import ImportResult

OUTCOMES = {"created": "new", "updated": "a new version", "unchanged": "already here"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a file, a folder or a zip")
    parser.add_argument("--dataset", metavar="OWNER/NAME", help="a dataset on Hugging Face, in place of files")
    parser.add_argument("--revision", help="the dataset's version, branch or commit (default: the latest)")
    parser.add_argument("--world", help="the world of the seeds (default: worked out from their tables)")
    parser.add_argument(
        "--encoding", default="", help="of text that is not Unicode, such as cp1250 (default: detected)"
    )
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    if bool(options.paths) == bool(options.dataset):
        raise UserError("Name either a PATH to import, or a --dataset.")
    files = list(files_at(options.paths))
    if any(file.suffix == ".sql" for file in files):
        sandbox.warm_up("goldsmith_runtime.engine.seeds")
    project = project_named(options.project, create=True)
    choices = {"world": options.world, "encoding": options.encoding, "progress": shown_progress()}
    if options.dataset:
        result = import_dataset(
            actor=None, project=project, dataset=options.dataset, revision=options.revision, **choices
        )
    else:
        result = import_files(actor=None, project=project, files=files, **choices)
    (_print_lines if options.json else _print_text)(result)
    return 0


def _print_lines(result: ImportResult) -> None:
    for data in result.data:
        print_json({data.kind: data.name, "version": data.version, "outcome": data.outcome})
    for line in result.tasks:
        print_json({"task": line.key, "outcome": line.outcome, "notes": line.notes})
    for note in result.file_notes:
        print_json(asdict(note))


def _print_text(result: ImportResult) -> None:
    for data in result.data:
        size = f"{data.world}, {counted(data.rows, 'row')}, " if data.rows is not None else ""
        outcome = OUTCOMES[data.outcome] + ("" if data.is_latest else ", and not the latest")
        print(f"{data.kind.capitalize()} {data.name} ({size}version {data.version}): {outcome}")
    if result.tasks:
        print(f"{counted(len(result.tasks), 'task')}: {result.summary}")
    if result.no_longer_waiting:
        print(f"Joined to what they waited for: {', '.join(task.key for task in result.no_longer_waiting)}")
    for note in result.task_notes:
        print(note.describe(len(result.tasks)))
    for file_note in result.file_notes:
        print(f"{file_note.file}: {file_note.note}")
