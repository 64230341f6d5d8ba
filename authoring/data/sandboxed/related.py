"""The rows that refer to a row."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.titles import listed_keys, title_of

EXAMPLES = 5


@dataclass(frozen=True)
class Referrers:
    """The rows that refer to a row through one column."""

    table: str
    column: str
    value: object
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


def lists_with(session: Session, table: Table, row: Row) -> list[Referrers]:
    found = []
    for other, column, rows in listers_of(session, table, row):
        titles = {other.key_of(example): title_of(session, other, example) for example in rows[:EXAMPLES]}
        found.append(Referrers(other.name, column, table.key_of(row), len(rows), titles))
    return found


def listers_of(session: Session, table: Table, row: Row) -> Iterator[tuple[Table, str, list[Row]]]:
    """Yield each column in which some rows list this one, as a group does its members, with those rows."""
    key = table.key_of(row)
    spellings = (key, json.dumps(key)[1:-1], json.dumps(key, ensure_ascii=False)[1:-1])  # JSON may escape it.
    for other in session.world.tables.values():
        for name, column in other.columns.items():
            names_it = " OR ".join(f"instr({quoted(name)}, ?)" for _ in spellings)
            holding = session.rows(other.name, f"({names_it})", spellings) if column.lists == table.name else []
            if rows := [one for one in holding if key in listed_keys(column, one[name])]:
                yield other, name, rows


def as_list(table: Table, keys: Iterable[str]) -> str:
    """Spell the keys of a table's rows as a cell that lists them does."""
    is_number = len(table.key) == 1 and table.columns[table.key[0]].type == "integer"
    spelt = [int(key) if is_number and key.isdecimal() else key for key in dict.fromkeys(keys)]
    return json.dumps(spelt, ensure_ascii=False)
