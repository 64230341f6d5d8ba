"""Replace records' old ids and names with their new ones, all through a task."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from authoring.following_values import bare_numbers, half_names
from authoring.following_values.records import NewId, Record, given_values, is_identifier, searched, stands_for_id
from authoring.following_values.substitution import JUDGED, Substitution
from goldsmith_runtime.engine.definition import Reference, Table
from goldsmith_runtime.english import says, whole_words
from goldsmith_runtime.judging.rows import table_in
from goldsmith_runtime.judging.values import sql_value
from goldsmith_runtime.runs.sources import links_of, replaced
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.runs.toolbox import WorldTool
from goldsmith_runtime.task_file import marks
from goldsmith_runtime.task_file.spec import AnyRow, Condition, OneOf, SqlVerifier, Step, TaskSpec


class Pair(NamedTuple):
    """A record, and the one that has taken its place. They may be the same."""

    old: Record
    new: Record


class Shift(NamedTuple):
    """What one id has become."""

    world: str
    target: Reference
    old: object
    new: object
    is_new_row: bool


def new_row_shifts(was: Mapping[str, NewId], now: Mapping[str, NewId]) -> Iterator[Shift]:
    """Yield what each new row's id has become. That of a missing row becomes a mark, and the other way round."""
    for mark, old in was.items():
        new = now.get(mark)
        yield Shift((new or old).world, old.target, old.value, new.value if new else mark, True)
    for mark, new in now.items():
        yield Shift(new.world, new.target, mark, new.value, True)


