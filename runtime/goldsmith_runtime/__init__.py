"""Plays and grades Goldsmith's tasks without the site. `load` opens an export of them."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from goldsmith_runtime.export_readers.tasks import Task


def load(folder: str | PathLike[str], *, judge: str = "rules", user: str = "none") -> "dict[str, Task]":
    """Open an export in the `goldsmith` format, and return its tasks by id, unreviewed ones included.

    With `judge="rules"` no model judges, and the reward leaves out what only a model can decide. With `user="none"`
    the agent gets the request and the persona's facts at once. Whatever cannot be done raises `errors.UserError`.
    """
    # Imported here, since every sandbox child and every command imports this package.
    from goldsmith_runtime.errors import UserError
    from goldsmith_runtime.export_readers.tasks import read_tasks

    if judge != "rules":
        raise UserError('The runtime cannot ask a model to judge. Use judge="rules", or run trials on the site.')
    if user != "none":
        raise UserError('The runtime cannot simulate a user. Use user="none", or run trials on the site.')
    return read_tasks(folder)
