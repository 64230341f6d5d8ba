"""Releases: approved revisions frozen under a version. The tables keep the names that stored sites have."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.holds import Split
from authoring.models.tasks import Revision
from core.models import Job, Project


class Release(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    version = models.CharField(max_length=40)
    title = models.CharField(max_length=200)  # the project's name at the time
    licence = models.CharField(max_length=30)
    layouts = models.JSONField(default=list)  # the names of those written beside the tasks themselves
    canary = models.CharField(max_length=36)
    hold_out_tag = models.CharField(max_length=400, blank=True)
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # the latest build
    built_at = models.DateTimeField(null=True)  # set once every file has been read back

    class Meta:
        db_table = "authoring_release"
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_release_a_version")]

    def __str__(self) -> str:
        return self.version

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.project.slug, self.pk])

    @property
    def state(self) -> str:
        if self.built_at:
            return "ready"
        return "failed" if self.job and self.job.state == Job.State.FAILED else "building"


class ReleaseSplit(models.Model):
    """The public or the held-out part of a release. Long values are JSON blobs, so that listing stays quick."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="splits")
    name = models.CharField(max_length=10, choices=Split)
    # The first build freezes the trials, which a later edit of a draft would grade again.
    trials_blob = models.CharField(max_length=64, blank=True)
    built_blob = models.CharField(max_length=64, blank=True)

    class Meta:
        db_table = "authoring_releasesplit"
        ordering = ["-name"]
        constraints = [models.UniqueConstraint(fields=["release", "name"], name="one_split_of_a_name")]


class ReleasedTask(models.Model):
    split = models.ForeignKey(ReleaseSplit, models.CASCADE, related_name="tasks")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    approvals = models.PositiveSmallIntegerField()
    solved_blind = models.BooleanField()

    class Meta:
        db_table = "authoring_releasedtask"


class Push(models.Model):
    split = models.ForeignKey(ReleaseSplit, models.PROTECT, related_name="pushes")
    dataset = models.CharField(max_length=200)  # owner/name
    private = models.BooleanField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")  # its result has `url` and `commit`
    cancelled = models.BooleanField(default=False)
    may_have_sent = models.BooleanField(default=False)  # set before the first file leaves

    class Meta:
        db_table = "authoring_push"
        ordering = ["-pk"]

    def failure(self) -> str:
        """Say what a failed push has left in the dataset, counting earlier pushes of the same split."""
        if self.split.pushes.filter(dataset__iexact=self.dataset, pk__lte=self.pk, may_have_sent=True).exists():
            return f"The push to {self.dataset} was not finished, and some of the files may be there."
        return f"Nothing was sent to {self.dataset}."


class HubToken(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    sealed = models.TextField()

    class Meta:
        db_table = "authoring_hubtoken"
