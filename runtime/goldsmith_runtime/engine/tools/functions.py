"""Tools that a bundled world writes in Python. A declaration can only name one that ships, and never brings code."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from goldsmith_runtime.engine.definition import CallContext, Given, Json, World, WorldError
from goldsmith_runtime.engine.tools.declaration import ArgumentDeclaration, ToolDeclaration, read_tool
from goldsmith_runtime.engine.wording import no_such
from goldsmith_runtime.engine.world_files import BUNDLED, bundled_names, bundled_outline
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml

Function = Callable[[CallContext, Given], Json]

# Tasks pin versions of a world that are older than these tables, so its functions do without them.
_LATER_TABLES = {("calendar", "calendar_notices")}


def shipped_function(name: str, declared: ToolDeclaration, world: World) -> Function:
    """Find `world.module.function`. A copy of that world may use it too, if it keeps all that the function needs."""
    home, _, rest = name.partition(".")
    shipped = _shipped(home) if home in bundled_names() else {}
    if name not in shipped:
        raise WorldError(f"{no_such('function', name, shipped)}: only those of the bundled worlds can be named")
    ours, theirs = ((each.action, each.table, _shapes(each.inputs)) for each in (declared, shipped[name]))
    if ours != theirs:
        raise WorldError(f"{name} takes the action, table and inputs that it has in {home}; only `about` may differ")
    _check_tables(name, bundled_outline(home), world)
    module, _, function = rest.partition(".")
    found: Function = getattr(import_module(f"goldsmith_runtime.bundled_worlds.{home}.functions.{module}"), function)
    return found


@cache
def _shipped(home: str) -> dict[str, ToolDeclaration]:
    files = (read_yaml(path.read_text(encoding="utf-8")) for path in (BUNDLED / home).glob("tools/*.yaml"))
    return {body["function"]: read_tool(body) for bodies in files for body in bodies.values() if "function" in body}


def _shapes(arguments: Sequence[ArgumentDeclaration]) -> object:
    return {each.name: (vars(each) | {"about": None, "fields": _shapes(each.fields or ())}) for each in arguments}


def _check_tables(name: str, home: World, world: World) -> None:
    if world.user_table != home.user_table:
        raise WorldError(f"{name} needs the acting users to be those of the table {home.user_table}")
    for table in home.tables.values():
        own = world.tables.get(table.name)
        if own is None and (home.name, table.name) in _LATER_TABLES:
            continue
        if own is None or own.key != table.key:
            raise WorldError(f"{name} needs the table {table.name}, with the key that it has in {home.name}")
        for column in table.columns.values():
            kept = own.columns.get(column.name)
            relied_on = ("type", "required", "secret", "json", "choices", "references")
            if kept is None or any(getattr(kept, each) != getattr(column, each) for each in relied_on):
                raise WorldError(f"{name} needs {table.name}.{column.name} as it is in {home.name}")
