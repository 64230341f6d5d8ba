"""Recognise a text that the gold made from the old one by a small edit, so that the rest has to stay as it was."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from goldsmith_runtime.judging.prose.phrases import occurs, spaced
from goldsmith_runtime.judging.prose.words import codes_in, content_words

# Below this share of old words, the gold wrote a new text, and another writer may keep none of them.
_SHARE_KEPT = 3 / 4
_LONGEST = 2_000  # in words: comparing is quadratic
_LONGEST_PHRASE = 6


@dataclass(frozen=True)
class Edit:
    only_removes: bool
    removed: list[str]  # phrases by which to know that what was taken out is still there


def edit_of(old: str, new: str) -> Edit | None:
    before, after = old.split(), new.split()
    if not before or not after or len(before) + len(after) > _LONGEST:
        return None
    steps = SequenceMatcher(None, [*map(spaced, before)], [*map(spaced, after)], autojunk=False).get_opcodes()
    if sum(end - start for kind, _, _, start, end in steps if kind == "equal") < len(after) * _SHARE_KEPT:
        return None
    changes = [(" ".join(before[a:b]), " ".join(after[c:d])) for kind, a, b, c, d in steps if kind != "equal"]
    removed = [phrase for gone, put in changes for phrase in _traces(gone, put) if not occurs(phrase, spaced(new))]
    return Edit(not any(put for _, put in changes), list(dict.fromkeys(removed)))


def _traces(gone: str, put: str) -> list[str]:
    """List phrases that show that removed text is still there.

    A correction gives none, since it may name what it corrects, as in "Pier 7, not Pier 4".
    """
    if codes_in(put):
        return []
    if codes := [code for code in codes_in(gone) if len(code) > 3]:
        return codes
    clauses = [] if put else filter(content_words, re.split(r"[.,;:!?]+(?:\s|$)", gone))
    return [" ".join(clause.split()[-_LONGEST_PHRASE:]) for clause in clauses]
