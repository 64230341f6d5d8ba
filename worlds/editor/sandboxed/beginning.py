"""Builds a whole world, with its usual tools, from tables and rows."""

from dataclasses import dataclass, field
from typing import Any

from goldsmith_runtime.engine.definition import Table, World
from goldsmith_runtime.engine.loading import world_from_files
from goldsmith_runtime.engine.seeds import Rows, pack_seed, packed_from_sql, seed_as_sql
from goldsmith_runtime.engine.world_files import Files
from goldsmith_runtime.engine.world_files.schema import label_for, read_schema
from worlds.editor import proposing
from worlds.editor.names import id_pattern, name_for, singular
from worlds.editor.schema_text import ColumnPlan, table_sql, with_table


@dataclass
class Source:
    schema: str
    rows: Rows = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # for world.yaml, by table
    notes: list[str] = field(default_factory=list)
    inserts: str = ""  # more rows, as SQL


@dataclass(frozen=True)
class Beginning:
    files: Files
    seeds: dict[str, bytes]  # packed, by name
    notes: list[str]


FIRST_SEED = "first"


def begin(source: Source, name: str, title: str) -> Beginning:
    tables = read_schema(source.schema)
    settings = {table: source.settings.get(table) or _settings(tables[table]) for table in tables}
    users = proposing.user_table({table: one["label"] for table, one in settings.items()})
    if users is None:
        users = _add_users(source, settings)
    else:
        source.notes.append(f"The agent acts for a row of {label_for(users)}. Settings can name another table.")
    about = {"name": name, "title": title, "users": users, "tables": settings}
    files = {"schema.sql": source.schema, "world.yaml": proposing.as_yaml(about)}
    world = world_from_files(files)
    taken: set[str] = set()
    for table in tables:
        tools = proposing.usual_tools(world.tables[table], taken)
        files[f"tools/{table[:100]}.yaml"] = proposing.as_yaml(tools)
        taken |= tools.keys()
    return Beginning(files, {FIRST_SEED: _first_seed(world, source)}, source.notes)


def _first_seed(world: World, source: Source) -> bytes:
    if not source.inserts.strip():
        return pack_seed(world, source.rows)
    added = seed_as_sql(world, source.rows).replace("\n", " ")  # On one line, so that errors name the file's lines.
    return packed_from_sql(world, added + source.inserts).content


def _settings(table: Table) -> dict[str, Any]:
    label = singular(label_for(name_for(table.name, "table")))
    plain = [c for c in table.columns.values() if c.name not in table.key and not (c.references or c.choices)]
    columns = {c.name: found for c in plain if (found := proposing.column_settings(c.name, c.type))}
    title = proposing.title_columns(name_for(label, "table"), [c.name for c in plain if c.type == "text"])
    return {"label": label, "title": title or list(table.key), "columns": columns}


def _add_users(source: Source, settings: dict[str, dict[str, Any]]) -> str:
    """Add a table of users and return its name. A world needs one, since every call is made for someone."""
    name = name_for("app_user", "table", {table.lower() for table in settings})
    columns = [ColumnPlan("user_id", "ID"), ColumnPlan("name", "Name", required=True)]
    source.schema = with_table(source.schema, table_sql(name, "user_id", columns))
    source.rows[name] = [{"user_id": id_pattern("user").format(1), "name": "Alex Operator"}]
    settings[name] = {"label": "User", "title": ["name"], "columns": {"user_id": {"pattern": id_pattern("user")}}}
    source.notes.append(
        "No table looked like the people who use the system, so Users was added, with one person for the agent to"
        " act for. Settings can name another table."
    )
    return name
