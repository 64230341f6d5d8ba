"""Telling people what happened to their tasks, on the site and by email."""

from collections.abc import Callable, Collection, Iterable, Mapping

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from authoring.models import Notification, Task
from authoring.selectors import being_solved_by, hidden_by_solves
from core import jobs
from core.access import Actor, allows, projects_of
from core.models import Job, Project, User
from goldsmith_runtime.errors import UserError

EMAIL = "email_notifications"
LONGEST_SUBJECT = 150
NAMED_ONE_BY_ONE = 10


def notify(
    *,
    actor: Actor,
    project: Project,
    people: Iterable[User | None],
    text: str,
    task: Task | None = None,
    email: bool = True,
) -> None:
    """Notify each of the people but the actor. Call this in the transaction that makes the change."""
    told = [person for person in set(people) if person not in (None, actor) and allows(person, project, "view")]
    made = Notification.objects.bulk_create(
        Notification(project=project, recipient=person, task=task, text=text) for person in told if person
    )
    if made and email and settings.SENDS_EMAIL:
        jobs.enqueue(project=project, kind=EMAIL, payload={"notifications": [one.pk for one in made]}, actor=None)


def notify_of_tasks(
    *,
    actor: Actor,
    project: Project,
    tasks_of: Mapping[User, Collection[Task]],
    text: Callable[[str], str],
    email: bool = True,
) -> None:
    """Tell each person of each of their tasks, or of many in one notice. `text` is handed words that name a task."""
    for person, tasks in tasks_of.items():
        if len(tasks) > NAMED_ONE_BY_ONE:
            notify(
                actor=actor, project=project, people=[person], text=text(f"each of {len(tasks):,} tasks"), email=email
            )
            continue
        for task in tasks:
            notify(actor=actor, project=project, people=[person], task=task, text=text(f"“{task.title}”"), email=email)


def notifications_of(user: User) -> QuerySet[Notification]:
    """Return the user's notices, except those of projects that they have left and tasks that a blind solve hides."""
    theirs = Notification.objects.filter(recipient=user, project__in=projects_of(user))
    return theirs.exclude(task__in=hidden_by_solves(user)) if being_solved_by(user) else theirs


def count_unread(user: User) -> int:
    return notifications_of(user).filter(is_read=False).count()


def mark_read(*, actor: User, ids: Iterable[int]) -> None:
    notifications_of(actor).filter(is_read=False, pk__in=ids).update(is_read=True)


def address_of(notification: Notification) -> str:
    if notification.task_id:
        return reverse("task", args=[notification.task_id])
    return reverse("project-home", args=[notification.project.slug])


def send_emails(job: Job) -> None:
    from django.core.mail import send_mail  # slow to import, and only workers need it

    waiting = Notification.objects.filter(pk__in=job.payload["notifications"], is_emailed=False)
    failures = []
    for one in waiting.filter(is_read=False).select_related("recipient", "project"):
        if one.task_id and hidden_by_solves(one.recipient).filter(pk=one.task_id).exists():
            continue  # They find it on the site once their solve has ended.
        subject = " ".join(f"[{one.project.name}] {one.text}".split())[:LONGEST_SUBJECT]
        body = f"{one.text}\n\n{settings.SITE_URL}{address_of(one)}\n"
        try:
            send_mail(subject, body, None, [one.recipient.email])
        except OSError as error:  # SMTP's own errors are among these
            failures.append(f"{one.recipient.email} ({error})")
        else:
            waiting.filter(pk=one.pk).update(is_emailed=True)
    if failures:
        raise UserError(f"The email could not be sent to {', '.join(failures)}.")
