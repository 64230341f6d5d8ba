"""Takes solves and reviews back from someone who has lost the right to do them."""

from authoring.models import Solve
from authoring.notifications.services import notify
from authoring.review import claims, holdups
from authoring.solving import blindness
from core.access import Actor, allows
from core.models import Project, User


def take_back_work(*, actor: Actor, user: User, project: Project | None, **_: object) -> None:
    """End the solves and claims that the user may no longer have. This receives the signal `rights_changed`."""
    for one in [project] if project else Project.objects.all():
        if not allows(user, one, "write"):
            for solve in Solve.objects.filter(solver=user, revision__task__project=one, finished_at=None):
                blindness.drop(solve, actor=actor, action="solve.ended")
                text = "Your blind solve was ended, since you can no longer write in this project."
                notify(actor=actor, project=one, people=[user], text=text)
        if not allows(user, one, "review"):
            claims.end(user, one.tasks.all())
            holdups.report(one, one.tasks.all())
