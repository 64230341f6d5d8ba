from authoring.drafts.services import Draft


def draft_of(actor, task):
    return Draft(actor, task, task.version)


def changed(actor, task, change):
    """Edit the task at the version that it was loaded at, and return it as it then stands."""
    draft = draft_of(actor, task)
    with draft.editing("Edited") as spec:
        change(spec)
    return draft.task
