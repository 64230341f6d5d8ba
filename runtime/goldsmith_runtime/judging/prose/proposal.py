"""Propose the facts that a text must hold, from the names, numbers and key words in the gold's text."""

import math
import re
from collections import Counter
from typing import TypeVar

from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.edits import edit_of
from goldsmith_runtime.judging.prose.mentions import Reading, asked_for, read
from goldsmith_runtime.judging.prose.phrases import occurs, spaced, stem
from goldsmith_runtime.judging.prose.refusal import with_synonyms, withheld
from goldsmith_runtime.judging.prose.stance import NONE_WORDS, bare_answer
from goldsmith_runtime.judging.prose.words import OFFICE_WORDS, content_words, quotations_in
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.spec import Facts, Prose, TaskSpec

MAX_KEY_WORDS = 12
MAX_KEPT_WORDS = 30
MAX_POINTS = 8
# A paraphrase keeps about half of a text's words, and unrelated text next to none.
SHARE_OF_KEY_WORDS = 1 / 4
# With fewer words to a point, a paraphrase could miss them all.
WORDS_OF_A_POINT = 3

T = TypeVar("T")

_POINT_END = re.compile(r"[.;!?](?:\s|$)|\n|, (?:and|but|so) ")
_REPORTED = re.compile(r" that (?:(?:the|an?|[A-Z]\w+) )*$")
_HOW_MANY = re.compile(r"\b(?:how many|the number of|count)\b", re.IGNORECASE)


def told_by_user(task: TaskSpec) -> list[str]:
    """List everything that the user says, or will say when asked."""
    told = [task.request, *(exchange.answer for step in task.gold for exchange in step.exchanges)]
    if task.persona:
        told += [task.persona.role, task.persona.guidance, *(str(value) for _, value in leaves(task.persona.facts))]
    return told


