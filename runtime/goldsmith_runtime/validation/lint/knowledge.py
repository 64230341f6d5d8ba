"""Track what an agent could know at each step of the gold."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date

from goldsmith_runtime.engine.definition import Argument, Reference
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.prose.proposal import told_by_user
from goldsmith_runtime.judging.prose.words import NUMBER_WORDS, content_words, spellings
from goldsmith_runtime.phrases import spaced
from goldsmith_runtime.runs.prompt import prompt_on
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.word_forms import occurs_loosely

_RELATIVE_TIME = re.compile(
    r"\b(?:today|tomorrow|yesterday|tonight|now|noon|midnight|ago|next|hours?|days?|weeks?|months?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
# Words of time that fix no date far from the clock.
_LOOSE_TIME = re.compile(
    r"\b(?:now|today|tonight|tomorrow|yesterday|noon|midnight"
    r"|(?:few|several|some|many)(?: more| extra| further)? (?:hours|days|weeks|months|years))\b"
)
_CALENDAR = re.compile(
    r"\b(?:years?|\w*annual\w*|anniversary|quarters?|q[1-4]|fortnights?|weekends?|(?:dai|week|month|quarter|year)ly"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|\d+(?:st|nd|rd|th))\b"
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# As far as a few working days, or the next free slot, may lie from a known date.
NEAR_DAYS = 14
# Hours and days as minutes, and "78 grand".
_UNITS = (1, 60, 24 * 60, 1000)
# A number that is not part of an id, or a word that stands for one.
_FIGURE = re.compile(
    rf"(?<![\w-])\d|\b(?:{'|'.join(NUMBER_WORDS)}|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
    r"|million|dozen|double|twice|half|halve|total|sum|average|combined|hours?|days?|weeks?|months?|years?)\b",
    re.IGNORECASE,
)
_IMPLIED_NUMBERS = {0: re.compile(r" (?:nothing|free|clear) "), 1: re.compile(r" an? (?:hour|day) ")}
_SECTION = re.compile(r"\n(?=#+ )")


class Knowledge:
    def __init__(self, grader: Grader) -> None:
        told = "\n".join(told_by_user(grader.task))
        self._told = spaced(told)
        self._has_figures = bool(_FIGURE.search(told))
        firm = _LOOSE_TIME.sub("", self._told)
        self._gives_a_time = bool(_RELATIVE_TIME.search(firm) or _CALENDAR.search(firm) or re.search(r"\d/\d", told))
        prompt = prompt_on(grader.stage, grader.policy)
        self._rules = [spaced(section) for section in _SECTION.split(prompt)]
        self._sources = [told, prompt]
        self._texts = [self._told, *self._rules]
        self._fields: set[tuple[object, object]] = set()
        self._sessions = grader.stage.sessions

    def learn(self, answer: Answer) -> None:
        found = list(leaves(answer.result))
        for path, value in found:
            self._fields.update((name, value) for name in [part for part in path if isinstance(part, str)][-1:])
        values = dict.fromkeys(str(value) for _, value in found)
        self._sources.append("\n".join([answer.error or "", *values]))
        self._texts.append(spaced(self._sources[-1]))

    def has_text(self, text: str) -> bool:
        words = spaced(text)
        return not words.strip() or any(words in known for known in self._texts)

    def has_word(self, word: str) -> bool:
        """Say whether the agent has met the word, in any form or as the start of a longer one."""
        return any(occurs_loosely(word.lower(), known) for known in self._texts) or self.has_text(word)

    def has_value(self, argument: Argument, value: object) -> bool:
        if isinstance(value, bool):
            return True
        if argument.choices:
            return self._has_choice(argument, str(value))
        if argument.type == "instant":
            day = str(value)[:10]
            is_given = any(map(self.has_text, [*spellings(day), *_in_figures(day)]))
            return is_given or (bool(_RELATIVE_TIME.search(self._told)) and self._may_reckon(day))
        if argument.references and argument.type == "integer":
            return self._has_id(argument.references, value)
        if argument.title_of:  # an answer may hold the parts of a name in fields of their own
            return all(map(self.has_text, str(value).split()))
        if isinstance(value, int | float) and not argument.references:
            amounts = [f"{value / unit:.15g}" for unit in _UNITS]
            in_request = any(spaced(form) in self._told for amount in amounts for form in spellings(amount))
            implied = any(
                str(number) in amounts and words.search(self._told) for number, words in _IMPLIED_NUMBERS.items()
            )
            return in_request or implied or any(map(self.has_text, spellings(amounts[0]))) or self.has_text(str(value))
        return self.has_text(str(value))

    def can_calculate(self, argument: Argument, value: object) -> bool:
        """Say whether a value that nothing gives may still follow from what the agent knows."""
        if argument.type == "instant":
            return self._has_figures and self._may_reckon(str(value)[:10])
        return self._has_figures and argument.type != "text"

    def _may_reckon(self, text: str) -> bool:
        """Say whether a date can be worked out. Lean to yes, since a policy or a record can give the span of time."""
        days = _days_in(text)
        if self._gives_a_time or not days:
            return True
        day = days.pop()
        if day.day in (1, monthrange(day.year, day.month)[1]):
            return True
        for known in _days_in("\n".join(self._sources)):
            apart = abs((day - known).days)
            whole_months = abs(day.day - known.day) <= 1
            spans = [apart, apart + 1, *([apart // 7] if apart % 7 == 0 else [])]
            if apart <= NEAR_DAYS or whole_months or any(self.has_text(f) for n in spans for f in spellings(str(n))):
                return True
        return False

    def _has_id(self, target: Reference, value: object) -> bool:
        """Say whether a numeric id is known. Small numbers are everywhere, so an answer's field must be for it."""
        number = int(str(value)) if str(value).isdecimal() else value
        if re.search(rf"(?<![\w-]){re.escape(str(number))}(?![\w-])", self._told):
            return True
        for session in self._sessions.values():
            world = session.world
            if target.table not in world.tables:
                continue
            names = {target.column, *(column for _, column in world.referrers[target.table])}
            arguments = (argument for tool in world.tools.values() for argument in tool.arguments.values())
            names |= {each.column or "" for each in arguments if each.item and each.item.references == target}
            acting = target.table == world.user_table and session.user and session.user[target.column] == number
            if acting or any((name, number) in self._fields for name in names):
                return True
        return False

    def _has_choice(self, argument: Argument, value: str) -> bool:
        """Say whether something tells the agent to take this choice. Seeing it in the tool's schema is not enough."""
        phrase = value.replace("_", " ").lower()
        if occurs_loosely(phrase, self._told) or (argument.column or argument.name, value) in self._fields:
            return True
        subject = content_words(f"{argument.name} {argument.label}")
        # A word like "low" is somewhere in any policy, so unless it is rarer, its section has to name this field.
        rules = [rule for rule in self._rules if occurs_loosely(phrase, rule)]
        return any(
            " " in phrase or len(phrase) > 6 or any(occurs_loosely(word, rule) for word in subject) for rule in rules
        )


def _days_in(text: str) -> set[date]:
    days = set()
    for found in _DAY.findall(text):
        with suppress(ValueError):
            days.add(date.fromisoformat(found))
    return days


def _in_figures(day: str) -> list[str]:
    """Spell a date as in 3/1/2026, with the day first and with the month first."""
    year, *parts = day.split("-")
    orders = (order for form in (parts, [part.lstrip("0") for part in parts]) for order in (form, form[::-1]))
    return ["/".join([*order, year]) for order in orders]
