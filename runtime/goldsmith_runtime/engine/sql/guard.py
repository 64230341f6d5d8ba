"""A SQLite connection that users' SQL can run on: an allow-list, a deadline, size limits and a frozen clock."""

import itertools
import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from time import process_time

import apsw

from goldsmith_runtime.engine.sql import searching

MAX_VALUE_BYTES = 10_000_000
MAX_DATABASE_BYTES = 512 * 1024 * 1024
_STEPS_BETWEEN_DEADLINE_CHECKS = 2000
_UNIX_EPOCH_IN_JULIAN_MILLISECONDS = 210_866_760_000_000

# Their answers do not follow from the data and the clock.
_UNSTEADY_FUNCTIONS = {"random", "randomblob", "total_changes", "load_extension", "sqlite_log"}
_READ = frozenset({apsw.SQLITE_SELECT, apsw.SQLITE_READ, apsw.SQLITE_FUNCTION, apsw.SQLITE_RECURSIVE})
_WRITE = _READ | {apsw.SQLITE_INSERT, apsw.SQLITE_UPDATE, apsw.SQLITE_DELETE}
_DEFINE = _WRITE | {apsw.SQLITE_CREATE_TABLE, apsw.SQLITE_CREATE_INDEX, apsw.SQLITE_REINDEX}


@dataclass(frozen=True)
class Rights:
    actions: frozenset[int]
    rule: str  # said to whoever oversteps
    hidden: frozenset[tuple[str, str]] = frozenset()  # tables and columns that read as NULL


QUERY = Rights(_READ, "a query may only read, so write one SELECT")
TOOL = Rights(_WRITE, "a tool may only read and write rows")
SEED = Rights(_WRITE, "a seed holds data only: INSERT, UPDATE and DELETE. The world makes the tables")
SCHEMA = Rights(_DEFINE, "a schema holds CREATE TABLE and CREATE INDEX only")

# The SQL that this process is running and when it is due, for the sandbox's watchdog.
running: tuple[str, float] | None = None
# The SQL that earlier attempts at this request had to be ended for.
stuck: frozenset[str] = frozenset()


class Clock(apsw.VFS):
    """A file system that only tells SQLite the time, which sets both 'now' and CURRENT_TIMESTAMP."""

    _numbers = itertools.count()

    def __init__(self) -> None:
        self.name = f"clock-{next(self._numbers)}"
        self.now = datetime(1970, 1, 1)
        super().__init__(self.name, base="")

    def xCurrentTimeInt64(self) -> int:
        return _UNIX_EPOCH_IN_JULIAN_MILLISECONDS + (self.now - datetime(1970, 1, 1)) // timedelta(milliseconds=1)


class Guard:
    """A connection whose statements have only the given rights between `begin` and `end`, and all rights outside.

    The authorizer is set once and told the rights, because setting it again discards every prepared statement.
    """

    def __init__(self, image: bytes | memoryview | None = None) -> None:
        self.clock = Clock()
        self.db = apsw.Connection(":memory:", vfs=self.clock.name, statementcachesize=500)
        self._rights: Rights | None = None
        self._denial = ""
        self._seconds = self._deadline = math.inf
        if image is not None:
            self.db.deserialize("main", image)
        self.db.pragma("temp_store", "memory")
        self.db.pragma("max_page_count", MAX_DATABASE_BYTES // self.db.pragma("page_size"))
        self.db.limit(apsw.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        self.db.limit(apsw.SQLITE_LIMIT_ATTACHED, 0)
        self.db.config(apsw.SQLITE_DBCONFIG_DEFENSIVE, 1)
        self.db.config(apsw.SQLITE_DBCONFIG_DQS_DML, 1)  # published verifiers put text in double quotes
        self.db.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)  # or each new LIKE pattern prepares its statement again
        self.db.drop_modules(["json_each", "json_tree"])
        self.db.create_scalar_function("has_word", searching.has_word, 2)
        self.db.authorizer = self._authorize
        self.db.set_progress_handler(self._is_late, _STEPS_BETWEEN_DEADLINE_CHECKS)

    def begin(self, rights: Rights, seconds: float, watch: str | None = None) -> None:
        """Limit rights and time. `watch` names the SQL to the sandbox, which ends the process if SQLite overruns."""
        global running
        self._rights, self._seconds, self._denial = rights, seconds, ""
        self._deadline = process_time() + seconds  # Not the clock, or a busy machine would fail a sound query.
        if watch is not None:
            running = (watch, self._deadline)

    def end(self) -> None:
        global running
        self._rights, self._deadline, running = None, math.inf, None

    def close(self) -> None:
        self.db.close()
        self.clock.unregister()

    def explain(self, error: apsw.Error | MemoryError) -> str:
        """Say why the latest guarded statement failed, as a clause."""
        if self._denial:
            return self._denial
        if isinstance(error, apsw.InterruptError):
            return f"it ran for more than {self._seconds:g} seconds and was stopped"
        if isinstance(error, apsw.TooBigError):
            return f"a value or a row is longer than {MAX_VALUE_BYTES // 1_000_000} MB"
        if isinstance(error, MemoryError | apsw.NoMemError | apsw.FullError):
            return "it needs more memory than a world may use"
        if isinstance(error, apsw.BindingsError):
            return "it has a placeholder such as ? or :name with no value"
        return str(error)

    def _is_late(self) -> bool:
        return process_time() > self._deadline

    def _authorize(self, action: int, first: str | None, second: str | None, schema: str | None, _: str | None) -> int:
        rights = self._rights
        if rights is None:
            return apsw.SQLITE_OK
        if action == apsw.SQLITE_READ:
            return apsw.SQLITE_IGNORE if (first, second) in rights.hidden else apsw.SQLITE_OK
        if action == apsw.SQLITE_FUNCTION and str(second).lower() not in _allowed_functions():
            self._denial = f"{second}() is not available, since a world must give the same answer every time"
        elif action not in rights.actions or (schema == "temp" and action not in _READ):
            self._denial = rights.rule
        else:
            return apsw.SQLITE_OK
        return apsw.SQLITE_DENY


@cache
def _allowed_functions() -> frozenset[str]:
    built_in = apsw.Connection(":memory:").execute("SELECT name FROM pragma_function_list WHERE builtin")
    return frozenset(name for (name,) in built_in) - _UNSTEADY_FUNCTIONS
