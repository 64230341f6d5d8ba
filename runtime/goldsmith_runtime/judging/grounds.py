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
Rows = dict[RowId, Mapping[str, object]]
_FEWEST_COLUMNS = 3  # An object with fewer only points to a row.
_STATING = ("is", "are", "was", "were", "been", "still", "already", "now")
_NO_GUESS = "rests on what the agent's calls showed it, or on the request and the policy alone, and is no guess"


@dataclass(frozen=True)
class _Lookup:
    step: PlayedStep
    entry: WorldTool
    rows: frozenset[RowId]  # those of its rows that the reply takes something from, or else all
    facts: frozenset[str]  # what the reply takes from them, and the agent is not told
    is_named: bool  # the request names one of its rows

    @property
    def place(self) -> tuple[str, str]:
        return self.entry.world, self.entry.tool.table


class Grounds:
    """What one right answer's reply rests on."""

    def __init__(self, stage: Stage, prompt: str, expectation: Expectation, chosen: list[str] | None) -> None:
        """`chosen` are the steps that the author names. Otherwise they follow from what the reply takes from each."""
        task = stage.task
        self._stage, self._is_refusal = stage, task.infeasible is not None
        self._chosen = chosen
        self._lookups: list[_Lookup] = []
        self._all_rows: set[RowId] = set()
        if expectation.reply is None or (expectation.writes and not self._is_refusal and not self._chosen):
            return
        self._said = spaced(expectation.gold_reply or "")
        self._reason = spaced(re.split(r"[.,;:]", task.infeasible or "")[0])  # What follows may be only one more.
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
        shown = [(call, _rows_in(self._stage, call.entry, call.answer.result)) for call in made if call.answer]
        seen = {row for _, rows in shown for row in rows}
        seen.update(row for lookup in self._lookups if lookup not in unrepeated for row in lookup.rows)
        unseen = [lookup for lookup in unrepeated if not (lookup.rows and lookup.rows <= seen)]
        if not unseen:
            return Check()
        blind = [one for one in unseen if seen.isdisjoint(one.rows) and not any(self._may_tell(*c, one) for c in shown)]
        for fact in sorted({fact for lookup in blind for fact in lookup.facts}):
            is_used = occurs(fact, spaced(reply)) or _is_stated(fact, self._reason)
            if is_used and all(lookup in blind for lookup in self._lookups if fact in lookup.facts):
                return Check(f"rests on {quoted(fact)}, but the agent never saw the record that says so")
        saw_nothing = len(blind) == len(self._lookups) and seen.isdisjoint(self._all_rows)
        took_another = any(one.is_named and row[:2] == one.place for one in blind for row in seen - self._all_rows)
        if (self._chosen and blind) or ((saw_nothing or took_another) and not self._is_refusal):
            return Check("is a guess: the agent never saw the records that it rests on")
        lookups = [{"call": each.step.name, "arguments": each.step.arguments} for each in unseen]
        return Check(claims=[Claim("The reply", _NO_GUESS, {"only_the_gold_looked_up": lookups})])

    def _may_tell(self, call: Made, rows: Rows, lookup: _Lookup) -> bool:
        """Say whether a call may tell the agent what a lookup of the gold does, though it shows none of its rows."""
        assert call.answer
        if not (call.entry and call.answer.ok):
            return any(occurs(fact, spaced(call.answer.error or "")) for fact in lookup.facts)
        tool, keys = call.entry.tool, {key for _, _, key in lookup.rows}
        if (call.entry.world, tool.table) == lookup.place:
            # A count or a search that finds nothing may, and so may any list if the answer is about a whole list.
            is_about_a_list = lookup.entry.tool.action != "get" and not lookup.facts and not lookup.is_named
            is_filtered_by_it = tool.action != "get" and not keys.isdisjoint(_values(call.arguments))
            return not rows or is_filtered_by_it or (is_about_a_list and tool.action != "get")
        other = [record for row, record in rows.items() if row not in self._all_rows]
        if rows and not other:
            return False
        table = self._stage.worlds[call.entry.world].tables.get(tool.table)
        is_about_its_parts = table and any(to.table == lookup.place[1] for to in table.references.values())
        if tool.action in ("list", "count") and is_about_its_parts:
            return True
        if not tool.writes and (not lookup.rows or (not rows and tool.action != "list")):
            return True  # One of the two answers is not made of rows, so they cannot be compared.
        subject = keys | set(filter(is_id, _values(lookup.step.arguments))) | lookup.facts
        return not subject.isdisjoint(_values(other or [dict(call.arguments), call.answer.result]))

    def _add(self, step: PlayedStep, entry: WorldTool, later: list[PlayedStep]) -> None:
        records = _rows_in(self._stage, entry, step.answer.result)
        self._all_rows.update(records)
        passed_on = _values([each.arguments for each in later])
        found = ((row, self._facts_in(row, record, leads_on=row[2] in passed_on)) for row, record in records.items())
        facts = {row: own for row, each in found if (own := set(each))}
        named = {row for row, record in records.items() if any(self._is_named(value) for value in record.values())}
        only_leads_on = any(key in passed_on for _, _, key in records) and not (facts or named)
        if self._chosen or not only_leads_on:
            rows, taken = frozenset(facts or named or records), frozenset().union(*facts.values())
            self._lookups.append(_Lookup(step, entry, rows, taken, bool(named)))

    def _is_named(self, value: object) -> bool:
        return isinstance(value, str) and is_id(value) and occurs(value, self._told)

    def _facts_in(self, row: RowId, record: Mapping[str, object], *, leads_on: bool) -> Iterator[str]:
        """Yield what the gold's reply takes from a row."""
        session = self._stage.sessions[row[0]]
        table = session.world.tables[row[1]]
        is_acting = table.name == session.world.user_table and session.user and table.key_of(session.user) == row[2]
        for path, value in leaves(record):
            text = _spelt(value)
            is_a_number = not isinstance(value, str)
            if isinstance(value, bool) or occurs(text, self._told):
                continue
            if is_a_number and (leads_on or _is_key(table, str(path[-1]))):
                continue  # It is in the reply by chance.
            if text.islower() and not re.search(r"[\d@]", text):
                # A word such as "open" or "manager" is about this row only where the text says that something is so.
                is_taken = not is_acting and (_is_stated(text, self._reason) or _is_stated(text, self._said))
            else:
                # Any policy has small numbers in it, so only a refusal is taken to have them from there.
                is_told = (self._is_refusal or not is_a_number) and occurs(text, self._prompt)
                is_taken = occurs(text, self._said) and not is_told
            if is_taken:
                yield text


