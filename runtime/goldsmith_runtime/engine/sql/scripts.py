"""Runs a file of SQL statements, so that an error can name its line."""

import math
import re

import apsw

from goldsmith_runtime.engine.sql import error_offset
from goldsmith_runtime.engine.sql.guard import Guard, Rights
from goldsmith_runtime.engine.sql.tokens import statements
from goldsmith_runtime.errors import UserError


class ScriptError(UserError):
    """A statement of a script failed. The message starts with its line."""


def run_script(
    guard: Guard,
    script: str,
    *,
    rights: Rights,
    seconds: float,
    most_rows: float = math.inf,
    skip: re.Pattern[str] | None = None,
) -> None:
    """Run each statement that `skip` does not match. `most_rows` limits each, so an endless one is stopped early."""
    script = script.removeprefix("\ufeff").replace("\r\n", "\n")
    if "\n" not in script:
        script = script.replace("\r", "\n")
    if "\0" in script:
        raise _error(script, script.index("\0"), "it holds a zero byte, so it is not SQL text")
    start, statement = 0, ""
    written = 0  # by the present statement. One INSERT may hold thousands of rows

    def count_row(*_: object) -> None:
        nonlocal written
        written += 1
        if written > most_rows:
            guard.db.interrupt()

    guard.db.set_update_hook(count_row)
    guard.begin(rights, seconds)
    try:
        for start, statement in statements(script):  # noqa: B007 (the handler reads it)
            written = 0
            if not (skip and skip.match(statement)):
                for _ in guard.db.execute(statement, can_cache=False):
                    pass
    except apsw.ConstraintError as error:
        raise _error(script, start, f"{error}, in row {written + 1} of this statement") from None
    except (apsw.Error, MemoryError) as error:
        if written > most_rows:
            raise _error(script, start, f"it writes more than {most_rows:,} rows") from None
        raise _error(script, start + (error_offset(error, statement) or 0), guard.explain(error)) from None
    finally:
        guard.end()
        guard.db.set_update_hook(None)


def _error(script: str, position: int, cause: str) -> ScriptError:
    line = script.count("\n", 0, position) + 1
    return ScriptError(f"line {line}: {cause[:300]}")
