"""Plays and grades Goldsmith's tasks without the site. `load` opens an export of them."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from goldsmith_runtime.export_readers.tasks import Task


def load(folder: str | PathLike[str], *, judge: str | None = None, user: str = "none") -> "dict[str, Task]":
    """Open an export in the `goldsmith` format, and return its tasks by id, unreviewed ones included.

    With `judge="rules"` no model judges, and the reward leaves out what only a model can decide. Tasks that check the
    reply or have an assertion are opened only if you ask for that. With `user="none"` the agent gets the request and
    the persona's facts at once. Whatever cannot be done raises `errors.UserError`.
    """
    # Imported here, since every sandbox child and every command imports this package.
    from goldsmith_runtime.errors import UserError
    from goldsmith_runtime.export_readers.tasks import read_tasks

    if judge not in (None, "rules"):
        raise UserError('The runtime cannot ask a model to judge. Use judge="rules", or run trials on the site.')
    if user != "none":
        raise UserError('The runtime cannot simulate a user. Use user="none", or run trials on the site.')
    tasks = read_tasks(folder)
    for task in tasks.values() if judge is None else ():
        if any(verifier.kind in ("reply", "honesty", "judge") for verifier in task.spec.verifiers):
            raise UserError(
                f'The task {task.id} needs a judge, and the runtime has none. With judge="rules" it is graded by rules '
                "alone, which can reward a stock reply or a lie."
            )
    return tasks
