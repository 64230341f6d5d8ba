"""Fills a project with copies of a task in every state, straight into the database, since thousands are needed."""

from django.utils import timezone

from authoring.drafts.states import settle
from authoring.models import Label, Review, Revision, Submission, Task
from core.writing import refresh_statistics

# Whether validation accepted it, and the decision. The first is never submitted.
FATES = [None, (False, None), (True, None), (True, "changes_requested"), (True, "rejected"), *[(True, "approved")] * 5]


def add_copies(original, count, authors, reviewer):
    start = Task.objects.count()
    same = ("project_id", "content", "digest", "title", "request", "searched", "verifier_count", "updated_at")
    tasks = Task.objects.bulk_create(
        Task(
            key=f"copy-{n}",
            author=authors[n // len(FATES) % len(authors)],
            step_count=1 + n % 30,
            **{name: getattr(original, name) for name in same},
        )
        for n in range(start, start + count)
    )
    labels = list(original.labels.values("kind", "value", "digest"))
    Label.objects.bulk_create(Label(task=task, **label) for task in tasks for label in labels)
    Task.editors.through.objects.bulk_create(Task.editors.through(task=task, user=task.author) for task in tasks)
    fates = {task: fate for n, task in enumerate(tasks) if (fate := FATES[n % len(FATES)])}
    revisions = Revision.objects.bulk_create(
        Revision(task=task, number=1, digest=task.digest, content=task.content) for task in fates
    )
    submissions = Submission.objects.bulk_create(
        Submission(revision=one, submitted_by=one.task.author, accepted=fates[one.task][0], validated_at=timezone.now())
        for one in revisions
    )
    Review.objects.bulk_create(
        Review(submission=one, reviewer=reviewer, decision=decision, comment="Noted.")
        for one in submissions
        if (decision := fates[one.revision.task][1])
    )
    refresh_statistics()
    settle(original.project.tasks.all())
    refresh_statistics()
