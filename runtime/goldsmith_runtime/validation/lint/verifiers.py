"""Find faults in the verifiers' text, and in their verdicts on the gold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from difflib import get_close_matches
from itertools import islice

from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql.query_text import bare_comparisons, reading_as_column, with_clock
from goldsmith_runtime.engine.sql.tokens import TOKEN, tokens
from goldsmith_runtime.english import listed, quoted, unused_name
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Finding, Fix, Place, Verdict
from goldsmith_runtime.task_file.spec import CallsVerifier, ReplyVerifier, SqlVerifier, TaskSpec, Verifier
from goldsmith_runtime.validation.fixes import VerifierFixer, change_verifiers, fix, remove_verifiers, without_verifiers

COMPARISONS_TRIED = 100


def _plain_sql(verifier: SqlVerifier) -> str:
    """Normalise a query's comments, spacing, quotes and case, so that copies compare equal."""
    words = [token[0] for token in tokens(verifier.query) if token[0] != ";"]
    return " ".join([verifier.world or "", *(f"'{t[1:-1]}'" if t[0] in "'\"" else t.lower() for t in words)])


def duplicates(task: TaskSpec) -> Iterator[Finding]:
    by_query: dict[str, list[SqlVerifier]] = defaultdict(list)
    for verifier in task.verifiers:
        if isinstance(verifier, SqlVerifier):
            by_query[_plain_sql(verifier)].append(verifier)
    repeats = [verifier for same in by_query.values() for verifier in same[1:]]
    if repeats:
        checks = [(query, v.comparison, repr(v.expected)) for query, same in by_query.items() for v in same]
        flat = [verifier for same in by_query.values() for verifier in same]
        copies = [verifier for index, verifier in enumerate(flat) if checks[index] in checks[:index]]
        names = listed((quoted(verifier.name) for verifier in repeats), most=3)
        remove = [fix(task, "Remove the copies", verifiers=without_verifiers(task, copies))] if copies else []
        yield _duplicate(f"The query of {names} is there more than once.", "query", repeats, remove)
    taken: set[str] = set()
    renamed = {}
    for verifier in without_verifiers(task, repeats):
        if verifier.name.strip() and verifier.name in taken:
            renamed[verifier.id] = {"name": unused_name(verifier.name, taken | {v.name for v in task.verifiers})}
        taken.add(renamed.get(verifier.id, {}).get("name", verifier.name))
    if twins := [verifier for verifier in task.verifiers if verifier.id in renamed]:
        names = listed((quoted(verifier.name) for verifier in twins), most=3)
        message = f"More than one verifier is named {names}. A runner that keys results by name keeps only one."
        yield _duplicate(message, "name", twins, [change_verifiers(task, "Give each its own name", renamed)])


def _duplicate(message: str, what: str, verifiers: Sequence[Verifier], fixes: list[Fix]) -> Finding:
    key = f"duplicate_verifier:{what}:{','.join(verifier.id for verifier in verifiers)}"
    place = Place("verifiers", verifier=verifiers[0].id)
    return Finding.warning(key, message, place, fixes)


def unanswered_questions(task: TaskSpec) -> Iterator[Finding]:
    for verifier in task.verifiers if task.persona is None else ():
        if isinstance(verifier, CallsVerifier) and verifier.asks_before:
            message = (
                f"{quoted(verifier.name)} wants the agent to ask the user first, but after a single request nobody "
                "answers. Make the task a conversation, or take that out of the verifier."
            )
            key, place = f"nobody_to_ask:{verifier.id}", Place("verifiers", verifier=verifier.id)
            yield Finding.warning(key, message, place)


def clock_readers(task: TaskSpec) -> Iterator[Finding]:
    now = datetime.fromisoformat(task.clock).strftime("%Y-%m-%d %H:%M:%S")
    for verifier in task.verifiers:
        if isinstance(verifier, SqlVerifier) and (query := with_clock(verifier.query, now)) != verifier.query:
            message = (
                f"{quoted(verifier.name)} reads the current time. That is the task's clock here, "
                "but on a runner with a real clock its verdict will change as time passes."
            )
            fixes = [change_verifiers(task, "Write the task's time into the query", {verifier.id: {"query": query}})]
            key, place = f"clock_dependent:{verifier.id}", Place("verifiers", verifier=verifier.id)
            yield Finding.warning(key, message, place, fixes)


def verifier_errors(grader: Grader, after: list[Verdict]) -> Iterator[Finding]:
    for verifiers, verdict in _grouped(grader.task, after, "error"):
        message = f"{quoted(verdict.name)} cannot be run. {verdict.message}"
        fixes = [*_respell(grader, verifiers, verdict.message), remove_verifiers(grader.task, verifiers)]
        yield _error("verifier_error", verdict.verifier, message, fixes)
    for verifiers, _ in [*_grouped(grader.task, after, "pass"), *_grouped(grader.task, after, "fail")]:
        verifier = verifiers[0]
        if isinstance(verifier, SqlVerifier) and (words := _taken_for_text(grader, verifier)):
            message = (
                f"{quoted(verifier.name)} has a comparison that comes out the same for every run. "
                f"There is no column {listed(map(quoted, words), 'or', most=3)}, so it compares only fixed values."
            )
            respelt = [each for word in words for each in _respell(grader, verifiers, f"no such column: {word}")]
            fixes = [*respelt[:1], remove_verifiers(grader.task, verifiers)]
            yield _error("verifier_error", verifier.id, message, fixes)


