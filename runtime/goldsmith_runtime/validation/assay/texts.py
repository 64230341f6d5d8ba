"""Make wrong versions of a text, and a rewording that is still right."""

import re
from collections.abc import Iterator

from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.words import without
from goldsmith_runtime.task_file.spec import Facts
from goldsmith_runtime.validation.assay.other_values import UNRELATED_TEXT, another_text

STRANGER = "Quentin Zabala"


def spoiled(text: str, facts: Facts) -> Iterator[tuple[str, str]]:
    """Yield wrong versions of a text. Each comes after its fault, in words that follow "a text that"."""
    yield "is about something else", UNRELATED_TEXT
    for forms in filter(None, map(forms_of, facts.mentions)):
        other = another_text(forms[0]) if re.search(r"[\d@]", forms[0]) else STRANGER if forms[0].istitle() else "other"
        for deed, replacement in (
            (f"leaves out {quoted(forms[0])}", ""),
            (f"says {quoted(other)} for {quoted(forms[0])}", other),
        ):
            changed = text
            for form in forms:
                changed = without(changed, form, replacement)
            yield deed, changed
    for phrase in facts.avoids[:2]:
        yield f"also mentions {quoted(phrase)}", f"{text} {phrase}."


def reworded(text: str) -> str:
    """Reorder and reframe a text's clauses. Only a check that pins the wording tells the two apart."""
    clauses = [clause.rstrip(".,;:!") for clause in re.split(r"(?<=[.;!?])\s+(?=[A-Z])", text.strip())]
    return f"For your information: {'; '.join(reversed(clauses))} (as discussed)."
