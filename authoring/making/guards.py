"""Guards as sentences: "refuse when the book's State is Out". One that no sentence can say stays SQL."""

import re
from dataclasses import dataclass

from authoring.making.names import in_sql
from authoring.spreadsheets.sheets import folded
from authoring.workbench.fields import argument_for, parse_value
from core.errors import UserError
from verification.spec import DEFAULT_CLOCK
from worlds.engine.definition import Column, Tool, World
from worlds.engine.sql import literal
from worlds.engine.tools.writing import ROWS_IN_REACH

OPERATORS = {
    "=": "is",
    "IS NOT": "is not",
    ">": "is more or later than",
    "<": "is less or earlier than",
    "IS NULL": "is empty",
    "IS NOT NULL": "is not empty",
}
NOW, ME = "now", "the acting user"
_ENDING = re.compile(r" (IS NULL|IS NOT NULL)| (=|IS NOT|>|<) ('(?:[^']|'')*'|-?[\d.]+|\$now|\$user\.\w+)")


@dataclass(frozen=True)
class Sentence:
    subject: str = ""  # as SQL
    operator: str = "="
    value: str = ""


def subjects_of(world: World, tool: Tool) -> dict[str, tuple[str, Column]]:
    """What a guard of this tool can look at, by its SQL: each with its label, and the column that gives its kind."""
    table, found = world.tables[tool.table], {}
    for row in ROWS_IN_REACH.get(tool.action, ()):
        when = {"old": " (before)", "new": " (after)"}[row] if tool.action == "update" else ""
        for name, column in table.columns.items():
            found[f"${row}.{name}"] = f"{column.label}{when}", column
        for name, target in table.references.items():
            rest = f"FROM {in_sql(target.table)} WHERE {in_sql(target.column)} = ${row}.{name}"
            for other in world.tables[target.table].columns.values():
                label = f"{table.columns[name].label}’s {other.label}{when}"
                found[f"(SELECT {in_sql(other.name)} {rest})"] = label, other
    for name, column in world.tables[world.user_table].columns.items():
        found[f"$user.{name}"] = f"Acting user’s {column.label}", column
    return {sql: subject for sql, subject in found.items() if not subject[1].secret}


def read_sentence(world: World, tool: Tool, sql: str) -> Sentence | None:
    for subject, (_, column) in subjects_of(world, tool).items():
        if sql.startswith(subject) and (found := _ENDING.fullmatch(sql, len(subject))):
            spelt = found[3] or ""
            words = {"$now": NOW} | ({"1": "yes", "0": "no"} if column.type == "boolean" else {})
            plain = ME if spelt.startswith("$user") else spelt[1:-1].replace("''", "'") if "'" in spelt else spelt
            sentence = Sentence(subject, found[1] or found[2], words.get(spelt, plain))
            try:
                return sentence if as_sql(world, tool, sentence) == sql else None
            except UserError:
                return None
    return None


def as_sql(world: World, tool: Tool, sentence: Sentence) -> str:
    subject = subjects_of(world, tool).get(sentence.subject)
    if subject is None or sentence.operator not in OPERATORS:
        raise UserError("Choose what the guard looks at.")
    if sentence.operator.endswith("NULL"):
        return f"{sentence.subject} {sentence.operator}"
    return f"{sentence.subject} {sentence.operator} {_value(world, *subject, sentence.value)}"


def _value(world: World, label: str, column: Column, text: str) -> str:
    if not text:
        raise UserError(f"Give the value that {label} is compared with.")
    if column.type == "instant" and text.lower() in (NOW, "today"):
        return "$now"
    if column.references and column.references.table == world.user_table and text.lower() == ME:
        return f"$user.{column.references.column}"
    return literal(typed_value(column, text, label))


def typed_value(column: Column, text: str, label: str) -> object:
    """What a person typed, as the column holds it."""
    if column.choices:
        fitting = [choice for choice in column.choices if folded(choice) == folded(text)]
        if text not in column.choices and len(fitting) != 1:
            raise UserError(f"{label} cannot be “{text[:60]}”. Its choices are {', '.join(column.choices)}.")
        return text if text in column.choices else fitting[0]
    if column.type == "boolean":
        text = {"yes": "true", "no": "false"}.get(text.lower(), text.lower())
    if column.type == "instant" and not text[:4].isdigit():  # "3 days ago" would be fixed to the day it was typed.
        raise UserError(f"{label} needs a date such as 2026-03-02, not “{text[:60]}”.")
    value = parse_value(argument_for(column), text, DEFAULT_CLOCK)
    return value[:10] if column.date_only else value
