"""The edits that forms make to a world's files. Nothing here runs SQL: the result is checked in the sandbox."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from goldsmith_runtime.engine.definition import Action, State, Table, World
from goldsmith_runtime.engine.loading import made_world
from goldsmith_runtime.engine.world_files import Files, pack_made
from goldsmith_runtime.engine.world_files.schema import label_for, plural_of
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from goldsmith_runtime.errors import UserError
from worlds.editor import proposing, schema_text
from worlds.editor.names import id_pattern, name_for
from worlds.editor.schema_text import ColumnPlan

Body = dict[str, Any]


@dataclass(frozen=True)
class TablePlan:
    label: str
    plural: str
    title: list[str]
    columns: list[ColumnPlan]  # without those that go, and with the new ones
    irreversible: bool = False


def set_settings(files: Files, **settings: object) -> None:
    """Change top-level settings in world.yaml. None removes a setting."""
    merged = read_yaml(files["world.yaml"]) | settings
    files["world.yaml"] = proposing.as_yaml({key: value for key, value in merged.items() if value is not None})


def tenants_setting(world: World, table: str, *, sealed: bool) -> Body | None:
    """Build the `tenants` setting. For a new table, the tenant column is the one by which most tables refer to it."""
    if not table:
        return None
    if table == world.tenant_table:
        return {"table": table, "column": world.tenant_column, "sealed": sealed}
    names = Counter(column for _, column in world.referrers.get(table, ()))
    if not names:
        raise UserError("No table refers to that one, so no row could belong to a tenant.")
    return {"table": table, "column": names.most_common(1)[0][0], "sealed": sealed}


def add_table(files: Files, world: World, label: str) -> str:
    if not label:
        raise UserError("Say what one row of the table is, such as “Supplier”.")
    name = name_for(label, "table", {table.lower() for table in world.tables})
    columns = [ColumnPlan(key := f"{name}_id", "ID"), ColumnPlan("name", "Name", required=True)]
    files["schema.sql"] = schema_text.with_table(files["schema.sql"], schema_text.table_sql(name, key, columns))
    settings = {"label": label, "title": ["name"], "columns": {key: {"pattern": id_pattern(name)}}}
    set_settings(files, tables=(read_yaml(files["world.yaml"]).get("tables") or {}) | {name: settings})
    for tool, body in proposing.usual_tools(_outline(files).tables[name], world.tools).items():
        put_tool(files, tool, body, name)
    return name


def remove_table(files: Files, world: World, name: str) -> None:
    """Delete a table and its tools."""
    plural = world.tables[name].plural
    if name in (world.user_table, world.tenant_table):
        raise UserError(f"{plural} hold the world’s users or tenants. Name another table under Settings first.")
    for table, column in world.referrers[name]:
        if table.name != name:
            raise UserError(f"{table.columns[column].label} of {table.plural} refers to {plural}. Remove that first.")
    files["schema.sql"] = schema_text.without_table(files["schema.sql"], name)
    about = read_yaml(files["world.yaml"])
    (about.get("tables") or {}).pop(name, None)
    _write_about(files, about, {c for table in world.tables.values() if table.name != name for c in table.columns})
    for tool in world.tools.values():
        if tool.table == name:
            put_tool(files, tool.name, None, name)


def change_table(files: Files, world: World, name: str, plan: TablePlan) -> None:
    """Change a table to the plan. A new column joins its usual tools, and a removed one leaves all its tools."""
    table, about = world.tables[name], read_yaml(files["world.yaml"])
    settings = _section(_section(about, "tables"), name)
    settings |= {"label": plan.label or table.label, "plural": plan.plural or table.plural}
    wanted = {column.name: column for column in plan.columns}
    settings["title"] = [column for column in plan.title if column in wanted] or list(table.key)
    gone, schema = table.columns.keys() - wanted.keys(), files["schema.sql"]
    for column in gone:
        schema = schema_text.without_column(schema, name, column)
        _section(settings, "columns").pop(column, None)
    for new in plan.columns:
        old = ColumnPlan.of(table.columns[new.name]) if new.name in table.columns else None
        if old is None:
            schema = schema_text.with_column(schema, name, new.sql())
        else:
            schema = schema_text.with_changed_column(schema, name, old, new)
        if old is None or (old.label, old.kind) != (new.label, new.kind):
            _describe(_section(_section(settings, "columns"), new.name), old, new)
        if new.renamed:
            renames = [{was: now} for was, now in (*table.columns[new.name].renamed_choices, *new.renamed)]
            _section(_section(settings, "columns"), new.name)["renamed_choices"] = renames
    files["schema.sql"] = schema
    _state_effects(settings, about.get("columns") or {}, table, plan)
    _write_about(files, about, {*wanted, *(c for t in world.tables.values() if t is not table for c in t.columns)})
    _follow_columns(files, world, name, gone)


def add_tool(files: Files, world: World, table: str, action: Action, label: str) -> str:
    name = name_for(label, action) if label else proposing.tool_name(world.tables[table], action, world.tools)
    if name in world.tools:
        raise UserError(f"There is already a tool called {name}. Give this one another name.")
    put_tool(files, name, proposing.usual_tool(world.tables[table], action), table)
    return name


def tool_body(files: Files, name: str) -> tuple[str, Body]:
    """Return the path of the file that declares the tool, and its declaration."""
    for path, text in files.items():
        if path.startswith("tools/") and name in text and name in (tools := read_yaml(text) or {}):
            return path, tools[name]
    return "", {}


def put_tool(files: Files, name: str, body: Body | None, table: str) -> None:
    """Write a tool's declaration, or remove the tool if `body` is None."""
    path = tool_body(files, name)[0] or f"tools/{table[:100]}.yaml"
    tools = (read_yaml(files.pop(path, "")) or {}) | {name: body}
    if kept := {name: body for name, body in tools.items() if body is not None}:
        files[path] = proposing.as_yaml(kept)


