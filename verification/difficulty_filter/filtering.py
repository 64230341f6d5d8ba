"""Running a project's rule on a task, and keeping the task's sort in step with its trials."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring.drafts.lapsing import approvals, lapse
from authoring.judging import case_of
from authoring.models import Task
from authoring.notifications import notify
from core import audit
from core.access import Actor, require
from core.models import Job, Project
from core.outages import outage_of
from goldsmith_runtime.agent.setup import PlanChoice, Setup, grading_digest, visible_digest
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from verification.difficulty_filter.decisions import Decision, Result, Rule, decide
from verification.difficulty_filter.end_states import end_states
from verification.difficulty_filter.sortings import content_of, rule_of, sorting_of
from verification.models import UNJUDGED, FilterRule, Model, Outcome, Sort, Sorting, Trial, store_spec
from verification.trials import services as batches
from verification.trials.examiners import judge_and_simulator
from verification.trials.order import MAX_K, Order
from verification.trials.selectors import current_trials, examined_by, offered_models

SORT = "sort_tasks"


@transaction.atomic
def set_rule(
    *,
    actor: Actor,
    project: Project,
    models: Sequence[Model],
    k: int,
    hard_below: int,
    easy_above: int,
) -> None:
    require(actor, project, "manage")
    if not models:
        raise UserError("Choose at least one model.")
    if not 1 <= k <= MAX_K:
        raise UserError(f"The number of trials by each model must be from 1 to {MAX_K}.")
    if not 0 <= hard_below <= easy_above <= 100:
        raise UserError("The thresholds must be from 0 to 100, and that for hard no higher than that for too easy.")
    numbers = {"k": k, "hard_below": hard_below, "easy_above": easy_above}
    rule, _ = FilterRule.objects.update_or_create(project=project, defaults=numbers)
    rule.agents.set(models)
    names = [model.name for model in models]
    audit.record(actor=actor, project=project, action="filter.set", subject=project.slug, models=names, **numbers)


@transaction.atomic
def turn_off(*, actor: Actor, project: Project) -> None:
    require(actor, project, "manage")
    FilterRule.objects.filter(project=project).delete()
    audit.record(actor=actor, project=project, action="filter.turned_off", subject=project.slug)


def begin(*, actor: Actor, project: Project, spec: TaskSpec) -> None:
    """Run the project's rule on a task, if it has one. Trials that the filter has run are not paid for again."""
    require(actor, project, "write")
    start_trials(actor, project, spec)
    sort_if_tried(actor, project, spec)


@transaction.atomic
def start_trials(actor: Actor, project: Project, spec: TaskSpec) -> None:
    if (stored := rule_of(project)) is None:
        return
    agents = list(stored.agents.all())
    judge, simulator = judge_and_simulator(project, agents[0])
    models, examiners = {model.pk: model.name for model in agents}, {"judge": judge.pk, "simulator": simulator.pk}
    rule = Rule(models, stored.k, stored.hard_below, stored.easy_above, examiners)
    fields = {"spec_blob": store_spec(spec), "rule": asdict(rule), "may_start_trials": True, "sort": Sort.RUNNING}
    fields["grader"] = grader_version()
    reopen_outdated(project.sortings.filter(task_key=spec.id))
    sorting, _ = project.sortings.update_or_create(task_key=spec.id, content=content_of(spec), defaults=fields)
    try:
        _top_up(actor, sorting, "none")
    except UserError as error:
        _store(sorting, Decision("unsorted", str(error)))
        return
    # Trials follow the draft, whose verifiers may have been edited while this revision was being validated.
    batches.regrade(project=project, spec=project.tasks.get(key=spec.id).spec)


def sort_if_tried(actor: Actor, project: Project, spec: TaskSpec) -> None:
    """Sort the task at once if all its trials were there already, since then no batch will finish to do it."""
    if (sorting := sorting_of(project, spec)) and sorting.sort == Sort.RUNNING:
        _settle(actor, sorting)


def sort_tasks(job: Job) -> None:
    """Sort the tasks of a batch. This job runs whenever one of the filter's batches finishes, even once more."""
    for key in _task_keys(job):
        reopen_outdated(job.project.sortings.filter(task_key=key))
        sortings = list(job.project.sortings.filter(task_key=key).order_by("pk"))
        draft = job.project.tasks.get(key=key).spec
        seen = visible_digest(draft, with_plan=False)
        alike = [sorting for sorting in sortings if visible_digest(sorting.spec, with_plan=False) == seen]
        if alike and sorting_of(job.project, draft) is None:
            fields = {"spec_blob": store_spec(draft), "rule": alike[-1].rule, "may_start_trials": False}
            fields["grader"] = grader_version()
            sortings.append(
                job.project.sortings.get_or_create(task_key=key, content=content_of(draft), defaults=fields)[0]
            )
        for sorting in sortings:
            _settle(job.actor, sorting)


