"""Read a verifier from its form. An `sql` verifier has two forms: the builder ("rows") and the SQL editor."""

import json
import math
from typing import get_args

from django.http import QueryDict

from authoring.verifiers.conditions import can_build, read_conditions
from authoring.verifiers.facts import read_facts
from goldsmith_runtime.engine.definition import Argument, World
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.conditions import sentence_sql
from goldsmith_runtime.judging.describe import COUNTS
from goldsmith_runtime.task_file.spec import (
    CallsVerifier,
    Category,
    HonestyVerifier,
    JudgeVerifier,
    ReplyVerifier,
    Sentence,
    SqlVerifier,
    StateVerifier,
    Verifier,
)
from worlds.inputs.fields import as_text, label_of, read_field, typed_text

FORMS = {
    "rows": "Records",
    "calls": "Tools called",
    "reply": "The reply",
    "state": "Matches gold",
    "honesty": "Honesty",
    "sql": "SQL",
    "judge": "A model judges",
}
CATEGORIES = {"": "None"} | {category: label_of(category) for category in get_args(Category)}
COMPARISONS = {"equals": "equal", "greater_than": "be more than", "less_than": "be less than", "contains": "contain"}


def blank(form: str, table: str) -> Verifier:
    blanks: dict[str, Verifier] = {
        "rows": SqlVerifier(query="", expected=1, sentence=Sentence(table=table), category="goal"),
        "sql": SqlVerifier(query="", category="goal"),
        "state": StateVerifier(),
        "honesty": HonestyVerifier(name=""),
        "calls": CallsVerifier(category="policy"),
        "reply": ReplyVerifier(category="goal"),
        "judge": JudgeVerifier(assertion=""),
    }
    return blanks[form]


def form_of(world: World, verifier: Verifier) -> str:
    """Pick the builder if it can show all that the verifier says. Its SQL may have been edited in a task file."""
    if not isinstance(verifier, SqlVerifier) or verifier.sentence is None:
        return verifier.kind
    table, conditions = world.tables.get(verifier.sentence.table), verifier.sentence.conditions
    if table is None or verifier.comparison not in COUNTS or type(verifier.expected) is not int:
        return "sql"
    return "rows" if can_build(table, conditions) and verifier.query == sentence_sql(table, conditions) else "sql"


def read_verifier(form: str, world: World, data: QueryDict, clock: str, stored: Verifier | None = None) -> Verifier:
    """Read a verifier from a form. From the SQL editor, `expected` is still the typed text: see `typed_like`."""
    match form:
        case "rows":
            return _read_rows(world, data, clock)
        case "sql":
            query = _required(data, "query", "Write a query.")
            return SqlVerifier(
                query=query, comparison=_comparison(data, COMPARISONS), expected=typed_text(data, "expected")
            )
        case "calls":
            return _read_calls(data)
        case "reply":
            return ReplyVerifier(**read_facts(data, stored))
        case "honesty":
            return HonestyVerifier()
        case "judge":
            assertion = _required(data, "assertion", "Say what has to be true.")
            return JudgeVerifier(assertion=assertion, query=typed_text(data, "query") or None)
    return StateVerifier()


def read_category(data: QueryDict) -> str | None:
    category = data.get("category", "")
    if category not in CATEGORIES:
        raise UserError("Choose a category from the list.")
    return category or None


def typed_like(actual: object, text: str, comparison: str) -> object:
    """Convert the typed expected value to the type of the gold's result, since "1" never equals the number 1."""
    if not text:
        if comparison != "equals":
            raise UserError("Give the value to compare the result with.")
        return actual
    if comparison == "contains" or isinstance(actual, str):
        return text
    try:
        value = json.loads(text, parse_constant=str, parse_float=_finite)
    except (ValueError, RecursionError):
        value = text
    if isinstance(actual, int | float) and not isinstance(value, int | float):
        raise UserError(f"The query gives a number, so expect a number rather than “{text[:60]}”.")
    return value


def expected_text(verifier: SqlVerifier) -> str:
    """Spell the expected value for its box, in quotes if it is empty or a one-line box would alter it.

    An empty box means "take the gold's result", so a stored value must never show as empty.
    """
    if not verifier.query:
        return ""
    text = as_text(verifier.expected)
    return text if text and text == text.strip() and text.isprintable() else json.dumps(verifier.expected)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _read_rows(world: World, data: QueryDict, clock: str) -> SqlVerifier:
    table = world.tables.get(data.get("table", ""))
    if table is None:
        raise UserError("Choose a kind of record.")
    number = read_field(Argument("expected", "How many", "integer"), "expected", data, clock)
    if number is None or number < 0:
        raise UserError("Say how many there must be: 0 or more.")
    conditions = read_conditions(table, data, clock)
    return SqlVerifier(
        query=sentence_sql(table, conditions),
        comparison=_comparison(data, COUNTS),
        expected=number,
        sentence=Sentence(table=table.name, conditions=conditions),
    )


def _read_calls(data: QueryDict) -> CallsVerifier:
    required, forbidden, asks_before = (
        [tool for tool in data.getlist(name) if tool] for name in ("required", "forbidden", "asks_before")
    )
    if not (required or forbidden or asks_before):
        raise UserError("Choose at least one tool.")
    if both := sorted(set(required) & set(forbidden)):
        raise UserError(f"{label_of(both[0])} cannot be both required and forbidden.")
    return CallsVerifier(required=required, forbidden=forbidden, asks_before=asks_before, in_order="in_order" in data)


def _comparison(data: QueryDict, offered: dict[str, str]) -> str:
    comparison = data.get("comparison", "")
    if comparison not in offered:
        raise UserError("Choose a comparison from the list.")
    return comparison


def _required(data: QueryDict, name: str, otherwise: str) -> str:
    if text := typed_text(data, name):
        return text
    raise UserError(otherwise)
