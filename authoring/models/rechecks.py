"""What a later version of the grader makes of a submission that an earlier one accepted."""

from django.conf import settings
from django.db import models

from authoring.models.review import Submission


class Recheck(models.Model):
    """The latest validation of an accepted submission, which keeps the report that it was accepted with."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="recheck")
    report = models.TextField()


class NewFinding(models.Model):
    """A finding of a recheck that the author never answered. It changes no state, and waits for a lead."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="new_findings")
    code = models.CharField(max_length=60)
    severity = models.CharField(max_length=10)
    is_announced = models.BooleanField(default=False)  # to the leads
    accepted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    accepted_at = models.DateTimeField(null=True)
    reason = models.TextField(default="")  # for accepting it
    key = models.TextField()
    message = models.TextField()

    class Meta:
        ordering = ["severity", "pk"]
