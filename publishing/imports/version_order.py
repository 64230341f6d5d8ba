"""Where an imported version of a world, seed or policy goes among the project's, whatever order the files come in."""

from collections.abc import Mapping

from goldsmith_runtime.export_readers.manifest import Lineage

History = Mapping[int, str]  # each version's hash, by its number


def versions_to_add(
    history: History, digest: str, lineage: Lineage | None, *, may_lead: bool, comparable: bool = True
) -> dict[int, str]:
    """Return the versions that give `digest` its place. A version keeps the number that it had, if that is free.

    `may_lead` says whether it becomes the latest when nothing shows whether it is older or newer.
    `comparable` says whether the latest here came with a number, so that a higher number means a newer version.
    """
    number = lineage.version if lineage else 1
    if not history:
        return {number: digest}
    last = max(history)
    follows = lineage is not None and history[last] in lineage.earlier.values()
    if digest in history.values():
        return {number: digest} if follows and number > last else {}  # A newer version restores old content.
    if lineage and number < last and number not in history:
        return {number: digest}
    if may_lead or follows or (comparable and lineage and number > last and last not in lineage.earlier):
        return {max(number, last + 1): digest}
    # Versions are never renumbered, so the latest is saved again to stay the latest.
    return {last + 1: digest, last + 2: history[last]}
