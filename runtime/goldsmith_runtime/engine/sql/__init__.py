"""Writes SQL, reads its text, and runs users' SQL within limits."""

from functools import lru_cache

import apsw

from goldsmith_runtime.engine.definition import SqlValue


@lru_cache(maxsize=4096)
def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: SqlValue) -> str:
    if isinstance(value, str) and ("\r" in value or "\0" in value):  # neither survives in a text file
        return in_hex(value)
    return apsw.format_sql_value(int(value) if isinstance(value, bool) else value)


def in_hex(text: str) -> str:
    return f"CAST(X'{text.encode().hex()}' AS TEXT)"


def in_any_case(text: str) -> str:
    """Write a GLOB pattern such as [mM][üÜ]. SQLite's own LIKE and lower() know the cases of ASCII only."""
    return "".join(map(_either_case, text))


@lru_cache(maxsize=1024)
def _either_case(character: str) -> str:
    spellings = sorted({each for each in (character, character.lower(), character.upper()) if len(each) == 1})
    return f"[{''.join(spellings)}]" if len(spellings) > 1 or character in "*?[" else character


def error_offset(error: apsw.Error | MemoryError, sql: str) -> int | None:
    """Return the position in `sql` that SQLite complains about, in characters. SQLite itself counts bytes."""
    offset = getattr(error, "error_offset", -1)
    return len(sql.encode()[:offset].decode(errors="ignore")) if offset >= 0 else None
