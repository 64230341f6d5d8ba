"""Rewrite a variant's gold, reply and verifiers to be about the records that its own request names."""

from collections.abc import Mapping
from dataclasses import dataclass

from authoring.following_values.follower import (
    Follower,
    as_alternative,
    as_gold,
    with_played_arguments,
    without_idle_links,
)
from authoring.following_values.linking import linked
from authoring.following_values.named_records import named_records
from authoring.following_values.records import survey
from authoring.following_values.renaming import Pair
from authoring.following_values.substitution import JUDGED
from authoring.following_values.variant_findings import findings_for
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
        follower = Follower(old, new, values)
        # Parameters and records are replaced in one pass, so that two can swap places.
        written = variant.task.model_copy(update={key: getattr(own.task, key) for key in (*JUDGED, "plan")})
        task, findings = _follow(follower, own.policy, written)
        others = [_follow(follower, own.policy, as_gold(written, run)) for run in written.alternatives]
        task.alternatives = [
            as_alternative(other, run, task.reply) for (other, _), run in zip(others, written.alternatives, strict=True)
        ]
        every = [*findings, *(finding for _, found in others for finding in found)]
        return Followed(task, list({finding.key: finding for finding in reversed(every)}.values())[::-1])


def _follow(follower: Follower, policy: str, written: TaskSpec) -> tuple[TaskSpec, list[Finding]]:
    was = survey(follower.old, written.gold)
    task = written.model_copy(update={"gold": linked(follower.old, policy, written.gold, was)})
    wanted = named_records(follower, task, was)
    named = {one.old.identity for one in wanted}
    found = [Pair(one.old, one.matches[0]) for one in wanted if len(one.matches) == 1]
    chosen = [Pair(old, new) for old, new in found if (old.identity, old.row) != (new.identity, new.row)]
    chosen += [pair for pair in follower.acting_users(task.gold, was) if pair.old.identity not in named]
    replayed = follower.follow(was, lambda renaming: renaming.applied(task), chosen)
    findings = list(findings_for(follower, task, was, replayed, wanted))
    return without_idle_links(with_played_arguments(replayed), replayed.played, written), findings
