"""Carries a renamed choice into the tools, the schema and the tasks that hold it.

A column lists its renames in `world.yaml`, oldest first. Whatever was written for an earlier version of the world is
brought up to date by the renames that this version does not list.
"""

from collections.abc import Callable
from typing import Any

from goldsmith_runtime.engine.definition import Argument, Tool, World
from goldsmith_runtime.engine.world_files import Files
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.phrases import spaced
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import AnyRow, Condition, JudgeVerifier, OneOf, SqlVerifier, TaskSpec
from goldsmith_runtime.word_forms import occurs_loosely
from worlds.editor import schema_text
from worlds.editor.choice_literals import Context, Place, Replacer, column_given_by, replace_choices
from worlds.editor.editing import Body, put_tool

Renames = dict[Place, dict[str, str]]  # each new name by its old one

_SQL_KEYS = ("only", "order", "measure", "also", "sql", "then", "where", "refuse")


def renames_between(before: World | None, after: World) -> Renames:
    found: Renames = {}
    for table in after.tables.values():
        columns = before.tables[table.name].columns if before and table.name in before.tables else {}
        for name, column in table.columns.items():
            steps = list(column.renamed_choices)
            for known in columns[name].renamed_choices if name in columns else ():
                if steps[:1] == [known]:
                    del steps[0]
            names: dict[str, str] = {}
            for old, new in steps:
                names = {old: new} | {first: new if last == old else last for first, last in names.items()}
            if names := {old: new for old, new in names.items() if old != new}:
                found[table.name, name] = names
    return found


def renamed(renames: Renames, table: str, column: str | None, value: Any) -> Any:
    if isinstance(value, list):
        return [renamed(renames, table, column, item) for item in value]
    return renames.get((table, column or ""), {}).get(value, value) if isinstance(value, str) else value


def follow_in_files(files: Files, before: World, after: World) -> None:
    """Rewrite the SQL that names a renamed choice. Raise a UserError if any names one that was removed."""
    renames, gone = renames_between(before, after), _gone(before, after)
    if not gone:
        return

    def replacer(holder: str) -> Replacer:
        def replace(text: str, owners: set[Place]) -> str:
            names = {renamed(renames, *owner, text) if text in gone.get(owner, ()) else text for owner in owners}
            for table, column in sorted(owner for owner in owners if text in gone.get(owner, ())):
                label = f"{after.tables[table].columns[column].label} of {after.tables[table].plural}"
                if renamed(renames, table, column, text) == text:
                    raise UserError(f"{holder} still uses “{text}”, which {label} would lose. Change that first.")
                if len(names) > 1:
                    raise UserError(
                        f"{holder} has “{text}” in SQL that may mean {label} or another column. Under SQL and YAML,"
                        " compare it with the column directly, or rename the choice and that SQL together."
                    )
            return names.pop()

        return replace

    for path in [path for path in files if path.startswith("tools/")]:
        for name, body in (read_yaml(files[path]) or {}).items():
            tool = after.tools[name]
            followed = _in_declaration(body, Context(before, tool.table, tool), replacer(f"The tool {name}"))
            if followed != body:
                put_tool(files, name, followed, tool.table)
    files["schema.sql"] = schema_text.with_rewritten_rules(
        files["schema.sql"],
        lambda table, column, sql: replace_choices(
            sql, Context(before, table, gives=column), replacer(f"A rule of the table {table}")
        ),
    )


def old_names_in_prose(before: World, after: World, policy: str) -> list[tuple[str, str]]:
    """List each text for the agent that has the old name of a choice. Only a person can tell what it means."""
    found = []
    for (table, _), names in renames_between(before, after).items():
        tools = {f"The description of {t.name}": t.description for t in after.tools.values() if t.table == table}
        texts = {"The policy": policy} | tools
        found += [(place, old) for old in names for place, text in texts.items() if occurs_loosely(old, spaced(text))]
    return found


