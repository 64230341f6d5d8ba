"""What a lead sets for a project, and what each person keeps in it."""

from django.conf import settings
from django.db import models

from authoring.models.tasks import Task
from core.models import Project


class Standards(models.Model):
    """A project that has no row has these defaults, which ask for one approval and nothing else."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="standards")
    guidelines = models.TextField(blank=True)  # in Markdown
    checklist = models.JSONField(default=list, blank=True)
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    blind_solve = models.BooleanField(default=False)
    authors_see_all = models.BooleanField(default=True)
    min_steps = models.PositiveSmallIntegerField(default=0)
    min_tools = models.PositiveSmallIntegerField(default=0)
    min_verifiers = models.PositiveSmallIntegerField(default=0)
    min_tables = models.PositiveSmallIntegerField(default=0)


class Target(models.Model):
    """How many approved tasks of a kind are wanted. An empty world, tier or tag means any."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    world = models.CharField(max_length=200, blank=True)
    tier = models.CharField(max_length=20, blank=True)
    tag = models.CharField(max_length=200, blank=True)
    count = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        words = [self.tier, "tasks", self.world and f"in {self.world}", self.tag and f"tagged {self.tag}"]
        return " ".join(filter(None, words)) if self.world or self.tier or self.tag else "tasks of any kind"


class Assignment(models.Model):
    """One person's share of a target."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="assignments")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    count = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["target", "person"], name="one_share_a_person")]


class SavedFilter(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="saved_filters")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=60)
    query = models.TextField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "owner", "name"], name="one_filter_a_name")]


class Notification(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    is_read = models.BooleanField(default=False)
    is_emailed = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["recipient", "is_read"], name="unread_notifications")]
