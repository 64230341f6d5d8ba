import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import Counter
from dataclasses import asdict
from typing import get_args

from django.db.models import Q

from authoring.models import Task
from authoring.validation.variants import names_by_visible, with_variants
from core.models import Project
from core.projects import project_named
from goldsmith.cli.model_options import add_server_options, check_server_options, model_from, require_callable
from goldsmith.cli.shared import add_json_option, add_task_arguments, chosen_tasks, print_json, shown_progress
from goldsmith_runtime.agent.setup import FaultChoice, PlanChoice, Setup, ToolChoice
from goldsmith_runtime.errors import UserError
from verification import upgrades
from verification.models import Model, Outcome, Trial
from verification.reports.selectors import examiners_of
from verification.trials import services
from verification.trials.estimates import estimate
from verification.trials.examiners import with_examiners
from verification.trials.in_process import run_here
from verification.trials.order import Order
from verification.trials.selectors import offered_models, outdated

USUAL_EXAMINER = "the project's, or else --model"


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--model", metavar="NAME", help="a model that an admin has added, or one at --base-url")
    what.add_argument("--resume", action="store_true", help="finish the tasks' unfinished trials and regrading instead")
    add_server_options(parser, work="trials run")
    parser.add_argument("-k", type=int, default=1, metavar="N", help="trials of each task (default: 1)")
    parser.add_argument("--variants", action="store_true", help="also try each task's variants")
    parser.add_argument("--tools", choices=get_args(ToolChoice), default="task", help="add distractors, or offer all")
    parser.add_argument("--plan", choices=get_args(PlanChoice), default="none", help="whose plan the agent is handed")
    parser.add_argument("--fault", choices=get_args(FaultChoice), default="none", help="an error that one call meets")
    parser.add_argument("--single-request", action="store_true", help="no conversation: give the user's facts at once")
    parser.add_argument(
        "--judge-prose", action=BooleanOptionalAction, default=True, help="let the judge decide what rules cannot"
    )
    parser.add_argument("--max-steps", type=int, metavar="N", help="default: 50, or twice the gold if that is more")
    for part, default in (("simulator", USUAL_EXAMINER), ("judge", USUAL_EXAMINER), ("planner", "--model")):
        parser.add_argument(f"--{part}", metavar="NAME", help=f"the model that is the {part} (default: {default})")
    parser.add_argument("--estimate", action="store_true", help="print what it would cost, and call no model")
    add_json_option(parser)


def run(options: Namespace) -> int:
    check_server_options(options)
    project, tasks = project_named(options.project), chosen_tasks(options)
    if options.resume:
        if options.estimate:
            raise UserError("--estimate is for new trials, so it does not go with --resume.")
        return _resume(project, tasks, options)
    model = model_from(options.model, options)
    if not tasks:
        print(f"The project {project.slug} has no tasks.", file=sys.stderr)
        return 0
    setup = Setup(**{name: getattr(options, name) for name in Setup.__dataclass_fields__})
    simulator, judge, planner = (_helper(getattr(options, part), options) for part in ("simulator", "judge", "planner"))
    specs = [task.spec for task in tasks]
    specs = with_variants(project, specs) if options.variants else specs
    order = with_examiners(project, Order(specs, [model], options.k, setup, simulator, judge, planner))
    _print_estimate(project, order, options)
    if options.estimate:
        return 0
    for taking_part in {model, *order.examiners.values()}:
        require_callable(taking_part)
    batch = services.start(actor=None, project=project, order=order, hold=True)
    try:
        return _finish(list(batch.trials.all()), tasks, options)
    except (KeyboardInterrupt, BrokenPipeError):
        services.cancel(actor=None, batch=batch)
        raise


def _resume(project: Project, tasks: list[Task], options: Namespace) -> int:
    keys = {task.key for task in tasks}
    waiting = [trial for trial in project.trials.filter(Q(outcome="") | outdated()) if trial.task_key in keys]
    upgrades.regrade(project, sorted(keys) if options.tasks else None, progress=shown_progress())
    return _finish(waiting, tasks, options)


def _helper(name: str | None, options: Namespace) -> Model | None:
    """Find the model that an admin has added under this name, or else one on the agent's server."""
    return (offered_models().filter(name=name).first() or model_from(name, options)) if name else None


def _print_estimate(project: Project, order: Order, options: Namespace) -> None:
    guess = estimate(actor=None, project=project, order=order)
    for caution in guess.cautions:
        print(caution, file=sys.stderr)
    if options.estimate and options.json:
        left = None if guess.budget_left is None else float(guess.budget_left)
        print_json(asdict(guess) | {"cost": float(guess.cost), "budget_left": left})
        return
    words = (
        f"Trials: {guess.trials:,}. Estimate: {guess.input_tokens + guess.output_tokens:,} tokens, ${guess.cost:,.2f}."
    )
    if guess.unpriced:
        words += f" No price is known for {', '.join(guess.unpriced)}."
    if guess.budget_left is not None:
        words += f" The budget has ${guess.budget_left:,.2f} left."
    print(words, file=sys.stdout if options.estimate else sys.stderr)


def _finish(trials: list[Trial], tasks: list[Task], options: Namespace) -> int:
    variants = {task.key: names_by_visible(task.project, task.spec) for task in tasks}
    outcomes, cost = Counter[str](), 0.0
    at_once = options.at_once or (trials[0].model.max_calls if trials else 1)
    for trial in run_here(trials, at_once):
        outcomes[trial.outcome] += 1
        cost += float(trial.cost)
        variant = variants[trial.task_key].get(trial.visible)
        if options.json:
            print_json(_line(trial) | ({"variant": variant} if variant else {}))
        else:
            name = f"{trial.task_key} ({variant})" if variant else trial.task_key
            print(f"{name} #{trial.number}: {trial.outcome}", *_reasons(trial), sep="\n    ")
        sys.stdout.flush()
    if not options.json:
        print(
            f"{outcomes['pass']:,} passed, {outcomes['fail']:,} failed, {outcomes['invalid']:,} invalid. ${cost:,.2f}."
        )
    return 0 if outcomes[Outcome.PASS] == len(trials) else 1


def _line(trial: Trial) -> dict[str, object]:
    return {
        "task": trial.task_key,
        "outcome": trial.outcome,
        "id": trial.pk,
        "model": trial.model.name,
        "examiners": examiners_of(trial, trial.spec, str),
        "number": trial.number,
        "ending": trial.ending or None,
        "cause": trial.cause or None,
        "error": trial.error or None,
        "verdicts": [asdict(verdict) for verdict in trial.verdicts],
        "refused_calls": list(map(asdict, trial.refused_calls)),
        "grader": trial.grader,
        **trial.run.model_dump(mode="json", exclude_none=True),
        "input_tokens": trial.input_tokens,
        "output_tokens": trial.output_tokens,
        "cost": float(trial.cost),
    }


def _reasons(trial: Trial) -> list[str]:
    if trial.outcome == Outcome.INVALID:
        return [f"{trial.get_cause_display()}. {trial.error}"]
    failed = [f"{verdict.name}: {verdict.message}" for verdict in trial.verdicts if verdict.status == "fail"]
    return ["It ran out of steps."] * (trial.ending == "out_of_steps") + failed
