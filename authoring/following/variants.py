"""Making a variant's gold, reply and checks be about the records that its own request names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from authoring.following import doubts
from authoring.following.carrying import Carrier, as_alternative, as_gold, with_played_arguments, without_idle_links
from authoring.following.linking import linked
from authoring.following.records import survey
from authoring.following.renaming import Pair
from authoring.following.substitution import JUDGED
from authoring.following.wanted import Wanted, wanted_records
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.results import Finding
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import TaskSpec


@dataclass(frozen=True)
class Followed:
    task: TaskSpec
    findings: list[Finding]  # about what could not follow


@sandboxed()
def follow_variant(own: Case, variant: Case, values: Mapping[str, str]) -> Followed:
    """Make a variant follow its request. `values` maps each parameter's value in the task to the variant's."""
    with open_stage(own) as old, open_stage(variant) as new:
        carrier = Carrier(old, new, values)
        # Parameters and records are replaced in one pass, so that two can swap places.
        written = variant.task.model_copy(update={key: getattr(own.task, key) for key in (*JUDGED, "plan")})
        task, findings = _follow(carrier, own.policy, written)
        others = [_follow(carrier, own.policy, as_gold(written, run)) for run in written.alternatives]
        task.alternatives = [
            as_alternative(other, run, task.reply) for (other, _), run in zip(others, written.alternatives, strict=True)
        ]
        every = [*findings, *(finding for _, found in others for finding in found)]
        return Followed(task, list({finding.key: finding for finding in reversed(every)}.values())[::-1])


def _follow(carrier: Carrier, policy: str, written: TaskSpec) -> tuple[TaskSpec, list[Finding]]:
    was = survey(carrier.old, written.gold)
    task = written.model_copy(update={"gold": linked(carrier.old, policy, written.gold, was)})
    wanted = wanted_records(carrier, task, was)
    named = {one.old.identity for one in wanted}
    chosen = [
        *_found(wanted),
        *(pair for pair in carrier.acting_users(task.gold, was) if pair.old.identity not in named),
    ]
    carried = carrier.carry(was, lambda renaming: renaming.applied(task, ("plan",)), chosen)
    findings = list(doubts.about(carrier, task, was, carried, wanted))
    return without_idle_links(with_played_arguments(carried), carried.played, written), findings


def _found(wanted: list[Wanted]) -> Iterator[Pair]:
    for one in wanted:
        if len(one.matches) == 1 and (one.matches[0].identity, one.matches[0].row) != (one.old.identity, one.old.row):
            yield Pair(one.old, one.matches[0])
