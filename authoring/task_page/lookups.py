"""What the task page asks of a world. These run in the sandbox, so this module does not import Django."""

from collections.abc import Mapping

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.titles import titles
from goldsmith_runtime.runs.case import Case, open_case
from worlds.forms.row_search import matching_rows


@sandboxed()
def search_rows(case: Case, world: str, upto: int, table: str, text: str) -> list[tuple[Row, str, str]]:
    """Matching rows, each with its title and a hint that tells look-alikes apart."""
    with open_case(case, upto) as sessions:
        return matching_rows(sessions[world], table, text)


@sandboxed()
def row_titles(case: Case, world: str, keys: Mapping[str, list[str]]) -> dict[str, dict[str, str]]:
    """Before the gold."""
    with open_case(case, 0) as sessions:
        return {table: titles(sessions[world], table, wanted) for table, wanted in keys.items()}
