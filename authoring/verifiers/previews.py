"""Try a verifier that is still in its form, before and after the gold."""

from dataclasses import dataclass, replace

from authoring import judging
from authoring.verifiers.sandboxed import Matches, matching_rows, query_rows
from authoring.verifiers.verdict_display import Outcome, outcome
from goldsmith_runtime.engine.state import QueryResult
from goldsmith_runtime.results import Verdict
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import Run, SqlVerifier, Verifier, gold_run


@dataclass(frozen=True)
class Side:
    outcome: Outcome
    matches: Matches | None = None
    result: QueryResult | None = None


def verdicts(case: Case, verifier: Verifier) -> list[Verdict]:
    """Return the verifier's verdicts on the empty run and on the gold."""
    alone = replace(case, task=case.task.model_copy(update={"verifiers": [verifier]}))
    return [grade.verdicts[0] for grade in judging.grade(alone, [Run(), gold_run(case.task)])]


def sides(case: Case, world: str, verifier: Verifier) -> list[Side]:
    found = []
    for upto, verdict in zip((0, None), verdicts(case, verifier), strict=True):
        side = Side(outcome(verifier, verdict, is_before=upto == 0))
        if isinstance(verifier, SqlVerifier) and (sentence := verifier.sentence):
            matches = matching_rows(case, world, upto, sentence.table, sentence.conditions)
            side = replace(side, matches=matches)
        elif isinstance(verifier, SqlVerifier) and verdict.status != "error":
            side = replace(side, result=query_rows(case, world, upto, verifier.query))
        found.append(side)
    return found