def arguments_of(body: Body, role: str) -> dict[str, tuple[bool, Body]]:
    """Return a tool's arguments under `find` or `set`, each with whether it is required and its options."""
    entries, found = body.get(role, []), {}
    for entry in entries if isinstance(entries, list) else [entries]:
        ((name, options),) = ({entry: {}} if isinstance(entry, str) else entry).items()
        found[name.removesuffix("!")] = name.endswith("!"), {"match": options} if isinstance(options, str) else options
    return found


def set_arguments(body: Body, role: str, arguments: dict[str, tuple[bool, Body]]) -> None:
    entries: list[object] = []
    for name, (required, options) in arguments.items():
        spelt = f"{name}!" if required else name
        entries.append({spelt: options["match"] if list(options) == ["match"] else options} if options else spelt)
    body[role] = entries
    if not entries:
        del body[role]


def _follow_columns(files: Files, world: World, name: str, gone: set[str]) -> None:
    before, table = world.tables[name], _outline(files).tables[name]
    for tool in [tool for tool in world.tools.values() if tool.table == name]:
        body = dict(old := tool_body(files, tool.name)[1])
        if "sql" in body or "function" in body:
            continue
        is_usual = tool.action == "create" or tool.name in _usual_names(before, tool.action)
        for role in ("find", "set"):
            given = arguments_of(body, role)
            kept = {key: one for key, one in given.items() if one[1].get("column", key) not in gone}
            for column in table.columns.values():
                if column.type != "text" and kept.get(column.name) == (False, {"match": "contains"}):
                    kept[column.name] = False, {}
                usual = proposing.usual_argument(table, column, tool.action)
                if is_usual and usual and usual[0] == role and column.name not in (*before.columns, *tool.arguments):
                    kept |= arguments_of({role: [usual[1]]}, role)
            if kept != given:
                set_arguments(body, role, kept)
        if body != old:
            put_tool(files, tool.name, body, name)


def _usual_names(table: Table, action: Action) -> set[str]:
    """Return the names that the table's usual tool has by the table's present label, and by its first."""
    first = replace(table, label=label_for(table.name), plural=plural_of(label_for(table.name)))
    return {proposing.tool_name(one, action, ()) for one in (table, first)}


def _describe(settings: Body, old: ColumnPlan | None, new: ColumnPlan) -> None:
    settings["label"] = new.label
    if old is None or old.kind != new.kind:
        for setting in ("compare", "stamp", "pattern", "json", "lists", "ordered", "zone"):
            settings.pop(setting, None)
        settings |= {"compare": "prose"} if new.kind == "prose" else {}


def _state_effects(settings: Body, shared: Body, table: Table, plan: TablePlan) -> None:
    """Write what cannot be taken back, and keep each setting that names a state in step with its column."""
    settings.pop("irreversible", None)
    settings |= {"irreversible": True} if plan.irreversible else {}
    planned = {column.name: column for column in plan.columns}
    settings.pop("editable_while", None)
    if table.editable_while and (state := _state_after(table.editable_while, planned)):
        settings["editable_while"] = _spelt(state)
    for name in (name for name in planned if name in table.columns):
        old, changed = table.columns[name], dict[str, object]()
        if set(old.irreversible) != set(planned[name].irreversible):
            changed["irreversible"] = list(planned[name].irreversible)
        if old.only_while and (state := _state_after(old.only_while, planned)) != old.only_while:
            changed["only_while"] = _spelt(state) if state else {}
        for key, value in changed.items():
            own = _section(_section(settings, "columns"), name)
            own[key] = value
            if not value and key not in (shared.get(name) or {}):  # Otherwise the empty value overrules the shared one.
                del own[key]


def _spelt(state: State) -> Body:
    return {state.column: state.values[0] if len(state.values) == 1 else list(state.values)}


def _state_after(state: State, planned: dict[str, ColumnPlan]) -> State | None:
    if (column := planned.get(state.column)) is None:
        return None
    if isinstance(state.values[0], bool):
        return state if column.kind == "boolean" else None
    renamed = (dict(column.renamed).get(str(value), value) for value in state.values)
    values = tuple(value for value in dict.fromkeys(renamed) if value in column.choices)
    return State(state.column, values) if values else None


def _write_about(files: Files, about: Body, columns: set[str]) -> None:
    if about.get("columns"):
        about["columns"] = {name: settings for name, settings in about["columns"].items() if name in columns}
    files["world.yaml"] = proposing.as_yaml(about)


def _section(parent: Body, name: str) -> Body:
    parent[name] = section = dict(parent.get(name) or {})  # A copy, since YAML lets two places share one.
    return section


def _outline(files: Files) -> World:
    return made_world(pack_made({name: files[name] for name in ("schema.sql", "world.yaml")}))
