"""Find faults in what the agent is given: the data, the acting user, the request and the tools on offer."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.state import SeedProblem
from goldsmith_runtime.english import counted, listed, quoted
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.results import Finding, Fix, Place
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import Prose, TaskSpec, TaskWorld
from goldsmith_runtime.validation.fixes import fix

PROBLEMS_SHOWN = 5
RowName = tuple[str, str]  # table, key
_HINT = re.compile(
    r"\b(?:decoy|distractor|red herring|look-?alike|gold (?:run|answer)|(?:correct|right|expected) answer"
    r"|(?:is|not) the (?:correct|right|wrong) (?:one|record|row)|do(?: not|n't) (?:pick|choose|select) this"
    r"|(?:pick|choose) this one)\b",
    re.IGNORECASE,
)


def seed_faults(stage: Stage) -> Iterator[Finding]:
    for use in stage.task.worlds:
        session = stage.sessions[use.world]
        causes: dict[RowName | SeedProblem, list[SeedProblem]] = {}
        for problem in session.problems:
            causes.setdefault(_missing_row(session, problem) or problem, []).append(problem)
        for number, (cause, problems) in enumerate(list(causes.items())[:PROBLEMS_SHOWN], 1):
            problem, more = problems[0], len(causes) - number if number == PROBLEMS_SHOWN else 0
            message, changes = _explained(session, use, cause, problems)
            message += f" The data has {counted(more, 'more fault')}." if more else ""
            key = f"seed_broken:{use.world}:{problem.table}:{problem.key}:{problem.column}"
            place = Place(
                "data", table=problem.table, row=problem.key, column=problem.column, world=_world_key(stage.task, use)
            )
            yield Finding.error(key, message, place, _undo(stage.task, use, changes))
        if not session.user and not session.problems:
            lack = f"The acting user, {use.user}, is not in the data." if use.user else "The task has no acting user."
            message = f"{lack} Choose the person on whose behalf the agent works."
            yield Finding.error(f"seed_broken:{use.world}:user", message, Place("request"))


def _missing_row(session: Session, problem: SeedProblem) -> RowName | None:
    """Return the row whose absence is the problem: the one that it names, or the one that its cell refers to."""
    table = session.world.tables.get(problem.table or "")
    if table is None or problem.key is None:
        return None
    row, target = session.row(table.name, problem.key), table.references.get(problem.column or "")
    if row is None:
        return table.name, problem.key
    if target is None or (value := row[problem.column or ""]) is None:
        return None
    found = session.rows(target.table, f"{sql_name(target.column)} = ?", (value,), 1)
    return None if found else (target.table, str(value))


def _explained(
    session: Session, use: TaskWorld, cause: RowName | SeedProblem, problems: list[SeedProblem]
) -> tuple[str, list[SeedProblem]]:
    """Return one message for problems with one cause, and the places in the task's changes that lead to them."""
    if isinstance(cause, SeedProblem):
        return cause.message, problems
    (table, key), tables = cause, session.world.tables
    own = [problem for problem in problems if (problem.table, problem.key) == cause]
    referring = listed(tables[p.table or ""].plural_noun for p in problems if p not in own)
    first = (own or problems)[0].message
    if use.changes.get(table, {}).get(key, {}).get("delete") is True:
        deletion = f"The task deletes {tables[table].noun} {key}, but there are {referring} that refer to it."
        return deletion if referring else first, [SeedProblem(first, table, key)]
    if referring and problems[1:]:
        return f"{first} Other {referring} refer to the same missing {tables[table].noun}.", problems
    return first, problems


def _world_key(task: TaskSpec, use: TaskWorld) -> str | None:
    return None if use is task.worlds[0] else use.world


def _undo(task: TaskSpec, use: TaskWorld, problems: list[SeedProblem]) -> list[Fix]:
    mended = use.model_copy(deep=True)
    for problem in problems:
        rows = mended.changes.get(problem.table or "", {})
        if problem.key not in rows:
            continue
        cells = rows[problem.key].get("set")
        if isinstance(cells, dict) and problem.column in cells and len(cells) > 1:
            del cells[problem.column]
        else:
            del rows[problem.key]
    if mended == use:
        return []
    mended.changes = {table: changes for table, changes in mended.changes.items() if changes}
    return [fix(task, "Undo this change to the data", worlds=[mended if w is use else w for w in task.worlds])]


def nearest_tool(stage: Stage, name: str) -> str | None:
    names = {re.sub(r"[\W_]", "", entry.name).lower(): entry.name for entry in stage.toolbox.tools}
    close = get_close_matches(re.sub(r"[\W_]", "", name).lower(), names, n=1, cutoff=0.8)
    return names[close[0]] if close else None


def tool_faults(stage: Stage) -> Iterator[Finding]:
    task, offered = stage.task, stage.task.tools or []
    if unknown := stage.toolbox.unknown:
        meant = {name: nearest_tool(stage, name) for name in unknown}
        guesses = [tool for tool in meant.values() if tool]
        message = f"The task offers {listed(unknown)}, but there is no such tool."
        tools = list(dict.fromkeys(filter(None, (meant.get(name, name) for name in offered))))
        label = f"Offer {listed(guesses)} instead" if guesses else "Stop offering it"
        yield Finding.error("unknown_tool", message, Place("request"), [fix(task, label, tools=tools)])
    calls = [
        *(step for step in task.gold if not step.expect_refusal),
        *(c for run in task.alternatives for c in run.calls),
    ]
    entries = (stage.toolbox.find(call.name, call.world) for call in calls)
    if withheld := list(dict.fromkeys(entry.name for entry in entries if entry and not entry.offered)):
        message = f"The gold calls {listed(withheld)}, which the agent is not offered, so no agent can do as it does."
        step = next((step.id for step in task.gold if withheld[0].endswith(step.name)), None)
        offer = fix(task, f"Offer {listed(withheld)}", tools=[*offered, *withheld])
        yield Finding.error("tool_not_offered", message, Place("request", step), [offer])


def empty_request(task: TaskSpec) -> Iterator[Finding]:
    if not task.request.strip():
        message = "The request is empty, so the agent is asked for nothing. Write what the user wants."
        yield Finding.warning("empty_request", message, Place("request"))


def leaks(grader: Grader) -> Iterator[Finding]:
    """Report text in the task's own rows that tells the agent the answer, or which record is meant."""
    cells = [cell for write in grader.gold.writes for cell in write.cells.values() if isinstance(cell.demand, Prose)]
    answers = [grader.task.reply, *(str(cell.after) for cell in cells if not cell.keeps_old_text)]
    for use in grader.task.worlds:
        for table, key, column, text in _texts_added(use):
            hint = _HINT.search(text)
            given = hint[0] if hint else next((a for a in answers if a and len(a.split()) > 7 and a in text), None)
            if given:
                message = f"The text of {key} says {quoted(given)}, which an agent can read. Take out the hint."
                place = Place("data", table=table, row=key, column=column, world=_world_key(grader.task, use))
                yield Finding.warning(f"answer_leaks:{table}:{key}:{column}", message, place)


def _texts_added(use: TaskWorld) -> Iterator[tuple[str, str, str, str]]:
    for table, rows in use.changes.items():
        for key, change in rows.items():
            for cells in (cells for cells in change.values() if isinstance(cells, dict)):
                yield from ((table, key, column, text) for column, text in cells.items() if isinstance(text, str))
