"""Finds which column each quoted choice in a piece of SQL belongs to, since several columns may share a choice."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Table, Tool, World
from goldsmith_runtime.engine.sql import literal
from goldsmith_runtime.engine.sql.tokens import QUOTED_OR_COMMENT, unquoted

Place = tuple[str, str]  # a table and one of its columns
# Given a literal's text and the columns that it may belong to, returns the text to put in its place.
Replacer = Callable[[str, set[Place]], str]

_NAME = r"[:$]?\w+(?:\.\w+)?"
_COMPARISON = re.compile(r"(?:[!=]?=|<>|\bIS(?:\s+NOT)?|(?:\bNOT\s+)?\bIN\s*\((?:\s*'#*'\s*,)*)\s*\Z", re.IGNORECASE)
_WHEN = re.compile(rf"\bCASE\s+(?!WHEN\b)({_NAME})\s(?:(?!\bCASE\b).)*(?<=\s)WHEN\s*\Z", re.IGNORECASE | re.DOTALL)
_SOURCE = re.compile(r"\b(?:FROM|JOIN|UPDATE|INTO)\s+(\w+)", re.IGNORECASE)
_CLOSED = re.compile(r"\([^()]*\)")
_REACH = 2000  # characters before a literal in which its comparison is looked for


@dataclass(frozen=True)
class Context:
    """Where a piece of SQL stands, which says what its bare names and placeholders mean."""

    world: World
    table: str | None = None
    tool: Tool | None = None
    gives: str | None = None  # the column of `table` whose value the SQL computes


def replace_choices(sql: str, context: Context, replacer: Replacer) -> str:
    """Return the SQL with each literal that may be a column's choice passed through `replacer`."""
    # With texts and comments blanked out, every bracket and word that is left is SQL's own.
    code = QUOTED_OR_COMMENT.sub(_blanked, sql)

    def replaced(found: re.Match[str]) -> str:
        text = unquoted(found[0])
        owners = _owners(code, found.start(), text, context) if found["text"] else None
        return literal(new) if owners and (new := replacer(text, owners)) != text else found[0]

    return QUOTED_OR_COMMENT.sub(replaced, sql)


def column_given_by(query: str, world: World) -> Place | None:
    """Return the first column that a query names, which is the one that a plain SELECT gives."""
    code = QUOTED_OR_COMMENT.sub(_blanked, query).replace('"', "")
    return _compared_with(f"({code}) =", code, Context(world))


def _blanked(found: re.Match[str]) -> str:
    if found["text"]:
        return f"'{'#' * (len(found[0]) - 2)}'"
    return " " * len(found[0]) if found["comment"] else found[0]


def _owners(code: str, position: int, text: str, context: Context) -> set[Place]:
    tables = context.world.tables
    offering = {(t.name, c.name) for t in tables.values() for c in t.columns.values() if text in c.choices}
    if not offering:
        return offering
    before = re.sub(r'["`\[\]]', "", code[:position])
    if place := _compared_with(before, code, context):
        return offering & {place}
    if context.table and context.gives:
        return offering & {(context.table, context.gives)}
    named = _SOURCE.findall(code.replace('"', "")) or [context.table]
    return {place for place in offering if place[0] in named}


def _compared_with(before: str, code: str, context: Context) -> Place | None:
    """Return the column on the other side of the comparison that ends `before`, if there is one."""
    start = max(0, len(before) - _REACH)
    if case := _WHEN.search(before, start):
        return _column(case[1], before, code, context)
    if not (comparison := _COMPARISON.search(before, start)):
        return None
    left = before[: comparison.start()].rstrip()
    if left.endswith(")"):  # A subquery or a function, which gives the first column that it names.
        inside = left[:-1]
        opening = _without_closed(inside).rfind("(")
        names = re.findall(_NAME, inside[opening + 1 :])
        return next(filter(None, (_column(name, inside, code, context) for name in names)), None)
    names = re.findall(rf"{_NAME}\Z", left[-200:])
    return _column(names[0], left, code, context) if names else None


def _column(name: str, before: str, code: str, context: Context) -> Place | None:
    if name.startswith(":"):
        argument = context.tool.arguments.get(name[1:]) if context.tool else None
        return context.table or "", (argument and argument.column) or ""
    owner, _, column = name.rpartition(".")
    found = (table for table in _tables(owner, before, code, context) if column in table.columns)
    return next(((table.name, column) for table in found), None)


def _tables(owner: str, before: str, code: str, context: Context) -> Iterator[Table]:
    """Yield the tables that a column written after `owner.` may be in, the nearest first."""
    if owner.startswith("$"):
        names = [context.world.user_table if owner == "$user" else context.table]
    elif owner:
        names = [*re.findall(rf"(\w+)\"?\s+(?:AS\s+)?{owner}\b(?!\.)", code, re.IGNORECASE), owner]
    else:
        names = [*reversed(_SOURCE.findall(_without_closed(before))), context.table, *_SOURCE.findall(code)]
    return (context.world.tables[name] for name in names if name in context.world.tables)


def _without_closed(code: str) -> str:
    """Blank out each pair of brackets with what it holds, leaving the queries that are still open."""
    count = 1
    while count:
        code, count = _CLOSED.subn(lambda found: " " * len(found[0]), code)
    return code
