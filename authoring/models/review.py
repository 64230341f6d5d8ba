"""A task's way through validation, a blind solve and review."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils.functional import cached_property

from authoring.models.tasks import Revision, Task
from core.models import Job
from goldsmith_runtime.task_file.spec import Run


class Decision(models.TextChoices):
    """What a reviewer can decide. Each is named after the state that it leads to."""

    APPROVED = "approved", "Approved"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    REJECTED = "rejected", "Rejected"


class Mark(models.Model):
    """Tasks that share a mark give each other's gold away. See authoring.secrecy.kinship."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="marks", db_index=False)
    value = models.CharField(max_length=64)
    freed = models.BooleanField(default=False)  # No hold reaches the task through this mark.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "value"], name="one_mark_of_a_value")]
        indexes = [models.Index(fields=["value", "task"], name="tasks_by_mark")]


class Solve(models.Model):
    """A second person's attempt at a revision, from what an agent would see."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="solves")
    solver = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    content = models.TextField(default="{}")  # the run
    asked = models.JSONField(default=list)  # each fact that was asked for, and how many calls came before it
    note = models.TextField(blank=True)
    expires_at = models.DateTimeField()  # of the lease, after which another person is given the task
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "solver"], name="one_solve_a_person")]

    @cached_property
    def run(self) -> Run:
        return Run.model_validate_json(self.content)


class Submission(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="submissions")
    submitted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    submitted_at = models.DateTimeField(auto_now_add=True)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    report = models.TextField(blank=True)
    accepted = models.BooleanField(null=True)  # by validation; unknown until the worker is done
    validated_at = models.DateTimeField(null=True)
    # Copied from the project's standards, so that a change to those does not reopen what has been decided.
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    needs_solve = models.BooleanField(default=False)
    solve = models.ForeignKey(Solve, models.PROTECT, null=True, related_name="+")  # a finished one
    solve_waiver = models.TextField(default="")  # why a lead sent it to review without the solve that it needs
    waived_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    held_up_in = models.CharField(max_length=20, default="")  # the state in which the leads were told that it is stuck
    grader = models.CharField(max_length=40, default="", db_index=True)  # of its latest report. See Recheck.
    # It is an approved version with nothing but the honesty verifier added, so a reviewer need not read it again.
    was_approved_without_honesty = models.BooleanField(default=False, db_index=True)

    if TYPE_CHECKING:
        state: str  # added by selectors.submissions

    class Meta:
        ordering = ["-pk"]


class Claim(models.Model):
    """A reviewer's lease. One that has run out stays, so that a task that was skipped goes to the back of the queue."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="claims")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["submission", "reviewer"], name="one_claim_a_person")]


class Review(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reviews")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decision = models.CharField(max_length=20, choices=Decision)
    comment = models.TextField(blank=True)
    checked = models.JSONField(default=list)  # the lines of the checklist that were ticked
    trials_answer = models.TextField(default="")  # why the task is sound although its trials mark it suspect
    decided_at = models.DateTimeField(auto_now_add=True)
    lapsed_because = models.TextField(default="")  # Empty while it counts. See authoring.drafts.lapsing.

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["submission", "reviewer"], condition=models.Q(lapsed_because=""), name="one_review_a_person"
            )
        ]


class Comment(models.Model):
    """A comment on part of a task. It belongs to no revision, so that it stays in place while the author edits."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="comments")
    anchor = models.TextField()  # step/ID, verifier/ID or row/WORLD/TABLE/KEY
    subject = models.TextField()  # what the anchor was called, in case it is deleted
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    resolved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
