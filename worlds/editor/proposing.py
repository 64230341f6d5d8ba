"""Proposes what a new table most likely needs: its title, its stamps and its usual tools."""

import re
from collections.abc import Container, Mapping
from typing import Any

import yaml

from goldsmith_runtime.engine.definition import Action, Column, Table
from worlds.editor.names import name_for

USUAL: tuple[Action, ...] = ("get", "list", "create", "update", "delete")
# Most telling first. Customers and members are left out, since they are seldom who works the system.
_USER_TABLES = ("user", "app_user", "staff", "staff_member", "agent", "employee", "operator", "technician", "person")
_TITLES = ("name", "full_name", "display_name", "title", "subject", "summary", "username", "user_name", "email")
_PROSE = re.compile(r"(^|_)(description|notes?|comments?|body|details|message|reason|remarks?)$")
_SECRET = re.compile(r"(^|_)(password(_hash)?|secret|token|api_key)$")
_STAMP = re.compile(r"(created|updated)(_at|_on)?")


def as_yaml(data: object) -> str:
    return yaml.dump(
        data, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )


def user_table(labels: Mapping[str, str]) -> str | None:
    """Guess which table holds the users, from each table's label in the singular."""
    named = {name_for(label, "table"): table for table, label in labels.items()}
    return next((named[name] for name in _USER_TABLES if name in named), None)


def title_columns(table: str, texts: list[str]) -> list[str]:
    """Guess the text columns that name a row to a person."""
    plain = {name_for(name, "column"): name for name in texts}
    if {"first_name", "last_name"} <= plain.keys():
        return [plain["first_name"], plain["last_name"]]
    return [plain[name] for name in (f"{table}_name", *_TITLES, table) if name in plain][:1]


def column_settings(name: str, kind: str) -> dict[str, object]:
    name = name_for(name, "column")
    if kind == "instant" and (stamp := _STAMP.fullmatch(name)):
        return {"stamp": stamp[1]}
    if kind == "text" and _SECRET.search(name):
        return {"secret": True}
    return {"compare": "prose"} if kind == "prose" or (kind == "text" and _PROSE.search(name)) else {}


def usual_tools(table: Table, taken: Container[str]) -> dict[str, dict[str, Any]]:
    bodies = {tool_name(table, action, taken): usual_tool(table, action) for action in USUAL}
    return {name: body for name, body in bodies.items() if body.get("set") or "update" not in body}


def tool_name(table: Table, action: Action, taken: Container[str]) -> str:
    noun = name_for(table.plural if action in ("list", "count") else table.label, table.name[:40])
    return name_for(f"{action} {noun}", action, taken)


def usual_tool(table: Table, action: Action) -> dict[str, Any]:
    one, many = table.noun, table.plural_noun
    about = {
        "get": f"Get one {one}.",
        "list": f"Search {many}. With no arguments it lists them all.",
        "count": f"Count {many}.",
        "create": f"Add one {one}.",
        "update": f"Change one {one}. What you leave out stays as it is.",
        "delete": f"Remove one {one}.",
    }
    body: dict[str, Any] = {"about": about[action], action: table.name}
    if action in ("get", "update", "delete"):
        body["find"] = [f"{name}!" for name in table.key]
    for column in table.columns.values():
        if usual := usual_argument(table, column, action):
            body.setdefault(usual[0], []).append(usual[1])
    return body


def usual_argument(table: Table, column: Column, action: str) -> tuple[str, str | dict[str, str]] | None:
    """Return the key under which a usual tool takes the column, and the argument as its file spells it."""
    name, is_key = column.name, column.name in table.key
    if column.stamp or column.pattern or (table.key == (name,) and column.type == "integer" and not column.references):
        return None
    if action == "create":
        return "set", f"{name}!" if column.required and column.default is None else name
    if action == "update" and not is_key:
        return "set", name
    if action in ("list", "count") and not column.secret:
        if column.choices or column.references or column.type == "boolean":
            return "find", name
        if column.type == "text" and column.compare != "prose":
            return "find", {name: "contains"}
    return None
