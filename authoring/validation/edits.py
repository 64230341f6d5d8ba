"""Answering a finding with a fix or a reason."""

from authoring.drafts.services import Draft, checked
from goldsmith_runtime.results import Fix
from goldsmith_runtime.task_file.spec import Waiver


def apply_fix(draft: Draft, fix: Fix) -> None:
    draft.save(fix.label, checked(draft.task.spec.to_json() | fix.fields))


def give_reason(draft: Draft, finding: str, reason: str) -> None:
    """Say why the finding with this key is acceptable. An empty reason takes an earlier one back."""
    with draft.editing("Gave a reason for a finding" if reason else "Took back a reason") as spec:
        spec.waivers = [waiver for waiver in spec.waivers if waiver.finding != finding]
        if reason:
            spec.waivers.append(Waiver(finding=finding, reason=reason))
