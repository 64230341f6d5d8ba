"""Freezes a split's trials at its first build, since later trials and edits of drafts would change the figures."""

from pydantic import BaseModel, TypeAdapter

from core import blobs
from core.jobs.progress import Progress
from goldsmith_runtime.export_readers.manifest import TRIALS_FOLDER
from goldsmith_runtime.version import grader_version
from publishing.exports.trial_dataset import trajectory_files, trial_runs
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.layout import TrialRun
from publishing.models import ReleaseSplit
from publishing.releases.split_tasks import parts_of
from verification import upgrades
from verification.reports.figures import Figures
from verification.reports.selectors import attempts, report

_RUNS = TypeAdapter(list[TrialRun])


class FrozenTrials(BaseModel):
    figures: Figures | None
    files: dict[str, str]  # each path's blob
    runs: dict[str, str]  # each task's blob, if a layout carries conversations
    grader: str = ""  # the version of the rules that gave the verdicts
    ungraded: int = 0  # trials that were left out, since they still waited for their verdicts

    def runs_of(self, task: str) -> list[TrialRun]:
        return _RUNS.validate_json(blobs.get(self.runs[task])) if task in self.runs else []


def frozen_trials(split: ReleaseSplit) -> FrozenTrials:
    """Return the frozen trials. Those that a failed build froze under other rules are gathered again."""
    if split.trials_blob and (stored := _stored(split)).grader == grader_version():
        return stored
    digest = blobs.put(_gather(split).model_dump_json().encode())
    # If two workers are building it, as when one was taken for lost, the first to finish decides.
    ReleaseSplit.objects.filter(pk=split.pk, trials_blob=split.trials_blob).update(trials_blob=digest)
    split.refresh_from_db(fields=["trials_blob"])
    return _stored(split)


def _stored(split: ReleaseSplit) -> FrozenTrials:
    return FrozenTrials.model_validate_json(blobs.get(split.trials_blob))


def _gather(split: ReleaseSplit) -> FrozenTrials:
    project, tried, files, runs = split.release.project, [], {}, dict[str, str]()
    ungraded = 0
    needs_runs = any(LAYOUTS[name].needs_trials for name in split.release.layouts)
    for number, specs in enumerate(parts_of(split)):
        keys = [spec.id for spec in specs]
        upgrades.regrade(project, keys, progress=Progress())  # After an upgrade, no worker may have come to them yet.
        ungraded += project.trials.filter(task_key__in=keys, outcome="").exclude(ending="").count()
        tried += attempts(project, specs)
        for path, content in trajectory_files(project, specs).items():
            files[f"{TRIALS_FOLDER}/{path.removesuffix('.parquet')}-{number:05}.parquet"] = blobs.put(content)
        if needs_runs:
            runs |= {key: blobs.put(_RUNS.dump_json(own)) for key, own in trial_runs(project, specs).items()}
    figures = report(project, tried) if tried else None
    return FrozenTrials(figures=figures, files=files, runs=runs, grader=grader_version(), ungraded=ungraded)
