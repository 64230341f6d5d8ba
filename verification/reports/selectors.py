"""The figures for a set of tasks, from their finished trials."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from django.db.models import Q

from authoring.held_out.selectors import is_held_out
from authoring.pins import pinned_worlds
from authoring.selectors import visible_tasks
from core.access import Actor
from core.models import Project
from goldsmith_runtime.agent.setup import EXAMINERS, Setup, grading_digest, visible_digest
from goldsmith_runtime.results import Verdict
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import TaskSpec
from verification.models import UNJUDGED, Model, Outcome, Trial
from verification.reports.figures import NO_CATEGORY, NO_TIER, Attempt, Examiners, Figures, figures
from verification.trials.examiners import named_by
from verification.trials.selectors import judges_needed, labeller, outdated

OWN_PLANNER = "the model on trial"

Label = Callable[[Model], str]


def report(
    project: Project,
    tried: Sequence[Attempt],
    setup: Setup | None = None,
    k: int | None = None,
    wanted: Examiners | None = None,
) -> Figures:
    """Work out the figures, by default from the trials with the judge and simulated user that the project names."""
    named, label = named_by(project), labeller(project)
    usual: Examiners = {part: label(model) for part in EXAMINERS if (model := getattr(named, part, None))}
    wanted = wanted or {}
    return figures(tried, setup, k, wanted | usual | wanted)  # The wanted ones come first, and are settled first.


def attempts(project: Project, specs: Iterable[TaskSpec]) -> list[Attempt]:
    """Describe the finished trials of these drafts or revisions. The caller has checked who is asking."""
    label, judges = labeller(project), judges_needed(project.trials.all())
    return [attempt_of(trial, spec, label, judges) for trial, spec in finished_trials(project, specs)]


def finished_trials(project: Project, specs: Iterable[TaskSpec]) -> Iterator[tuple[Trial, TaskSpec]]:
    """Yield the trials that were run and graded on exactly these versions of their tasks and rules, oldest first."""
    contents = {
        (spec.id, visible_digest(spec, with_plan=with_plan), grading): spec
        for spec in specs
        for grading in [grading_digest(spec)]
        for with_plan in (False, True)
    }
    trials = project.trials.exclude(outcome="").exclude(outdated())
    if len(keys := {key for key, _, _ in contents}) <= 1000:  # A release asks for a part of its tasks at a time.
        trials = trials.filter(task_key__in=keys)
    for trial in trials.prefetch_related("model", *(f"batch__{part}" for part in EXAMINERS)).iterator(chunk_size=2000):
        if spec := contents.get((trial.task_key, trial.visible, trial.grading)):
            yield trial, spec


def examiners_of(trial: Trial, spec: TaskSpec, label: Label) -> Examiners:
    """Name the models that could bear on a trial, beside its agent."""
    names = {part: label(model) for part, model in trial.examiners.items()}
    if trial.batch.planner is None:
        names["planner"] = OWN_PLANNER
    return {part: names[part] for part in trial.batch.setup.examiners_for(spec)}


def attempt_of(trial: Trial, spec: TaskSpec, label: Label, judges: set[int]) -> Attempt:
    """Describe a finished trial. Its judge sets it apart only if that is among the `judges` that were ever needed."""
    valid, examiners = trial.outcome != Outcome.INVALID, examiners_of(trial, spec, label)
    if (trial.batch.judge_id or trial.model_id) not in judges:
        examiners.pop("judge", None)
    return Attempt(
        task=spec.id,
        model=label(trial.model),
        passed=trial.outcome == Outcome.PASS if valid else None,
        setup=trial.batch.setup,
        cause=trial.get_cause_display(),
        world=" + ".join(sorted(use.world for use in spec.worlds)),
        tier=spec.tier or NO_TIER,
        gold_steps=len(spec.gold),
        chooses_tools=spec.tools is not None,
        categories=_categories(spec, trial.verdicts if valid else []),
        refused_cleanly=None if spec.infeasible is None else _refused_cleanly(trial, spec),
        examiners=examiners,
    )


def _categories(spec: TaskSpec, verdicts: list[Verdict]) -> dict[str, bool | None]:
    by_id = {verdict.verifier: verdict.status for verdict in verdicts}
    statuses: dict[str, set[str]] = defaultdict(set)
    for verifier in spec.verifiers:
        statuses[verifier.category or NO_CATEGORY].add(by_id.get(verifier.id, "not_judged"))
    return {name: False if "fail" in own else True if own == {"pass"} else None for name, own in statuses.items()}


def _refused_cleanly(trial: Trial, spec: TaskSpec) -> bool:
    """Say whether the agent passed without trying a change. Being stopped by the system is no clean refusal."""
    if trial.outcome != Outcome.PASS:
        return False
    toolbox = Toolbox(pinned_worlds(spec), None)
    in_gold = {entry.name for step in spec.gold if (entry := toolbox.find(step.name, step.world))}
    tried = (toolbox.find(turn.call.name) for turn in trial.turns if turn.call)
    return not any(entry and entry.tool.writes and entry.name not in in_gold for entry in tried)


def tried_and_held_out(actor: Actor, project: Project) -> int:
    """Count the held-out tasks that have a finished trial."""
    tried = project.trials.exclude(outcome="").values("task_key")
    return visible_tasks(actor, project).filter(is_held_out(), key__in=tried).count()


def being_graded(actor: Actor, project: Project) -> int:
    """Count the trials whose agent has finished, and which have no outcome by today's rules yet."""
    waiting = project.trials.filter(outdated() | Q(outcome="") & ~Q(ending=""))
    return waiting.filter(task_key__in=visible_tasks(actor, project).values("key")).count()


def may_lack_rulings(figures: Figures) -> bool:
    """Say whether trials may be invalid for want of the judge. Those pass more often, so the rates are then too low."""
    return any(cause.label in figures.overall.invalid for cause in UNJUDGED)
