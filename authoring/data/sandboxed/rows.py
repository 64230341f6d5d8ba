"""Adding, copying and editing one row."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from authoring.data.sandboxed import layout
from authoring.data.sandboxed.editor import Edited, Editor, edit, is_automatic
from authoring.data.sandboxed.grid import SAMPLE_ROWS
from authoring.data.sandboxed.reading import Titles, existing, open_seed, open_whole, titles_around, without_secrets
from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import title_of


@dataclass(frozen=True)
class Blank:
    """What the form for a new row starts with."""

    columns: list[str]  # the most useful first
    values: Row
    titles: Titles


@dataclass(frozen=True)
class Versions:
    now: Row
    in_seed: Row | None
    titles: Titles


@sandboxed()
def add_row(start: Start, name: str, values: Row) -> Edited[tuple[str, str]]:
    """Add a row. The result is its key and its title."""

    def add(editor: Editor) -> tuple[str, str]:
        table = editor.world.tables[name]
        row = editor.create(table, values)
        return table.key_of(row), title_of(editor.session, table, row)

    return edit(start, add)


@sandboxed()
def set_cells(start: Start, name: str, key: str, values: Row) -> Edited[None]:
    return edit(start, lambda editor: editor.update(editor.world.tables[name], key, values))


@sandboxed()
def versions_of(start: Start, name: str, key: str) -> Versions:
    with open_seed(start) as seed:
        table, in_seed = seed.world.tables[name], seed.row(name, key)
    with open_whole(start) as session:
        now = existing(session, table, key)
        titles = titles_around(session, [(table, row) for row in (in_seed, now) if row])
    return Versions(without_secrets(table, now), in_seed and without_secrets(table, in_seed), titles)


@sandboxed()
def blank_row(start: Start, name: str, like: str | None) -> Blank:
    """Fill the form for a new row with the defaults, or with the row `like`, varied where rows must differ."""
    with open_whole(start) as session:
        table = session.world.tables[name]
        sample = session.rows(name, limit=SAMPLE_ROWS)
        columns = [*filter(None, [layout.id_column(table)]), *layout.by_use(session.world, table, sample)]
        asked = [column for column in columns if not is_automatic(table, column)]
        values = {column.name: column.default for column in asked}
        titles: Titles = {}
        if like is not None:
            original = existing(session, table, like)
            titles = titles_around(session, [(table, original)])
            values = {name: original[name] for name in values if not layout.is_bookkeeping(table, table.columns[name])}
            for column in distinctive(table, sample):
                if values.get(column):
                    values[column] = varied(original[column], is_taken_in(session, table, column))
        return Blank([column.name for column in asked], values, titles)


def distinctive(table: Table, sample: list[Row]) -> list[str]:
    """List the text columns in which no two rows agree: by rule, or nearly always, as with emails."""
    found = []
    for name, column in table.columns.items():
        if column.type != "text" or column.references or column.choices or is_automatic(table, column):
            continue
        texts = [row[name] for row in sample if row[name]]
        is_code = (
            len(set(texts)) >= 0.9 * len(texts) and all(_is_code(text) for text in texts) and name not in table.title
        )
        if (name,) in (table.key, *table.unique) or (texts and is_code and column.compare != "prose"):
            found.append(name)
    return found


def is_taken_in(session: Session, table: Table, column: str) -> Callable[[str], bool]:
    return lambda text: bool(session.rows(table.name, f"{quoted(column)} = ?", (text,), 1))


def varied(text: str, is_taken: Callable[[str], bool]) -> str:
    """Return the nearest free text: SN-0418 gives SN-0419, and ada@example.com gives ada2@example.com."""
    name, at, domain = text.partition("@")
    digits = re.search(r"[0-9]{0,15}\Z", name)
    stem, number = (name[: digits.start()], digits[0]) if digits else (name, "")
    stem += " " if " " in name and not number else ""
    candidates = (f"{stem}{following:0{len(number)}}{at}{domain}" for following in count(int(number or 1) + 1))
    return next(candidate for candidate in candidates if not is_taken(candidate))


def _is_code(text: str) -> bool:
    """Say whether a text looks like a code, an email or a phone number, and not like a city that rows may share."""
    return bool(re.fullmatch(r"(?=.*[\d@._])\S{5,}|[+(\d][\d ()-]{6,}", text))
