"""Find the people and records that a text names."""

from collections.abc import Iterator
from string import digits

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.judging.prose.words import COMMON_WORDS
from goldsmith_runtime.judging.rows import select_rows
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.phrases import tokens

MAX_PEOPLE = 200
MAX_RECORDS = 20


class Directory:
    def __init__(self, sessions: dict[str, Session]) -> None:
        self._sessions = sessions

    def people_near(self, text: str) -> list[tuple[str, str]]:
        """List the key and the name of each user who shares a part of their name with the text."""
        return [person for session in self._sessions.values() for person in _people_near(session, text)]

    def personal_details(self, text: str) -> Iterator[dict[str, str]]:
        """Yield the free-text cells, by label, of each person whom the text names, and of their profile."""
        for session in self._sessions.values():
            users = session.world.tables[session.world.user_table]
            for key, name in _people_near(session, text):
                if name in text:
                    details = _written(users, session.row(users.name, key) or {})
                    for table in session.world.tables.values():
                        owner = table.columns[table.title[0]] if len(table.title) == 1 else None
                        if owner and owner.references and owner.references.table == users.name:
                            for row in select_rows(session, table, f"WHERE {sql_name(owner.name)} = ?", [key], 1):
                                details |= _written(table, row)
                    yield details

    def records_in(self, text: str) -> list[str]:
        """List the records' names of several words, such as a group's, that the text spells out, longest first."""
        names = set()
        for session in self._sessions.values():
            selects = [
                f"SELECT {name} FROM {sql_name(table.name)} WHERE instr(?1, {name}) AND instr({name}, ' ')"
                for table in session.world.tables.values()
                if table.name != session.world.user_table
                for column in (table.columns[title] for title in table.title)
                if column.type == "text" and column.compare == "exact" and not (column.pattern or column.references)
                if not column.choices and (name := sql_name(column.name))
            ]
            if selects:
                names |= {row[0] for row in session.query(" UNION ".join(selects), [text], max_rows=MAX_RECORDS).rows}
        return sorted(names, key=lambda name: (-len(name), name))

    def other_ids(self, code: str) -> list[str]:
        """Return all the ids of the record that has this one, if it has several, such as a key and a number."""
        for session in self._sessions.values():
            for table in session.world.tables.values():
                ids = [column for column in table.columns.values() if column.pattern]
                if len(ids) > 1 and any(code.startswith((column.pattern or "")[:2]) for column in ids):
                    tests = " OR ".join(f"{sql_name(column.name)} = ?1" for column in ids)
                    for row in select_rows(session, table, f"WHERE {tests}", [code], 1):
                        return [str(row[column.name]) for column in ids if row[column.name]]
        return []

    def is_record_number(self, code: str) -> bool:
        """Say whether an id is of the kind that people know a record by, as they do a ticket by its number."""
        tables = (table for session in self._sessions.values() for table in session.world.tables.values())
        patterns = (table.columns[table.title[0]].pattern for table in tables if table.title)
        return any(pattern.partition("{")[0] == code.rstrip(digits) for pattern in patterns if pattern)


def _people_near(session: Session, text: str) -> list[tuple[str, str]]:
    words = {word for word in tokens(text) if word[0].isupper() and word.casefold() not in COMMON_WORDS}
    if not words:
        return []
    table = session.world.tables[session.world.user_table]
    parts = [sql_name(name) for name in table.title]
    # A world keeps a name in two columns or in one.
    parts += [f"substr({name}, 1, instr({name}, ' ') - 1)" for name in parts if len(table.title) == 1]
    tests = " OR ".join(f"instr(?1, ' ' || {part} || ' ')" for part in parts)
    rows = select_rows(session, table, f"WHERE {tests}", [f" {' '.join(words)} {text} "], MAX_PEOPLE)
    return [(table.key_of(row), " ".join(str(row[name]) for name in table.title if row[name])) for row in rows]


def _written(table: Table, row: Row) -> dict[str, str]:
    return {
        column.label: str(row[name])
        for name, column in table.columns.items()
        if row.get(name) is not None and name not in table.key
        if not (column.secret or column.references or column.choices or column.pattern or column.stamp)
    }