def _spelt(value: object) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text.replace("_", " ") if text.islower() else text


def _values(value: object) -> set[str]:
    return {_spelt(each) for _, each in leaves(value)}


def _is_stated(word: str, text: str) -> bool:
    return occurs(word, text) and any(occurs(f"{verb} {word}", text) for verb in _STATING)


def _is_key(table: Table, name: str) -> bool:
    return name in table.key or name in table.references


def _repeats(call: Made, lookup: _Lookup) -> bool:
    return call.name == lookup.entry.name and call.arguments == lookup.step.arguments


def _rows_in(stage: Stage, entry: WorldTool | None, result: object) -> Rows:
    if entry is None or entry.tool.action == "count":
        return {}
    world, rows = stage.worlds[entry.world], {}
    own = world.tables.get(entry.tool.table)
    for record in _objects(result):
        has_own_key = own and all(name in record for name in own.key)
        if own and not has_own_key and "id" in record:  # Some systems call every key that.
            rows[entry.world, own.name, str(record["id"])] = record
        elif (table := own if has_own_key else table_of(world, record)) and _shows_a_row(table, record):
            rows[entry.world, table.name, table.key_of(record)] = record
    return rows


def _shows_a_row(table: Table, record: Mapping[str, object]) -> bool:
    return len(table.columns.keys() & record.keys()) >= min(_FEWEST_COLUMNS, len(table.columns))


def _objects(value: object) -> Iterator[Mapping[str, object]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(item)
