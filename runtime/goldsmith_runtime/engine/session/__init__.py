"""A world in play: calls, queries, changes and branches."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

import apsw

from goldsmith_runtime.engine.definition import CallContext, Json, Refusal, Row, SqlValue, Tool
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.session.images import Image, Source, borrow
from goldsmith_runtime.engine.session.journal import Journal
from goldsmith_runtime.engine.session.opening import prepare
from goldsmith_runtime.engine.sql import guard, queries
from goldsmith_runtime.engine.sql.queries import Parameters, QueryTimeout
from goldsmith_runtime.engine.state import Answer, QueryResult, RowChange, Start
from goldsmith_runtime.engine.tables import audit_trail, storage
from goldsmith_runtime.engine.tables.changes import view_lines
from goldsmith_runtime.engine.tables.integrity import broken_constraint, broken_reference
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.engine.world_files.schema import CHANGES_VIEW

CALL_SECONDS = 5.0
_TICK = timedelta(seconds=1)


@contextmanager
def open_session(start: Start) -> Iterator["Session"]:
    """Open a session, and undo it afterwards. Bad changes and dangling references are listed in its `problems`."""
    world = load_world(start.world_file)
    tenants = frozenset(start.tenants) if start.tenants is not None and world.tenant_table else None
    with borrow(Source(start.world_file, start.seed_file, tenants)) as image:
        journal = Journal(image.guard.db, world)
        journal.save()
        try:
            yield Session(start, image, journal)
        finally:
            journal.undo()
            journal.close()


def start_rows(start: Start) -> dict[str, list[Row]]:
    """Return the rows that a run begins with: after the task's changes, and narrowed to its tenants."""
    with open_session(start) as session:
        return {name: session.rows(name) for name in session.world.tables}


