"""Worlds, seeds and policies by version. A version never changes, and its content is a blob."""

from django.db import models
from django.utils import timezone

from core import blobs
from core.models import Project, User
from goldsmith_runtime.engine.definition import Row

MAX_NAME_LENGTH = 200


class WorldVersion(models.Model):
    """A version of a bundled world that some task may pin. Only these and a project's own are loaded as worlds."""

    digest = models.CharField(primary_key=True, max_length=64)
    name = models.CharField(max_length=50)


class Version(models.Model):
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, db_index=True)
    bundled = models.BooleanField(default=False)  # It came with the world.
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class OwnWorld(models.Model):
    """A world that a project made. This row holds its draft; tasks see only what was published."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="worlds")
    name = models.CharField(max_length=50)
    digest = models.CharField(max_length=64)
    policy = models.TextField(null=True)
    first_seeds = models.JSONField(default=dict)  # Its seeds' hashes by name, until it is published.
    notes = models.JSONField(default=list)  # What was assumed in making it.
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # Set while it is one person's copy.
    copy_of = models.CharField(max_length=50, blank=True)
    copied_digest = models.CharField(max_length=64, blank=True)
    edits = models.PositiveIntegerField(default=1)  # Each edit names the count that it saw.
    last_edit = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_world_of_a_name")]

    def __str__(self) -> str:
        return self.name


class OwnWorldVersion(Version):
    world = models.ForeignKey(OwnWorld, models.CASCADE, related_name="versions")
    came_numbered = models.BooleanField(default=False)  # It was imported from a file that gave its number.

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["world", "number"], name="one_world_version_of_a_number")]


class Seed(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="seeds")
    world = models.CharField(max_length=50)
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "world", "name"], name="one_seed_of_a_name")]

    def __str__(self) -> str:
        return self.name


class SeedVersion(Version):
    seed = models.ForeignKey(Seed, models.CASCADE, related_name="versions")
    row_counts = models.JSONField(default=dict)  # By table.

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["seed", "number"], name="one_seed_version_of_a_number")]

    @property
    def name(self) -> str:
        return self.seed.name

    @property
    def row_count(self) -> int:
        return sum(self.row_counts.values())

    def rows(self) -> dict[str, list[Row]]:
        from goldsmith_runtime.engine.seeds import unpack_seed  # Here, so that commands start without the whole engine.

        return unpack_seed(blobs.get(self.digest))


class Policy(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="policies")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_policy_of_a_name")]

    def __str__(self) -> str:
        return self.name


class PolicyVersion(Version):
    policy = models.ForeignKey(Policy, models.CASCADE, related_name="versions")

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["policy", "number"], name="one_policy_version_of_a_number")]

    @property
    def name(self) -> str:
        return self.policy.name

    @property
    def text(self) -> str:
        return blobs.get(self.digest).decode()


AnyVersion = OwnWorldVersion | SeedVersion | PolicyVersion
