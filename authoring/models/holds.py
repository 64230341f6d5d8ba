"""Which tasks must stay out of everything public, and which have been published."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.tasks import Revision, Task


class Split(models.TextChoices):
    """The parts of a release. Each is a dataset of its own, written from its own tasks alone."""

    PUBLIC = "public", "Public"
    HELD_OUT = "held-out", "Held out"


class Hold(models.Model):
    """Keeps a task and its kin out of everything public, until a lead lifts it. See authoring.held_out."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="hold")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()


class Publication(models.Model):
    """Records that a task left the site in a public split. It outlives the release."""

    DOWNLOAD = "download"

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    version = models.CharField(max_length=40)
    means = models.CharField(max_length=40)  # a download, or one attempt at one push
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "version", "means"], name="one_publication_a_means")]


class PublicMark(models.Model):
    """Stands for what a publication gave away: the task itself, or a request of its revision."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="marks")
    value = models.CharField(max_length=64, db_index=True)
