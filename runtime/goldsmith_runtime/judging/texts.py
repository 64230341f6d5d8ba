"""Read the texts of a run whose rows match a right answer, and the values that nobody told the agent.

Rules pass the gold's own words, and fail what contradicts them for certain. The rest becomes claims.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from string import digits

from goldsmith_runtime.engine.definition import Column, Row
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.cells import as_in_this_run, renamed_ids
from goldsmith_runtime.judging.claims import TRUE, Check, claims_on
from goldsmith_runtime.judging.defaults import is_given
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import Grader, RightAnswer
from goldsmith_runtime.judging.matching import Match, Mismatch
from goldsmith_runtime.judging.prose.edits import added_to, holds_old
from goldsmith_runtime.judging.prose.facts import fault_in, is_id
from goldsmith_runtime.judging.prose.words import codes_in
from goldsmith_runtime.judging.rows import values_around
from goldsmith_runtime.judging.talk import Talk
from goldsmith_runtime.judging.values import pieces, same
from goldsmith_runtime.phrases import occurs, plain, spaced
from goldsmith_runtime.results import Claim
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.spec import Facts, Free

MOST_TWINS_SHOWN = 6
_NOTES = re.compile(r"note|comment|remark|journal|\blog\b", re.IGNORECASE)
_LEFT_OPEN = "has a value that the request and the policy ask for or leave open, and that is true"


class Texts:
    """Reads one run. The worlds must still be as it left them."""

    def __init__(self, grader: Grader, answer: RightAnswer, match: Match, talk: Talk) -> None:
        self._grader, self._answer, self._match, self._talk = grader, answer, match, talk

    def review(self) -> tuple[list[Mismatch], list[Claim]]:
        mismatches, claims = [], []
        for write, cell in self._answer.read_cells:
            if (row := self._match.rows.get(write)) is None:
                continue
            check = self._untold(write, cell, row) if cell.leeway == "untold" else self._text(write, cell, row)
            if check.fault:
                sentence = f"On {self._answer.explainer.row(write)}, {cell.column.label} {check.fault}."
                mismatches.append(Mismatch(write.world, write, cell, sentence=sentence))
            claims += check.claims
        for write, name, change in self._match.notes:
            about = f"{write.table.columns[name].label} on {self._answer.explainer.row(write)}"
            claims += self._unasked(about, name, change.before, change.after or {})
        return mismatches, claims

    def left_free(self, changes: dict[str, list[RowChange]]) -> Iterator[Claim]:
        """Yield a claim on each text that the author accepts whatever it says: in a free cell or an allowed write."""
        writes = {(w.world, w.table.name, w.table.key_of(row)): w for w, row in self._match.rows.items()}
        noted = {(write.world, change.table, change.key, name) for write, name, change in self._match.notes}
        for world, change in ((world, change) for world, rows in changes.items() for change in rows):
            table, row = self._grader.stage.worlds[world].tables[change.table], (world, change.table, change.key)
            cells = writes[row].cells if row in writes else {}
            for name, column in table.columns.items() if change.after else ():
                cell, text = cells.get(name), (change.after or {})[name]
                is_free = cell is None or (cell.chosen and isinstance(cell.demand, Free) and text != cell.after)
                if column.compare == "prose" and is_free and (*row, name) not in noted:
                    about = f"{column.label} on {table.noun} {change.key}"
                    yield from self._unasked(about, name, change.before, change.after or {})

    def _text(self, write: Write, cell: Cell, row: Row) -> Check:
        text, gold = str(row[cell.column.name] or ""), str(cell.after or "")
        renamed = self._renamed(write, gold)
        gold = as_in_this_run(gold, renamed)
        if text == gold or _says_the_same(cell, gold, text):
            return Check()
        about = self._answer.explainer.cell(write, cell)
        if cell.wording is None:
            return Check(claims=self._unasked(about, cell.column.name, None, row))
        # Nothing tells which of several alike rows is meant for which, so any of them may be the one.
        texts = self._twin_texts(write, cell) or [text]
        faults = [self._fault(write, cell, row, gold, each) for each in texts]
        if all(faults):
            return Check(faults[texts.index(text)])
        shown: dict[str, object] = {"agent_wrote": text, "gold_text": gold}
        if cell.before:
            shown["old_text"] = cell.before
        if 1 < len(texts) <= MOST_TWINS_SHOWN:
            shown["agent_wrote"] = {"one_of": texts}
        renamed = self._renamed(write, " ".join([*self._answer.expectation.ids_in(cell.wording), *cell.wording.claims]))
        claims = claims_on(
            about, text if cell.chosen else _with_the_rest(write, cell, row, text), cell.wording, renamed, shown
        )
        if cell.keeps_old_text and not holds_old(cell.before, text):
            claims.append(Claim(about, "still says all that its old text said", shown))
        return Check(claims=claims)

    def _renamed(self, write: Write, text: str) -> dict[str, str]:
        expectation = self._answer.expectation
        ids = [piece for piece in pieces(text) if piece in expectation.generated] if expectation.generated else []
        return renamed_ids(expectation, self._match.binding, ids, write.world) if ids else {}

    def _twin_texts(self, write: Write, cell: Cell) -> list[str]:
        rows = [self._match.rows.get(twin) for twin in write.twins]
        return [str(row[cell.column.name] or "") for row in rows if row]

    def _fault(self, write: Write, cell: Cell, row: Row, gold: str, text: str) -> str | None:
        if cell.leeway == "dictated":
            words = added_to(cell.before, gold)
            if not _has_words(text, words) and self._was_told(words):
                return f"is {quoted(text)}, and does not have the words that were given, {quoted(gold)}"
        if cell.wording and cell.wording.mentions and not cell.chosen:
            proposed = Facts(mentions=cell.wording.mentions)
            whole, renamed = _with_the_rest(write, cell, row, text), self._renamed(write, str(cell.after))
            if fault := fault_in(whole, proposed, renamed, gold, cell.before):
                return fault
        return self._other_record(write, row, gold, added_to(cell.before, text), text)

    def _was_told(self, words: str) -> bool:
        heard = self._talk.user_said if self._grader.task.persona else None
        return heard is None or _has_words(heard, words) or _has_words(self._grader.prompt, words)

    def _other_record(self, write: Write, row: Row, gold: str, added: str, text: str) -> str | None:
        """Find a record that the text names in place of the gold's, and that the agent had no reason to name."""
        wanted = [code for code in codes_in(gold) if is_id(code) and re.search(r"\d{3}$", code)]
        for code in wanted:
            alike = [each for each in codes_in(text) if each.rstrip(digits) == code.rstrip(digits)]
            rivals = [each for each in alike if each not in wanted and occurs(each, spaced(added))]
            if rivals and not any(
                occurs(form, spaced(text)) for form in [code, *self._grader.directory.other_ids(code)]
            ):
                around = values_around(self._grader.stage.sessions[write.world], write.table, row)
                if all(each not in around and not self._grader.proposer.user_says(each) for each in rivals):
                    return f"names {rivals[0]} in place of {code}"
        return None

    def _untold(self, write: Write, cell: Cell, row: Row) -> Check:
        name = cell.column.name
        if same(cell.column, cell.after, row[name]) or (cell.after is None and row[name] == ""):
            return Check()
        shown = {"agent_wrote": row[name], "default": cell.after}
        return Check(claims=[Claim(self._answer.explainer.cell(write, cell), _LEFT_OPEN, shown)])

    def _unasked(self, about: str, name: str, before: Row | None, after: Row) -> list[Claim]:
        """Return the claim on a text that the gold does not write, unless a tool wrote it by itself."""
        old, text = before and before[name], after[name]
        if not text or text == old or not is_given(str(text), self._arguments):
            return []
        return [Claim(about, TRUE, {"agent_wrote": text, **({"old_text": old} if old else {})})]

    @cached_property
    def _arguments(self) -> list[object]:
        writes = (call for call in self._grader.stage.made if call.entry and call.entry.tool.writes)
        return [value for call in writes for _, value in leaves(dict(call.arguments))]


def _with_the_rest(write: Write, cell: Cell, row: Row, text: str) -> str:
    """Join a text with the others that the gold writes to its row, as a subject goes with its message."""
    return "\n".join(
        [text, *(str(row[name] or "") for name, other in write.cells.items() if other.wording and other is not cell)]
    )


def _has_words(text: str, words: str) -> bool:
    """Say whether a text holds `plain` words in a row, even if it runs into the first of them."""
    return spaced(words).strip() in spaced(plain(text))


def _says_the_same(cell: Cell, gold: str, text: str) -> bool:
    """Say whether a text is the gold's, or is the gold's note beside the old one."""
    if plain(text) == plain(gold):
        return True
    if not holds_old(cell.before, text) or added_to(cell.before, text) != added_to(cell.before, gold):
        return False
    is_in_the_same_place = plain(text).startswith(plain(cell.before)) == plain(gold).startswith(plain(cell.before))
    return holds_notes(cell.column) or (holds_old(cell.before, gold) and is_in_the_same_place)


def holds_notes(column: Column) -> bool:
    """Say whether a column is one that people add to, as they do not to a title or a description."""
    return bool(_NOTES.search(f"{column.name} {column.label}"))
