"""The rows that refer to a row."""

from dataclasses import dataclass
from typing import Any

from worlds.engine.definition import Row, Table
from worlds.engine.session import Session
from worlds.engine.sql import quoted
from worlds.engine.titles import title_of

EXAMPLES = 5


@dataclass(frozen=True)
class Referrers:
    """Those that do so through one column."""

    table: str
    column: str
    value: Any
    count: int
    examples: dict[str, str]  # titles by key


def referrers_of(session: Session, table: Table, row: Row) -> list[Referrers]:
    found = []
    for other, column in session.world.referrers[table.name]:
        value = row[other.references[column].column]
        condition = f"{quoted(column)} = ?"
        if count := session.db.execute(f"SELECT count(*) FROM {quoted(other.name)} WHERE {condition}", [value]).get:
            examples = session.rows(other.name, condition, (value,), EXAMPLES)
            titles = {other.key_of(example): title_of(session, other, example) for example in examples}
            found.append(Referrers(other.name, column, value, count, titles))
    return found