def follow_in_task(spec: TaskSpec, worlds: dict[str, World], world: str, renames: Renames) -> None:
    """Rename the choices in the task's changes, calls, demands and verifiers. `worlds` are those it was written for."""
    first, toolbox = spec.worlds[0].world, Toolbox(worlds, None)
    for name, entries in next(use for use in spec.worlds if use.world == world).changes.items():
        for values in (values for entry in entries.values() for values in entry.values() if isinstance(values, dict)):
            values |= {column: renamed(renames, name, column, value) for column, value in values.items()}
    given = _given(spec)
    for call in (*spec.gold, *(call for run in spec.alternatives for call in run.calls)):
        if (entry := toolbox.find(call.name, call.world)) and entry.world == world:
            call.arguments = _in_arguments(call.arguments, entry.tool, entry.tool.arguments, renames)
    _in_parameters(spec, given - _given(spec), renames)

    def in_conditions(table: str, conditions: list[Condition]) -> None:
        for condition in conditions:
            condition.value = renamed(renames, table, condition.column, condition.value)

    tables = worlds[world].tables
    for allowed in (one for one in spec.demands.allowed if (one.world or first) == world):
        in_conditions(allowed.table, allowed.conditions)
    for row in (one for one in spec.demands.rows if (one.world or first) == world and one.table in tables):
        for column, demand in row.cells.items():
            if isinstance(demand, OneOf):
                demand.values = renamed(renames, row.table, column, demand.values)
            elif isinstance(demand, AnyRow) and (target := tables[row.table].references.get(column)):
                in_conditions(target.table, demand.conditions)

    def if_clear(text: str, owners: set[Place]) -> str:
        """Leave a literal that could be either of two columns'. Trying the task shows whether that breaks it."""
        names = {renamed(renames, *owner, text) for owner in owners}
        return names.pop() if len(names) == 1 else text

    for verifier in (one for one in spec.verifiers if (one.world or first) == world):
        if isinstance(verifier, SqlVerifier | JudgeVerifier) and verifier.query:
            verifier.query = replace_choices(verifier.query, Context(worlds[world]), if_clear)
        if isinstance(verifier, SqlVerifier) and verifier.sentence:
            in_conditions(verifier.sentence.table, verifier.sentence.conditions)
        if isinstance(verifier, SqlVerifier) and (selected := column_given_by(verifier.query, worlds[world])):
            verifier.expected = renamed(renames, *selected, verifier.expected)


def _given(spec: TaskSpec) -> set[object]:
    return {value for _, value in leaves([step.arguments for step in spec.gold])}


def _in_parameters(spec: TaskSpec, gone: set[object], renames: Renames) -> None:
    """Rename the choices in parameters, or a variant would change its request but no longer its gold."""
    for parameter, value in spec.parameters.items():
        if value in gone and (names := next((one for one in renames.values() if value in one), None)):
            for values in (spec.parameters, *(variant.values for variant in spec.variants)):
                if values.get(parameter) in names:
                    values[parameter] = names[values[parameter]]


def _gone(before: World, after: World) -> dict[Place, set[str]]:
    """Return the choices that each column has lost, by renaming or removing."""
    return {
        (table.name, name): lost
        for table in before.tables.values()
        if table.name in after.tables
        for name, column in table.columns.items()
        if (now := after.tables[table.name].columns.get(name)) and now.choices
        if (lost := set(column.choices) - {*now.choices, *now.former_choices})
    }


def _in_declaration(body: Body, context: Context, replacer: Replacer) -> Body:
    def in_sql(part: object) -> object:
        return _mapped(part, lambda sql: replace_choices(sql, context, replacer))

    def in_column(column: str, value: Any) -> Any:
        return _mapped(value, lambda text: replacer(text, {(context.table or "", column)}))

    def walk(part: object, argument: str = "") -> Any:
        if isinstance(part, list):
            return [walk(item) for item in part]
        if not isinstance(part, dict):
            return part
        walked: Body = {}
        for key, value in part.items():
            if argument and key == "choices":
                walked[key] = list(dict.fromkeys(in_column(part.get("column", argument), value)))
            elif key in _SQL_KEYS and (argument or part is body or "say" in part):
                walked[key] = in_sql(value)
            else:
                walked[key] = walk(value, str(key).removesuffix("!"))
        return walked

    followed: Body = walk(body)
    if "values" in body:
        followed["values"] = {
            column: replace_choices(sql, Context(context.world, context.table, context.tool, column), replacer)
            for column, sql in body["values"].items()
        }
    if body.get("otherwise"):
        followed["otherwise"] = {column: in_column(column, value) for column, value in body["otherwise"].items()}
    return followed


def _mapped(part: object, change: Callable[[str], str]) -> Any:
    if isinstance(part, dict):
        return {key: _mapped(value, change) for key, value in part.items()}
    if isinstance(part, list):
        return [_mapped(item, change) for item in part]
    return change(part) if isinstance(part, str) else part


def _in_arguments(given: Any, tool: Tool, known: dict[str, Argument], renames: Renames) -> Any:
    if isinstance(given, list):
        return [_in_arguments(item, tool, known, renames) for item in given]
    if not isinstance(given, dict):
        return given
    followed = dict(given)
    for name in given.keys() & known.keys():
        argument = known[name].item or known[name]
        if argument.fields:
            followed[name] = _in_arguments(given[name], tool, {one.name: one for one in argument.fields}, renames)
        else:
            followed[name] = renamed(renames, tool.table, argument.column, given[name])
    return followed
