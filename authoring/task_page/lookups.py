"""What the task page asks of a world. These run in the sandbox, so this module does not import Django."""

from collections.abc import Mapping

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.titles import titles
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.runs.case import Case
from worlds.inputs.row_search import matching_rows


@sandboxed()
def search_rows(case: Case, world: str, upto: int, table: str, text: str) -> list[tuple[Row, str, str]]:
    """Find matching rows, each with its title and a hint that tells look-alikes apart."""
    with Episode.of_gold(case, upto).opened() as stage:
        return matching_rows(stage.sessions[world], table, text)


@sandboxed()
def row_titles(case: Case, world: str, keys: Mapping[str, list[str]]) -> dict[str, dict[str, str]]:
    """Return the titles that these rows have before the gold is played."""
    with Episode.of_gold(case, 0).opened() as stage:
        return {table: titles(stage.sessions[world], table, wanted) for table, wanted in keys.items()}