class Session:
    def __init__(self, start: Start, image: Image, journal: Journal) -> None:
        self.world = journal.world
        self.db = journal.db  # for Goldsmith's own SQL, never a user's. Write only inside a branch
        self._start, self._guard, self._journal = start, image.guard, journal
        # Worlds have no time zones: the clock is the time as written.
        self._clock = image.guard.clock
        self._clock.now = datetime.fromisoformat(start.clock).replace(tzinfo=None, microsecond=0)
        self.problems = prepare(image, journal, start)
        self.user = self._find_user()
        self._run_began = self._call_began = len(journal.writes)
        self._masked = replace(guard.QUERY, hidden=self.world.secrets)
        self._view_is_for: guard.Rights | None = None  # None while `run_changes` is out of date
        self._too_slow = set(guard.stuck)
        self._logged = frozenset[str]()  # the keys of the audit entries that calls have written

    @property
    def now(self) -> str:
        return self._clock.now.isoformat(" ")

    def act_as(self, user: str | None, now: datetime) -> None:
        """Change the acting user and the time, for a server where each request names its own."""
        self._start = replace(self._start, user=user)
        self.user, self._clock.now = self._find_user(), now

    def call(self, name: str, arguments: Mapping[str, object]) -> Answer:
        """Call a tool in one transaction. A refused call changes nothing, not even the clock."""
        self._call_began = len(self._journal.writes)
        tool = self.world.tools.get(name)
        if tool is None:
            return Answer(False, error=f"There is no tool {shown(name)}.")
        if self.user is None:
            return Answer(False, error="The task has no acting user who is in the seed.")
        self._journal.save()
        try:
            result = self._run(tool, CallContext(self.db, self.world, self.user, self.now), arguments)
        except BaseException as error:
            self._journal.undo()
            self._view_is_for = None
            if isinstance(error, Refusal):
                return Answer(False, error=str(error))
            raise
        self._journal.keep()
        for write in self._journal.writes[self._call_began :]:
            self._view_is_for = None
            if write.table == self.world.user_table:
                self.user = self._find_user()
        if self._start.clock_ticks:
            self._clock.now += _TICK
        return Answer(True, result)

    def query(
        self, sql: str, parameters: Parameters = (), max_rows: int = queries.MAX_ROWS, *, masked: bool = False
    ) -> QueryResult:
        """Run a user's read-only query. With `masked`, secret columns read as NULL, as any page needs."""
        if sql in self._too_slow:  # or one endless verifier would cost its deadline in every run
            raise QueryTimeout
        rights = self._masked if masked else guard.QUERY
        if self._view_is_for is not rights and CHANGES_VIEW in sql.lower():
            self._fill_view(rights)
        try:
            return queries.run_query(self._guard, sql, parameters, rights, max_rows)
        except QueryTimeout:
            self._too_slow.add(sql)
            raise
        finally:
            if not self.db.in_transaction:
                self._journal.restore()
                self._view_is_for = None

    def changes(self) -> list[RowChange]:
        """Return the rows that differ from the start."""
        return self._changes_since(self._run_began)

    def last_changes(self) -> list[RowChange]:
        """Return the rows that the latest call changed."""
        return self._changes_since(self._call_began)

    @property
    def moment(self) -> int:
        """How many times the run has written a row so far."""
        return len(self._journal.writes) - self._run_began

    def changes_between(self, start: int, end: int) -> list[RowChange]:
        """Return the rows that changed from one `moment` to another."""
        return self._changes_since(self._run_began + start, self._run_began + end)

    def row(self, table: str, key: str) -> Row | None:
        return next(iter(storage.with_key(self.db, self.world.tables[table], key).values()), None)

    def rows(
        self, table: str, condition: str = "1", parameters: tuple[SqlValue, ...] = (), limit: int = -1
    ) -> list[Row]:
        """Return whole rows in the seed's order. The condition is Goldsmith's own SQL, never a user's."""
        ordered = f"({condition}) ORDER BY rowid LIMIT ?"
        return list(storage.select(self.db, self.world.tables[table], ordered, (*parameters, limit)).values())

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Undo whatever happens inside the block when it ends, the clock too."""
        before = (self._clock.now, self.user, self._call_began, self._logged)
        self._journal.save()
        try:
            yield
        finally:
            self._journal.undo()
            self._clock.now, self.user, self._call_began, self._logged = before
            self._view_is_for = None

    def _run(self, tool: Tool, context: CallContext, arguments: Mapping[str, object]) -> Json:
        self._guard.begin(guard.TOOL, CALL_SECONDS)
        try:
            result, logged = tool.run(context, arguments), []
            if self.world.audit_trail and tool.writes:
                logged = audit_trail.write_entries(context, self.world.audit_trail, tool.name, self.last_changes())
        except apsw.ConstraintError as error:
            cause = broken_constraint(self.world, error, self.world.tables.get(tool.table))
            raise Refusal(f"Nothing was changed: {cause}.") from None
        except (apsw.Error, MemoryError) as error:
            raise Refusal(f"The tool failed: {self._guard.explain(error)}.") from None
        except UnicodeError:
            raise Refusal("An argument holds text that is not valid Unicode.") from None
        finally:
            self._guard.end()
        if len(self._journal.writes) > self._call_began and self.db.status(apsw.SQLITE_DBSTATUS_DEFERRED_FKS)[0]:
            raise Refusal(broken_reference(self.db, self.world, self.last_changes()))
        if logged:
            self._logged = self._logged.union(logged)
        return result

    def _changes_since(self, start: int, end: int | None = None) -> list[RowChange]:
        """List changes without audit entries, which record the calls that a run made and so differ among right runs."""
        changes = self._journal.changes(start, end)
        if not self._logged:
            return changes
        return [each for each in changes if each.table != self.world.audit_trail or each.key not in self._logged]

    def _find_user(self) -> Row | None:
        return None if self._start.user is None else self.row(self.world.user_table, self._start.user)

    def _fill_view(self, rights: guard.Rights) -> None:
        self.db.execute(f"DELETE FROM {CHANGES_VIEW}")
        lines = view_lines(self.changes(), rights.hidden)
        self.db.executemany(f"INSERT INTO {CHANGES_VIEW} VALUES (?, ?, ?, ?, ?, ?)", lines)
        self._view_is_for = rights