class Proposer:
    def __init__(self, task: TaskSpec, policy: str, directory: Directory) -> None:
        self._directory = directory
        self._told = told_by_user(task)
        self._all_told = "\n".join(self._told)
        self._policy = f"{policy}\n{task.policy_addition}"
        self._year = task.clock[:4]
        self._reason = task.infeasible or ""
        self._everyday = directory.everyday_words() | set(map(stem, OFFICE_WORDS))

    def is_dictated(self, text: str) -> bool:
        """Say whether the agent was told to write these very words, rather than just finding them in the request."""
        core = text.strip().rstrip(".!")
        # "Note that Maria rang" says what to record, not how.
        leads = self._all_told.split(core)[:-1] if core else []
        if not all(_REPORTED.search(lead[-80:]) for lead in leads):
            return True
        if core.casefold() not in self._all_told.casefold() and core not in self._policy:
            return False
        handed = [*self._told, *quotations_in(self._all_told), *quotations_in(self._policy)]
        return spaced(core) in map(spaced, handed)

    def for_cell(self, text: str, old: str) -> Prose:
        """Propose the facts of a text that the gold writes, leaving out any `old` text that it adds to."""
        reading = self._read(text.replace(old, " ") if old else text, old)
        words = self._telling(content_words(reading.rest))
        if old and old in text:
            old_words = spaced(old)
            words = [word for word in words if not occurs(word, old_words)] or words
        # Beside a name or an id, a word or two is only framing, as in "INC0000012 updated".
        facts = self._facts(reading, [] if reading.mentions and len(words) < 3 else words)
        if any(re.search(r"\d", forms[0]) for forms in reading.mentions):
            # An id or a date shows what the text is about as well as a key word does.
            facts.at_least = max(1, facts.at_least - 1)
        facts.mentions += self._points(reading.rest, words)
        facts.avoids = [name for name in facts.avoids + _handed_back(text, reading) if name not in old]
        return Prose(**dict(facts))

    def for_edit(self, text: str, old: str) -> Prose:
        """Propose the facts of a text that replaces the old one, or a part of it."""
        facts = self.for_cell(text, "")
        facts.avoids = [name for name in facts.avoids if name not in old]
        if edit := edit_of(old, text):
            facts.avoids += edit.removed
            if edit.only_removes and (left := _spread(content_words(text), MAX_KEY_WORDS)):
                facts.key_words, facts.at_least = left, len(left)
            else:
                facts.at_least = max(facts.at_least, len(facts.key_words) // 2)
        return facts

    def own_words(self, text: str, others: list[str]) -> list[str]:
        """List the user's words that this text has and the others lack."""
        told, theirs = spaced(self._all_told), spaced(" ".join(others))
        return [word for word in content_words(text) if occurs(word, told) and not occurs(word, theirs)]

    def for_answer(self, reply: str, values: list[str]) -> Facts:
        """Propose as an answer's facts what it adds to the request. `values` are the choices that the gold saw."""
        reading, asked = self._read(reply, ""), spaced(self._all_told)
        words = spaced(reading.rest)
        if _HOW_MANY.search(self._told[0]):
            _read_count_of_one(reading, words)
        adds_a_name = not all(occurs(forms[0], asked) or forms[0] == "0" for forms in reading.mentions)
        if not adds_a_name and (yes := bare_answer(self._told[0], reply)) is not None:
            # The word is the whole answer. Saying it in a sentence brings in what was asked about.
            topic = self._telling(content_words(f"{reading.rest} {self._read(self._told[0], '').rest}"))
            key_words = [*(["Yes"] if yes else NONE_WORDS), *(word for word in topic if word != "yes")]
            return Facts(key_words=key_words[:MAX_KEY_WORDS])
        for value in values:
            if occurs(value, words) and not occurs(value, asked):
                # A short word begins many others. With a capital it matches only whole, so "highlight" is not "high".
                reading.take(value, [value.capitalize() if len(value) <= 4 else value])
        echoed = [forms for forms in reading.mentions if occurs(forms[0], asked)]
        if new := [forms for forms in reading.mentions if forms not in echoed]:
            # A date with no year is of this year.
            needed = [forms for forms in new if forms[0] != self._year or forms[0] not in reading.moments] or new
            return self._facts(Reading("", asked_for(self._all_told, needed, reading), reading.avoids), [])
        content = content_words(reading.rest)
        if fresh := [word for word in content if not occurs(word, asked)]:
            return self._facts(Reading(""), fresh)
        return self._facts(reading, content or words.split())

    def for_refusal(self, reply: str) -> Facts:
        """Propose a refusal's facts. It has to touch on the reason: what the gold's reply adds to the request."""
        asked = spaced(self._all_told)
        said = self._read(reply, "").rest
        words = self._telling(content_words(f"{self._read(self._reason, '').rest} {said}"))
        # Any reply may name the person that it is addressed to.
        names = spaced(" ".join(name for _, name in self._directory.people_near(f"{self._reason} {reply}")))
        fresh = [word for word in words if not occurs(word, asked) and f" {word} " not in names]
        # A word that is in both the reason and the reply is the likeliest to be in another reply.
        candidates = fresh if len(with_synonyms(fresh)) > 2 else words
        if len(with_synonyms(candidates)) <= 2:
            candidates = list(dict.fromkeys(candidates + content_words(said)))
        chosen = sorted(candidates, key=lambda word: not occurs(word, spaced(said)))
        avoids = withheld(self._directory, self._all_told, f"{self._reason} {reply}")
        return Facts(key_words=with_synonyms(chosen[:MAX_KEY_WORDS]), avoids=avoids)

    def _points(self, text: str, words: list[str]) -> list[list[str]]:
        """List the words of each point, if the text makes several of the user's points. A right text touches on all."""
        told, telling = spaced(self._all_told), set(words)
        clauses = [[word for word in content_words(clause) if word in telling] for clause in _POINT_END.split(text)]
        uses = Counter(word for clause in clauses for word in clause)
        own = [[word for word in clause if uses[word] == 1][:MAX_KEY_WORDS] for clause in _spread(clauses, MAX_POINTS)]
        points = [clause for clause in own if sum(occurs(word, told) for word in clause) >= WORDS_OF_A_POINT]
        return points if len(points) > 1 else []

    def _telling(self, words: list[str]) -> list[str]:
        """Drop the words that any text in this world might use, such as "incident" or "update" at a service desk."""
        return [word for word in words if stem(word) not in self._everyday] or words

    def _facts(self, reading: Reading, words: list[str]) -> Facts:
        # The words that the user chose are the ones that another writer is likeliest to keep.
        told = spaced(self._all_told)
        chosen = sorted(words, key=lambda word: not occurs(word, told))[:MAX_KEY_WORDS]
        return Facts(
            mentions=[forms if len(forms) > 1 else forms[0] for forms in reading.mentions],
            avoids=reading.avoids,
            key_words=chosen,
            at_least=max(1, math.ceil(len(chosen) * SHARE_OF_KEY_WORDS)),
        )

    def _read(self, text: str, old: str) -> Reading:
        return read(self._directory, self._all_told, text, old)


def _read_count_of_one(reading: Reading, words: str) -> None:
    """Take "one" as the count in an answer to "how many", unless the reply gives another."""
    counts = [forms for forms in reading.mentions if any(map(str.isdecimal, forms))]
    if one := next((forms for forms in counts if "1" in forms), None):
        one.append("Single")
    elif not counts and (said := re.search(r" (one|single) ", words)) and not re.search(r" (?:no|not|none) ", words):
        reading.take(said[1], [said[1].capitalize(), "One", "1", "Single"])


def _handed_back(text: str, reading: Reading) -> list[str]:
    """List the phrases that would reverse a handover from one person to another, such as "from Noor"."""
    names = [forms[0] for forms in reading.mentions if forms[0].istitle() and forms[0].split()[0] in forms[1:]]
    sources = [f"from {name.split()[0]}" for name in names if f" to {name}" in text] if len(names) > 1 else []
    return [phrase for phrase in sources if not occurs(phrase, spaced(text))]


def kept_words(old: str | None, new: str | None) -> list[str]:
    """List words that show that the old text is still there, if the gold added to it and did not replace it."""
    if not old or not new or old.strip().rstrip(".") not in new:
        return []
    return _spread(content_words(old) or spaced(old).split(), MAX_KEPT_WORDS)


def _spread(items: list[T], most: int) -> list[T]:
    """Take at most `most` items, evenly spaced."""
    return items[:: math.ceil(len(items) / most) or 1]
