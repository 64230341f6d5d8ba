import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from authoring.selectors import tasks_named, visible_tasks
from core.projects import project_named
from goldsmith.cli.shared import add_json_option, add_task_arguments, print_json, shown_progress
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from publishing.exports.exporting import AllHeldOut, NothingApproved, one_by_one, prepare_export, record_export
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.bundle import Bundle
from publishing.formats.writing.folders import check_replaceable, write_folder

ADVICE = "Add --held-out for a folder that is not to be published."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="a new or empty folder, or an earlier export to replace")
    parser.add_argument("--format", required=True, choices=LAYOUTS, help="the layout of the folder")
    parser.add_argument("--drafts", action="store_true", help="also tasks that are not approved, marked as unreviewed")
    parser.add_argument(
        "--held-out", action="store_true", help="also tasks that are held out: do not publish the folder"
    )
    add_task_arguments(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    check_replaceable(options.out)
    project = project_named(options.project)
    named = tasks_named(project, options.tasks) if options.tasks else None
    everything = visible_tasks(None, project)
    if not (count := len(named) if named else everything.count()):
        print(f"The project {project.slug} has no tasks, so nothing was written.", file=sys.stderr)
        return 0
    try:
        export = prepare_export(
            actor=None,
            project=project,
            tasks=named or one_by_one(everything),
            layout=options.format,
            drafts=options.drafts,
            held_out=options.held_out,
            progress=shown_progress(),
        )
    except NothingApproved as error:
        raise UserError(f"{error} Add --drafts to export drafts, marked as unreviewed.") from None
    except AllHeldOut as error:
        raise UserError(f"{error} {ADVICE}") from None
    write_export(export.files, options.out)
    record_export(actor=None, project=project, layout=options.format, export=export)
    if options.json:
        _print_lines(export)
    else:
        chosen = len(export.statuses.keys() - export.parents) + len(export.kept_back)
        _print_text(export, options.out, held_back=count - chosen)
    remarks = sys.stderr if options.json else sys.stdout
    if export.kept_back:
        print(f"Not exported: {counted(len(export.kept_back), 'held-out task')}. {ADVICE}", file=remarks)
    if export.held_out:
        print(f"It has {counted(len(export.held_out), 'held-out task')}. Do not publish it.", file=remarks)
    return 1 if export.left_out else 0


def _print_lines(export: Bundle) -> None:
    losses: dict[str, list[str]] = {key: [] for key in export.statuses}
    for notes in export.losses.values():
        for note in notes:
            for key in note.tasks:
                losses[key].append(note.text)
    for key, status in export.statuses.items():
        print_json({"task": key, "status": status, "losses": losses[key]})


def _print_text(export: Bundle, folder: Path, held_back: int) -> None:
    counts = f"{export.approved:,} approved, {export.drafts:,} unreviewed"
    print(f"Wrote {counted(export.total, 'task')} to {folder}: {counts}.")
    if held_back:
        print(f"Not exported: {counted(held_back, 'draft')}. Add --drafts to include drafts.")
    for heading, notes in export.losses.items():
        print(f"\n{heading.upper()}")
        for note in notes:
            print(note.describe(len(export.statuses)))


def write_export(files: Mapping[str, bytes | Path], folder: Path) -> None:
    if kept := write_folder(files, folder):
        print(
            f"What was in {folder} is now in {kept}. An earlier Goldsmith wrote it, and kept no record that would "
            "show edits. Delete it if you made none.",
            file=sys.stderr,
        )
