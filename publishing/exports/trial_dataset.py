"""Trials for export: as a dataset in the layout of Enterprise-Worlds' `itsm_trajectories`, or as conversations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from authoring.held_out.selectors import is_held_out
from authoring.secrecy.kinship import gather_all_requests
from authoring.secrecy.readers import note_readers
from authoring.selectors import visible_tasks
from core import audit
from core.access import Actor, require
from core.files.text import json_cell
from core.models import Project
from goldsmith_runtime.agent.planner import with_plan
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.transcript import Turn, dialogue
from goldsmith_runtime.results import Claim, Verdict
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.exports.held_out_data import Secrets
from publishing.formats.writing.card import front_matter
from publishing.formats.writing.layout import TrialRun, file_name
from publishing.formats.writing.parquet import ColumnType, parquet_bytes
from publishing.formats.writing.zips import zip_bytes
from verification.models import Outcome, Trial
from verification.reports.selectors import examiners_of, finished_trials, tried_and_held_out
from verification.trials.selectors import labeller

SPLIT = "train"
OF_THE_DATABASE = ("state", "sql")
ROLES = {"system": "system", "user": "user", "agent": "assistant", "tool": "tool"}
COLUMNS: dict[str, ColumnType] = {
    "model": "text",
    "task_id": "text",
    "trial": "integer",
    "reward": "number",
    "db_match": "boolean",
    "mismatches": "texts",
    "num_mismatches": "integer",
    "text_judgments": {
        "key": "text",
        "field": "text",
        "gold": "text",
        "pred": "text",
        "equivalent": "boolean",
        "reasoning": "text",
    },
    "nl_scored": "boolean",
    "stopped": "boolean",
    "num_tool_calls": "integer",
    "num_messages": "integer",
    "num_tool_errors": "integer",
    "run_error": "text",
    "trajectory": {
        "role": "text",
        "content": "text",
        "tool_calls": {"id": "text", "name": "text", "arguments": "text"},
        "tool_error": "boolean",
    },
    "setup": "text",
}
CARD = """# Trials

Models' attempts at tasks, exported from Goldsmith in the layout of Enterprise-Worlds' `itsm_trajectories`. Every
message of an agent or a simulated user is model-written. The tasks may include drafts that nobody has approved.

An invalid trial has a `run_error` and no `reward`: it is not a fail. Compare only rows that have the same `setup`.
"""


def download(*, actor: Actor, project: Project, held_out: bool = False) -> bytes:
    """Zip the drafts' current trials, with a card that `load_dataset` reads. Only a lead may ask for `held_out`."""
    require(actor, project, "manage" if held_out else "view")
    gather_all_requests()
    tasks, count = visible_tasks(actor, project), tried_and_held_out(actor, project)
    which = f"The trials of {counted(count, 'held-out task')}"
    if held_out:
        specs, remarks = [task.spec for task in tasks], [f"{which} are included. Do not publish them."] if count else []
    else:
        tasks, secrets = tasks.exclude(is_held_out()), Secrets(project)
        specs = [task.spec for task in tasks if not secrets.given_away_by(task.spec)]
        remarks = [f"{which} are left out."] if count else []
        if telling := len(tasks) - len(specs):
            remarks.append(f"Left out for data that a held-out task wrote: {counted(telling, 'task')}.")
    files = trajectory_files(project, specs)
    if not files:
        cause = "No trial of the tasks as they now stand has finished, so there is nothing to download."
        raise UserError(" ".join(["There is nothing to download.", *remarks]) if remarks and not held_out else cause)
    configs = {path.partition("/")[0]: {SPLIT: path} for path in files}
    card = f"{front_matter(f'{project.name}: trials', configs, unreviewed=True)}\n\n{CARD}"
    card += "".join(f"\n**{remark}**\n" for remark in remarks)
    details = {"held_out": count} if held_out else {}
    audit.record(actor=actor, project=project, action="trials.exported", subject=project.slug, **details)
    tried = tasks.filter(key__in=project.trials.exclude(outcome="").values("task_key"))
    note_readers(actor, tried.values_list("pk", flat=True))
    return zip_bytes({"README.md": card.encode(), **files})


