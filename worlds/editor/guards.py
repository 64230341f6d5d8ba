"""Turns guards into sentences, such as "refuse when the book's State is Out", and back. Other guards stay SQL."""

import re
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Column, Reference, SqlValue, Tool, World
from goldsmith_runtime.engine.sql import literal
from goldsmith_runtime.engine.sql.tokens import TEXT, unquoted
from goldsmith_runtime.engine.tools.writing import ROWS_IN_REACH
from goldsmith_runtime.engine.wording import one_by_one
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from worlds.inputs.fields import argument_for, parse_value
from worlds.inputs.typed_values import as_compared, read_typed
from worlds.spreadsheets.sheets import squeezed

OPERATORS = {
    "=": "is",
    "IS NOT": "is not",
    ">": "is more or later than",
    "<": "is less or earlier than",
    "IS NULL": "is empty",
    "IS NOT NULL": "is not empty",
}
NOW, TODAY, ME = "now", "today", "the acting user"
_ENDING = re.compile(rf" (IS NULL|IS NOT NULL)| (=|IS NOT|>|<) ({TEXT}|-?[\d.]+|\$now|date\(\$now\)|\$user\.\w+)")
_ANOTHER_CLOCK = "2030-01-01T00:00:00"


@dataclass(frozen=True)
class Sentence:
    subject: str = ""  # as SQL
    operator: str = "="
    value: str = ""


def subjects_of(world: World, tool: Tool) -> dict[str, tuple[str, Column]]:
    """Return what a guard of this tool can look at, by its SQL: each with its label and the column of its kind."""
    table, found = world.tables[tool.table], {}
    for row in ROWS_IN_REACH.get(tool.action, ()):
        when = {"old": " (before)", "new": " (after)"}[row] if tool.action == "update" else ""
        for name, column in table.columns.items():
            found[f"${row}.{name}"] = f"{column.label}{when}", column
        for name, target in table.references.items():
            rest = f"FROM {sql_name(target.table)} WHERE {sql_name(target.column)} = ${row}.{name}"
            for other in world.tables[target.table].columns.values():
                label = f"{table.columns[name].label}’s {other.label}{when}"
                found[f"(SELECT {sql_name(other.name)} {rest})"] = label, other
    for name, column in world.tables[world.user_table].columns.items():
        found[f"$user.{name}"] = f"Acting user’s {column.label}", column
    return {sql: subject for sql, subject in found.items() if not subject[1].secret}


def read_sentence(world: World, tool: Tool, sql: str) -> Sentence | None:
    """Return the sentence that the SQL spells, if one does."""
    for subject, (_, column) in subjects_of(world, tool).items():
        for start in (subject, f"date({subject})", f"datetime({subject})"):
            if sql.startswith(start) and (found := _ENDING.fullmatch(sql, len(start))):
                sentence = Sentence(subject, found[1] or found[2], _in_words(column, found[3] or ""))
                try:
                    written = as_sql(world, tool, sentence)
                except UserError:
                    return None
                # Dates that are compared as they stand, with no date() or datetime(), still make a sentence.
                return sentence if written == sql or (column.type == "instant" and start == subject) else None
    return None


def as_sql(world: World, tool: Tool, sentence: Sentence) -> str:
    subject = subjects_of(world, tool).get(sentence.subject)
    if subject is None or sentence.operator not in OPERATORS:
        raise UserError("Choose what the guard looks at.")
    label, column = subject
    if sentence.operator.endswith("NULL"):
        return f"{sentence.subject} {sentence.operator}"
    if not sentence.value:
        raise UserError(f"Give the value that {label} is compared with.")
    if column.type == "instant":
        return _date_test(label, column, sentence)
    if column.references and column.references.table == world.user_table and sentence.value.lower() == ME:
        return f"{sentence.subject} {sentence.operator} $user.{column.references.column}"
    return f"{sentence.subject} {sentence.operator} {literal(typed_value(column, sentence.value, label))}"


def row_named_by(world: World, tool: Tool, sentence: Sentence) -> Reference | None:
    """Return where the sentence's value points, if it stands for a row of another table."""
    _, column = subjects_of(world, tool).get(sentence.subject, ("", None))
    if column is None or column.choices or sentence.operator.endswith("NULL") or sentence.value.lower() in ("", ME):
        return None
    return column.references


def typed_value(column: Column, text: str, label: str) -> SqlValue:
    """Return what a person typed as the column holds it."""
    if column.choices:
        fitting = [choice for choice in column.choices if squeezed(choice) == squeezed(text)]
        if text not in column.choices and len(fitting) != 1:
            raise UserError(f"{label} cannot be “{text[:60]}”. Its choices are {one_by_one(column.choices)}.")
        return text if text in column.choices else fitting[0]
    if column.type == "boolean":
        text = {"yes": "true", "no": "false"}.get(text.lower(), text.lower())
        return bool(parse_value(argument_for(column), text, DEFAULT_CLOCK))
    if column.type == "text":
        return text
    value: str | int | float = read_typed(label, column.type, text, DEFAULT_CLOCK)
    if value != read_typed(label, column.type, text, _ANOTHER_CLOCK):  # "3 days ago" would be fixed to one day.
        raise UserError(f"{label} needs a date such as 2026-03-02, not “{text[:60]}”.")
    return str(value)[:10] if column.date_only else value


def _date_test(label: str, column: Column, sentence: Sentence) -> str:
    """Compare days if either side has no time of day. As text, a bare date comes before every time of its own day."""
    if (word := sentence.value.lower()) in (NOW, TODAY):
        by_day = column.date_only or word == TODAY
        other = "date($now)" if by_day else "$now"
    else:
        value = as_compared(column, sentence.value, typed_value(column, sentence.value, label))
        by_day, other = " " not in value, literal(value)
    return f"{'date' if by_day else 'datetime'}({sentence.subject}) {sentence.operator} {other}"


def _in_words(column: Column, spelt: str) -> str:
    if spelt.startswith("'"):
        return unquoted(spelt)
    words = {"$now": TODAY if column.date_only else NOW, "date($now)": TODAY}
    words |= {"1": "yes", "0": "no"} if column.type == "boolean" else {}
    return ME if spelt.startswith("$user") else words.get(spelt, spelt)
