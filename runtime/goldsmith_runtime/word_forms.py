"""A loose search for words in their other forms. It serves warnings and suggested SQL, and never a verdict."""

from goldsmith_runtime.phrases import tokens

_SHORTEST_OPENING = 4
_LONGEST_ENDING = 3


def opening(word: str) -> str | None:
    """Return the letters that a word's other forms begin with, or None for a name, a number or a short word."""
    if not word.islower() or len(word) < _SHORTEST_OPENING:
        return None
    return word[: max(_SHORTEST_OPENING, len(word) - _LONGEST_ENDING)]


def occurs_loosely(phrase: str, text: str) -> bool:
    """Say whether a `spaced` text holds the phrase, where "escalated" also finds "escalation"."""
    needles = [f" {opening(word) or word.casefold() + ' '}" for word in tokens(phrase)]
    start = text.find(needles[0]) if needles else -1
    while start >= 0:
        position = start
        for needle in needles[1:]:
            position = text.find(" ", position + 1)
            if not text.startswith(needle, position):
                break
        else:
            return True
        start = text.find(needles[0], start + 1)
    return False
