"""What an import or an export has to say about its tasks, said once for all the tasks that share it."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

WIDTH = 116


@dataclass(frozen=True)
class Note:
    text: str
    tasks: tuple[str, ...]

    def describe(self, total: int) -> str:
        """Format the note for a terminal, with its tasks under it."""
        names = f"All {total:,} tasks" if len(self.tasks) == total > 1 else ", ".join(self.tasks)
        lines = textwrap.wrap(names, WIDTH, break_long_words=False, break_on_hyphens=False)
        return "\n    ".join([textwrap.fill(f"- {self.text}", WIDTH, subsequent_indent="  "), *lines])


def grouped(said: Iterable[tuple[str, str]]) -> list[Note]:
    """Group pairs of a task's id and a sentence into one note for each sentence."""
    tasks: dict[str, dict[str, None]] = {}
    for task, text in said:
        tasks.setdefault(text, {})[task] = None
    return [Note(text, tuple(ids)) for text, ids in tasks.items()]
