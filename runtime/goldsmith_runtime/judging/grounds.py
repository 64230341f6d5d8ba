"""Check that an agent has seen the rows that its answer or its refusal rests on, by whichever lookup."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.claims import Check
from goldsmith_runtime.judging.expectation import Expectation
from goldsmith_runtime.judging.prose.facts import is_id
from goldsmith_runtime.judging.prose.proposal import told_by_user
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.results import Claim, PlayedStep
from goldsmith_runtime.runs.sources import leaves, table_of
from goldsmith_runtime.runs.stage import Made, Stage
from goldsmith_runtime.runs.toolbox import WorldTool

RowId = tuple[str, str, str]  # world, table, key
_FEWEST_COLUMNS = 3  # An object with fewer only points to a row.
_STATING = ("is", "are", "was", "were", "been", "still", "already", "now")
_NO_GUESS = "rests on what the agent's calls showed it, or on the request and the policy alone, and is no guess"


@dataclass(frozen=True)
class _Lookup:
    step: PlayedStep
    entry: WorldTool
    rows: frozenset[RowId]  # those of its rows that the reply takes something from, or else all
    is_quoted: bool  # the reply takes something from it


@dataclass(frozen=True)
class _Fact:
    """Something that the gold's reply takes from rows, and that the agent is not told."""

    rows: set[RowId]
    is_the_reason: bool  # of a refusal


class Grounds:
    """What one right answer's reply rests on."""

    def __init__(self, stage: Stage, prompt: str, expectation: Expectation, chosen: list[str] | None) -> None:
        """`chosen` are the steps that the author names. Otherwise they follow from what the reply takes from each."""
        task = stage.task
        self._stage, self._is_refusal = stage, task.infeasible is not None
        self._chosen = chosen
        self._facts: dict[str, _Fact] = {}
        self._lookups: list[_Lookup] = []
        self._all_rows: set[RowId] = set()
        if expectation.reply is None or (expectation.writes and not self._is_refusal and not self._chosen):
            return
        self._said, self._reason = spaced(expectation.gold_reply or ""), spaced(task.infeasible or "")
        self._told, self._prompt = spaced("\n".join(told_by_user(task))), spaced(prompt)
        for position, step in enumerate(expectation.steps):
            entry = stage.toolbox.find(step.name, step.world)
            is_wanted = self._chosen is None or step.id in self._chosen
            if entry and is_wanted and not entry.tool.writes:
                self._add(step, entry, expectation.steps[position + 1 :])

    @property
    def steps(self) -> list[str]:
        return [lookup.step.id for lookup in self._lookups]

    def check(self, reply: str) -> Check:
        """Check the run that has just been played on the stage."""
        made = self._stage.made
        unrepeated = [each for each in self._lookups if not any(_repeats(call, each) for call in made)]
        if not unrepeated:
            return Check()
        shown = [(call, set(_rows_in(self._stage, call.entry, call.answer.result))) for call in made if call.answer]
        seen = {row for _, rows in shown for row in rows}
        seen.update(row for lookup in self._lookups if lookup not in unrepeated for row in lookup.rows)
        unseen = [lookup for lookup in unrepeated if not (lookup.rows and lookup.rows <= seen)]
        if not unseen:
            return Check()
        for value, fact in self._facts.items():
            is_used = fact.is_the_reason or occurs(value, spaced(reply))
            if is_used and seen.isdisjoint(fact.rows) and not any(_may_show(*each, value, fact) for each in shown):
                return Check(f"rests on {quoted(value)}, but the agent never saw the record that says so")
        blind = [each for each in unseen if seen.isdisjoint(each.rows) and not any(_stands_in(*c, each) for c in shown)]
        saw_nothing = len(blind) == len(self._lookups) and seen.isdisjoint(self._all_rows)
        if (self._chosen and blind) or (saw_nothing and not self._is_refusal):
            return Check("is a guess: the agent never saw the records that it rests on")
        lookups = [{"call": each.step.name, "arguments": each.step.arguments} for each in unseen]
        return Check(claims=[Claim("The reply", _NO_GUESS, {"only_the_gold_looked_up": lookups})])

    def _add(self, step: PlayedStep, entry: WorldTool, later: list[PlayedStep]) -> None:
        records = _rows_in(self._stage, entry, step.answer.result)
        self._all_rows.update(records)
        quoted_rows = {row for row, record in records.items() if self._note_facts(row, record)}
        named = {row for row, record in records.items() if any(self._is_named(value) for value in record.values())}
        passed_on = {str(value) for each in later for _, value in leaves(each.arguments)}
        only_leads_on = any(key in passed_on for _, _, key in records) and not (quoted_rows or named)
        if self._chosen or not only_leads_on:
            self._lookups.append(_Lookup(step, entry, frozenset(quoted_rows or named or records), bool(quoted_rows)))

    def _is_named(self, value: object) -> bool:
        return isinstance(value, str) and is_id(value) and occurs(value, self._told)

    def _note_facts(self, row: RowId, record: Mapping[str, object]) -> bool:
        """Note what the gold's reply takes from a row, and say whether it takes anything."""
        table, takes = self._stage.worlds[row[0]].tables[row[1]], False
        for path, value in leaves(record):
            text = f"{value:.15g}" if isinstance(value, float) else str(value).replace("_", " ")
            if isinstance(value, bool) or occurs(text, self._told):
                continue
            is_the_reason = False
            if text.islower() and not re.search(r"[\d@]", text):
                # A word such as "open" or "manager" is about this row only where the text says that something is so.
                is_the_reason = _is_stated(text, self._reason)
                is_taken = is_the_reason or _is_stated(text, self._said)
            elif isinstance(value, str) or self._is_refusal:
                is_taken = occurs(text, self._said) and not occurs(text, self._prompt)
            else:
                is_taken = occurs(text, self._said)
            if is_taken and (isinstance(value, str) or not _is_key(table, str(path[-1]))):
                self._facts.setdefault(text if text.islower() else str(value), _Fact(set(), is_the_reason)).rows.add(
                    row
                )
                takes = True
        return takes


