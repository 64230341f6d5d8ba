"""Turn the runs that verifiers judged wrongly into findings, one for each cause."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.english import counted, listed, quoted
from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Finding, Fix, Place, Proof
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.spec import Exact, ReplyVerifier, SqlVerifier, Verifier
from goldsmith_runtime.validation.assay.kinds import KINDS
from goldsmith_runtime.validation.assay.running import Assayed
from goldsmith_runtime.validation.fixes import VerifierFixer, demand_cell, remove_verifiers

PROOFS_KEPT = 6


def wrong_runs_passing(grader: Grader, fixer: VerifierFixer, results: list[Assayed]) -> Iterator[Finding]:
    by_write: dict[Write, list[Assayed]] = {write: [] for write in grader.gold.writes}
    by_world: dict[str, list[Assayed]] = defaultdict(list)
    by_kind: dict[str, list[Assayed]] = defaultdict(list)
    replies = []
    for result in results:
        if result.kind.should_pass or result.outcome != "misjudged":
            continue
        if write := _write_at_fault(grader, result):
            by_write[write].append(result)
        elif result.mismatches:
            by_world[result.mismatches[0].world].append(result)
        elif _is_for_a_reply_verifier(grader, result):
            replies.append(result)
        else:
            by_kind[result.kind.name].append(result)
    # Rows of one table that lack the same check have one cause.
    alike: dict[tuple[str, str, frozenset[str]], list[Write]] = defaultdict(list)
    for write, runs in by_write.items():
        if runs:
            alike[write.world, write.table.name, frozenset(column.name for column in _unchecked(runs))].append(write)
    for writes in alike.values():
        yield _unguarded(grader, fixer, writes, [run for write in writes for run in by_write[write]])
    for world, runs in by_world.items():
        label = "Add a check that nothing else changed"
        yield _passing(f"side_effects:{world}", runs, label, Place("verifiers"), fixer.guard(label, world, []))
    if replies:
        yield _passing("reply", replies, "Add a check on the reply", Place("verifiers"), fixer.check_reply())
    for name, runs in by_kind.items():
        yield _passing(name, runs, "Add a verifier that catches it", Place("verifiers"), [])
    # A finding on the changes already offers the same fix.
    if not alike and not by_world:
        yield from _blind_spots_of_sql(fixer, results)


def _is_for_a_reply_verifier(grader: Grader, result: Assayed) -> bool:
    """Say whether a check on the reply, or a better one, would catch a run that has the right changes."""
    is_unread = not any(isinstance(verifier, ReplyVerifier) for verifier in grader.task.verifiers)
    return not result.kind.read_by or (is_unread and "reply" in result.kind.read_by)


def _blind_spots_of_sql(fixer: VerifierFixer, results: list[Assayed]) -> Iterator[Finding]:
    if proofs := _proofs([run for run in results if run.outcome == "unchecked" and run.kind.needs == "state"]):
        message = (
            f"{proofs[0].description} would pass. SQL sees neither what a text means nor a write that was taken back. "
            "Add “Matches gold”, which checks both."
        )
        yield replace(Finding.warning("sql_cannot_see", message, Place("verifiers"), fixer.match_gold()), proofs=proofs)


def _write_at_fault(grader: Grader, result: Assayed) -> Write | None:
    """Return the write that a wrong run gets wrong, or None if it only does too much."""
    if not result.mismatches:
        return result.derived.write if result.derived.cell else None
    unmet = [mismatch.write for mismatch in result.mismatches if mismatch.write]
    # With alternatives, the nearest right answer may not be the gold.
    of_gold = [write for write in unmet if write in grader.gold.writes]
    return of_gold[0] if of_gold and result.derived.write not in of_gold else result.derived.write if unmet else None


def _unchecked(runs: list[Assayed]) -> list[Column]:
    """List the columns that can be wrong unnoticed. The list is empty if the whole write can be skipped."""
    if any(run.kind.name == "skipped_write" for run in runs):
        return []
    return list({run.derived.cell.column.name: run.derived.cell.column for run in runs if run.derived.cell}.values())


def _unguarded(grader: Grader, fixer: VerifierFixer, writes: list[Write], runs: list[Assayed]) -> Finding:
    first = writes[0]
    given = [value for write in writes for step in write.steps for _, value in leaves(step.arguments)]
    # A value that the gold gives makes a better example than one that it leaves to the tool.
    runs.sort(key=lambda r: (r.kind.name != "skipped_write", not (r.derived.cell and r.derived.cell.after in given)))
    columns = _unchecked(runs)
    rows = counted(len(writes), first.table.noun, first.table.plural_noun)
    if columns:
        label = f"Add a check on {listed((c.label for c in columns), most=4)}{f' for the {rows}' if writes[1:] else ''}"
    else:
        label = f"Add a check on {f'each of the {rows}' if writes[1:] else grader.explainer.row(first)}"
    step, column = first.steps[0].id if first.steps else None, columns[0].name if columns else None
    place = Place("verifiers", step, table=first.table.name, row=first.name, column=column)
    cause = f"{first.world}:{first.table.name}:{','.join(write.name for write in writes)}:"
    cause += _as_waived(grader, cause, sorted(column.name for column in columns))
    return _passing(cause, runs, label, place, fixer.guard(label, first.world, writes))


def _as_waived(grader: Grader, cause: str, columns: list[str]) -> str:
    """Spell the columns for a key. A reason that the author gave for these and more still answers the finding."""
    start = f"wrong_run_passes:{cause}"
    waived = (each.finding.removeprefix(start) for each in grader.task.waivers if each.finding.startswith(start))
    return next((names for names in waived if columns and set(columns) <= set(names.split(","))), ",".join(columns))


def _passing(cause: str, runs: list[Assayed], advice: str, place: Place, fixes: list[Fix]) -> Finding:
    proofs = _proofs(runs)
    message = f"{proofs[0].description} would pass. {advice}."
    return Finding(
        "wrong_run_passes", "error", message, f"wrong_run_passes:{cause}", place, proofs, fixes, waivable=True
    )


def right_runs_failing(grader: Grader, fixer: VerifierFixer, results: list[Assayed]) -> Iterator[Finding]:
    blamed: set[str] = set()
    for kind in KINDS:
        runs = [
            r for r in results if r.kind is kind and kind.should_pass and any(v.id not in blamed for v in r.failing)
        ]
        if not runs:
            continue
        faulty = list({v.id: v for run in runs for v in run.failing if v.id not in blamed}.values())
        blamed.update(verifier.id for verifier in faulty)
        proofs = _proofs(runs)
        names = listed((quoted(verifier.name) for verifier in faulty), most=3)
        message = f"{proofs[0].description} is right, but would fail {names}. {_cause(grader, fixer, faulty)}"
        place = Place("verifiers", verifier=faulty[0].id)
        key = f"right_run_fails:{faulty[0].id}"
        fixes = _loosen(grader, fixer, faulty)
        if (write := runs[0].derived.write) and (cell := runs[0].derived.cell) and cell.leeway == "dictated":
            label = f"Demand exactly the gold's {cell.column.label}"
            fixes.insert(-1, demand_cell(grader.task, label, write, cell.column.name, Exact()))
        yield Finding("right_run_fails", "error", message, key, place, proofs, fixes)


def _cause(grader: Grader, fixer: VerifierFixer, faulty: list[Verifier]) -> str:
    words = {word for v in faulty if isinstance(v, SqlVerifier) for word in re.findall(r"[\w-]+", v.query)}
    if pinned := [value for value in grader.gold.generated if value in words]:
        return f"The check names {listed(pinned, most=3)}, but a new row's id depends on the order of the calls."
    suggested = [verifier for verifier in faulty if isinstance(verifier, SqlVerifier) and verifier.suggested]
    if len(suggested) == len(faulty):
        if fixer.rewrite("", suggested):
            return "The check was suggested for an earlier version of the task, or of the grading rules."
        return "SQL cannot accept this run without accepting wrong ones. Use a check that the run matches the gold."
    return "The check asks for more than the task demands."


def _loosen(grader: Grader, fixer: VerifierFixer, faulty: list[Verifier]) -> list[Fix]:
    queries = [verifier for verifier in faulty if isinstance(verifier, SqlVerifier)]
    replies = [verifier for verifier in faulty if isinstance(verifier, ReplyVerifier)]
    label = f"Replace {counted(len(queries), 'verifier')} with checks that follow the demands"
    rewritten = fixer.rewrite(label, queries) if queries else fixer.follow_reply_demands(replies)
    return [*rewritten, remove_verifiers(grader.task, faulty)]


def _proofs(runs: list[Assayed]) -> list[Proof]:
    """Keep the first run of each kind for each cell, as proofs."""
    firsts: dict[object, Assayed] = {}
    for run in runs:
        firsts.setdefault((run.kind.name, run.derived.cell), run)
    return [run.proof() for run in list(firsts.values())[:PROOFS_KEPT]]
