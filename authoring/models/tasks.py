"""Tasks and their history.

Task files are stored as text because PostgreSQL's JSON type reorders keys, and the order of a task's changes is
the order of its rows.
"""

import json

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    VALIDATING = "validating", "Validating"
    NEEDS_FIXES = "needs_fixes", "Needs fixes"
    AWAITING_SOLVE = "awaiting_solve", "Awaiting solve"
    IN_REVIEW = "in_review", "In review"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    APPROVED = "approved", "Approved"
    REJECTED = "rejected", "Rejected"


class HoldsSpec(models.Model):
    content = models.TextField()

    class Meta:
        abstract = True

    @cached_property
    def spec(self) -> TaskSpec:
        return TaskSpec.model_validate(json.loads(self.content))


class Task(HoldsSpec):
    """The editable draft."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="tasks")
    key = models.CharField(max_length=200)
    version = models.PositiveIntegerField(default=1)
    digest = models.CharField(max_length=64)
    # Copies from the content, so that lists and searches need not parse it.
    title = models.CharField(max_length=200)
    request = models.TextField()
    searched = models.TextField(default="")  # its id, title and request, with their case folded
    request_mark = models.CharField(max_length=64, default="")  # see authoring.secrecy.kinship
    tier = models.CharField(max_length=20, default="")
    step_count = models.PositiveIntegerField(default=0)
    verifier_count = models.PositiveIntegerField(default=0)
    # Copies of the id and the state of the content's latest submission. See authoring.drafts.states.
    submission_id = models.BigIntegerField(null=True)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)

    # Whose task it is: the first person to write in it, until a lead assigns it to another.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="authored_tasks")
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="edited_tasks")
    # Who has seen it, and so can no longer solve it blind.
    readers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField()
    archived_at = models.DateTimeField(null=True)
    # The `request_mark` that it had when it was freed from another task's hold.
    freed_request = models.CharField(max_length=64, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="task_key_is_unique_in_project")]
        indexes = [
            models.Index(fields=["project", "-updated_at"], name="tasks_by_last_edit"),
            models.Index(fields=["request_mark"], name="tasks_by_request"),
            # With all that counting and queueing them takes, so that neither reads the table.
            models.Index(
                fields=["project", "state", "archived_at", "author", "id", "submission_id"], name="tasks_by_state"
            ),
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.pk])


class Label(models.Model):
    """Something that the draft names, copied from its content so that the database can filter and count by it."""

    class Kind(models.TextChoices):
        WORLD = "world"
        SEED = "seed"  # as world/name
        TAG = "tag"
        TOOL = "tool"  # that the gold calls
        SECTION = "section"  # of the policy

    MAX_LENGTH = 400

    task = models.ForeignKey(Task, models.CASCADE, related_name="labels")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(max_length=MAX_LENGTH)
    digest = models.CharField(max_length=64, default="")  # of a seed's version

    class Meta:
        indexes = [models.Index(fields=["kind", "value", "task"], name="tasks_by_label")]


class Snapshot(HoldsSpec):
    """The draft after one edit, for history and undo."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="snapshots")
    version = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    summary = models.CharField(max_length=300)
    undo_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField()
    # What to put back if the task returns to the content before this edit. See authoring.drafts.editors.
    editors_before = models.JSONField(null=True)  # people's ids
    took_task = models.BooleanField(default=False)  # The task had no author until this edit.

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["task", "version"], name="one_snapshot_a_version")]


class Revision(HoldsSpec):
    """A frozen draft. Validations and reviews are of a revision, so an edit makes them stale."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "digest"], name="one_revision_a_content"),
            models.UniqueConstraint(fields=["task", "number"], name="one_revision_a_number"),
        ]
