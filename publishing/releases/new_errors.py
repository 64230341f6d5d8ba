"""Keeps a task out of a new release while today's rules find an error in it that no lead has accepted."""

from django.db.models import Max, QuerySet

from authoring.models import Submission
from core.jobs.progress import Progress
from programme.upgrades import findings, rechecking
from publishing.models import Release, ReleasedTask, ReleaseSplit


def check(release: Release, progress: Progress) -> None:
    """Recheck the tasks that the workers have not yet come to after an upgrade, and refuse any open error."""
    submissions = _submissions_of(ReleasedTask.objects.filter(split__release=release))
    if due := list(rechecking.outdated(submissions).values_list("pk", flat=True)):
        progress.begin("Validating the tasks that were approved under earlier rules", total=len(due))
        for pk in due:
            rechecking.recheck(release.project, pk, unhurried=False)
            progress.step()
        rechecking.announce_if_done(release.project)
    findings.require_no_open_errors(submissions)


def count_accepted(split: ReleaseSplit) -> int:
    """Count the tasks that are released with a new error. Once it is built, a lead has accepted all of those."""
    return _submissions_of(split.tasks.all()).filter(new_findings__severity="error").distinct().count()


def _submissions_of(tasks: QuerySet[ReleasedTask]) -> QuerySet[Submission]:
    accepted = Submission.objects.filter(revision__in=tasks.values("revision"), accepted=True)
    latest = accepted.order_by().values("revision").annotate(latest=Max("pk")).values("latest")
    return Submission.objects.filter(pk__in=latest)
