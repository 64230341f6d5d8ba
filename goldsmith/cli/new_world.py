import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.projects import project_named
from goldsmith.cli.reading_options import add_reading_options, answers_in
from goldsmith.cli.shared import add_json_option, add_project_option, print_json
from goldsmith.cli.worlds import described
from worlds.editor import services
from worlds.spreadsheets.sheets import MAX_FILE_BYTES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("file", type=Path, metavar="FILE", help="an xlsx workbook, a SQLite file or SQL")
    add_reading_options(parser)
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    with options.file.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    project, answers = project_named(options.project), answers_in(options)
    own = services.create_world(
        actor=None, project=project, title=options.name, file=str(options.file), data=data, answers=answers
    )
    for note in own.notes:
        print(f"{options.file}: {note}", file=sys.stderr)
    services.publish(actor=None, world=own, edits=own.edits)
    world = services.draft_of(own)
    if options.json:
        print_json(described(world))
    else:
        print(f"Made and published {world.name}: {len(world.tables)} tables, {len(world.tools)} tools")
    return 0
