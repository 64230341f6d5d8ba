"""What a lead wants written, and who is to write it. The tables keep the names that stored sites have."""

from django.conf import settings
from django.db import models

from core.models import Project


class Target(models.Model):
    """How many approved tasks of a kind are wanted. An empty world, tier or tag means any."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    world = models.CharField(max_length=200, blank=True)
    tier = models.CharField(max_length=20, blank=True)
    tag = models.CharField(max_length=200, blank=True)
    count = models.PositiveIntegerField()

    class Meta:
        db_table = "authoring_target"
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
        db_table = "authoring_assignment"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["target", "person"], name="one_share_a_person")]
