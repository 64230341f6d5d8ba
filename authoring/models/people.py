"""What a lead sets for a project, and what each person keeps in it."""

from django.conf import settings
from django.db import models

from authoring.models.tasks import Task
from core.models import Project


class Standards(models.Model):
    """What a lead asks of a project's tasks. The defaults, for a project with no row, ask only for one approval."""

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
