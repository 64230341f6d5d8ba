"""Turn a variant into an ordinary task."""

from authoring.following_values.substitution import JUDGED, SAID, Substitution
from goldsmith_runtime.task_file.spec import TaskSpec, Variant, Waiver


def expand(task: TaskSpec, variant: Variant) -> TaskSpec:
    """Apply a variant to its task, keeping the id. Values taken from earlier answers follow when the gold is played."""
    expanded = Substitution(swapped_values(task, variant)).in_task(without_variants(task), (*SAID, *JUDGED))
    for use in expanded.worlds:
        if other := variant.worlds.get(use.world):
            use.user = other.user or use.user
            if other.seed:
                use.seed, use.seed_hash, use.tenants = other.seed, other.seed_hash, None
            if other.tenants is not None:
                use.tenants = other.tenants
    prefix = finding_key(variant.name, "")
    own = [w for w in task.waivers if w.finding.startswith(prefix) or not w.finding.startswith("variant:")]
    expanded.waivers = [Waiver(finding=w.finding.removeprefix(prefix), reason=w.reason) for w in own]
    # What an imported task kept of its file is about the original.
    expanded.origin = None
    return expanded


def swapped_values(task: TaskSpec, variant: Variant) -> dict[str, str]:
    """Map each value of the task itself to the one that the variant has in its place."""
    return {task.parameters[name]: value for name, value in variant.values.items() if value != task.parameters[name]}


def without_variants(task: TaskSpec) -> TaskSpec:
    return task.model_copy(update={"parameters": {}, "variants": []})


def finding_key(variant: str, key: str) -> str:
    return f"variant:{variant}:{key}"