def trajectory_files(project: Project, specs: Iterable[TaskSpec]) -> dict[str, bytes]:
    """Write `<config>/train.parquet` for each world that has trials. The caller must check who is asking."""
    rows, numbers = defaultdict(list), Counter[tuple[object, ...]]()
    label = labeller(project)
    for trial, spec in finished_trials(project, specs):
        world = file_name(spec.worlds[0].world) if len(spec.worlds) == 1 else "hybrid"
        model, setup = label(trial.model), json_cell(asdict(trial.batch.setup) | examiners_of(trial, spec, label))
        series = (model, spec.id, setup)
        rows[f"{world}_trajectories/{SPLIT}.parquet"].append(_row(trial, model, setup, numbers[series]))
        numbers[series] += 1
    return {path: parquet_bytes(COLUMNS, rows[path]) for path in sorted(rows)}


def trial_runs(project: Project, specs: Iterable[TaskSpec]) -> dict[str, list[TrialRun]]:
    """Return each task's valid trials. The caller must check who is asking."""
    runs, label = defaultdict(list), labeller(project)
    for trial, spec in finished_trials(project, specs):
        if trial.outcome != Outcome.INVALID:
            system = next(turn for turn in trial.turns if turn.role == "system")
            system = system.model_copy(update={"text": _text_of(system, trial)})
            turns = [turn.model_copy(update={"native": None, "usage": None}) for turn in dialogue(trial.turns)]
            runs[spec.id].append(TrialRun(label(trial.model), trial.outcome == Outcome.PASS, [system, *turns]))
    return dict(runs)


def _text_of(turn: Turn, trial: Trial) -> str:
    """Return a turn's text as the agent saw it, which for the system prompt includes any plan."""
    plan = turn.role == "system" and next((one.text for one in trial.turns if one.role == "planner"), "")
    return with_plan(turn.text, plan) if plan else turn.text


def _row(trial: Trial, model: str, setup: str, number: int) -> dict[str, object]:
    valid = trial.outcome != Outcome.INVALID
    verdicts = trial.verdicts if valid else []
    judged = [verdict for verdict in verdicts if verdict.status in ("pass", "fail")]
    of_database = [verdict for verdict in judged if verdict.kind in OF_THE_DATABASE]
    mismatches = [f"{verdict.name}: {verdict.message}" for verdict in of_database if verdict.status == "fail"]
    is_all_decided = 0 < len(of_database) == sum(verdict.kind in OF_THE_DATABASE for verdict in verdicts)
    messages = [_message(turn, _text_of(turn, trial)) for turn in trial.turns if turn.role in ROLES]
    return {
        "model": model,
        "task_id": trial.task_key,
        "trial": number,
        "reward": float(trial.outcome == Outcome.PASS) if valid else None,
        "db_match": not mismatches if mismatches or is_all_decided else None,
        "mismatches": mismatches,
        "num_mismatches": len(mismatches),
        "text_judgments": _text_judgments(of_database),
        "nl_scored": any(verdict.claims for verdict in judged if verdict.kind not in OF_THE_DATABASE),
        "stopped": trial.ending == "finished",
        "num_tool_calls": sum(len(turn.calls) for turn in trial.turns),
        "num_messages": len(messages),
        "num_tool_errors": sum(not turn.ok for turn in trial.turns),
        # Not the provider's own words, which can name accounts and addresses.
        "run_error": None if valid else trial.get_cause_display(),
        "trajectory": messages,
        "setup": setup,
    }


def _message(turn: Turn, content: str) -> dict[str, object]:
    calls = [
        {"id": c.id, "name": c.name, "arguments": json_cell(c.arguments) if c.malformed is None else c.malformed}
        for c in turn.calls
    ]
    return {"role": ROLES[turn.role], "content": content or None, "tool_calls": calls, "tool_error": not turn.ok}


def _text_judgments(verdicts: list[Verdict]) -> list[dict[str, object]]:
    """Gather the judge's rulings on each text that the agent wrote in a row."""
    by_text: dict[str, list[Claim]] = defaultdict(list)
    for claim in (claim for verdict in verdicts for claim in verdict.claims if "agent_wrote" in claim.shown):
        by_text[claim.about].append(claim)
    return [_judgment(about, claims) for about, claims in by_text.items()]


def _judgment(about: str, claims: list[Claim]) -> dict[str, object]:
    written, broken = claims[0].shown["agent_wrote"], [claim for claim in claims if not claim.holds]
    return {
        "key": about,
        "field": about.partition(" on ")[0],
        "gold": claims[0].shown.get("gold_text"),
        "pred": written if isinstance(written, str | None) else json_cell(written),
        "equivalent": not broken,
        "reasoning": " ".join(dict.fromkeys(claim.reason for claim in broken or claims)),
    }
