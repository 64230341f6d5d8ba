"""Replace values throughout a task, as whole words."""

import re
from collections.abc import Mapping
from typing import Any

from goldsmith_runtime.engine.sql.tokens import tokeniser, unquoted
from goldsmith_runtime.english import whole_words
from goldsmith_runtime.task_file.spec import TaskSpec

SAID = ("request", "persona", "plan", "infeasible")
JUDGED = ("gold", "reply", "demands", "alternatives", "verifiers")

# These name parts of a task or a world. A value that happens to be spelt like one must leave it alone.
_STRUCTURE = {"id", "kind", "name", "world", "table", "column", "columns", "operator", "comparison", "category"}
_STRUCTURE |= {"operation", "sources", "unknowable", "required", "forbidden", "asks_before", "at_least"}
_STRUCTURE |= {"rests_on", "old_text"}
_SQL_TOKEN = tokeniser(r"[\w.]+")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?")


class Substitution:
    """Replaces all values at once, the longest first, so that two can swap places."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values
        self._pattern = re.compile(whole_words(values))

    def in_task(self, task: TaskSpec, keys: tuple[str, ...]) -> TaskSpec:
        data = task.to_json()
        changed = TaskSpec.model_validate(data | {key: self._in_part(key, data[key]) for key in keys if key in data})
        for verifier in changed.verifiers if "verifiers" in keys else ():
            verifier.name = self.in_text(verifier.name)
        return changed

    def in_text(self, text: str) -> str:
        return self._pattern.sub(self._in_words, text)

    def in_sql(self, query: str) -> str:
        """Replace values in a query's literals. Whatever the new value is, it stays one literal."""
        return _SQL_TOKEN.sub(self._in_token, query)

    def in_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.in_value(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.in_value(item) for item in value]
        if isinstance(value, str):
            return self.in_text(value)
        if isinstance(value, bool) or value is None or (new := self._values.get(str(value))) is None:
            return value
        number = _NUMBER.fullmatch(new)
        return new if number is None else float(new) if number[1] else int(new)

    def _in_words(self, found: re.Match[str]) -> str:
        return self._values[found[0]]

    def _in_token(self, found: re.Match[str]) -> str:
        token = found[0]
        if found["text"]:
            return _literal(self.in_text(unquoted(token)))
        if not _NUMBER.fullmatch(token) or (new := self._values.get(token)) is None:
            return token
        # After a minus, a bare negative number would begin a comment.
        return _literal(new) if not _NUMBER.fullmatch(new) else f"({new})" if new.startswith("-") else new

    def _in_part(self, key: str, part: Any) -> Any:
        if key in _STRUCTURE or (key == "row" and part.startswith("@")):
            return part
        if key == "expected" and isinstance(part, int):  # a count of rows
            return part
        if key == "query":
            return self.in_sql(part)
        if key == "cells":
            return {column: self._in_part("", demand) for column, demand in part.items()}
        if key in ("arguments", "facts", "value", "values", "expected"):
            return self.in_value(part)
        if isinstance(part, dict):
            return {name: self._in_part(name, item) for name, item in part.items()}
        return [self._in_part("", item) for item in part] if isinstance(part, list) else self.in_value(part)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
