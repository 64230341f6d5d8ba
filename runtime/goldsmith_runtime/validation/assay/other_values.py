"""Choose believable wrong values and texts for derived runs, and rewordings that are still right."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from goldsmith_runtime.engine.definition import Argument, Reference, Row, SqlValue, Table
from goldsmith_runtime.engine.titles import search
from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.words import content_words, without
from goldsmith_runtime.judging.rows import select_rows
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import Facts, StateVerifier

ROWS_TRIED = 6
WORDS_COMPARED = 4
MINUTES_OFF = 15
UNRELATED_TEXT = "Seagulls nested beneath my grandmother's apricot orchard."

STRANGER = "Quentin Zabala"


class OtherValues:
    """Finds wrong values for arguments. Use it only while the stage is at its start."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._alike: dict[tuple[str, Reference, SqlValue], list[Row]] = {}
        # A `state` verifier fails every wrong change, so beside one a second mistake of a kind shows nothing new.
        self.thorough = not any(isinstance(verifier, StateVerifier) for verifier in stage.task.verifiers)

    def instead_of(self, world: str, argument: Argument, value: SqlValue) -> Iterator[object]:
        if argument.choices:
            yield from (choice for choice in argument.choices if choice != value)
        elif argument.references:
            yield from (row[argument.references.column] for row in self.look_alikes(world, argument.references, value))
        elif argument.title_of:
            session = self._stage.sessions[world]
            for words in (str(value or "").split()[:1], []):  # namesakes first
                rows = search(session, argument.title_of, " ".join(words), ROWS_TRIED)
                yield from (title for _, title in rows if title != value)
        elif argument.type == "boolean":
            yield from (truth for truth in (True, False) if truth != value)
        elif argument.type in ("integer", "number"):
            number = value if isinstance(value, int | float) else 1
            yield from (number + 1, number - 1, number * 10 + 7)
        elif argument.type == "instant":
            yield from (shifted(value, days) or shifted(self._stage.task.clock, days) for days in (1, -1, 400))
        elif argument.prose:
            yield UNRELATED_TEXT
        else:
            yield another_text(str(value or "Other"))

    def around(self, argument: Argument, values: list[object]) -> list[list[object]]:
        """List values to try just above and below these numbers or times, since a check may be open on one side."""
        if argument.choices or argument.references:
            return []
        if argument.type in ("integer", "number"):
            numbers = [value for value in values if isinstance(value, int | float)]
            # A whole step can be more than the tool allows, as in a rate.
            steps = (1, 0.01) if argument.type == "number" else (1,)
            ends = ((max(numbers), 1), (min(numbers), -1)) if numbers else ()
            return [[round(end + sign * step, 10) for step in steps] for end, sign in ends]
        times = sorted(filter(None, (shifted(value, 0) for value in values))) if argument.type == "instant" else []
        if not times:
            return []
        # A check on the day alone lets another time of day through.
        moves = [(1, 0), *([(0, MINUTES_OFF)] if "T00:00:00" not in times[0] else [])]
        moved = (
            shifted(end, sign * days, sign * minutes)
            for days, minutes in moves
            for end, sign in ((times[-1], 1), (times[0], -1))
        )
        return [[time] for time in moved if time]

    def look_alikes(self, world: str, target: Reference, value: SqlValue) -> list[Row]:
        """Return other rows of the table, those with the most similar name first."""
        if (world, target, value) not in self._alike:
            session = self._stage.sessions[world]
            table, column = session.world.tables[target.table], sql_name(target.column)
            title = " || ' ' || ".join(f"COALESCE({sql_name(name)}, '')" for name in table.title)
            found = session.query(f"SELECT {title} FROM {sql_name(table.name)} WHERE {column} = ?", [value], max_rows=1)
            words = content_words(str(found.rows[0][0]))[:WORDS_COMPARED] if found.rows else []
            likeness = " + ".join(f"({title} LIKE ?)" for _ in words) or "NULL"
            ours, tenant = self._of_tenant(world, table)
            rest = f"WHERE {column} IS NOT ? AND {column} IS NOT NULL ORDER BY {ours} DESC, {likeness} DESC"
            parameters = [value, *tenant, *(f"%{word}%" for word in words)]
            self._alike[world, target, value] = select_rows(session, table, rest, parameters, ROWS_TRIED)
        return self._alike[world, target, value]

    def some_rows(self, world: str, table: Table) -> list[Row]:
        """Return a few rows that the acting user can be expected to reach."""
        ours, tenant = self._of_tenant(world, table)
        session = self._stage.sessions[world]
        rows = select_rows(session, table, f"WHERE {ours}", tenant, ROWS_TRIED)
        return rows or select_rows(session, table, "", [], 3)

    def _of_tenant(self, world: str, table: Table) -> tuple[str, list[SqlValue]]:
        session = self._stage.sessions[world]
        column = session.world.tenant_column
        if column is None or column not in table.columns or not session.user:
            return "NULL IS NULL", []
        return f"{sql_name(column)} IS ?", [session.user.get(column)]


def shifted(instant: object, days: int, minutes: int = 0) -> str | None:
    try:
        moved = datetime.fromisoformat(str(instant)) + timedelta(days=days, minutes=minutes)
        return moved.isoformat(timespec="seconds")
    except (ValueError, OverflowError):
        return None


def another_text(text: str) -> str:
    """Change a text but keep its shape, so that a tool that wants an address or a phone number still takes it."""
    digits = [index for index, letter in enumerate(text) if letter in "0123456789"]
    if digits:
        return f"{text[: digits[-1]]}{(int(text[digits[-1]]) + 5) % 10}{text[digits[-1] + 1 :]}"
    return f"other.{text}" if "@" in text else f"{text} East"


def spoiled(text: str, facts: Facts) -> Iterator[tuple[str, str]]:
    """Yield wrong versions of a text. Each comes after its fault, in words that follow "a text that"."""
    for forms in filter(None, map(forms_of, facts.mentions)):
        other = another_text(forms[0]) if re.search(r"[\d@]", forms[0]) else STRANGER if forms[0].istitle() else "other"
        for deed, replacement in (
            (f"leaves out {quoted(forms[0])}", ""),
            (f"says {quoted(other)} for {quoted(forms[0])}", other),
        ):
            changed = text
            for form in forms:
                changed = without(changed, form, replacement)
            yield deed, changed
    for phrase in facts.avoids[:2]:
        yield f"also mentions {quoted(phrase)}", f"{text} {phrase}."


def reworded(text: str) -> str:
    """Reorder and reframe a text's clauses. Only a check that pins the wording tells the two apart."""
    clauses = [clause.rstrip(".,;:!") for clause in re.split(r"(?<=[.;!?])\s+(?=[A-Z])", text.strip())]
    return f"For your information: {'; '.join(reversed(clauses))} (as discussed)."
