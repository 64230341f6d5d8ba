"""Write SQL verifiers from the demands: one for each outcome, and one that nothing else changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from goldsmith_runtime.english import capitalised, listed, unused_name
from goldsmith_runtime.judging.expectation import Expectation, Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.task_file.spec import Category, Free, SqlVerifier, Verifier
from goldsmith_runtime.validation.suggestions.links_sql import Links, links_in
from goldsmith_runtime.validation.suggestions.outcome_sql import Goal, OutcomeSql, holds_sql
from goldsmith_runtime.validation.suggestions.text_sql import APPROXIMATION

_TWINS_MIXED_UP = "a mix-up of new rows that look alike"
_FOREIGN_ID = "a wrong id from another world"
_RESPELT_TIME = "the same time in another zone, or the same repeat rule in other words"


@dataclass(frozen=True)
class Suggestion:
    verifier: SqlVerifier
    world: str
    writes: list[Write]  # that it guards; none for the check on side effects


@dataclass(frozen=True)
class _Ending:
    """How one right answer leaves one world."""

    goals: dict[Goal, list[Write]]
    links: Links
    side_effects: str
    has_writes: bool
    blind_spots: list[str]  # the faults that `state` sees and these queries may not

    @property
    def queries(self) -> tuple[frozenset[Goal], str]:
        return frozenset(self.goals), self.side_effects


def suggestions_for(grader: Grader) -> list[Suggestion]:
    """Write the task's suggested verifiers. The stage must be at its start."""
    answers = _endings(grader)
    kept = _separable(answers)
    suggestions: list[Suggestion] = []
    for world in grader.stage.worlds:
        suggestions += _in_world(grader, world, [answer[world] for answer in kept], all_kept=len(kept) == len(answers))
    taken: set[str] = set()
    for suggestion in suggestions:
        suggestion.verifier.name = unused_name(suggestion.verifier.name, taken)
        taken.add(suggestion.verifier.name)
    return suggestions


def blind_spots(grader: Grader) -> list[str]:
    """List the faults that `state` sees and suggested SQL may not. The stage must be at its start."""
    endings = (ending for answer in _separable(_endings(grader)) for ending in answer.values())
    return list(dict.fromkeys(spot for ending in endings for spot in ending.blind_spots))


def false_alarms(grader: Grader) -> list[str]:
    """List what `state` accepts and suggested SQL does not, beyond what the assay tries."""
    writes = (write for answer in grader.answers for write in answer.expectation.writes)
    return [_RESPELT_TIME] if any(map(_sets_a_time, writes)) else []


def _sets_a_time(write: Write) -> bool:
    schedule = write.table.schedule
    return schedule is not None and not write.cells.keys().isdisjoint([*schedule.times, schedule.rule])


def with_added(verifiers: list[Verifier], added: list[SqlVerifier]) -> list[Verifier]:
    """Add verifiers to a list. Each replaces the suggestion of its name, and is left out if its query is there."""
    names = {verifier.name for verifier in added}
    result = [v for v in verifiers if not (isinstance(v, SqlVerifier) and v.suggested and v.name in names)]
    for verifier in added:
        if not any(
            isinstance(v, SqlVerifier) and (v.query, v.world) == (verifier.query, verifier.world) for v in result
        ):
            result.append(verifier.model_copy(update={"name": unused_name(verifier.name, {v.name for v in result})}))
    return result


def _endings(grader: Grader) -> list[dict[str, _Ending]]:
    """Work out how each right answer leaves each world."""
    outcomes = [(answer.expectation, OutcomeSql(grader.stage, answer.expectation)) for answer in grader.answers]
    return [{world: _ending(world, *outcome) for world in grader.stage.worlds} for outcome in outcomes]


def _ending(world: str, expectation: Expectation, sql: OutcomeSql) -> _Ending:
    families = sql.families(world)
    goals = {goal: family for family in families if (goal := sql.goal(family))}
    links = links_in(world, expectation, sql)
    if links.goal:
        goals[links.goal] = links.writes
    spots = [] if links.is_whole else [_TWINS_MIXED_UP]
    if any(sql.from_other_worlds(w, cell) for family in families for w in family for cell in w.cells.values()):
        spots.append(_FOREIGN_ID)
    return _Ending(goals, links, sql.side_effects(world), bool(families), spots)


