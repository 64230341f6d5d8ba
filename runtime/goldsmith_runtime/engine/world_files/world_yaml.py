"""Reads `world.yaml`: what a schema cannot say about its tables."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any, get_args

from goldsmith_runtime.engine.definition import Column, Comparison, Schedule, State, Table, World, WorldError
from goldsmith_runtime.engine.tables import audit_trail
from goldsmith_runtime.engine.wording import no_such
from goldsmith_runtime.engine.world_files.schema import plural_of
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml

# The keys of each level. A value is a type, or a tuple of the words allowed.
_Keys = dict[str, type | tuple[str, ...]]
_WORLD: _Keys = {
    "name": str,
    "title": str,
    "description": str,
    "users": str,
    "permissions": str,
    "audit_trail": str,
    "tenants": dict,
    "columns": dict,
    "tables": dict,
}
_TENANTS: _Keys = {"table": str, "column": str, "sealed": bool}
_TABLE: _Keys = {
    "label": str,
    "plural": str,
    "title": list,
    "irreversible": bool,
    "editable_while": dict,
    "schedule": dict,
    "columns": dict,
}
_SCHEDULE: _Keys = dict.fromkeys(("start", "start_zone", "end", "end_zone", "rule", "series"), str)
_COLUMN: _Keys = {
    "label": str,
    "compare": get_args(Comparison),
    "pattern": str,
    "numbered_by": str,
    "stamp": ("created", "updated"),
    "secret": bool,
    "json": bool,
    "lists": str,
    "ordered": bool,
    "zone": bool,
    "write_once": bool,
    "former_choices": list,
    "renamed_choices": object,  # checked by _renames
    "irreversible": list,
    "only_while": dict,
}
_KINDS = {str: "text", dict: "a mapping of names to settings", list: "a list of text", bool: "true or false"}
_PATTERN = re.compile(r"(?:[^{}]*[^{}\d])?\{(?::0\d{1,2})?\}")


def annotated_world(text: str, schema: str, tables: dict[str, Table]) -> World:
    """Return the world that world.yaml and the schema describe, without tools."""
    try:
        given = read_yaml(text)
    except WorldError as error:
        raise WorldError(f"world.yaml, {error}") from None
    settings = _section(given, _WORLD, "", required=("name", "users"))
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,49}", settings["name"]):
        raise _error("name", "use up to 50 small letters, digits, - and _, starting with a letter")
    shared, own = settings.get("columns", {}), settings.get("tables", {})
    for name in shared:
        _check_known(name, {column for table in tables.values() for column in table.columns}, "columns", "column")
        _section(shared[name], _COLUMN, f"columns.{name}")
    for name in own:
        _check_known(name, tables, "tables", "table")
    tables = {name: _table(table, own.get(name), shared) for name, table in tables.items()}
    for table in tables.values():
        for column in table.columns.values():
            if column.lists is not None:
                _check_known(column.lists, tables, f"tables.{table.name}.columns.{column.name}.lists", "table")
    _check_known(settings["users"], tables, "users", "table")
    tenants = {}
    if "tenants" in settings:
        tenants = _section(settings["tenants"], _TENANTS, "tenants", required=("table", "column"))
        _check_known(tenants["table"], tables, "tenants.table", "table")
        _check_known(tenants["column"], {c for t in tables.values() for c in t.columns}, "tenants.column", "column")
        if len(tables[tenants["table"]].key) > 1:
            raise _error("tenants.table", "its key must be one column")
    if "audit_trail" in settings:
        _check_audit_trail(settings["audit_trail"], tables)
    return World(
        name=settings["name"],
        title=settings.get("title", settings["name"]),
        description=settings.get("description", ""),
        schema=schema,
        tables=tables,
        tools={},
        user_table=settings["users"],
        tenant_table=tenants.get("table"),
        tenant_column=tenants.get("column"),
        sealed=tenants.get("sealed", False),
        permissions=settings.get("permissions"),
        audit_trail=settings.get("audit_trail"),
    )


def _check_audit_trail(name: str, tables: dict[str, Table]) -> None:
    _check_known(name, tables, "audit_trail", "table")
    table = tables[name]
    if [table.columns[key].type for key in table.key] != ["integer"] or set(audit_trail.COLUMNS) - set(table.columns):
        columns = ", ".join(audit_trail.COLUMNS)
        raise _error("audit_trail", f"{name} needs an INTEGER PRIMARY KEY and the columns {columns}")


def _table(table: Table, given: object, shared: dict[str, Any]) -> Table:
    place = f"tables.{table.name}"
    settings = _section(given, _TABLE, place)
    own = settings.get("columns", {})
    for name in own:
        _check_known(name, table.columns, f"{place}.columns", "column")
    columns = {}
    for name, column in table.columns.items():
        where = f"{place}.columns.{name}"
        stated = (shared.get(name) or {}) | _section(own.get(name), _COLUMN, where)
        columns[name] = _column(table, column, stated, where)
    for column in columns.values():
        leader = columns.get(column.numbered_by or "")
        if column.numbered_by and not (column.pattern and leader and leader.pattern and not leader.numbered_by):
            raise _error(f"{place}.columns.{column.name}.numbered_by", "both columns need a pattern")
    title = tuple(settings.get("title") or table.title)
    for name in (*title, *table.key):
        _check_known(name, columns, f"{place}.title", "column")
        if columns[name].secret:
            raise _error(place, f"{name} is secret, so it cannot be in the title or the key")
    label = settings.get("label", table.label)
    return replace(
        table,
        label=label,
        plural=settings.get("plural", plural_of(label)),
        title=title,
        columns=columns,
        irreversible=settings.get("irreversible", False),
        editable_while=_state(table, settings.get("editable_while", {}), f"{place}.editable_while"),
        schedule=_schedule(table, settings["schedule"], f"{place}.schedule") if "schedule" in settings else None,
    )


def _schedule(table: Table, given: object, place: str) -> Schedule:
    settings = _section(given, _SCHEDULE, place, required=("start", "start_zone"))
    for key, name in settings.items():
        _check_known(name, table.columns, f"{place}.{key}", "column")
        kind, spelt = ("instant", "DATETIME") if key in ("start", "end") else ("text", "TEXT")
        if key != "series" and table.columns[name].type != kind:
            raise _error(f"{place}.{key}", f"{name} must be a {spelt} column")
    return Schedule(**{"end": settings["start"], "end_zone": settings["start_zone"], **settings})


def _column(table: Table, column: Column, settings: dict[str, Any], place: str) -> Column:
    if "pattern" in settings and not (column.type == "text" and _PATTERN.fullmatch(settings["pattern"])):
        raise _error(f"{place}.pattern", "a pattern is for a text column and ends in its number, as INC_{:03} does")
    if "stamp" in settings and column.type != "instant":
        raise _error(f"{place}.stamp", "only a DATETIME column can be set from the clock")
    if settings.get("json") and column.type != "text":
        raise _error(f"{place}.json", "only a TEXT column can hold JSON")
    for key in ("lists", "ordered"):
        if key in settings and not settings.get("json"):
            raise _error(f"{place}.{key}", "only a column with `json: true` can hold a list")
    if settings.get("zone") and column.type != "text":
        raise _error(f"{place}.zone", "only a TEXT column can name a time zone")
    if settings.get("stamp", column.stamp):
        settings.setdefault("compare", "ignored")
    if "former_choices" in settings:
        settings["former_choices"] = tuple(settings["former_choices"])
    if "renamed_choices" in settings:
        settings["renamed_choices"] = _renames(settings["renamed_choices"], f"{place}.renamed_choices")
    if "irreversible" in settings:
        settings["irreversible"] = _choices(column, settings["irreversible"], f"{place}.irreversible")
    if "only_while" in settings:
        if column.name in settings["only_while"]:
            raise _error(f"{place}.only_while", "it must name another column")
        settings["only_while"] = _state(table, settings["only_while"], f"{place}.only_while")
    return replace(column, **settings) if settings else column


def _choices(column: Column, given: list[Any], place: str) -> tuple[str, ...]:
    if given and not column.choices:
        raise _error(place, f"{column.name} has no choices. Give it a CHECK ({column.name} IN (…)) in schema.sql")
    for choice in given:
        if not isinstance(choice, str):
            raise _error(place, f"a choice is text, so put it in quotes. The choices are {', '.join(column.choices)}")
        _check_known(choice, column.choices, place, "choice")
    return tuple(given)


def _state(table: Table, given: dict[Any, Any], place: str) -> State | None:
    if not given:  # An empty one takes back what `columns` says for every table.
        return None
    if len(given) != 1 or [] in given.values():
        raise _error(place, "it must name one column and its choices, as {status: [resolved, closed]} does")
    [(name, values)] = given.items()
    _check_known(name, table.columns, place, "column")
    if table.columns[name].type != "boolean":
        return State(name, _choices(table.columns[name], values if isinstance(values, list) else [values], place))
    if not isinstance(values, bool):
        raise _error(f"{place}.{name}", f"it must be {_KINDS[bool]}")
    return State(name, (values,))


def _renames(given: object, place: str) -> tuple[tuple[str, str], ...]:
    if isinstance(given, list) and all(isinstance(item, dict) for item in given):
        pairs = tuple(pair for item in given for pair in item.items())
        if all(isinstance(name, str) for pair in pairs for name in pair):
            return pairs
    raise _error(place, "it must be a list such as [{Done: Finished}], with each old name and its new one")


def _section(given: object, keys: _Keys, place: str, required: Collection[str] = ()) -> dict[str, Any]:
    given = {} if given is None else given
    if not isinstance(given, dict):
        raise _error(place, f"it must be {_KINDS[dict]}")
    for key in required:
        if key not in given:
            raise _error(place, f"{key} is missing")
    for key, value in given.items():
        _check_known(key, keys, place, "setting")
        kind, where = keys[key], f"{place}.{key}".lstrip(".")
        if isinstance(kind, tuple):
            if value not in kind:
                raise _error(where, f"it must be one of {', '.join(kind)}")
        elif not isinstance(value, kind) or (kind is list and not all(isinstance(item, str) for item in given[key])):
            raise _error(where, f"it must be {_KINDS[kind]}")
    return given


def _check_known(name: object, known: Collection[str], place: str, kind: str) -> None:
    if name not in known:
        raise _error(place, no_such(kind, name, known))


def _error(place: str, cause: str) -> WorldError:
    return WorldError(f"world.yaml, {place}: {cause}" if place else f"world.yaml: {cause}")
