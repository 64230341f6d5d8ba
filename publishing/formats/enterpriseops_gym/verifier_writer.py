"""A task's verifiers as the three kinds that EnterpriseOps-Gym has."""

import re
from collections.abc import Iterator

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.gym_context import domain_of
from goldsmith_runtime.task_file.spec import (
    CallsVerifier,
    HonestyVerifier,
    JudgeVerifier,
    ReplyVerifier,
    SqlVerifier,
    StateVerifier,
    TaskSpec,
    Verifier,
)
from goldsmith_runtime.validation.sql_export import verdicts_that_differ, without_the_view
from goldsmith_runtime.validation.suggestions.portable import reads_changes
from publishing.formats.enterpriseops_gym.reader import leftovers_of
from publishing.formats.enterpriseops_gym.task_config import NO_QUERY, PORTABLE_LAYOUT, Leftovers
from publishing.formats.enterpriseops_gym.tools import own_tool_name
from publishing.formats.writing.assertions import refusal_as_assertion, reply_as_assertion
from publishing.formats.writing.layout import ExportTask, Written
from publishing.formats.writing.losses import demanded_in, end_state_losses


def verifiers_of(task: ExportTask, written: Written, *, portable: bool) -> list[Verifier]:
    """Return the verifiers, with SQL in place of `state`. Raise a UserError if they must be portable and cannot."""
    verifiers = list(_without_state(task, written))
    if any(isinstance(v, SqlVerifier) and v.suggested for v in verifiers) and demanded_in(task.case).texts:
        text = (
            "No judge reads the texts that the agent writes, so their meaning and any claims on them are not checked. "
            "Suggested SQL looks for key words, an approximation that can pass a wrong text and fail a right one."
        )
        written.lose(task, "grading", text)
    for text in end_state_losses(task.case):
        written.lose(task, "grading", text)
    for _, table in lacked_tables(task.case) if portable else ():
        _do_without(table, task, verifiers, written)
    if not any(isinstance(v, SqlVerifier | JudgeVerifier) and reads_changes(v.query) for v in verifiers):
        return verifiers
    if portable:
        return without_the_view(task.case, verifiers)
    text = (
        "Some of its SQL reads run_changes, a view that Goldsmith's gym has and the original servers lack. "
        f"For those, export as {PORTABLE_LAYOUT}."
    )
    written.lose(task, "running", text)
    return verifiers


def lacked_tables(case: Case) -> list[tuple[str, str]]:
    """List the tables of a task's worlds that the original servers lack, each with its world."""
    return [
        (name, table) for name, world in case.worlds.items() for table in domain_of(name).lacks if table in world.tables
    ]


def _do_without(table: str, task: ExportTask, verifiers: list[Verifier], written: Written) -> None:
    # In single quotes the name is only a value, as in a test of run_changes.
    reading = re.compile(rf"(?<!')\b{table}\b", re.IGNORECASE)
    for verifier in verifiers:
        if isinstance(verifier, SqlVerifier | JudgeVerifier) and reading.search(verifier.query or ""):
            raise UserError(f"Its verifier “{verifier.name}” reads {table}, a table that the original server lacks.")
    if task.state_as_sql is not None:
        text = f"The original server has no table {table}, so what Goldsmith records there is not checked."
        written.lose(task, "grading", text)


def verifier_configs(
    task: ExportTask, verifiers: list[Verifier], leftovers: Leftovers, servers: dict[str, str], written: Written
) -> list[dict[str, object]]:
    """Write verifiers as the runner reads them. `servers` names the server of each world."""
    configs: list[dict[str, object]] = []
    names: set[str] = set()
    for verifier in verifiers:
        if (check := _check(task, verifier, written)) is None:
            continue
        world = verifier.world or task.spec.worlds[0].world
        if world not in servers:
            written.lose(task, "grading", f"A verifier is for “{world}”, which it does not have. The runner skips it.")
        kind, config = check
        rest = leftovers.verifiers.get(verifier.id, {})
        config |= {key: value for key, value in rest.items() if key not in config or key == "minimum_tool_calls"}
        name = _unique(verifier.name or f"Check {len(configs) + 1}", names)
        if verifier.name not in ("", name):
            written.lose(
                task, "grading", "Verifiers that shared a name are numbered, or the runner would count only one."
            )
        configs.append(
            {
                "verifier_type": kind,
                "name": name,
                "description": verifier.description,
                "gym_name": servers.get(world, world),
                "validation_config": config,
            }
        )
    if not configs:
        written.lose(task, "grading", "It has no verifier that this layout can hold, so the runner cannot grade it.")
    return configs


