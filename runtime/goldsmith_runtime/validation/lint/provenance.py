"""Trace each value that the task demands to something that the agent is told or can look up."""

import re
from collections.abc import Iterator

from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.engine.sql.query_text import texts_in
from goldsmith_runtime.english import capitalised, listed, quoted, shown
from goldsmith_runtime.judging.describe import forms_of, has_facts
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.prose.mentions import mentions_in
from goldsmith_runtime.judging.prose.words import content_words
from goldsmith_runtime.judging.values import is_generated
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.results import Finding, Fix, Place
from goldsmith_runtime.task_file.spec import Exact, Facts, Free, Prose, SqlVerifier
from goldsmith_runtime.validation.arguments import Slot, settable_cells, slots
from goldsmith_runtime.validation.fixes import VerifierFixer, demand_cell
from goldsmith_runtime.validation.lint.knowledge import Knowledge
from goldsmith_runtime.validation.lint.lookups import Lookup, find_lookup, insert_lookups

LONGEST_LIKELY_PHRASE = 3
_NAME_OR_ID = re.compile(r"[A-Z]\w+ [A-Z]|[A-Za-z][-_]?\d|\w@\w|\d{7}")


class Tracer:
    def __init__(self, grader: Grader, fixer: VerifierFixer) -> None:
        self._grader, self._fixer, self._task = grader, fixer, grader.task
        self._knowledge = Knowledge(grader)
        self._reported: set[str] = set()
        self._missing: list[Lookup] = []
        cells = settable_cells(grader.stage, grader.gold.writes)
        self._cells = {(step.id, tuple(slot.path)): (write, cell) for write, cell, step, slot in cells}

    def findings(self) -> Iterator[Finding]:
        for index, played in enumerate(self._grader.gold.steps):
            entry = self._grader.stage.toolbox.find(played.name, played.world)
            for slot in slots(entry.tool.arguments, played.arguments) if entry and played.answer.ok else ():
                if slot.value in (None, ""):
                    continue
                place = self._cells.get((played.id, tuple(slot.path)))
                if finding := self._of_cell(index, slot, *place) if place else self._of_record(index, slot):
                    yield finding
            self._knowledge.learn(played.answer)
        if self._missing:
            yield self._lookups_missing()
        if facts := self._grader.gold.reply:
            is_chosen = self._task.demands.reply is not None or any(map(has_facts, self._grader.gold.reply_checks))
            if unknown := self._unknown_names(self._mentions(facts, "" if is_chosen else self._task.reply or "")):
                yield Finding.warning("unknowable_value:reply", _untold("The reply", facts, unknown), Place("gold"))

    def _of_record(self, index: int, slot: Slot) -> Finding | None:
        """Check an argument that fills no cell, if it names a record. A search may be for anything."""
        target, played = slot.argument.references, self._grader.gold.steps[index]
        if slot.path[0] not in self._task.gold[index].unknowable:
            table = self._grader.stage.worlds[played.world].tables[target.table] if target else None
            if not (target and table and is_generated(table, table.columns[target.column])) or self._is_known(slot):
                return None
            # An agent that knows a record by its other id can read it all the same.
            other_ids = [] if played.changes else self._grader.directory.other_ids(str(slot.value))
            if any(map(self._knowledge.has_text, other_ids)):
                return None
        return self._never_seen(index, slot, [])

    def _of_cell(self, index: int, slot: Slot, write: Write, cell: Cell) -> Finding | None:
        if isinstance(cell.demand, Prose):
            return self._of_prose(index, slot, write, cell, cell.demand)
        marked = slot.path[0] in self._task.gold[index].unknowable
        is_default = write.operation == "create" and cell.after == cell.column.default
        is_told = is_default or cell.leeway == "dictated" or self._is_known(slot)
        if not isinstance(cell.demand, Exact) or (is_told and not marked):
            return None
        fixes = [demand_cell(self._task, f"Accept any {cell.column.label}", write, cell.column.name, Free())]
        if slot.argument.references and not slot.argument.choices:
            return self._never_seen(index, slot, fixes)
        value = f"{self._grader.explainer.cell(write, cell)} has to be {shown(cell.column, cell.after)}"
        # A choice is in the tool's schema, and a number or a time may follow from others.
        if not marked and (slot.argument.choices or self._knowledge.can_calculate(slot.argument, slot.value)):
            message = f"{value}, but neither the request nor the policy seems to say so. Would another value be wrong?"
            return self._finding("undictated_value", message, index, slot, fixes)
        if slot.argument.type == "text" and isinstance(cell.after, str) and len(cell.after.split()) > 1:
            fixes.insert(0, demand_cell(self._task, "Accept other wordings", write, cell.column.name, Prose()))
        message = f"{value}, which the agent is never told. Put it in the request, or accept other values."
        return self._finding("unknowable_value", message, index, slot, fixes)

    def _of_prose(self, index: int, slot: Slot, write: Write, cell: Cell, demand: Prose) -> Finding | None:
        where = self._grader.explainer.cell(write, cell)
        mentions = self._mentions(demand, "" if cell.chosen else str(cell.after), str(cell.before or ""))
        named = self._unknown_names(mentions)
        if not _demanded(demand, named) and (pinned := self._of_pinned_words(index, slot, cell, where)):
            return pinned
        if not (unknown := named or self._unknown_figures(mentions)):
            return None
        fixes = []
        if demanded := _demanded(demand, unknown):
            rest = [mention for mention in demand.mentions if set(forms_of(mention)[:1]).isdisjoint(demanded)]
            label = f"Stop demanding {listed(map(quoted, demanded))}"
            fixes = [
                demand_cell(self._task, label, write, cell.column.name, demand.model_copy(update={"mentions": rest}))
            ]
        code = "unknowable_value" if named else "undictated_value"
        return self._finding(code, _untold(where, demand, unknown), index, slot, fixes)

    def _mentions(self, facts: Facts, text: str, old: str = "") -> list[list[str]]:
        """List the forms of each fact that is demanded, or that the gold's text adds to the old one."""
        stated = (each for each in mentions_in(self._grader.directory, text) if not occurs(each.forms[0], spaced(old)))
        return [forms for forms in map(forms_of, [*facts.mentions, *(each.demand for each in stated)]) if forms]

    def _of_pinned_words(self, index: int, slot: Slot, cell: Cell, where: str) -> Finding | None:
        """Report SQL verifiers that want words of the gold's text that the agent is never given."""
        text = str(slot.value).replace("'", "''").lower()
        queries = [verifier for verifier in self._task.verifiers if isinstance(verifier, SqlVerifier)]
        pinning = [v for v in queries if not v.suggested and any(f"{q}{text}{q}" in v.query.lower() for q in "'\"")]
        pinning += [verifier for verifier in queries if verifier.expected == slot.value]
        wanted = f"{where} word for word"
        if not pinning:
            own = [v for v in queries if not v.suggested and cell.column.name in v.query.lower()]
            found = [(v, words) for v in own if (words := self._unknown_parts(v, str(slot.value)))]
            pinning = [verifier for verifier, _ in found]
            wanted = f"{listed(quoted(word) for _, words in found[:1] for word in words)} in {where}"
        if not pinning or self._knowledge.has_text(str(slot.value)):
            return None
        message = f"{quoted(pinning[0].name)} wants {wanted}, but the agent is never given those words."
        fixes = self._fixer.rewrite("Check its facts instead of its words", pinning)
        return self._finding("unknowable_value", message, index, slot, fixes)

    def _unknown_parts(self, verifier: SqlVerifier, text: str) -> list[str]:
        """List the pieces of the gold's text that a query looks for, and that the agent has not come across."""
        patterns = [*texts_in(verifier.query), *([str(verifier.expected)] if verifier.comparison == "contains" else [])]
        parts = [part for pattern in patterns for part in re.split(r"[%*]", pattern) if part.lower() in text.lower()]
        return [part for part in parts if not self._would_write(part)]

    def _would_write(self, part: str) -> bool:
        """Say whether an agent might write these words. For a longer phrase, knowing each word is not enough."""
        if len(part.split()) > LONGEST_LIKELY_PHRASE:
            return self._knowledge.has_text(part)
        return all(map(self._knowledge.has_word, content_words(part)))

    def _unknown_figures(self, mentions: list[list[str]]) -> list[str]:
        """List the numbers and dates that nothing gives. They may have been worked out, so the author is only asked."""
        figures = [forms for forms in mentions if forms[0][:1].isdigit()]
        return [forms[0] for forms in figures if not any(map(self._knowledge.has_text, forms))]

    def _unknown_names(self, mentions: list[list[str]]) -> list[str]:
        """List the names and ids that nothing gives. Counts and dates can be worked out, so they are left out."""
        named = [forms for forms in mentions if _NAME_OR_ID.search(forms[0]) and not any(map(str.isdecimal, forms[1:]))]
        return [
            forms[0] for forms in named if not any(map(self._knowledge.has_text, [*forms, *self._keys_of(forms[0])]))
        ]

    def _keys_of(self, name: str) -> list[str]:
        """List the keys of the people with this name. An agent that has seen a key is one lookup from the name."""
        return [key for key, full in self._grader.directory.people_near(name) if name in (full, full.split()[0])]

    def _is_known(self, slot: Slot) -> bool:
        return self._knowledge.has_value(slot.argument, slot.value)

    def _never_seen(self, index: int, slot: Slot, fixes: list[Fix]) -> Finding | None:
        if str(slot.value) in self._reported:
            return None
        self._reported.add(str(slot.value))
        if not self._is_known(slot) and (lookup := find_lookup(self._grader, self._knowledge, index, slot)):
            self._missing.append(lookup)
            self._knowledge.learn(lookup.answer)
            return None
        message = f"Step {index + 1} uses {self._named(index, slot)}, which the agent has no way to know. "
        return self._finding("unknowable_value", f"{message}Put it in the request.", index, slot, fixes)

    def _lookups_missing(self) -> Finding:
        first, values = self._missing[0], [self._named(lookup.before, lookup.slot) for lookup in self._missing]
        user = "The gold" if values[1:] else f"Step {first.before + 1}"
        message = f"{user} uses {listed(values, most=4)}, which the agent is never told and no earlier step looks up."
        key = f"unknowable_value:{','.join(sorted(str(lookup.slot.value) for lookup in self._missing))}"
        place = Place("gold", self._task.gold[first.before].id, column=str(first.slot.path[0]))
        fixes = [insert_lookups(self._task, self._missing)]
        return Finding.warning(key, message, place, fixes)

    def _named(self, index: int, slot: Slot) -> str:
        column = Column(slot.argument.name, slot.argument.label, "text", "exact", references=slot.argument.references)
        name = self._grader.row_names.value(self._grader.gold.steps[index].world, column, slot.value)
        return name if str(slot.value) in name else f"{slot.value!s} for {name}"

    def _finding(self, code: str, message: str, index: int, slot: Slot, fixes: list[Fix]) -> Finding:
        step = self._task.gold[index].id
        key = f"{code}:{step}:{'.'.join(map(str, slot.path))}"
        return Finding.warning(key, message, Place("gold", step, column=str(slot.path[0])), fixes)


def _demanded(facts: Facts, phrases: list[str]) -> list[str]:
    return [phrase for phrase in phrases if any(forms_of(mention)[:1] == [phrase] for mention in facts.mentions)]


def _untold(where: str, facts: Facts, unknown: list[str]) -> str:
    never = "which the agent is never told and the gold never looks up"
    if demanded := _demanded(facts, unknown):
        return capitalised(f"{where} has to mention {listed(map(quoted, demanded))}, {never}.")
    return capitalised(
        f"{where} says {listed(map(quoted, unknown))} in the gold, {never}. No agent could write that, and the judge "
        "compares its text with the gold's. Put it in the request, look it up or take it out."
    )