def _separable(answers: list[dict[str, _Ending]]) -> list[dict[str, _Ending]]:
    """Keep the gold, and each alternative that can be accepted without also accepting a wrong run.

    A query reads one world, so a run passes with one answer's ending in one world and another's in the next.
    """
    right = {tuple(ending.queries for ending in answer.values()) for answer in answers}
    kept = answers[:1]
    for answer in answers[1:]:
        choices = [{each[world].queries for each in (*kept, answer)} for world in answer]
        if all(mixture in right for mixture in product(*choices)):
            kept.append(answer)
    return kept


def _in_world(grader: Grader, world: str, endings: list[_Ending], *, all_kept: bool) -> Iterator[Suggestion]:
    several = len(grader.stage.worlds) > 1

    def suggestion(name: str, about: str, category: Category, goal: Goal, writes: list[Write]) -> Suggestion:
        about = f"{about} {APPROXIMATION}" if APPROXIMATION in goal[0] else about
        verifier = SqlVerifier(name=name, description=about, category=category, query=goal[0], suggested=True)
        verifier.comparison, verifier.expected, verifier.world = goal[1], goal[2], world if several else None
        return Suggestion(verifier, world, writes)

    where = f" in {grader.stage.worlds[world].title}" if several else ""
    gold = endings[0]
    common = [goal for goal in gold.goals if all(goal in ending.goals for ending in endings)]
    for goal in common:
        writes = gold.goals[goal]
        if goal == gold.links.goal:
            name = f"New rows that look alike are kept apart{where}"
            about = "References that the gold makes to one new row lead to one, and those to different rows do not."
            yield suggestion(name, about, "integrity", goal, writes)
        else:
            name, about = _name(grader, writes), _description(grader, writes[0])
            yield suggestion(name, about, _category(grader, writes[0]), goal, writes)
    rests = [
        [*(holds_sql(goal) for goal in ending.goals if goal not in common), f"({ending.side_effects}) = 0"]
        for ending in endings
    ]
    category: Category = "side_effects"
    if any(rest != rests[0] for rest in rests):
        query, expected = "SELECT " + "\n\nOR ".join("(" + "\nAND ".join(rest) + ")" for rest in rests), 1
        name = f"One of the right answers was given{where}, and nothing else changed"
        about = "The run makes the changes of the gold or of one alternative to it, and no others."
    else:
        query, expected = gold.side_effects, 0
        name = f"Nothing {'else ' if gold.has_writes else ''}changed{where}"
        about = "No row is added, changed or deleted beyond what the task demands or allows."
        category = "policy" if grader.task.infeasible is not None else category
    if limits := _limits(endings, all_kept=all_kept):
        # In the query too, since that is all that some pages, commands and formats show.
        about, query = f"{about} {limits}", f"{query}\n/* {limits} */"
    yield suggestion(name, about, category, (query, "equals", expected), [])


def _limits(endings: list[_Ending], *, all_kept: bool) -> str:
    """Say where the queries' verdicts may differ from those of `state`."""
    sentences = []
    if spots := dict.fromkeys(spot for ending in endings for spot in ending.blind_spots):
        sentences.append(f"Suggested SQL can miss {listed(spots)}. A check that the run matches the gold does not.")
    if not all_kept:
        sentences.append("A query reads one world, so an alternative that differs in several worlds fails.")
    return " ".join(sentences)


def _name(grader: Grader, family: list[Write]) -> str:
    write = family[0]
    row = capitalised(grader.explainer.row(write))
    if write.operation == "set":
        labels = (cell.column.label for cell in write.cells.values() if not isinstance(cell.demand, Free))
        return f"{row} has the right {listed(labels, most=4)}"
    if len(family) > 1:
        return f"{row} and {len(family) - 1} more like it are added"
    return f"{row} is {'added' if write.operation == 'create' else 'deleted'}"


def _description(grader: Grader, write: Write) -> str:
    cells = [
        cell
        for cell in write.cells.values()
        if not isinstance(cell.demand, Free) and cell.leeway != "untold"
        if cell.chosen or cell.after is not None or write.operation == "set"
    ]
    return " ".join(f"{cell.column.label} is {grader.explainer.demand(write, cell)}." for cell in cells)


def _category(grader: Grader, write: Write) -> Category:
    """File a row that refers to another new row under "integrity", and any other under "goal"."""
    links = any(grader.gold.origins(write.world, cell.column, cell.after) for cell in write.cells.values())
    return "integrity" if links else "goal"