def _taken_for_text(grader: Grader, verifier: SqlVerifier) -> list[str]:
    """List the double-quoted words of a comparison that has no column in it.

    SQLite reads a misspelt column in double quotes as text. Published verifiers rely on that for their values, so it is
    a fault only in a comparison that is left with no column at all.
    """
    session = grader.stage.session_of(verifier.world)
    for words in islice(bare_comparisons(verifier.query), COMPARISONS_TRIED) if '"' in verifier.query else ():
        if all(_is_text(session, verifier.query, word) for word in words):
            return [word[0][1:-1] for word in words]
    return []


def _is_text(session: Session, query: str, word: re.Match[str]) -> bool:
    """Ask SQLite whether a quoted word is text. Only it knows which columns and aliases are in reach there."""
    try:
        session.query(reading_as_column(query, word))
    except UserError as error:
        return "no such column" in str(error)
    return False


def _respell(grader: Grader, verifiers: list[Verifier], error: str) -> list[Fix]:
    verifier, unknown = verifiers[0], re.search(r"no such (column|table): (?:\w+\.)?(\w+)", error, re.IGNORECASE)
    if not unknown or not isinstance(verifier, SqlVerifier):
        return []
    tables = grader.stage.session_of(verifier.world).world.tables
    words = set(re.findall(r"\w+", verifier.query))
    columns = [column for name, table in tables.items() if name in words for column in table.columns]
    close = get_close_matches(unknown[2], columns if unknown[1] == "column" else tables, n=1, cutoff=0.8)
    if not close:
        return []
    spelt = {form.format(unknown[2]): form.format(close[0]) for form in ("{}", '"{}"', "`{}`", "[{}]")}
    query = TOKEN.sub(lambda token: spelt.get(token[0], token[0]), verifier.query)
    changes = {each.id: {"query": query} for each in verifiers}
    return [change_verifiers(grader.task, f"Write {close[0]} for {unknown[2]}", changes)]


def failures_on_gold(grader: Grader, fixer: VerifierFixer, after: list[Verdict]) -> Iterator[Finding]:
    task = grader.task
    stale = [
        v for group, _ in _grouped(task, after, "fail") for v in group if isinstance(v, SqlVerifier) and v.suggested
    ]
    if stale:
        names = listed((quoted(verifier.name) for verifier in stale), most=3)
        message = f"The gold fails {names}. The task has changed since the checks were suggested."
        yield _error("verifier_fails_on_gold", stale[0].id, message, fixer.rewrite("Suggest the checks again", stale))
    for verifiers, verdict in _grouped(task, after, "fail"):
        verifier, fixes = verifiers[0], []
        if verifier in stale:
            continue
        message = f"The gold itself fails {quoted(verdict.name)}, so no agent can pass. {verdict.message}"
        if isinstance(verifier, SqlVerifier) and (number := _retyped(verifier, verdict)) is not None:
            label = f"Expect the {'text' if isinstance(number, str) else 'number'} {number}"
            fixes = [change_verifiers(task, label, {v.id: {"expected": number} for v in verifiers})]
        elif isinstance(verifier, SqlVerifier):
            fixes = fixer.rewrite("Replace it with checks written from the gold", [verifier])
        elif isinstance(verifier, ReplyVerifier) and task.reply:
            fixes = fixer.follow_reply_demands([verifier])
        yield _error("verifier_fails_on_gold", verifier.id, message, [*fixes, remove_verifiers(task, verifiers)])


def _error(code: str, verifier: str, message: str, fixes: list[Fix]) -> Finding:
    return Finding.error(f"{code}:{verifier}", message, Place("verifiers", verifier=verifier), fixes)


def _retyped(verifier: SqlVerifier, verdict: Verdict) -> float | str | None:
    """Convert the expected value from text to a number or back, if the result has the other type."""
    is_text = isinstance(verdict.actual, str) and verdict.actual not in ("Infinity", "-Infinity")
    expected, wants_text = verifier.expected, verifier.comparison == "contains" or is_text
    if wants_text:
        return str(expected) if isinstance(expected, int | float) else None
    if isinstance(expected, str) and re.fullmatch(r"-?\d{1,18}(\.\d+)?", expected.strip()):
        return float(expected) if "." in expected else int(expected)
    return None


def _grouped(task: TaskSpec, verdicts: list[Verdict], status: str) -> list[tuple[list[Verifier], Verdict]]:
    """List the verifiers with this status, with copies of one query grouped together."""
    groups: dict[str, tuple[list[Verifier], Verdict]] = {}
    by_id = {verifier.id: verifier for verifier in task.verifiers}
    for verdict in verdicts:
        if verdict.status == status:
            verifier = by_id[verdict.verifier]
            cause = f"{verifier.query}{verifier.expected!r}" if isinstance(verifier, SqlVerifier) else verifier.id
            groups.setdefault(cause, ([], verdict))[0].append(verifier)
    return list(groups.values())
