"""Writes and edits `schema.sql`. An edit touches one column's text, so that what a form cannot show is kept."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from goldsmith_runtime.engine.definition import Column, Reference, SqlValue, ValueType
from goldsmith_runtime.engine.sql import literal
from goldsmith_runtime.engine.sql.tokens import TEXT, statements, tokens, without_comments
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import sql_name

# What a form calls each kind of column, how the schema declares it, and how its values are read.
KINDS: dict[str, tuple[str, str, ValueType]] = {
    "text": ("Text", "TEXT", "text"),
    "prose": ("Free text", "TEXT", "text"),
    "integer": ("Whole number", "INTEGER", "integer"),
    "number": ("Number", "REAL", "number"),
    "boolean": ("Yes or no", "BOOLEAN", "boolean"),
    "date": ("Date", "DATE", "instant"),
    "instant": ("Date and time", "DATETIME", "instant"),
}

_NAME = r"""["`\[']?(\w+)["`\]']?"""
_TABLE = re.compile(rf"CREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?(?:main\.)?{_NAME}", re.I)
_INDEX = re.compile(rf"CREATE\s+(?:UNIQUE\s+)?INDEX\b.*?\bON\s+{_NAME}(.*)", re.I | re.S)
_CONSTRAINT = re.compile(r"(CONSTRAINT|PRIMARY|UNIQUE|CHECK|FOREIGN)\b", re.I)
_NAMED = r"(?:\bCONSTRAINT\s+\S+\s+)?"
_OPENING = re.compile(
    rf"{_NAME}(?:\s+(?!(?:CONSTRAINT|PRIMARY|NOT|NULL|UNIQUE|CHECK|DEFAULT|COLLATE|REFERENCES)\b)\w+)*(?:\s*\([\d\s,]*\))?",
    re.I,
)
_CLAUSES = {
    "required": rf"{_NAMED}(?<!IS\s)\bNOT\s+NULL\b",
    "default": rf"(?<!SET\s)\bDEFAULT\s*(?:{TEXT}|\((?:[^()]|\([^()]*\))*\)|[-+\w.]+)",
    "choices": rf"{_NAMED}\bCHECK\s*\(\s*(?:\S+\s+IS\s+NULL\s+OR\s+)?{_NAME}\s+IN\s*\((?:\s*{TEXT}\s*,?)+\)\s*\)",
    "references": rf"{_NAMED}(?:\bFOREIGN\s+KEY\s*\(\s*{_NAME}\s*\)\s*)?\bREFERENCES\s+[^\s(]+(?:\s*\([^)]*\))?"
    r"(?:\s+ON\s+\w+\s+(?:SET\s+|NO\s+)?\w+)*",
}


@dataclass(frozen=True)
class ColumnPlan:
    """A column as a form shows it."""

    name: str
    label: str
    kind: str = "text"
    required: bool = False
    default: SqlValue = None
    choices: tuple[str, ...] = ()
    references: Reference | None = None
    renamed: tuple[tuple[str, str], ...] = ()  # the choices that this edit renames, each with its new name
    irreversible: tuple[str, ...] = ()  # the choices that cannot be taken back

    @classmethod
    def of(cls, column: Column) -> "ColumnPlan":
        is_prose = column.type == "text" and column.compare == "prose"
        kind = "date" if column.date_only else "prose" if is_prose else column.type
        held = (column.required, column.default, column.choices, column.references)
        return cls(column.name, column.label, kind, *held, irreversible=column.irreversible)

    def clauses(self) -> dict[str, str]:
        target = self.references
        listed = ", ".join(map(literal, self.choices))
        return {
            "required": "NOT NULL" if self.required else "",
            "default": "" if self.default is None else f"DEFAULT {literal(self.default)}",
            "choices": f"CHECK ({sql_name(self.name)} IN ({listed}))" if listed else "",
            "references": f"REFERENCES {sql_name(target.table)} ({sql_name(target.column)})" if target else "",
        }

    def sql(self, *more: str) -> str:
        return " ".join(filter(None, [sql_name(self.name), KINDS[self.kind][1], *more, *self.clauses().values()]))


def table_sql(name: str, key: str, columns: Iterable[ColumnPlan]) -> str:
    parts = [column.sql("PRIMARY KEY") if column.name == key else column.sql() for column in columns]
    return f"CREATE TABLE {sql_name(name)} ({_listed(parts)});\n"


def with_table(schema: str, table: str) -> str:
    ended = all(without_comments(statement).rstrip().endswith(";") for _, statement in statements(schema))
    return schema.rstrip() + ("" if ended else "\n;") + f"\n\n{table}"


def without_table(schema: str, table: str) -> str:
    for start, statement in reversed(list(statements(schema))):
        if (found := _TABLE.match(statement) or _INDEX.match(statement)) and found[1].lower() == table.lower():
            schema = schema[:start] + schema[start + len(statement) :].lstrip()
    return schema


def with_column(schema: str, table: str, definition: str) -> str:
    before, parts, after = _split(schema, table)
    parts.insert(sum(not _CONSTRAINT.match(part) for part in parts), definition)
    return before + _listed(parts) + after


def without_column(schema: str, table: str, name: str) -> str:
    """Remove a column, with the constraints and indexes that name it."""
    named = re.compile(rf"\b{re.escape(name)}\b", re.I)

    def is_about_it(part: str) -> bool:
        if not _CONSTRAINT.match(part):
            return _name_of(part) == name
        return bool(named.search(re.split(r"(?i)\bREFERENCES\b", re.sub(TEXT, "", part))[0]))

    for start, statement in reversed(list(statements(schema))):
        if (found := _INDEX.match(statement)) and found[1].lower() == table.lower() and named.search(found[2]):
            schema = schema[:start] + schema[start + len(statement) :].lstrip()
    before, parts, after = _split(schema, table)
    return before + _listed(part for part in parts if not is_about_it(part)) + after


def with_changed_column(schema: str, table: str, old: ColumnPlan, new: ColumnPlan) -> str:
    changed = {name: clause for name, clause in new.clauses().items() if clause != old.clauses()[name]}
    retyped = KINDS[old.kind][1] != KINDS[new.kind][1]
    if not (changed or retyped):
        return schema
    before, parts, after = _split(schema, table)
    kept = []
    for part in parts:
        if _CONSTRAINT.match(part):
            said = (re.fullmatch(_CLAUSES[name], part, re.I) for name in changed.keys() & {"choices", "references"})
            if any(found and found[1] == old.name for found in said):
                continue
        elif _name_of(part) == old.name and (opening := _OPENING.match(part)):
            rest = part[opening.end() :]
            for name in changed:
                rest = re.sub(rf"\s*(?:{_CLAUSES[name]})|(?P<text>{TEXT})", r"\g<text>", rest, flags=re.I)
            head = f"{sql_name(new.name)} {KINDS[new.kind][1]}" if retyped else opening[0]
            part = " ".join(filter(None, [head + rest, *changed.values()]))
        kept.append(part)
    return before + _listed(kept) + after


def with_rewritten_rules(schema: str, rewrite: Callable[[str, str | None, str], str]) -> str:
    """Pass each index, constraint and column through `rewrite`, with its table and, for a column, its name."""
    for start, statement in reversed(list(statements(schema))):
        if index := _INDEX.match(statement):
            schema = schema[:start] + rewrite(index[1], None, statement) + schema[start + len(statement) :]
        elif table := _TABLE.match(statement):
            before, parts, after = _split(schema, table[1])
            written = [rewrite(table[1], None if _CONSTRAINT.match(part) else _name_of(part), part) for part in parts]
            schema = schema if written == parts else before + _listed(written) + after
    return schema


def _name_of(part: str) -> str | None:
    found = re.match(_NAME, part)
    return found[1] if found else None


def _listed(parts: Iterable[str]) -> str:
    return "\n    " + ",\n    ".join(parts) + "\n"


def _split(schema: str, table: str) -> tuple[str, list[str], str]:
    """Split a schema into the text up to a table's bracket, its columns and constraints, and the rest."""
    for start, statement in statements(schema):
        if (found := _TABLE.match(statement)) and found[1] == table:
            depth, cuts = 0, []
            for token in tokens(schema, start):
                depth += token[0] == "("
                if depth == 1 and token[0] in "(,)":
                    cuts.append(token.start())
                depth -= token[0] == ")"
                if cuts and not depth:
                    parts = [without_comments(schema[a + 1 : b]).strip() for a, b in pairwise(cuts)]
                    return schema[: cuts[0] + 1], parts, schema[cuts[-1] :]
    raise UserError(f"The form cannot follow how the table {table} is written. Change it in schema.sql.")