def _is_stated(word: str, text: str) -> bool:
    return occurs(word, text) and any(occurs(f"{verb} {word}", text) for verb in _STATING)


def _is_key(table: Table, name: str) -> bool:
    return name in table.key or name in table.references


def _repeats(call: Made, lookup: _Lookup) -> bool:
    return call.name == lookup.entry.name and call.arguments == lookup.step.arguments


def _may_show(call: Made, rows: set[RowId], value: str, fact: _Fact) -> bool:
    """Say whether a call may have given the agent a fact without the row that the gold has it from."""
    assert call.answer
    tables = {row[:2] for row in fact.rows}
    if any(row[:2] in tables for row in rows):
        return False  # It showed other records of the same kind.
    if call.entry and call.answer.ok and (call.entry.world, call.entry.tool.table) in tables:
        return True
    return occurs(value, spaced(" ".join([call.answer.error or "", *(str(v) for _, v in leaves(call.answer.result))])))


def _stands_in(call: Made, rows: set[RowId], lookup: _Lookup) -> bool:
    """Say whether a call may tell what a lookup does without its rows, as a count or a search that finds none can."""
    if not (call.entry and call.answer and call.answer.ok) or call.entry.tool.writes:
        return False
    if (call.entry.world, call.entry.tool.table) != (lookup.entry.world, lookup.entry.tool.table):
        return not lookup.rows or not (rows or call.entry.tool.action == "list")
    is_about_the_whole_list = lookup.entry.tool.action != "get" and not lookup.is_quoted
    return not rows or (is_about_the_whole_list and call.entry.tool.action != "get")


def _rows_in(stage: Stage, entry: WorldTool | None, result: object) -> dict[RowId, Mapping[str, object]]:
    if entry is None or entry.tool.action == "count":
        return {}
    world, rows = stage.worlds[entry.world], {}
    own = world.tables.get(entry.tool.table)
    for record in _objects(result):
        table = own if own and all(name in record for name in own.key) else table_of(world, record)
        if table and len(table.columns.keys() & record.keys()) >= min(_FEWEST_COLUMNS, len(table.columns)):
            rows[entry.world, table.name, table.key_of(record)] = record
        elif own and "id" in record:  # Some systems call every key that.
            rows[entry.world, own.name, str(record["id"])] = record
    return rows


def _objects(value: object) -> Iterator[Mapping[str, object]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(item)
