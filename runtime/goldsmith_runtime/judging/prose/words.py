"""Pick out the ids, numbers, names and quotations of an English text."""

import re
from datetime import date
from decimal import Decimal

from goldsmith_runtime.judging.prose.dates import day_spellings
from goldsmith_runtime.phrases import tokens

# Grammar, courtesy, and the words that any note at work might use, whatever it is about.
_COMMON = """
a about above after again against ahead all already also although always am an and another any anything are aren around
as at away back be because been before being below best between both but by can cannot could couldn currently dear did
didn do does doesn doing don done down due during each either else even ever every few fine for from fully further get
gets give given go going good got great had has hasn have haven having he hello her here hers hey hi him his hope how
however i if in instead into is isn it its itself just keep kind kindly know later let like ll long made make many may
me might more most much must my need needed needs neither never new next no none nor not note noted nothing now of off
ok okay on once one only onto or other our ours out over own per please pleased possible quite rather re really record
regarding regards related request requested same see shall she should since sincerely so some something soon sorry still
such sure take team than thank thanks that the their theirs them then there these they this those though through time
to today too toward towards under unfortunately until up upon us use used ve very via want was wasn way we well were
weren what when where whether which while who whom whose why will with within without won would yet you your yours
ask asked came come comes gave goes herself himself leave left look looks myself put puts said say says tell told
themselves thing things took went yourself
"""
COMMON_WORDS = frozenset(_COMMON.split())
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = tuple(_UNITS.split())
_NUMBERS = {word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
_WORDS = {number: word for word, number in _NUMBERS.items()}

_NUMBER = re.compile(
    rf"\b(?:(?:{_TENS.replace(' ', '|')})-(?:{'|'.join(NUMBER_WORDS[1:10])})|{'|'.join(_NUMBERS)})\b", re.IGNORECASE
)
_LIST_MARK = re.compile(r"^[ \t]*\d{1,2}[.)]\s", re.MULTILINE)
_PIECE = re.compile(r"[^\s()\[\]{}<>\"“”;*`|—–]+")
_EDGES = re.compile(r"^[\W_]+|(?:['’]s)?[\W_]*$")
_LONGEST_CODE = 254  # as for an email address
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PHONE = re.compile(r"(?:([1-9]\d{0,2})-?)?(\d{3})-?(\d{3})-?(\d{4})")
# A small decimal may be a version, where 2.1 is not 2.10.
_AMOUNT = re.compile(r"[1-9](?:\d{2,8}|\d{0,2}(?:,\d{3}){1,3})(?:\.\d{1,2})?|\d{1,2}\.0{1,2}")
_QUOTED = re.compile(r"\"([^\"\n]{3,})\"|“([^”\n]{3,})”|(?<!\w)['‘]([^'’\n]{3,})['’](?!\w)")
_NAME = re.compile(r"\b[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)+")


def content_words(text: str) -> list[str]:
    """List the distinct words that are not common ones, in the order of the text."""
    words = map(str.casefold, tokens(text))
    return list(dict.fromkeys(word for word in words if len(word) > 2 and word.isalpha() and word not in COMMON_WORDS))


def codes_in(text: str) -> list[str]:
    """List the ids, numbers, dates, phone numbers and email addresses in a text."""
    pieces = (piece for piece in _PIECE.findall(_LIST_MARK.sub("", text)) if len(piece) <= _LONGEST_CODE)
    codes = (_EDGES.sub("", piece) for piece in pieces if not piece.isalpha() and re.search(r"\d|\w@\w", piece))
    return list(dict.fromkeys(codes))


def numbers_in(text: str) -> list[tuple[str, int]]:
    """List each number below a hundred that is written in words, with its value."""
    words = dict.fromkeys(map(str.casefold, _NUMBER.findall(text)))
    return [(word, sum(_NUMBERS.get(part, 0) for part in word.split("-"))) for word in words]


def spellings(code: str) -> list[str]:
    """List the ways that people write a date, a number or a phone number, the given one first."""
    if _DAY.match(code):
        try:
            return day_spellings(date.fromisoformat(code[:10]))
        except ValueError:
            return [code]
    if re.fullmatch(r"\d\d?", code) and int(code) in _WORDS:
        return [code, _WORDS[int(code)].capitalize()]
    if phone := _PHONE.fullmatch(code):
        country, *groups = phone.groups()
        return list(dict.fromkeys([code, "-".join(groups), "".join(groups), "".join([country or "", *groups])]))
    if _AMOUNT.fullmatch(code):
        amount = Decimal(code.replace(",", "")).normalize()
        forms = [f"{amount:f}", f"{amount:,f}", f"{amount:.1f}", f"{amount:.2f}", f"{amount:,.2f}"]
        return list(dict.fromkeys([code, *(form for form in forms if Decimal(form.replace(",", "")) == amount)]))
    return [code]


def unnumbered(text: str) -> str:
    """Remove the numbers of a list's items, which are not facts."""
    return _LIST_MARK.sub("", text) if "\n" in text and len(_LIST_MARK.findall(text)) > 1 else text


def quotations_in(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)]


def names_in(text: str) -> list[str]:
    """List the runs of capitalised words, without a common word that only opens the sentence."""
    runs = ([word for word in run.split() if word.casefold() not in COMMON_WORDS] for run in _NAME.findall(text))
    return [name for words in runs if len(words) > 1 and (name := " ".join(words)) in text]


def without(text: str, phrase: str, replacement: str = " ") -> str:
    """Replace the phrase wherever it stands whole. This uses no regex, since compiling one for each costs far more."""
    lower, wanted = text.lower(), phrase.lower()
    if len(lower) != len(text):  # A few letters grow when lowered, which would shift every position.
        lower, wanted = text, phrase
    pieces, kept, start = [], 0, lower.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            pieces += [text[kept:start], replacement]
            kept = end
        start = lower.find(wanted, max(start + 1, kept))
    return "".join(pieces) + text[kept:]
