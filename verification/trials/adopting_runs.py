"""Taking a trial's run into its task, as another right answer or as the gold."""

from authoring.drafts.services import Draft
from authoring.following_values.services import link_steps
from authoring.pins import pinned_worlds
from authoring.validation.variants import names_by_visible
from authoring.verifiers import edits
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import Call, Exchange, Run, StateVerifier, TaskSpec
from goldsmith_runtime.task_file.step_ids import unused_step_ids
from verification.models import Trial
from verification.trials.selectors import case_as_tried, current_trials


def accept(draft: Draft, trial: Trial) -> None:
    with draft.editing(f"Accepted a run by {trial.model.name} as another right answer") as spec:
        if not any(isinstance(verifier, StateVerifier) for verifier in spec.verifiers):
            raise UserError(
                "Only a verifier that compares with the gold looks at other right answers, and there is none."
            )
        run = _usable_run(spec, trial)
        if not any(Episode(case_as_tried(trial), run).state().changes.values()):
            raise UserError(
                "This run changed nothing, so doing nothing would pass. If it was right to refuse, say so in Request."
            )
        edits.put_alternative(spec, run)


def start_gold(draft: Draft, trial: Trial) -> None:
    with draft.editing(f"Started the gold from a run by {trial.model.name}") as spec:
        run = _usable_run(spec, trial)
        # Under the old steps' ids, the new ones would take over their comments.
        steps = zip(steps_of(run), unused_step_ids(spec), strict=False)
        spec.gold = [step.model_copy(update={"id": name}) for step, name in steps]
        spec.reply, spec.drafted_by = run.reply, trial.model.name
        # These were about the old gold's rows and reply.
        spec.demands.rows, spec.demands.reply = [], None
        link_steps(draft.task.project, spec)


def _usable_run(spec: TaskSpec, trial: Trial) -> Run:
    """Return the trial's run without its refused calls, and without look-ups by tools that the task does not offer."""
    if not trial.ending:
        raise UserError("This trial has not come to its end.")
    if variant := names_by_visible(trial.project, spec).get(trial.visible):
        raise UserError(
            f"This trial is of the variant “{variant}”. Only a run of the task itself can be taken into it."
        )
    if not current_trials(trial.project, spec).filter(pk=trial.pk).exists():
        raise UserError("The task has changed since this trial, so its run may no longer fit. Run a new trial.")
    toolbox, run = Toolbox(pinned_worlds(spec), spec.tools), trial.run
    calls: list[Call] = []
    asked: list[Exchange] = []
    for call, turn in zip(run.calls, (turn for turn in trial.turns if turn.reached_the_world), strict=True):
        asked += call.exchanges
        entry = toolbox.find(call.name)
        if turn.ok and entry and entry.offered:
            calls.append(call.model_copy(update={"exchanges": asked}))
            asked = []
        elif turn.wrote:
            raise UserError(f"This run used {call.name}, which the task does not offer. Offer it in Request first.")
    return Run(calls=calls, reply=run.reply)
