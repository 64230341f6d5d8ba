"""Testing the project's judge on a task, with derived runs whose right verdict is known."""

import json
from dataclasses import asdict, dataclass

from django.db import transaction

from authoring.judging import case_of
from authoring.models import Task
from core import audit
from core.access import Actor, require
from core.jobs import enqueue
from core.jobs.progress import progress_of
from core.jobs.store import stored
from core.models import Job, Project
from goldsmith_runtime.agent.setup import digest_of
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import AssayCount, Verdict
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.validation.assay.judge_test import judge_test, runs_for_judge
from goldsmith_runtime.version import grader_version
from verification.difficulty_filter.sortings import content_of
from verification.judge.services import judge
from verification.models import JudgeTest, Model, store_spec, stored_spec
from verification.trials.examiners import named_by
from verification.trials.order import unpriced
from verification.trials.services import require_budget

TEST_JUDGE = "test_judge"


@dataclass(frozen=True)
class MisjudgedRun:
    description: str
    should_pass: bool
    reply: str | None
    verdicts: list[Verdict]  # those that the judge gave

    @property
    def texts(self) -> dict[str, str]:
        """The texts that the judge read in the run's writes, by their place."""
        written = ((claim.about, claim.shown.get("agent_wrote")) for each in self.verdicts for claim in each.claims)
        return {place: text for place, text in written if isinstance(text, str) and text != self.reply}


@dataclass(frozen=True)
class JudgeTestResult:
    counts: list[AssayCount]  # `for_judge` counts the runs that got no ruling
    misjudged: list[MisjudgedRun]
    faults: list[str]  # why they got none

    @property
    def total(self) -> AssayCount:
        return AssayCount.total(self.counts)

    def of(self, *, should_pass: bool) -> AssayCount:
        """Add up one side. A sum of both would flatter a judge that fails everything, since most runs are wrong."""
        return AssayCount.total(count for count in self.counts if count.should_pass == should_pass)


@dataclass(frozen=True)
class Standing:
    """The test of the project's judge on a task as it now is, as far as it has come."""

    judge: Model | None
    job: Job | None = None
    result: JudgeTestResult | None = None

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.finished_at is None

    @property
    def can_start(self) -> bool:
        """Whether a test could tell anything new. The judge's answers are kept, so a whole result would only repeat."""
        is_whole = self.result is not None and not self.result.faults
        return self.judge is not None and self.judge.is_offered and not self.is_running and not is_whole


def standing_of(project: Project, spec: TaskSpec) -> Standing:
    model = named_by(project).judge
    test = model and project.judge_tests.filter(content=_content(spec, model)).select_related("job").first()
    return Standing(model, test.job, _result(test.result_json)) if test else Standing(model)


@transaction.atomic
def start(*, actor: Actor, task: Task) -> Job:
    """Queue a test of the project's judge on the task's draft, unless one is under way or has a whole result."""
    project, spec = task.project, task.spec
    require(actor, project, "write")
    Task.objects.select_for_update(no_key=True).only("pk").get(pk=task.pk)
    standing = standing_of(project, spec)
    if (model := standing.judge) is None or not model.is_offered:
        raise UserError("This project has no judge. A lead can name one, under Trials → Settings.")
    if standing.job and not standing.can_start:
        return standing.job
    require_budget(project, unpriced([model]))
    content = _content(spec, model)
    payload = {"content": content, "task": task.pk}
    job = enqueue(project=project, kind=TEST_JUDGE, payload=payload, actor=actor, queue="trials")
    fields = {"spec_blob": store_spec(spec), "judge": model, "job": job, "result_json": ""}
    project.judge_tests.update_or_create(content=content, defaults=fields)
    audit.record(actor=actor, project=project, action="judge.tested", subject=task.key, judge=model.name)
    return job


def run(job: Job) -> None:
    own = JudgeTest.objects.filter(project=job.project, content=job.payload["content"])
    test = own.select_related("judge").get()
    runs = runs_for_judge(case_of(job.project, stored_spec(test.spec_blob)))
    asked = [each.asked for each in runs]
    judged = judge(actor=job.actor, project=job.project, model=test.judge, asked=asked, progress=progress_of(job))
    misjudged = [
        MisjudgedRun(each.description, each.should_pass, each.run.reply, [v for v in found.grade.verdicts if v.claims])
        for each, found in zip(runs, judged, strict=True)
        if found.grade.passed is (not each.should_pass)
    ]
    counts = [count for count in judge_test(runs, [found.grade for found in judged]).counts if count.runs]
    result = JudgeTestResult(counts, misjudged, list(dict.fromkeys(found.fault for found in judged if found.fault)))
    stored(own.update, result_json=json.dumps(asdict(result), default=str))


def _content(spec: TaskSpec, model: Model) -> str:
    return digest_of([spec.id, content_of(spec), model.identity, grader_version()])


def _result(result_json: str) -> JudgeTestResult | None:
    if not result_json:
        return None
    data = json.loads(result_json)
    runs = [
        MisjudgedRun(**run | {"verdicts": list(map(Verdict.from_json, run["verdicts"]))}) for run in data["misjudged"]
    ]
    return JudgeTestResult([AssayCount(**count) for count in data["counts"]], runs, data["faults"])