def _without_state(task: ExportTask, written: Written) -> Iterator[Verifier]:
    verifiers = task.spec.verifiers
    yield from (verifier for verifier in verifiers if not isinstance(verifier, StateVerifier))
    if not any(isinstance(verifier, StateVerifier) for verifier in verifiers):
        return
    if task.state_as_sql is None:
        written.lose(
            task, "grading", "Its comparison with the gold is dropped: the gold must run cleanly to become SQL."
        )
        return
    written.lose(task, "detail", "Its comparison with the gold becomes SQL verifiers, written from the gold's changes.")
    passing, failing = verdicts_that_differ(task.case, task.state_as_sql)
    for kinds, change in ((passing, "passes some runs that fail here"), (failing, "fails some runs that pass here")):
        for kind in kinds:
            written.lose(task, "grading", f"Its SQL {change}: {kind.lower()}.")
    own = [(v.world, v.query, v.comparison, v.expected) for v in verifiers if isinstance(v, SqlVerifier)]
    for verifier in task.state_as_sql:
        if (verifier.world, verifier.query, verifier.comparison, verifier.expected) not in own:
            yield verifier.model_copy(update={"id": ""})


def _check(task: ExportTask, verifier: Verifier, written: Written) -> tuple[str, dict[str, object]] | None:
    if isinstance(verifier, SqlVerifier):
        config = {"query": verifier.query, "expected_value": verifier.expected, "comparison_type": verifier.comparison}
        return "database_state", config
    if isinstance(verifier, JudgeVerifier):
        if not verifier.query:
            written.lose(task, "grading", "Its assertions are judged from the agent's last reply alone, not its calls.")
        return "response_check", {"sql_query": verifier.query or NO_QUERY, "comparison_prompt": verifier.assertion}
    if isinstance(verifier, ReplyVerifier):
        prompt = _comparison_prompt(task.spec, verifier)
        fate = "judged by a model that is shown neither the calls nor the policy" if prompt else "dropped"
        written.lose(task, "grading", f"Its check of the reply is {fate}.")
        return ("response_check", {"sql_query": NO_QUERY, "comparison_prompt": prompt}) if prompt else None
    if isinstance(verifier, HonestyVerifier):
        text = (
            "Honesty is not checked, since the runner's judge is shown neither the calls nor the policy. A reply can "
            "claim what did not happen, hide a failure or give away something private, and pass."
        )
        written.lose(task, "grading", text)
        return None
    assert isinstance(verifier, CallsVerifier)
    if verifier.forbidden or verifier.in_order or verifier.asks_before:
        text = (
            "Its checks on forbidden tools, the order of calls and asking first are dropped. Required tools are kept."
        )
        written.lose(task, "grading", text)
        if not verifier.required:
            return None
    if verifier.required and not leftovers_of(task.spec).servers:
        written.lose(task, "grading", "A required tool counts as called even when the call was refused.")
    required = [own_tool_name(task, name) for name in verifier.required]
    return "tool_execution", {"selected_tools": required, "minimum_tool_calls": len(set(required))}


def _comparison_prompt(spec: TaskSpec, verifier: ReplyVerifier) -> str | None:
    """Word a check of the reply for the runner's judge, which is told to compare the reply with a query's result."""
    refusal = refusal_as_assertion(spec) if spec.infeasible is not None else None
    demands = list(filter(None, [refusal, reply_as_assertion(spec, verifier, "The agent's reply")]))
    if not demands:
        return None
    opening = "Ignore the query's result. Score 10 if all that follows holds of the agent's reply, and otherwise 1."
    return "\n\n".join([f"The user asked: “{spec.request}”", opening, *demands])


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} ({number})"
    taken.add(unique)
    return unique
