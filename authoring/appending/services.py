from itertools import permutations

from django.db import transaction

from authoring import judging
from authoring.appending import joining
from authoring.data.worlds.edits import all_worlds
from authoring.drafts.services import Draft
from authoring.held_out.selectors import standing_of
from authoring.models import Task
from authoring.secrecy import kinship
from authoring.secrecy.readers import note_reader
from authoring.selectors import get_task
from goldsmith_runtime.errors import UserError


def append_task(draft: Draft, other: int) -> Task:
    """Append the task of the same project whose id is `other`. That task stays as it is."""
    draft.require_write()
    actor, task = draft.actor, draft.task
    source = get_task(actor, other)
    if source.project != task.project or source.pk == task.pk:
        raise UserError("Choose another task of this project.")
    _require_same_standing(task, source)
    if actor:
        note_reader(actor=actor, task=source)
    joined = task.spec.model_copy(deep=True)
    try:
        worlds = all_worlds(source.spec) | all_worlds(joined)
        joined = joining.append(task.project, joined, source.spec.model_copy(deep=True), worlds)
    except UserError as error:
        raise UserError(f"Nothing was appended. {error}") from None
    joined = judging.pin(task.project, joined)
    with transaction.atomic():
        draft.save(f"Appended “{source.title}” ({source.key})", joined, follow=None)
        # Whoever wrote or read a part can no longer approve the whole, or solve it blind.
        task.editors.add(*source.editors.all(), *filter(None, [source.author]))
        kinship.derive(task, source)
    return draft.task


def _require_same_standing(task: Task, source: Task) -> None:
    """Refuse to join a held-out task and a published one, since the whole would have to be both."""
    for one, other in permutations(map(standing_of, (task, source))):
        if one.hold and other.publication and not other.hold:
            raise UserError("Nothing was appended. One of these tasks is held out, and the other has been published.")
