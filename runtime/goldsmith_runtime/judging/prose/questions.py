"""Pick the facts of the gold's reply that a question asks for. A right answer need not repeat the others."""

import re

from goldsmith_runtime.judging.prose.mentions import Reading

_QUESTION_WORD = re.compile(r"\b(?:who|whose|whom|what|which|when|where|why|how(?: many| much)?)\b", re.IGNORECASE)
_MORE = re.compile(r"\b(?:and|also|too|with|plus|tell|list|give|include|say|show)\b", re.IGNORECASE)
_ABOUT_TIME = re.compile(
    r"\b(?:dates?|days?|times?|months?|years?|period|hours?|deadline|due|slots?|start\w*|ends?|expir\w+|birth\w*"
    r"|schedule\w*|calendar|agenda|next|last|latest|earliest)\b",
    re.IGNORECASE,
)


def asked_for(request: str, facts: list[list[str]], reading: Reading) -> list[list[str]]:
    """Return the facts of the kind asked for, if the request is one plain question. Otherwise return them all."""
    words = _QUESTION_WORD.findall(request)
    if len(words) != 1 or request.count("?") != 1 or _MORE.search(request):
        return facts
    timeless = [forms for forms in facts if forms[0] not in reading.moments]
    match words[0].lower():
        case "how many" | "how much":
            chosen = [forms for forms in timeless if any(re.fullmatch(r"[\d.,]+", form) for form in forms)]
        case "who" | "whose" | "whom" if people := [forms for forms in facts if forms[0] in reading.people]:
            # A team may be part of the answer too.
            chosen = [forms for forms in timeless if forms in people or not any(map(str.isdecimal, forms))]
        case "who" | "whose" | "whom" | "what" | "which" | "where" if not _ABOUT_TIME.search(request):
            chosen = timeless
        case _:
            chosen = facts
    return chosen or facts
