from argparse import ArgumentParser, Namespace

from core.projects import project_named
from goldsmith.cli.shared import add_json_option, print_json
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.world_files import bundled_names
from worlds.services import current_world, world_names


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--project", help="list this project's own worlds too")
    add_json_option(parser)


def run(options: Namespace) -> int:
    project = project_named(options.project) if options.project else None
    for name in world_names(project) if project else bundled_names():
        world = current_world(name, project)
        if options.json:
            print_json(described(world))
        else:
            print(f"{world.name}: {world.title}, {len(world.tables)} tables, {len(world.tools)} tools")
    return 0


def described(world: World) -> dict[str, object]:
    tools = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
        for tool in world.tools.values()
    ]
    return {"name": world.name, "title": world.title, "tables": list(world.tables), "tools": tools}
