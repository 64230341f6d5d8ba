"""Extract the names, ids, numbers and dates that a text mentions."""

import re
from dataclasses import dataclass, field
from typing import Literal

from goldsmith_runtime.judging.prose.dates import dates_in, times_in
from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.words import codes_in, names_in, numbers_in, spellings, without

Kind = Literal["person", "record", "id", "number", "date", "time", "choice"]
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Mention:
    kind: Kind
    forms: list[str]  # the ways to write it, the text's own first
    parts: list[str] = field(default_factory=list)  # what may stand for it, or for something else: half of a name

    @property
    def demand(self) -> str | list[str]:
        """The mention as a task file has it."""
        forms = list(dict.fromkeys([*self.forms, *self.parts]))
        return forms if len(forms) > 1 else forms[0]


def mentions_in(directory: Directory, text: str) -> list[Mention]:
    found: list[Mention] = []

    def take(kind: Kind, forms: list[str], parts: list[str] | None = None) -> None:
        """Note a mention and take it out of the text, so that its words are not read again as another."""
        nonlocal text
        if (rest := without(text, forms[0])) != text:
            found.append(Mention(kind, forms, parts or []))
            text = rest

    for name in directory.records_in(text) if names_in(text) else ():
        take("record", [name])
    for forms in list(dates_in(text)):
        take("date", forms)
    for forms in list(times_in(text)):
        take("time", forms)
    for key, name in directory.people_near(text):
        take("person", [name], [name.split()[0], name.split()[-1], *([] if key.isdecimal() else [key])])
    has_a_date = any(mention.kind == "date" for mention in found)
    for code in codes_in(text):
        if _ISO_DAY.match(code):
            take("date", [code, *spellings(code)])
        elif re.fullmatch(r"[\d.,]+", code):
            if not (has_a_date and _YEAR.fullmatch(code)):
                take("number", spellings(code))
        else:
            take("id", [*spellings(code), *directory.other_ids(code)])
    for word, number in numbers_in(text):
        take("number", [word.capitalize(), str(number)])
    return found
