"""Graded trials, as the layouts that carry conversations take them."""

from collections import defaultdict
from collections.abc import Iterable

from core.models import Project
from goldsmith_runtime.agent.planner import with_plan
from goldsmith_runtime.providers.transcript import dialogue
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.writing.layout import TrialRun
from verification.models import Outcome, Trial
from verification.reports.selectors import finished_trials
from verification.trials.selectors import labeller


def trial_runs(project: Project, specs: Iterable[TaskSpec]) -> dict[str, list[TrialRun]]:
    """Return each task's valid trials. The caller must check who is asking."""
    runs, label = defaultdict(list), labeller(project)
    for trial, spec in finished_trials(project, specs):
        if trial.outcome != Outcome.INVALID:
            runs[spec.id].append(_run(trial, label(trial.model)))
    return dict(runs)


def _run(trial: Trial, model: str) -> TrialRun:
    system = next(turn for turn in trial.turns if turn.role == "system")
    if plan := next((turn.text for turn in trial.turns if turn.role == "planner"), ""):
        system = system.model_copy(update={"text": with_plan(system.text, plan)})
    turns = [turn.model_copy(update={"native": None, "usage": None}) for turn in dialogue(trial.turns)]
    return TrialRun(model, trial.outcome == Outcome.PASS, [system, *turns])
