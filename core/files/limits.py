"""How large users' files may be, and the error that names a file and a place in it."""

from dataclasses import dataclass

from goldsmith_runtime.errors import UserError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_TOTAL_BYTES = 500 * MEGABYTE
MAX_NAME = 1_000
MAX_FILE_VALUES = 5_000_000
MAX_TOTAL_VALUES = 25_000_000  # 500 for each of 50,000 tasks, which is twice what a task with a long gold has


class BrokenFile(UserError):
    def __init__(self, name: str, cause: str, place: str = "") -> None:
        message = f"{name}, {place}: {cause}" if place else f"{name}: {cause}"
        if len(message) > 2 * MAX_NAME:  # Cut the long value that it quotes, and keep the place and the cause.
            message = f"{message[:MAX_NAME]}…{message[-MAX_NAME:]}"
        # The message quotes the file, which may hold what no terminal or page can show.
        super().__init__(message.encode(errors="backslashreplace").decode().replace("\0", "\\0"))
        self._parts = (name, cause, place)

    def __reduce__(self) -> tuple[type["BrokenFile"], tuple[str, str, str]]:
        """Let the error be pickled, so that it can leave the sandbox."""
        return BrokenFile, self._parts


@dataclass
class Allowance:
    """Counts the bytes and values of one import, whose files may each fit their limits and together be too large."""

    size: int = 0  # spent so far
    values: int = 0

    def spend(self, name: str, *, size: int = 0, values: int = 0) -> None:
        self.size += size
        self.values += values
        if (is_large := self.size > MAX_TOTAL_BYTES) or self.values > MAX_TOTAL_VALUES:
            limit = f"{MAX_TOTAL_BYTES // MEGABYTE} MB" if is_large else f"{MAX_TOTAL_VALUES:,} values"
            raise BrokenFile(name, f"with this file the import passes {limit}.")
