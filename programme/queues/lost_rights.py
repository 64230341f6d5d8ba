"""Takes solves and reviews back from someone who has lost the right to do them."""

from authoring.models import Solve
from authoring.notifications import notify
from authoring.secrecy.readers import note_readers
from core import audit
from core.access import Actor, allows
from core.models import Project, User
from programme.queues import claims, holdups


def take_back_work(*, actor: Actor, user: User, project: Project | None, **_: object) -> None:
    """End the solves and claims that the user may no longer have. This receives the signal `rights_changed`."""
    for one in [project] if project else Project.objects.all():
        if not allows(user, one, "write"):
            for solve in Solve.objects.filter(solver=user, revision__task__project=one, finished_at=None):
                drop(solve, actor=actor, action="solve.ended")
                text = "Your blind solve was ended, since you can no longer write in this project."
                notify(actor=actor, project=one, people=[user], text=text)
        if not allows(user, one, "review"):
            claims.end(user, one.tasks.all())
            holdups.report(one, one.tasks.all())


def drop(solve: Solve, *, actor: Actor, action: str) -> None:
    """End an open solve without a result, so that the task goes to someone else."""
    task, number = solve.revision.task, solve.revision.number
    audit.record(actor=actor, project=task.project, action=action, subject=task.key, revision=number)
    solve.delete()
    note_readers(solve.solver, [task.pk])
