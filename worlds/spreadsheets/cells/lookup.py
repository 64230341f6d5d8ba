"""Finding the row that a name, a number or an email address stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from goldsmith_runtime.engine.definition import Reference, Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.wording import in_sentence
from worlds.spreadsheets.results import Option
from worlds.spreadsheets.sheets import MAX_CELLS, BadCell, in_quotes, squeezed

NAMING_COLUMNS = ("name", "title", "email", "user_name", "serial_number")
TELLING_COLUMNS = ("email", "serial_number", "active", "status", "state")
MAX_COMMAS = 5  # in one name of a list
MAX_HINTS = 20  # Each compares a name with every other.


class SessionLookup:
    """The rows of one or more sessions of the same world, in which names are looked up."""

    def __init__(self, session: Session, *others: Session) -> None:
        self.world = session.world
        self._sessions = (session, *others)

    def rows(self, table: str, columns: list[str]) -> Iterator[Row]:
        query = f"SELECT {', '.join(map(quoted, columns))} FROM {quoted(table)}"
        for session in self._sessions:
            yield from (dict(zip(columns, row, strict=True)) for row in session.query(query, max_rows=MAX_CELLS).rows)


class Names:
    """The rows that a reference can point at, by each of their names."""

    def __init__(self, lookup: SessionLookup, reference: Reference, *, follow: bool = True) -> None:
        self._lookup = lookup
        self._table = table = lookup.world.tables[reference.table]
        self._key = reference.column
        self._naming = _naming_columns(table)
        # As in the grid, a reference in a title stands for its row's title, and is followed one step only.
        self._followed = {
            column: Names(lookup, table.references[column], follow=False)
            for column in table.title
            if follow and column in table.references
        }
        self._by_key: dict[str, Row] = {}
        self._rows: dict[str, dict[object, Row]] = defaultdict(dict)
        self._tenants: dict[object, str] | None = None
        self._hints = 0
        pattern = table.columns[self._key].pattern
        self._well_formed = re.compile(_id_expression(pattern)) if pattern else None
        wanted = {self._key, lookup.world.tenant_column, *table.title, *self._naming, *TELLING_COLUMNS}
        self.add(lookup.rows(reference.table, [c.name for c in table.columns.values() if c.name in wanted]))

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if (key := row.get(self._key)) is None:
                continue
            self._by_key[str(key)] = self._by_key.get(str(key), {}) | row
            for name in (key, *self._names_of(row)):
                if name and (spelling := _spelling(str(name))):
                    self._rows[spelling][key] = row

    def find(self, text: str) -> dict[object, Row]:
        """Return the rows that the text could mean, by key. An id in the table's pattern needs no row yet."""
        if found := self._matches(text):
            return found
        raise BadCell(f"names no {in_sentence(self._table.label)}.{self._hint(text)}")

    def find_each(self, text: str) -> list[tuple[str, dict[object, Row]]]:
        """Return each name of a list with the rows that it could mean. Commas part the names, but may be in one."""
        found = []
        pieces: list[str] = []
        for piece in filter(None, map(str.strip, text.split(","))):
            pieces.append(piece)
            if rows := self._matches(name := ", ".join(pieces)):
                found.append((name, rows))
                pieces = []
            elif len(pieces) > MAX_COMMAS:
                break
        if pieces:
            unknown = f"{in_quotes(pieces[0])}, which names no {in_sentence(self._table.label)}"
            raise BadCell(f"holds {unknown}.{self._hint(pieces[0])}")
        return found

    def option(self, key: object, row: Row) -> Option:
        details, telling = [str(key), self._tenant_of(row)], self._referred(row, self._table.title[0]) | row
        for column in TELLING_COLUMNS:
            if (value := telling.get(column)) is not None:
                details.append(("" if value else "inactive") if column == "active" else str(value))
        return Option(str(key), f"{self._title(row) or 'No row yet'} ({', '.join(filter(None, details))})")

    def _matches(self, text: str) -> dict[object, Row]:
        if found := self._named(text):
            return found
        bracketed = re.search(r"[(<\[]([^()<>\[\]]+)[)>\]]$", text)  # "Noor Haddad (USER_003)"
        if bracketed and (found := self._named(bracketed[1].strip())):
            return self._agreeing(text[: bracketed.start()].strip(), found)
        title, _, key = text.rpartition(" ")  # "Noor Haddad USER_003", as copied from the grid
        if (row := self._by_key.get(key)) and _spelling(title) == _spelling(self._title(row)):
            return {row[self._key]: {}}
        return {}

    def _named(self, name: str) -> dict[object, Row]:
        if row := self._by_key.get(name):
            return {row[self._key]: row}
        if self._well_formed and self._well_formed.fullmatch(name):
            return {name: {}}
        return self._rows.get(_spelling(name), {})

    def _agreeing(self, name: str, bracketed: dict[object, Row]) -> dict[object, Row]:
        """Return the rows that both a name and the id in brackets after it mean, or all of them if they disagree."""
        if named := self._named(name):
            return {key: row for key, row in named.items() if key in bracketed} or named | bracketed
        # Part of the name will do, and so will a name for a row that is yet to come.
        words = _words(name)
        if fitting := {key: row for key, row in bracketed.items() if not row or self._goes_by(row, words)}:
            return fitting
        key, row = next(iter(bracketed.items()))
        raise BadCell(
            f"does not agree with itself: {key} is {in_quotes(self._title(row))}. Correct the name or the id."
        )

    def _goes_by(self, row: Row, words: set[str]) -> bool:
        known = _words(" ".join(str(name) for name in self._names_of(row) if name))
        return words <= known | {word[0] for word in known} or _words(self._title(row)) <= words

    def _names_of(self, row: Row) -> list[object]:
        parts, first = self._title_parts(row), self._table.title[0]
        names = [" ".join(parts), " ".join(reversed(parts)), *(row.get(column) for column in self._naming)]
        # A row that is named after another, as a profile is after its person, goes by all of that one's names.
        if namesake := self._referred(row, first):
            names += self._followed[first]._names_of(namesake)
        return names

    def _referred(self, row: Row, column: str) -> Row:
        return self._followed[column]._by_key.get(str(row.get(column)), {}) if column in self._followed else {}

    def _title(self, row: Row) -> str:
        return (" · " if self._followed else " ").join(self._title_parts(row))

    def _title_parts(self, row: Row) -> list[str]:
        return [
            self._followed[column]._title(other) if (other := self._referred(row, column)) else str(row[column])
            for column in self._table.title
            if row.get(column) is not None
        ]

    def _tenant_of(self, row: Row) -> str:
        world = self._lookup.world
        if not world.tenant_table or not world.tenant_column:
            return ""
        if self._tenants is None:
            table = world.tables[world.tenant_table]
            rows = self._lookup.rows(table.name, [table.key[0], table.title[0]])
            self._tenants = {tenant[table.key[0]]: str(tenant[table.title[0]]) for tenant in rows}
        return self._tenants.get(row.get(world.tenant_column), "")

    def _hint(self, text: str) -> str:
        self._hints += 1
        if self._hints > MAX_HINTS or len(self._rows) > 20_000:
            return ""
        close = get_close_matches(_spelling(text[:100]), self._rows, n=1, cutoff=0.8)
        if not close:
            return ""
        return f" Did you mean {in_quotes(self._title(next(iter(self._rows[close[0]].values()))))}?"


def _naming_columns(table: Table) -> list[str]:
    return [
        column.name
        for column in table.columns.values()
        if not column.secret
        and (
            column.pattern
            or column.name in NAMING_COLUMNS
            or (column.name,) in table.unique
            or (column.name in table.title and column.compare == "prose")
        )
    ]


def _spelling(name: str) -> str:
    # Addresses that differ by a dot are different people's, and "Pier 1-4" is not "Pier 14".
    return name.casefold() if "@" in name else squeezed(re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", name))


def _words(name: str) -> set[str]:
    return set(filter(None, map(squeezed, re.split(r"[\s,.·-]+", name))))


def _id_expression(pattern: str) -> str:
    before, width, after = re.split(r"\{:?0?(\d*)d?\}", pattern, maxsplit=1)
    return f"{re.escape(before)}[0-9]{{{width or 1},}}{re.escape(after)}"