class Renaming(Substitution):
    """Replaces the ids and names of records in a task.

    `told` is what the agent hears. A name or an id that it still hears is left in texts, unless it is `chosen`.
    A `doubtful` name is marked for the author to settle.
    """

    def __init__(
        self,
        stage: Stage,
        told: str,
        parameters: Mapping[str, str],
        chosen: list[Pair],
        found: list[Pair],
        new_rows: Iterable[Shift],
        doubtful: Collection[str] = (),
    ) -> None:
        self._stage, self._told, self._parameters = stage, told, Substitution(parameters)
        # An old record's id in an argument changes only through its link, or because the variant says so.
        shifts = [*new_rows, *_id_shifts(chosen)]
        self._in_arguments, self._chosen = _by_cell(shifts), chosen
        shifts += _id_shifts(found)
        self._in_cells = _by_cell(shifts)
        self._numbers: dict[str, list[Shift]] = defaultdict(list)
        for shift in shifts:
            if str(shift.old).isdecimal() and shift.world in stage.worlds:
                self._numbers[str(shift.old)].append(shift)
        words = self._words(shifts, chosen, found)
        words |= {name: marks.unsure([name, words[name]]) for name in doubtful if words.get(name, name) != name}
        self._half_names = {
            name: old
            for old, _ in (*chosen, *found)
            for part, name in old.names.items()
            if part != "title" and name not in parameters and words.get(name, name) != name
        }
        super().__init__(words | dict(parameters))
        self._pattern = re.compile(f"{marks.MARK.pattern}|{whole_words([*self._values, *self._numbers])}")

    def applied(self, task: TaskSpec) -> TaskSpec:
        """Rename in all that a run is graded by, and in the plan. Alternatives make their own rows, so they stay."""
        result = self.in_task(task, (*(key for key in JUDGED if key != "alternatives"), "plan"))
        for step, written in zip(result.gold, task.gold, strict=True):
            step.arguments = self._arguments(written)
        for row, old_row in zip(result.demands.rows, task.demands.rows, strict=True):
            if not (table := table_in(self._stage, row.world, row.table)):
                continue
            if not row.row.startswith("@") and len(parts := old_row.row.split(":")) == len(table.key):
                cells = zip(table.key, parts, strict=True)
                row.row = ":".join(str(self._cell(row.world, table, name, part)) for name, part in cells)
            for name, cell in row.cells.items():
                old = old_row.cells[name]
                if isinstance(cell, OneOf) and isinstance(old, OneOf):
                    cell.values = [self._cell(row.world, table, name, value) for value in old.values]
                elif isinstance(cell, AnyRow) and isinstance(old, AnyRow) and name in table.references:
                    cell.conditions = self._conditions(row.world, table.references[name].table, old.conditions)
        for write, old_write in zip(result.demands.allowed, task.demands.allowed, strict=True):
            write.conditions = self._conditions(write.world, write.table, old_write.conditions)
        for verifier, old_verifier in zip(result.verifiers, task.verifiers, strict=True):
            if isinstance(verifier, SqlVerifier) and isinstance(old_verifier, SqlVerifier):
                self._finish_query(verifier, old_verifier)
        return result

    def _words(self, shifts: list[Shift], chosen: list[Pair], found: list[Pair]) -> dict[str, str]:
        outcomes: dict[str, set[str]] = defaultdict(set)
        for shift in shifts:
            if not str(shift.old).isdecimal():
                outcomes[str(shift.old)].add(str(shift.new))
        for old, new in (*chosen, *found):
            for part in old.names.keys() & new.names.keys():
                if not old.names[part].isdecimal():
                    outcomes[old.names[part]].add(new.names[part])
        of_new_rows = {str(shift.old) for shift in shifts if shift.is_new_row}
        sure = of_new_rows | {str(word) for old, _ in chosen for word in (*old.names.values(), *old.ids.values())}
        words = {}
        for word, news in outcomes.items():
            if len(news) == 1 and (word in sure or not says(self._told, word)):
                words[word] = min(news)
            else:
                # Kept as itself, a full name also shields the first name inside it.
                words[word] = marks.unsure(sorted(news)) if word in of_new_rows else word
        lower = {old.lower(): new for old, new in words.items() if is_identifier(old) and old != new}
        return lower | words

    def _arguments(self, step: Step) -> dict[str, object]:
        entry = self._stage.toolbox.find(step.name, step.world)
        arguments: dict[str, object] = self._parameters.in_value(step.arguments)
        linked = [link.path for link in links_of(step)]
        chosen_words = {word for old, _ in self._chosen for word in (old.title, *old.ids.values())}
        for path, argument, value in given_values(entry.tool, step.arguments) if entry else ():
            is_linked = any(path[: len(link)] == link for link in linked)
            target = None if entry and stands_for_id(self._stage, entry.world, argument, value) else argument.references
            is_text = not (target or argument.choices) and isinstance(value, str) and not value.isdecimal()
            shift = self._in_arguments.get((entry.world, target, str(value))) if entry and target else None
            if shift and not (is_linked and shift.is_new_row):
                arguments = replaced(arguments, path, _like(value, shift.new))
            elif entry and target and (renamed := self._chosen_cell(entry.world, target, value)) is not None:
                arguments = replaced(arguments, path, renamed)
            elif is_text and (not is_linked or value in chosen_words):
                arguments = replaced(arguments, path, self.in_text(str(value)))
        return arguments | (self._names_looked_up(entry, step) if entry and not entry.tool.writes else {})

    def _chosen_cell(self, world: str, target: Reference, value: object) -> object:
        """Return the new value of an argument that refers to a chosen record by a cell other than its ids."""
        in_table = (pair for pair in self._chosen if (pair.old.world, pair.old.table.name) == (world, target.table))
        named = (new for old, new in in_table if target.column not in old.ids and old.row[target.column] == value)
        return next((new.row[target.column] for new in named), None)

    def _names_looked_up(self, entry: WorldTool, step: Step) -> dict[str, object]:
        """Return the new arguments of a lookup by first name and surname. The two change together, as one name."""
        names = {one.column or name: name for name, one in entry.tool.arguments.items() if name in step.arguments}
        for old, new in self._chosen:
            if (old.world, old.table.name) == (entry.world, entry.tool.table) and all(
                column in names and step.arguments[names[column]] == old.row[column] for column in old.table.title
            ):
                return {names[column]: new.row[column] for column in old.table.title}
        return {}

    def _cell(self, world: str | None, table: Table, name: str, value: object) -> object:
        target = table.references.get(name, Reference(table.name, name))
        if shift := self._in_cells.get((world or self._stage.first_world, target, str(value))):
            return _like(value, shift.new)
        is_plain = name in table.columns and (table.columns[name].choices or str(value).isdecimal())
        return (self._parameters if is_plain else self).in_value(value)

    def _conditions(self, world: str | None, name: str, conditions: list[Condition]) -> list[Condition]:
        if not (table := table_in(self._stage, world, name)):
            return conditions
        return [one.model_copy(update={"value": self._cell(world, table, one.column, one.value)}) for one in conditions]

    def _finish_query(self, verifier: SqlVerifier, old: SqlVerifier) -> None:
        if verifier.sentence and old.sentence:
            verifier.sentence.conditions = self._conditions(old.world, old.sentence.table, old.sentence.conditions)
        selected = bare_numbers.selected_column(old.query)
        if selected and (new := self._number_in(selected, str(old.expected))) is not None:
            verifier.expected = _like(old.expected, new)
        elif str(old.expected).isdecimal():
            is_text = isinstance(old.expected, str)
            verifier.expected = self._parameters.in_value(old.expected) if is_text else old.expected

    def _in_token(self, found: re.Match[str]) -> str:
        token = found[0]
        # SQLite reads a name in double quotes as text when no column has it, and published verifiers rely on that.
        if token.startswith('"') and is_identifier(text := token[1:-1]) and self._values.get(text, text) != text:
            return sql_value(self._values[text])
        number = token.strip("'")
        if number in self._numbers and (column := bare_numbers.compared_column(found)):
            if (new := self._number_in(column, number)) is not None:
                return sql_value(new if number == token else str(new))
            if number not in self._values:
                return token
        return super()._in_token(found)

    def _number_in(self, column: re.Match[str], number: str) -> object:
        """Return what a bare id has become, if this column of a query holds such ids."""
        news = {
            shift.new
            for shift in self._numbers.get(number, ())
            if bare_numbers.ids_held_by(column, self._stage.worlds[shift.world]) == shift.target
        }
        return marks.unsure(sorted(map(str, news))) if len(news) > 1 else next(iter(news), None)

    def _in_words(self, found: re.Match[str]) -> str:
        word = found[0]
        if word in self._half_names:
            return self._for_half_name(found)
        if word in self._numbers and word not in self._values and not bare_numbers.is_amount(found):
            return self._for_number(found)
        return self._values.get(word, word)

    def _for_half_name(self, found: re.Match[str]) -> str:
        word, person = found[0], self._half_names[found[0]]
        longer = half_names.name_ended_by(found) if word == person.names["last"] else None
        if half_names.starts_another_name(found) or (longer and self._is_someone(longer)):
            return word
        new = self._values[word]
        return marks.unsure([word, new]) if longer or half_names.may_be_a_word(found) else new

    def _is_someone(self, name: str) -> bool:
        stage = self._stage
        people = (one for key, world in stage.worlds.items() for one in searched(stage, key, world.user_table, name))
        return any(person.title == name for person in people)

    def _for_number(self, found: re.Match[str]) -> str:
        number, noun = found[0], bare_numbers.noun_before(found)
        named = [shift for shift in self._numbers[number] if noun in self._nouns(shift)]
        new_rows = [] if says(self._told, number) else [shift for shift in self._numbers[number] if shift.is_new_row]
        readings = list(dict.fromkeys(str(shift.new) for shift in named or new_rows))
        if len(readings) == 1 and bare_numbers.reads_as_id(found, follows_its_noun=bool(named)):
            return readings[0]
        if set(readings) <= {number}:
            return number
        # The mark of a missing row would turn into its id when the row came back, and this may be no id at all.
        return marks.unsure([number, *("another number" if marks.MARK.fullmatch(one) else one for one in readings)])

    def _nouns(self, shift: Shift) -> set[str]:
        table = table_in(self._stage, shift.world, shift.target.table)
        return {name.lower().split()[-1] for name in (table.label, table.plural) if name.strip()} if table else set()


def _id_shifts(pairs: Iterable[Pair]) -> Iterator[Shift]:
    for old, new in pairs:
        for name in old.ids.keys() & new.ids.keys():
            yield Shift(new.world, Reference(old.table.name, name), old.row[name], new.row[name], False)


def _by_cell(shifts: Iterable[Shift]) -> dict[tuple[str, Reference, str], Shift]:
    """Index the shifts by their old ids, leaving out an id that has become two different things."""
    grouped: dict[tuple[str, Reference, str], list[Shift]] = defaultdict(list)
    for shift in shifts:
        grouped[shift.world, shift.target, str(shift.old)].append(shift)
    return {cell: some[0] for cell, some in grouped.items() if len({shift.new for shift in some}) == 1}


def _like(old: object, new: object) -> object:
    """Return the new id, as text if the old one was a number written as text."""
    return str(new) if isinstance(old, str) and old.isdecimal() else new
