"""Compare a text with the one that was there before: what was added to it, and what was taken out."""

import re
from difflib import SequenceMatcher

from goldsmith_runtime.judging.prose.words import codes_in, content_words
from goldsmith_runtime.phrases import occurs, plain, spaced

# Below this share of old words, a text is a new one and not an edit of the old.
_SHARE_KEPT = 3 / 4
_LONGEST = 2_000  # in words: comparing is quadratic
_LONGEST_PHRASE = 6
_BETWEEN_NOTES = " .,;|/*•·-"


def holds_old(old: object, new: object) -> bool:
    """Say whether there was a text, and all of it is still there."""
    return occurs(str(old or ""), spaced(str(new or ""))) and plain(old) in plain(new)


def has_lost(old: object, new: object) -> bool:
    """Say whether the old text is gone. One that was only rearranged or corrected is not."""
    before, after = (set(spaced(str(text or "")).split()) for text in (old, new))
    return len(before & after) < len(before) * _SHARE_KEPT


def added_to(old: object, new: object) -> str:
    """Return the `plain` text without the old one, if it holds that."""
    return plain(new).replace(plain(old), "", 1).strip(_BETWEEN_NOTES) if holds_old(old, new) else plain(new)


def taken_out(old: str, new: str) -> list[str]:
    """List phrases by which to know that what a small edit took out of a text is still there."""
    before, after = old.split(), new.split()
    if not before or not after or len(before) + len(after) > _LONGEST:
        return []
    steps = SequenceMatcher(None, [*map(spaced, before)], [*map(spaced, after)], autojunk=False).get_opcodes()
    if sum(end - start for kind, _, _, start, end in steps if kind == "equal") < len(after) * _SHARE_KEPT:
        return []
    changes = [(" ".join(before[a:b]), " ".join(after[c:d])) for kind, a, b, c, d in steps if kind != "equal"]
    traces = (phrase for gone, put in changes for phrase in _traces(gone, put))
    return list(dict.fromkeys(phrase for phrase in traces if not occurs(phrase, spaced(new))))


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
