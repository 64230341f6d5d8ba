"""Describe writes and mismatches in sentences, with names in place of ids."""

from collections import Counter
from functools import partial

from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.english import capitalised, listed, quoted
from goldsmith_runtime.judging.cells import Binding, prose_fault
from goldsmith_runtime.judging.describe import describe_demand
from goldsmith_runtime.judging.expectation import Cell, Expectation, Write
from goldsmith_runtime.judging.matching import Mismatch
from goldsmith_runtime.judging.rows import RowNames, spoken_title
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import Exact, OneOf


class Explainer:
    """Describes one expectation. Make it just after that run is played, while its new rows exist and have names."""

    def __init__(self, stage: Stage, expectation: Expectation) -> None:
        self._stage, self._expectation = stage, expectation
        self._row_names = RowNames(stage.sessions)
        self._demands: dict[Cell, str] = {}
        self.titles = {w: title_of(stage.sessions[w.world], w.table, w.row) for w in expectation.writes}
        self._names = {write: self._name(write) for write in expectation.writes}
        repeated = Counter(self._names.values())
        for write in [w for w in expectation.writes if w.operation == "create" and repeated[self._names[w]] > 1]:
            self._names[write] += self._difference(write)

    def row(self, write: Write) -> str:
        """Name a write's row, as in "incident INC0000003" or "the new user “Noor Haddad”"."""
        return self._names[write]

    def _name(self, write: Write) -> str:
        title = self.titles[write]
        if write.operation != "create":
            return f"{write.table.noun} {spoken_title(write.table, write.row, title)}"
        # Another run may give the row another id.
        for generated in self._expectation.generated:
            title = title.replace(generated, "")
        title = title.strip(" ·:-")
        return f"the new {write.table.noun}{f' {quoted(title)}' if title else ''}"

    def _difference(self, write: Write) -> str:
        """Describe what tells a new row from others of the same name, such as a notification's recipient."""
        twins = [other for other in self._expectation.writes if other.table is write.table and other is not write]
        for name, cell in write.cells.items():
            is_plain = cell.after is not None and cell.column.compare != "prose"
            if is_plain and all(other.row[name] != cell.after for other in twins):
                return f" ({cell.column.label}: {self.value(write, cell, cell.after)})"
        return ""

    def cell(self, write: Write, cell: Cell) -> str:
        """Name a cell, as in "Impact on incident INC0000003"."""
        return f"{cell.column.label} on {self.row(write)}"

    def demand(self, write: Write, cell: Cell) -> str:
        if cell not in self._demands:
            self._demands[cell] = self._describe(write, cell)
        return self._demands[cell]

    def value(self, write: Write, cell: Cell, value: object) -> str:
        if keys := self._expectation.listed(write.world, cell.column, value):
            name = partial(self._row_names.listed_row, write.world, cell.column)
            return ", ".join(self.row(new[0]) if new else name(key) for key, new in keys.items())
        if quoting := self._expectation.quoting(write.world, cell.column, value):
            return quoted("".join(f"[{self.row(new[0])}]" if new else piece for piece, new in quoting))
        origin = self._expectation.origin(write.world, cell.column, value)
        return self.row(origin[0]) if origin else self._row_names.value(write.world, cell.column, value)

    def _describe(self, write: Write, cell: Cell) -> str:
        if isinstance(cell.demand, Exact | OneOf):
            return listed((self.value(write, cell, value) for value in cell.accepted), "or")
        return describe_demand(cell.column, cell.demand, cell.after, self._stage.worlds[write.world])

    def mismatch(self, mismatch: Mismatch, binding: Binding) -> str:
        write, cell, change = mismatch.write, mismatch.cell, mismatch.change
        if mismatch.sentence:
            return mismatch.sentence
        if write is None:
            return self._extra(mismatch)
        if cell is None or change is None or change.after is None:
            done = {"create": "added", "set": "changed", "delete": "deleted"}[write.operation]
            return f"{capitalised(self.row(write))} was not {done}."
        value = change.after[cell.column.name]
        if cell.wording:
            fault = prose_fault(self._expectation, write.world, cell, cell.wording, value, binding)
            return f"On {self.row(write)}, {cell.column.label} {fault}."
        actual = self._row_names.value(write.world, cell.column, value)
        return f"On {self.row(write)}, {cell.column.label} is {actual} and should be {self.demand(write, cell)}."

    def _extra(self, mismatch: Mismatch) -> str:
        assert mismatch.change is not None
        change = mismatch.change
        table = self._stage.worlds[mismatch.world].tables[change.table]
        name = self._row_names.row_name(mismatch.world, table, change.before or change.after or {})
        if change.operation == "set":
            labels = listed(table.columns[column].label for column in mismatch.columns)
            return f"The run changed {labels} on {name}, which the task does not allow."
        return f"The run {'added' if change.after else 'deleted'} {name}, which the task does not allow."
