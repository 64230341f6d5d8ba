"""The requests that this section sends to the sandbox. This module must not import Django."""

from dataclasses import dataclass

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import QueryResult
from goldsmith_runtime.engine.titles import titles
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.conditions import sentence_sql, where_sql
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import Condition, Run, SqlVerifier
from goldsmith_runtime.validation.assay.derived import Gold, as_run
from goldsmith_runtime.validation.suggestions.verifiers import suggestions_for

ROWS_SHOWN = 8


@dataclass(frozen=True)
class Matches:
    count: int
    rows: list[tuple[str, str]]  # key and title, of the first few

    @property
    def more(self) -> int:
        return self.count - len(self.rows)


@sandboxed()
def matching_rows(case: Case, world: str, upto: int | None, name: str, conditions: list[Condition]) -> Matches:
    with Episode.of_gold(case, upto).opened() as stage:
        session, table = stage.sessions[world], stage.worlds[world].tables[name]
        key = ", ".join(map(quoted, table.key))
        query = f"SELECT {key} FROM {quoted(name)} WHERE {where_sql(table, conditions)} ORDER BY {key}"
        found = session.query(query, max_rows=ROWS_SHOWN).rows
        keys = [table.key_of(dict(zip(table.key, row, strict=True))) for row in found]
        named = titles(session, name, keys)
        return Matches(session.query(sentence_sql(table, conditions)).rows[0][0], [(k, named.get(k, k)) for k in keys])


@sandboxed()
def query_rows(case: Case, world: str, upto: int | None, query: str) -> QueryResult:
    with Episode.of_gold(case, upto).opened() as stage:
        return stage.sessions[world].query(query, max_rows=ROWS_SHOWN, masked=True)


@sandboxed()
def suggested_check(case: Case, world: str, table: str, row: str) -> SqlVerifier:
    """Return the suggested verifier for a write. An optional write has none, so it gets the side-effect check."""
    with open_stage(case) as stage:
        offered = [one for one in suggestions_for(Grader(stage, case.policy)) if one.world == world]
    own = (one for one in offered if any((write.table.name, write.name) == (table, row) for write in one.writes))
    return next(own, offered[-1]).verifier


@sandboxed()
def lookups_needed(case: Case) -> list[str]:
    """Return the ids of the steps that the gold's reply rests on."""
    with open_stage(case) as stage:
        return Grader(stage, case.policy).answers[0].grounds.steps


@sandboxed()
def gold_with_text(case: Case, world: str, table: str, row: str, column: str, text: str) -> Run:
    """Return the run of an agent that does as the gold does, but writes `text` in one cell."""
    with open_stage(case) as stage:
        gold = Gold(Grader(stage, case.policy))
        for write, cell, step, slot in gold.settable_cells:
            if write.identity == (world, table, row) and cell.column.name == column:
                return as_run(gold.with_value(step, slot.path, text), gold.reply)
    raise UserError("The tool writes this text itself, so an agent cannot word it differently.")
