import json
from decimal import Decimal

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from core import blobs
from core.models import Job, Project, User
from goldsmith_runtime.agent.setup import EXAMINERS, Setup, digest_of
from goldsmith_runtime.providers.endpoint import (
    CACHE_WRITE_RATE,
    PROVIDERS,
    Endpoint,
    Price,
    listed_price,
    listed_tool_limit,
)
from goldsmith_runtime.providers.prompts import Examiner
from goldsmith_runtime.providers.transcript import Turn, as_run
from goldsmith_runtime.results import RefusedCall, Verdict
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from goldsmith_runtime.version import grader_version


def store_spec(spec: TaskSpec) -> str:
    """Store a task as a blob, and return the hash to keep in a `spec_blob`."""
    return blobs.put(json.dumps(spec.to_json()).encode())


def stored_spec(spec_blob: str) -> TaskSpec:
    return TaskSpec.model_validate(json.loads(blobs.get(spec_blob)))


class Model(models.Model):
    """A language model, and how to reach it."""

    name = models.CharField(max_length=200)
    is_offered = models.BooleanField(default=True)  # False once removed, or if a command named it by its address.
    provider = models.CharField(max_length=20)
    model_id = models.CharField(max_length=500)  # What the provider calls it.
    base_model = models.CharField(max_length=500, blank=True)  # The model behind a deployment, an ARN or an alias.
    base_url = models.CharField(max_length=500, blank=True)
    region = models.CharField(max_length=40, blank=True)
    key_variable = models.CharField(max_length=100, blank=True)
    sealed_key = models.TextField(blank=True)
    effort = models.CharField(max_length=10, blank=True)
    max_tokens = models.PositiveIntegerField(default=16_000)
    timeout = models.PositiveIntegerField(default=600)  # Seconds.
    max_calls = models.PositiveIntegerField(default=8)  # At once, across all workers.
    max_tools = models.PositiveIntegerField(null=True, blank=True)  # In one request, in place of the listed limit.
    # US dollars for a million tokens, in place of the listed price.
    input_price = models.DecimalField(max_digits=10, decimal_places=4, null=True, blank=True)
    output_price = models.DecimalField(max_digits=10, decimal_places=4, null=True, blank=True)
    cached_input_price = models.DecimalField(max_digits=10, decimal_places=4, null=True, blank=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["name"], condition=models.Q(is_offered=True), name="one_model_of_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_removed(self) -> bool:
        """Whether an admin has removed it. One that a command named by its address is not offered either."""
        is_a_commands = (self.provider, self.model_id, self.input_price) == ("compatible", self.name, Decimal(0))
        return not (self.is_offered or is_a_commands)

    @property
    def identity(self) -> str:
        """A hash of the settings that decide what the model answers. Its name, key, limits and price do not."""
        return digest_of([self.provider, self.base_url, self.model_id, self.base_model, self.effort])

    @property
    def provider_label(self) -> str:
        return PROVIDERS[self.provider].label

    @cached_property
    def price(self) -> Price | None:
        if self.input_price is None or self.output_price is None:
            return listed_price(self.provider, self.base_model or self.model_id)
        cached = self.input_price if self.cached_input_price is None else self.cached_input_price
        return Price(self.input_price, self.output_price, cached, self.input_price * CACHE_WRITE_RATE)

    @property
    def tool_limit(self) -> int | None:
        return self.max_tools or listed_tool_limit(self.provider, self.base_url)

    @property
    def endpoint(self) -> Endpoint:
        """The model's endpoint without its key. `endpoint_of` gives one that has the key."""
        same = ("provider", "base_model", "base_url", "region", "effort", "max_tokens", "timeout", "price")
        return Endpoint(model=self.model_id, **{name: getattr(self, name) for name in same})


class Budget(models.Model):
    """The most that a project's trials and judging may ever cost. A project without one has no limit."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    dollars = models.DecimalField(max_digits=14, decimal_places=6)


class NamedExaminers(models.Model):
    """The models that judge and play the user in all of a project's trials, so that agents are compared fairly."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    judge = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")
    simulator = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")


class JudgeAnswer(models.Model):
    """A judge's readable answer to a question, kept so that the project pays for each question once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judge_answers", db_index=False)
    judge = models.CharField(max_length=64)  # The model's identity.
    question = models.CharField(max_length=64)
    text_json = models.TextField()  # As JSON, since PostgreSQL's text cannot hold every string.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "judge", "question"], name="one_answer_a_question")]


class JudgeCall(models.Model):
    """A call to a judge that is no part of a trial."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="judge_calls")
    model = models.ForeignKey(Model, models.PROTECT, related_name="+", db_index=False)
    held_until = models.DateTimeField(null=True, db_index=True)  # A lease, while the call is under way.
    reserved = models.DecimalField(max_digits=14, decimal_places=6)
    cost = models.DecimalField(max_digits=14, decimal_places=6, default=Decimal(0))


class Batch(models.Model):
    """Trials that were started together: k of each task by each model, all with one setup."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)  # Empty again while any of its trials is retried or regraded.
    k = models.PositiveIntegerField()

    tools = models.CharField(max_length=10)
    plan = models.CharField(max_length=10)
    fault = models.CharField(max_length=10)
    single_request = models.BooleanField()
    judge_prose = models.BooleanField()
    max_steps = models.PositiveIntegerField(null=True)
    # Where one of these is empty, each trial's own model plays the part.
    simulator = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")
    judge = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")
    planner = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")

    then = models.CharField(max_length=60, blank=True)  # The kind of job to queue each time it finishes.
    held_until = models.DateTimeField(default=timezone.now)  # Workers leave it to a command until then.

    class Meta:
        ordering = ["-id"]

    @property
    def setup(self) -> Setup:
        return Setup(**{name: getattr(self, name) for name in Setup.__dataclass_fields__})


class Outcome(models.TextChoices):
    PASS = "pass"
    FAIL = "fail"
    INVALID = "invalid"


class Cause(models.TextChoices):
    """Why a trial is invalid."""

    AGENT = "agent", "The provider failed"
    SIMULATOR = "simulator", "The simulated user failed"
    PLANNER = "planner", "The planner failed"
    JUDGE = "judge", "The judge failed"
    NO_JUDGE = "no_judge", "A judge is missing"
    TASK = "task", "The task is at fault"
    BUDGET = "budget", "Stopped at the budget"
    CANCELLED = "cancelled", "Cancelled"
    WORKER = "worker", "The worker failed"


UNJUDGED = (Cause.JUDGE, Cause.NO_JUDGE, Cause.BUDGET)  # What can keep a run from getting the judge's ruling.


class Trial(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="trials")
    project = models.ForeignKey(Project, models.CASCADE, related_name="trials")
    model = models.ForeignKey(Model, models.PROTECT, related_name="trials")
    task_key = models.CharField(max_length=200)
    number = models.PositiveIntegerField()  # From 1 to the batch's k.
    position = models.PositiveIntegerField()  # In its batch. Lowest goes first, so a small batch overtakes a large one.
    visible = models.CharField(max_length=64)  # The hash of what the agent could see.
    grading = models.CharField(max_length=64)  # The hash of what it is graded by.
    spec_blob = models.CharField(max_length=64)  # The task, as of both hashes.
    grader = models.CharField(max_length=40, blank=True)  # The version of the rules that gave its outcome.
    needs_judge = models.BooleanField(default=False)  # Those rules left its outcome to the judge.

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # Empty while it waits for its turn.
    # The call to a model that is under way. It counts only while this attempt of the job holds its lease.
    calling = models.ForeignKey(Model, models.PROTECT, null=True, related_name="+")
    calling_attempt = models.PositiveIntegerField(default=0)
    reserved = models.DecimalField(max_digits=14, decimal_places=6, default=Decimal(0))

    ending = models.CharField(max_length=20, blank=True)  # Of the conversation: "finished" or "out_of_steps".
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)  # Empty until it is graded.
    cause = models.CharField(max_length=10, choices=Cause, blank=True)
    error = models.TextField(blank=True)
    verdicts_json = models.TextField(default="[]")  # Text, since PostgreSQL's JSON cannot hold every string.
    # Totals over every model that took part.
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=6, default=Decimal(0))
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["project", "task_key", "visible"], name="trials_of_a_task"),
            models.Index(fields=["model", "outcome", "position"], name="trials_to_run"),
        ]

    @property
    def state(self) -> str:
        return "done" if self.current_outcome else "grading" if self.ending else "running" if self.job_id else "waiting"

    @property
    def is_outdated(self) -> bool:
        """Whether another version of the rules graded it. `selectors.outdated` says the same in a query."""
        return bool(self.ending and self.outcome) and self.grader != grader_version()

    @property
    def current_outcome(self) -> str:
        """The outcome to show, which is empty until today's rules have given one."""
        return "" if self.is_outdated else self.outcome

    @property
    def current_verdicts(self) -> list[Verdict]:
        return self.verdicts if self.current_outcome else []

    @property
    def examiners(self) -> dict[Examiner, Model]:
        return {part: getattr(self.batch, part) or self.model for part in EXAMINERS}

    @property
    def verdicts(self) -> list[Verdict]:
        return [Verdict.from_json(verdict) for verdict in json.loads(self.verdicts_json)]

    @cached_property
    def spec(self) -> TaskSpec:
        return stored_spec(self.spec_blob)

    @cached_property
    def turns(self) -> list[Turn]:
        return [Turn.model_validate(json.loads(saved.content)) for saved in self.saved_turns.all()]

    @property
    def run(self) -> Run:
        return as_run(self.turns)

    @property
    def refused_calls(self) -> list[RefusedCall]:
        made = enumerate((turn for turn in self.turns if turn.reached_the_world), 1)
        return [RefusedCall(number, turn.call.name, turn.text) for number, turn in made if turn.call and not turn.ok]


class SavedTurn(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="saved_turns", db_index=False)
    number = models.PositiveIntegerField()
    content = models.TextField()

    class Meta:
        ordering = ["trial_id", "number"]
        constraints = [models.UniqueConstraint(fields=["trial", "number"], name="one_turn_of_a_number")]


class JudgeTest(models.Model):
    """How one judge ruled on runs of one task whose right verdict is known."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judge_tests", db_index=False)
    content = models.CharField(max_length=64)  # The hash of the task, the judge's identity and the grader's version.
    spec_blob = models.CharField(max_length=64)
    judge = models.ForeignKey(Model, models.PROTECT, related_name="+")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    result_json = models.TextField(blank=True)  # Empty until the job is done.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "content"], name="one_judge_test_a_content")]


class FilterRule(models.Model):
    """How a project sorts the tasks that are submitted. A project without one sorts nothing."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    agents = models.ManyToManyField(Model, related_name="+")
    k = models.PositiveIntegerField()
    hard_below = models.PositiveIntegerField()  # Per cent.
    easy_above = models.PositiveIntegerField()


class Sort(models.TextChoices):
    RUNNING = "running", "Sorting"
    TOO_EASY = "too_easy", "Too easy"
    IN_RANGE = "in_range", "In range"
    HARD = "hard", "Hard"
    SUSPECT = "suspect", "Suspect"
    UNSORTED = "unsorted", "Not sorted"


class Sorting(models.Model):
    """How the filter sorted one version of a task. Revisions that are tried and graded alike share one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sortings")
    task_key = models.CharField(max_length=200)
    content = models.CharField(max_length=64)  # The hash of all that its trials depend on.
    spec_blob = models.CharField(max_length=64)
    rule = models.JSONField()  # The project's rule when the sorting began.
    may_start_trials = models.BooleanField()  # False when it only follows a regrade.
    sort = models.CharField(max_length=10, choices=Sort, default=Sort.RUNNING)
    reason = models.TextField(blank=True)
    evidence = models.JSONField(default=list)  # The ids of the trials that make it suspect.
    grader = models.CharField(max_length=40, blank=True)  # The version of the rules that it goes by.
    upgraded_at = models.DateTimeField(null=True)  # When it began again for new rules. Earlier approvals stand.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "task_key", "content"], name="one_sort_a_content")]

    @cached_property
    def spec(self) -> TaskSpec:
        return stored_spec(self.spec_blob)
