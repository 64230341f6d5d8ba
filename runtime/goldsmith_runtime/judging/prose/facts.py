"""Test whether a text says what its facts demand, in Python and in SQL."""

from collections.abc import Callable, Mapping

from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.phrases import key_word_sql, occurs, occurs_sql, spaced
from goldsmith_runtime.judging.values import sql_name
from goldsmith_runtime.task_file.spec import Facts


def fault_in(text: str | None, facts: Facts, renamed: Mapping[str, str]) -> str | None:
    """Say what is wrong with a text, in words that follow "it". `renamed` maps the gold's new ids to this run's."""
    if text is None or not text.strip():
        return "is empty"
    words = spaced(text)
    for forms in filter(None, map(forms_of, facts.mentions)):
        if not any(occurs(renamed.get(form, form), words) for form in forms):
            wanted = renamed.get(forms[0], forms[0])
            return f"does not mention {quoted(wanted)}" if wanted else "has to mention a record that was not added"
    for phrase in facts.avoids:
        if occurs(renamed.get(phrase, phrase), words):
            return f"mentions {quoted(phrase)}"
    needed = _needed(facts)
    if sum(occurs(word, words) for word in facts.key_words) < needed:
        return f"is about something else: it needs {needed} of {listed(map(quoted, facts.key_words))}"
    return None


def facts_sql(column: str, facts: Facts, lookup: Callable[[str], str | None]) -> list[str]:
    """Write what `fault_in` asks as SQL tests. `lookup` gives the query for a phrase that is a generated id."""
    name = sql_name(column)

    def test(phrase: str) -> str:
        query = lookup(phrase)
        if query is None:
            return occurs_sql(name, phrase)
        return f"lower({name}) || ' ' GLOB '*' || lower(({query})) || '[^0-9]*'"

    tests = []
    for forms in filter(None, map(forms_of, facts.mentions)):
        # A full name adds nothing when a part of it is enough.
        enough = [form for form in forms if not any(form != part and part in form.split() for part in forms)]
        tests.append(test(enough[0]) if len(enough) == 1 else "(" + "\n    OR ".join(map(test, enough)) + ")")
    if facts.key_words:
        terms = "\n    + ".join(f"({key_word_sql(name, word)})" for word in facts.key_words)
        tests.append(f"{terms} >= {_needed(facts)}")
    return (tests or [f"trim({name}) != ''"]) + [f"NOT {test(phrase)}" for phrase in facts.avoids]


def _needed(facts: Facts) -> int:
    return min(facts.at_least, len(facts.key_words))
