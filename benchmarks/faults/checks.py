"""What must hold once the site has come to rest. Each check yields what it finds wrong."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal

from django.db.models import Count, Model, QuerySet

from authoring.models import Notification, Revision, Submission, Task
from benchmarks.faults.clients import TASKS_AN_IMPORT, TRIALS_A_BATCH, Record
from benchmarks.faults.stage import GOLD, Stage
from core.models import AuditEntry, Blob, Job, Project
from publishing.models import Push, Release
from publishing.releases.selectors import built_of
from verification.difficulty_filter.filtering import SORT
from verification.models import Batch, Sort, Sorting, Trial

CALLS_A_TRIAL = len(GOLD) + 1
COST_OF_A_CALL = Decimal("0.01")

Check = Callable[[Stage, Record], Iterator[str]]


def edits(stage: Stage, record: Record) -> Iterator[str]:
    """Every acknowledged edit is there, once, and has its entry in the history."""
    task = Task.objects.get(key="edited")
    words = Counter(word for word in task.spec.request.split() if word.startswith("edit"))
    yield from (f"{word} was acknowledged, and is lost" for word in record.edits if word not in words)
    yield from _once("the edit", words, words)
    entries = _audited("task.edited")["edited"]
    if not words.total() == entries == task.version - 1 == task.snapshots.count() - 1:
        yield f"{words.total()} edits have {entries} audit entries and {task.snapshots.count() - 1} snapshots"


def imports(stage: Stage, record: Record) -> Iterator[str]:
    """An import is whole or absent, an acknowledged one is whole, and one that was sent again is not doubled."""
    tasks = Task.objects.filter(project__in=Project.objects.all())  # A killed import's hidden rows go later.
    keys = list(tasks.filter(key__startswith="import").values_list("key", flat=True))
    sizes = Counter(key.partition("-")[0] for key in keys)
    for name in sizes.keys() | record.imports:
        if sizes[name] != TASKS_AN_IMPORT:
            yield f"{name} has {sizes[name]} of its {TASKS_AN_IMPORT} tasks"
    yield from _once(
        "a revision of", Counter(Revision.objects.filter(task__in=tasks).values_list("task__key", flat=True)), keys
    )
    yield from _once("the audit entry that creates", _audited("task.created"), keys)


def jobs(stage: Stage, record: Record) -> Iterator[str]:
    """No job is stuck, and none has failed."""
    for job in Job.objects.exclude(state=Job.State.DONE):
        yield f"job {job.pk} ({job.kind}) is {job.state} after {job.attempts} attempts. {job.error}"


def validations(stage: Stage, record: Record) -> Iterator[str]:
    """Each submission has the right verdict, and is announced and sorted once."""
    yield from _all_there(Submission.objects.all(), record.submissions)
    verdicts = list(Submission.objects.values_list("revision__task__key", "accepted"))
    for key, accepted in verdicts:
        if accepted is not (not key.startswith("unsound")):
            yield f"the verdict on {key} is {accepted}"
    keys = [key for key, _ in verdicts]
    unsound = [key for key in keys if key.startswith("unsound")]
    sound = [key for key in keys if key not in unsound]
    yield from _once("the submission of", Counter(keys), keys)
    yield from _once("the audit entry that submits", _audited("task.submitted"), keys)
    yield from _once("the notification of", Counter(Notification.objects.values_list("task__key", flat=True)), unsound)
    filtered = Trial.objects.filter(batch__then=SORT).values_list("task_key", flat=True)
    yield from _once("the filter's trial of", Counter(filtered), sound)
    sorted_keys = Sorting.objects.filter(sort=Sort.TOO_EASY).values_list("task_key", flat=True)
    yield from _once("the sort of", Counter(sorted_keys), sound)
    yield from _once("the audit entry that sorts", _audited("task.sorted"), sound)


def trials(stage: Stage, record: Record) -> Iterator[str]:
    """Each trial has passed, with each turn saved and paid for once, and holds no call or money."""
    yield from _all_there(Batch.objects.all(), record.batches)
    batches = list(Batch.objects.annotate(size=Count("trials")))
    for batch in batches:
        if batch.size != (1 if batch.then else TRIALS_A_BATCH) or not batch.finished_at:
            yield f"batch {batch.pk} has {batch.size} trials, and finished at {batch.finished_at}"
    yield from _once("the audit entry that starts", _audited("trials.started"), [f"batch {b.pk}" for b in batches])
    for trial in Trial.objects.prefetch_related("saved_turns"):
        paid = sum(turn.usage is not None for turn in trial.turns)
        found = (trial.outcome, paid, trial.cost, trial.calling_id)
        if found != ("pass", CALLS_A_TRIAL, CALLS_A_TRIAL * COST_OF_A_CALL, None):
            yield f"trial {trial.pk} has the outcome, paid turns, cost and open call {found}. {trial.error}"


def releases(stage: Stage, record: Record) -> Iterator[str]:
    """Each release is wholly built, once."""
    yield from _all_there(Release.objects.all(), record.releases)
    for release in Release.objects.all():
        files = _files(release)
        stored = Blob.objects.filter(digest__in=files.values()).values_list("content", flat=True)
        if not files or {hashlib.sha256(content).hexdigest() for content in stored} != set(files.values()):
            yield f"release {release.version} is {release.state}, and lacks files"
    versions = list(Release.objects.values_list("version", flat=True))
    yield from _once("the audit entry that makes", _audited("release.made"), versions)
    yield from _once("the audit entry that builds", _audited("release.built"), versions)


def pushes(stage: Stage, record: Record) -> Iterator[str]:
    """Each push is one tagged commit of all the release's files, and the Hub has nothing else."""
    yield from _all_there(Job.objects.all(), record.pushes)
    orders = {push.dataset: push.split.release for push in Push.objects.all()}
    yield from (f"{name} is on the Hub, and nobody asked for it" for name in stage.hub.repos.keys() - orders.keys())
    for name, release in orders.items():
        repo = stage.hub.repos.get(name)
        commits = list(repo.commits)[1:] if repo else []  # The first is the Hub's own.
        if not repo or len(commits) != 1 or repo.tags != {release.version: commits[0]}:
            yield f"{name} has {len(commits)} commits and the tags {repo and repo.tags}"
            continue
        there = {path: hashlib.sha256(content).hexdigest() for path, content in repo.files().items()}
        if there != _files(release) | {".gitattributes": there[".gitattributes"]}:
            yield f"{name} does not have the files of {release.version}"
    entries = AuditEntry.objects.filter(action="release.pushed").values_list("details__dataset", flat=True)
    yield from _once("the audit entry that pushes to", Counter(entries), orders)


def answers(stage: Stage, record: Record) -> Iterator[str]:
    """The site answered with success, or with a 503 that says to try again, or was down."""
    yield from record.bad_answers


def processes(stage: Stage, record: Record) -> Iterator[str]:
    """No sandbox or other child has outlived the process that started it."""
    for process in stage.goldsmiths:
        yield from (f"{process.name} ({pid}) has left a process behind" for pid in process.orphans())


CHECKS: list[Check] = [edits, imports, jobs, validations, trials, releases, pushes, answers, processes]


def _audited(action: str) -> Counter[str]:
    return Counter(AuditEntry.objects.filter(action=action).values_list("subject", flat=True))


def _once(what: str, counts: Counter[str], names: Mapping[str, object] | list[str]) -> Iterator[str]:
    return (f"{what} {name} is there {counts[name]} times" for name in names if counts[name] != 1)


def _all_there(stored: QuerySet[Model], acknowledged: set[int]) -> Iterator[str]:
    lost = acknowledged - set(stored.values_list("pk", flat=True))
    return (f"{stored.model.__name__} {pk} was acknowledged, and is lost" for pk in lost)


def _files(release: Release) -> dict[str, str]:
    return built_of(release.splits.get()).files if release.state == "ready" else {}
