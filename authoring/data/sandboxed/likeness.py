"""Tells a value that has only got another name, such as the id of a new row, from one that has changed."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from authoring.following_values.records import Survey
from goldsmith_runtime.engine.definition import Table, World
from goldsmith_runtime.english import whole_words

Renames = Mapping[tuple[str, str], Mapping[str, str]]  # by table and column, each choice's new name by its old one
Old = TypeVar("Old")


class Likeness:
    def __init__(
        self,
        worlds: Mapping[str, World],
        was: Survey,
        now: Survey,
        moved: str,
        ids: Mapping[str, str],
        renames: Renames,
    ) -> None:
        # By world, table and column. With no table, it is for a field of that name in an answer.
        self._cells: dict[tuple[str, str, str], dict[object, object]] = defaultdict(dict)
        self._ids: dict[str, dict[str | int, str]] = defaultdict(dict, {moved: dict(ids.items())})
        self._words: dict[str, set[str]] = defaultdict(set, {old: {new} for old, new in ids.items()})
        for (name, column), choices in renames.items():
            self._add(moved, [(name, column)], choices)
        for mark in was.made.keys() & now.made.keys():
            (world, target, old), new = was.made[mark], now.made[mark].value
            if isinstance(old, str):
                self._ids[world][old] = new
            holders = [(table.name, column) for table, column in worlds[world].referrers[target.table]]
            self._add(world, [(target.table, target.column), *holders], {old: new})
        self._pattern = re.compile(f"({whole_words(self._words)})")

    def now(self, world: str, name: str, value: object, table: Table | None = None) -> object:
        """Return the name that a value of this column or field has now."""
        if not isinstance(value, str | int):
            return value
        return self._cells[world, table.name if table else "", name].get(value, self._ids[world].get(value, value))

    def is_same(self, world: str, name: str, old: object, new: object, table: Table | None = None) -> bool:
        if new in (old, self.now(world, name, old, table)):
            return True
        if not (isinstance(old, str) and isinstance(new, str)) or (table and table.columns[name].choices):
            return False
        # A text may quote a new row's number, as a notification does.
        parts = self._pattern.split(old)
        either = ["|".join(map(re.escape, {part, *self._words.get(part, ())})) for part in parts]
        return len(parts) > 1 and re.fullmatch("".join(f"(?:{part})" for part in either), new) is not None

    def _add(self, world: str, places: list[tuple[str, str]], names: Mapping[Old, object]) -> None:
        for table, column in places:
            self._cells[world, table, column].update(names.items())
            self._cells[world, "", column].update(names.items())
        for old, new in names.items():
            self._words[str(old)].add(str(new))
