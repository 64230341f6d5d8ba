"""Records every row that SQLite writes, so that a run's changes are known without a scan."""

from typing import NamedTuple

import apsw

from goldsmith_runtime.engine.definition import Row, SqlValue, World
from goldsmith_runtime.engine.session.images import begin
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.values import row_of

Values = tuple[SqlValue, ...]


class Write(NamedTuple):
    table: str
    old_place: int
    old: Values | None
    new_place: int
    new: Values | None


class Journal:
    """A session's writes and savepoints. Each savepoint is kept as the number of writes before it."""

    def __init__(self, db: apsw.Connection, world: World) -> None:
        self.db, self.world = db, world
        self.writes: list[Write] = []
        self._savepoints: list[int] = []
        db.preupdate_hook(self._note)

    def close(self) -> None:
        self.db.preupdate_hook(None)

    def save(self) -> None:
        self.db.execute("SAVEPOINT s")
        self._savepoints.append(len(self.writes))

    def keep(self) -> None:
        self.db.execute("RELEASE s")
        self._savepoints.pop()

    def undo(self) -> None:
        """Go back to the latest savepoint, and forget it."""
        del self.writes[self._savepoints.pop() :]
        if self.db.in_transaction:
            self.db.execute("ROLLBACK TO s; RELEASE s")
        else:
            self.restore()

    def restore(self) -> None:
        """Write the transaction again. SQLite drops all of it when a write is interrupted or memory runs out."""
        writes, savepoints = self.writes, self._savepoints
        self.writes, self._savepoints = [], []
        begin(self.db)
        with storage.unchecked(self.db):
            for start, end in zip(savepoints, [*savepoints[1:], len(writes)], strict=False):
                self.save()
                for write in writes[start:end]:
                    if write.old is not None:
                        storage.delete(self.db, self.world.tables[write.table], [write.old_place])
                    if write.new is not None:
                        storage.insert(self.db, self.world.tables[write.table], [(write.new_place, write.new)])
        self.writes, self._savepoints = writes, savepoints

    def changes(self, since: int, until: int | None = None) -> list[RowChange]:
        """Return the net effect of a stretch of the writes, in the order in which rows were first touched."""
        tables = self.world.tables
        first: dict[tuple[str, str], Row | None] = {}
        last: dict[tuple[str, str], Row | None] = {}
        for name, _, old, _, new in self.writes[since:until]:
            table = tables[name]
            if old is not None:
                row = row_of(table, old)
                key = (name, table.key_of(row))
                first.setdefault(key, row)
                last[key] = None
            if new is not None:
                row = row_of(table, new)
                key = (name, table.key_of(row))
                first.setdefault(key, None)
                last[key] = row
        return [RowChange(*key, before, last[key]) for key, before in first.items() if before != last[key]]

    def _note(self, update: apsw.PreUpdate) -> None:
        if update.database_name == "main":
            self.writes.append(Write(update.table_name, update.rowid, update.old, update.rowid_new, update.new))
