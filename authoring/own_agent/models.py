import json

from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.tasks import HoldsSpec, Task
from goldsmith_runtime.task_file.spec import Call, Run


class Attempt(HoldsSpec):
    """One person's latest run of a task by their own agent, on the task as it was when they began."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="attempts")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    closes_at = models.DateTimeField()
    calls = models.TextField(default="[]")  # JSON
    call_count = models.PositiveIntegerField(default=0)
    reply = models.TextField(blank=True)
    graded = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "owner"], name="one_attempt_a_person")]

    @property
    def is_open(self) -> bool:
        return timezone.now() < self.closes_at

    @property
    def run(self) -> Run:
        return Run(calls=[Call(**call) for call in json.loads(self.calls)], reply=self.reply or None)
