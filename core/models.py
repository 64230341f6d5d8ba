from typing import Any, ClassVar, NoReturn, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)  # Always in lower case.
    name = models.CharField(max_length=100)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    email_is_vouched_for = models.BooleanField(default=True)  # False if typed in on following an invitation.
    is_founder = models.BooleanField(default=False)  # Made by the setup link.
    link_salt = models.CharField(max_length=16, default="")  # Replacing it ends their password links.
    created_at = models.DateTimeField(default=timezone.now)

    # Not stored. It holds what a GET request has found out about this user's rights. See core.access.
    rights_cache: dict[object, Any] | None = None

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    class Meta:
        ordering = ["name", "email"]
        constraints = [
            models.UniqueConstraint(fields=["is_founder"], condition=models.Q(is_founder=True), name="one_founder")
        ]

    def __str__(self) -> str:
        return self.name


HOLDING = "~"  # starts the slug of a project in which an import gathers its tasks. See publishing.imports.holding_area.


class RealProjects(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().exclude(slug__startswith=HOLDING)


class Project(models.Model):
    slug = models.SlugField(unique=True, max_length=60)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    objects = RealProjects()
    with_holdings: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        ordering = ["name", "slug"]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    LEAD = "lead"
    REVIEWER = "reviewer"
    AUTHOR = "author"
    VIEWER = "viewer"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project")]


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    secret_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()
    places_left = models.PositiveIntegerField()
    # Those who lost a role while it was open, and who could otherwise take the role back with it.
    closed_to = models.ManyToManyField(User, related_name="+")


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    secret_hash = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # So that its owner can tell which is which.
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)


class Identity(models.Model):
    """The id by which an OpenID provider knows a user."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.TextField()
    subject = models.TextField()
    is_vouched_for = models.BooleanField(default=True)  # The provider has said that the user's address is theirs.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_an_identity")]


class RateWindow(models.Model):
    """How often someone has tried something lately."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)


class SentForm(models.Model):
    """A POST that has been received, kept so that a repeat is not done again. See core.repeats."""

    digest = models.CharField(primary_key=True, max_length=64)
    sent_at = models.DateTimeField(default=timezone.now)
    landing = models.BinaryField(null=True)  # The encrypted address that it led to, or None until it is answered.
    answer = models.BinaryField(null=True)
    answer_until = models.DateTimeField(null=True, db_index=True)
    kept_until = models.DateTimeField(db_index=True)


class AuditEntries(models.QuerySet["AuditEntry"]):
    def update(self, **changes: object) -> NoReturn:
        raise TypeError("Audit entries cannot be changed.")

    def delete(self) -> NoReturn:
        raise TypeError("Audit entries cannot be deleted.")


class AuditEntry(models.Model):
    """A record of who did what. The subject is text, so that the entry outlives what it describes."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None at the command line.
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="audit_entries")
    action = models.CharField(max_length=60)
    subject = models.TextField()
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    objects = AuditEntries.as_manager()

    class Meta:
        ordering = ["id"]

    def save(self, **options: Any) -> None:
        if self.pk is not None:
            raise TypeError("Audit entries cannot be changed.")
        super().save(**options)

    def delete(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("Audit entries cannot be deleted.")


class Blob(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)  # SHA-256 of the content, in hex.
    content = models.BinaryField()


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=60)
    queue = models.CharField(max_length=30)
    payload = models.JSONField(default=dict)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveIntegerField(default=0)  # Also tells the present claim from a stale one.
    losses = models.PositiveIntegerField(default=0)  # The attempts during which the worker died.
    worker = models.CharField(max_length=300, default="")  # The worker and start of the latest attempt.
    started_at = models.DateTimeField(null=True, db_index=True)
    # When the reaper steps in: the end of a running job's lease, or the time to send a queued job again.
    overdue_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    progress_done = models.PositiveIntegerField(default=0)
    progress_total = models.PositiveIntegerField(default=0)
    progress_note = models.TextField(default="")
    result = models.JSONField(null=True)
    error = models.TextField(default="")


class Worker(models.Model):
    """A worker process, kept alive by its heartbeat."""

    name = models.CharField(primary_key=True, max_length=300)
    queues = models.JSONField()
    seen_at = models.DateTimeField()
    steady_since = models.DateTimeField(default=timezone.now)  # When it last came back from a silence.
