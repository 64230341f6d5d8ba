"""Lets any page that has a report and a task file show what counts as right, and how it is checked."""

from dataclasses import dataclass

from authoring.pins import pinned_worlds
from authoring.verifiers import demand_display, verdict_display
from goldsmith_runtime.english import listed
from goldsmith_runtime.judging.describe import describe_allowed
from goldsmith_runtime.results import Report
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import TaskSpec, gold_run
from worlds.forms.fields import label_of


@dataclass(frozen=True)
class OtherAnswer:
    summary: str
    is_gold: bool


def written_rows(report: Report, spec: TaskSpec) -> list[demand_display.WrittenRow]:
    return demand_display.written_rows(report, spec, pinned_worlds(spec))


def described_verifiers(report: Report, spec: TaskSpec) -> list[verdict_display.DescribedVerifier]:
    return verdict_display.described_verifiers(report, spec, pinned_worlds(spec))


def allowed_writes(report: Report, spec: TaskSpec) -> list[str]:
    worlds = pinned_worlds(spec)
    return [
        describe_allowed(world, allowed, report.titles_in(world.name))
        if (world := worlds.get(allowed.world or spec.worlds[0].world))
        else f"May write to {allowed.table} in a world that this task does not have."
        for allowed in spec.demands.allowed
    ]


def other_answers(spec: TaskSpec) -> list[OtherAnswer]:
    gold, toolbox = gold_run(spec), Toolbox(pinned_worlds(spec), None)
    answers = []
    for run in spec.alternatives:
        writes = [
            call.name for call in run.calls if (entry := toolbox.find(call.name, call.world)) and entry.tool.writes
        ]
        answers.append(OtherAnswer(label_of(listed(writes) or "a reply, with nothing changed"), is_gold=run == gold))
    return answers