def reopen_outdated(sortings: QuerySet[Sorting]) -> None:
    """Take back the sorts that were reached by another version of the rules."""
    anew = {"sort": Sort.RUNNING, "reason": "", "evidence": [], "upgraded_at": timezone.now()}
    sortings.exclude(grader=grader_version()).update(grader=grader_version(), **anew)


def settle_reopened(sortings: QuerySet[Sorting]) -> None:
    """Sort again after `reopen_outdated`. A task whose trials wait for the judge is sorted when their batch ends."""
    for sorting in sortings.filter(sort=Sort.RUNNING).exclude(upgraded_at=None):
        try:
            _settle(None, sorting)
        except UserError as error:
            if outage_of(error):
                raise
            _store(sorting, Decision("unsorted", str(error)))


def give_up(job: Job, error: str) -> None:
    for sorting in job.project.sortings.filter(task_key__in=_task_keys(job), sort=Sort.RUNNING):
        _store(sorting, Decision("unsorted", error))


def take_up_again(job: Job) -> None:
    """Undo `give_up`. The trials with the expert's plan are still run once at most."""
    for sorting in job.project.sortings.filter(task_key__in=_task_keys(job), sort=Sort.UNSORTED, reason=job.error):
        has_tried_plan = _trials(sorting).filter(batch__plan="expert").exists()
        Sorting.objects.filter(pk=sorting.pk).update(sort=Sort.RUNNING, reason="", may_start_trials=not has_tried_plan)


def _task_keys(job: Job) -> set[str]:
    return set(Trial.objects.filter(batch=job.payload["batch"]).values_list("task_key", flat=True))


def _settle(actor: Actor, sorting: Sorting) -> None:
    trials = list(_trials(sorting))
    if any(trial.grading != grading_digest(sorting.spec) for trial in trials):
        # The trials have been regraded for a later edit. A sort that was reached before that stands.
        if sorting.sort == Sort.RUNNING:
            _store(sorting, Decision("unsorted", "The task was edited before its trials were done."))
        return
    if not all(trial.current_outcome for trial in trials):
        return
    decision = _decision(sorting, trials)  # Outside the transaction, since it may play every run.
    with transaction.atomic():
        # The task is locked before its sorting, as in a validation, so that no two transactions wait for each other.
        sorting.project.tasks.select_for_update(no_key=True).only("project").get(key=sorting.task_key)
        sorting = Sorting.objects.select_for_update().get(pk=sorting.pk)
        if dict(_trials(sorting).values_list("pk", "outcome")) != {trial.pk: trial.outcome for trial in trials}:
            return  # Whatever changed them brings another job.
        if decision.wants_plan and sorting.may_start_trials:
            _try_with_plan(actor, sorting, decision)
        else:
            _store(sorting, decision)


def _try_with_plan(actor: Actor, sorting: Sorting, so_far: Decision) -> None:
    """Start trials with the expert's plan. This is done once, so that a provider that is down is not asked for ever."""
    Sorting.objects.filter(pk=sorting.pk).update(may_start_trials=False, sort=Sort.RUNNING)
    try:
        if not _top_up(actor, sorting, "expert"):
            _store(sorting, so_far)
    except UserError as error:
        _store(sorting, replace(so_far, reason=f"{so_far.reason} {error}"))


def _decision(sorting: Sorting, trials: list[Trial]) -> Decision:
    """Sort by the valid trials, unless a ruling that is missing could change the sort.

    Rules fail a run by themselves, while most right runs need the judge. So without it a sound task would look broken.
    """
    valid = [trial for trial in trials if trial.outcome != Outcome.INVALID]
    unjudged = [trial for trial in trials if trial.needs_judge and trial.cause in UNJUDGED]
    plain = [trial for trial in valid if trial.batch.plan == "none"]
    states = {} if any(trial.outcome == Outcome.PASS for trial in plain) else _other_states(sorting, plain)

    def supposing(outcomes: dict[Trial, str]) -> Decision:
        results = defaultdict(list)
        for trial, outcome in ({trial: trial.outcome for trial in valid} | outcomes).items():
            result = Result(trial.pk, trial.model_id, outcome == Outcome.PASS, states.get(trial.pk))
            results[trial.batch.plan].append(result)
        return decide(_rule(sorting), results["none"], results["expert"] if sorting.spec.plan.strip() else None)

    decision = supposing({})
    sorts = {supposing(dict.fromkeys(unjudged, outcome)).sort for outcome in (Outcome.PASS, Outcome.FAIL)}
    if sorts == {decision.sort}:
        return decision
    return Decision("unsorted", f"The judge gave no ruling on {counted(len(unjudged), 'trial')} that the sort needs.")


def _other_states(sorting: Sorting, trials: list[Trial]) -> dict[int, str]:
    # An agent that ran out of steps did not choose where it ended.
    finished = [trial for trial in trials if trial.ending == "finished"]
    if not finished:
        return {}
    runs = [(trial.run, trial.turns[0].tools) for trial in finished]
    gold, states = end_states(case_of(sorting.project, sorting.spec), runs)
    return {trial.pk: state for trial, state in zip(finished, states, strict=True) if state != gold}


@transaction.atomic
def _top_up(actor: Actor, sorting: Sorting, plan: PlanChoice) -> int:
    """Retry the invalid trials and start those that each model lacks. Return how many that makes."""
    project, rule = sorting.project, _rule(sorting)
    if rule_of(project) is None:
        raise UserError("The filter has been turned off.")
    models = list(offered_models().filter(pk__in=rule.models))
    if len(models) < len(rule.models):
        raise UserError("The filter's rule names a model that has been removed. A lead can choose another.")
    existing = _trials(sorting).filter(batch__plan=plan)
    have = Counter(existing.values_list("model_id", flat=True))
    examiners = {part: Model.objects.get(pk=pk) for part, pk in rule.examiners.items()}
    started = 0
    if existing.filter(outcome=Outcome.INVALID).exists():
        started += batches.retry(actor=actor, project=project, trials=existing)
    for count in sorted({have[model.pk] for model in models if have[model.pk] < rule.k}):
        lacking = [model for model in models if have[model.pk] == count]
        order = Order([sorting.spec], lacking, rule.k - count, Setup(plan=plan), **examiners)
        batches.start(actor=actor, project=project, order=order, then=SORT)
        started += order.size
    return started


def _trials(sorting: Sorting) -> QuerySet[Trial]:
    rule = _rule(sorting)
    own = current_trials(sorting.project, sorting.spec).filter(batch__then=SORT, model__in=rule.models)
    return examined_by(own, sorting.spec, rule.examiners).select_related("batch")


def _rule(sorting: Sorting) -> Rule:
    return Rule(**sorting.rule | {"models": {int(pk): name for pk, name in sorting.rule["models"].items()}})


def _store(sorting: Sorting, decision: Decision) -> None:
    if sorting.sort != decision.sort:
        audit.record(
            actor=None, project=sorting.project, action="task.sorted", subject=sorting.task_key, sort=decision.sort
        )
        if decision.sort == "suspect":
            task = sorting.project.tasks.get(key=sorting.task_key)
            text = f"“{task.title}” may be broken. {decision.reason}"
            notify(actor=None, project=task.project, people=[task.author, *task.editors.all()], task=task, text=text)
            _lapse_unanswered(task, sorting)
    # From here on only a regrade or a retry can move it, and neither may start trials.
    Sorting.objects.filter(pk=sorting.pk).update(
        sort=decision.sort, reason=decision.reason, evidence=decision.evidence, may_start_trials=False
    )


@transaction.atomic
def _lapse_unanswered(task: Task, sorting: Sorting) -> None:
    """End the approvals that were given without an answer to the trials, as when the trials ended after them.

    An upgrade ends none, so those that were given before the rules changed are left.
    """
    unanswered = [
        review
        for review in approvals(task)
        if not review.trials_answer and content_of(review.submission.revision.spec) == sorting.content
        if sorting.upgraded_at is None or review.decided_at > sorting.upgraded_at
    ]
    lapse(None, task, unanswered, "The trials marked the task suspect afterwards.")
    text = (
        f"The trials mark “{task.title}” suspect, so an approval of it no longer counts. "
        "It can be approved again with an answer to them."
    )
    people = [task.author, *(review.reviewer for review in unanswered)] if unanswered else []
    notify(actor=None, project=task.project, people=people, task=task, text=text)
