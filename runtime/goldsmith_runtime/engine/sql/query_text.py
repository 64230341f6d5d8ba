"""Finds texts, comparisons of fixed values and uses of the clock in a query, even one that does not run."""

import re
from collections.abc import Iterator

from goldsmith_runtime.engine.sql.tokens import TOKEN, tokens, unquoted

# How many arguments come before the time. A call that stops there means now.
_TIME_FUNCTIONS = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "timediff": 0, "strftime": 1}

# A query's shape has a letter for each token: Q for double quotes, L for any other literal, and w for other words.
_SHAPES = {
    **dict.fromkeys(["where", "or", "on", "when", "then", "else", "having", "select"], "s"),
    **dict.fromkeys(["=", "<", ">", "!", "is", "like", "glob"], "="),
    **dict.fromkeys(["null", "true", "false"], "L"),
    **dict.fromkeys(["lower", "upper", "trim", "length", "coalesce", "ifnull", *_TIME_FUNCTIONS], "f"),
    **{"and": "a", "not": "n", "in": "i", "between": "b"},
}
_LITERAL = r"(?:Q|-?L(?:\.L)?)"
_LIST = rf"\({_LITERAL}(?:,{_LITERAL})*\)"
_SIDE = rf"(?:{_LITERAL}|f{_LIST})"
_COMPARISON = re.compile(
    rf"(?:(?<=[sa(,])|(?<=[sa(,]n)){_SIDE}n?(?:==?n?{_SIDE}|i{_LIST}|b{_SIDE}a{_SIDE})(?=[saw),;]|$)"
)


def texts_in(query: str) -> list[str]:
    """List what the query has between quotes."""
    return [unquoted(token[0]) for token in tokens(query) if token[0][0] in "'\"" and len(token[0]) > 1]


def bare_comparisons(query: str) -> Iterator[list[re.Match[str]]]:
    """Yield the double-quoted words of each comparison that has nothing but such words and literals."""
    parts = list(tokens(query))
    shape = "".join(_shape(token[0]) for token in parts)
    for found in _COMPARISON.finditer(shape):
        words = [parts[index] for index in range(*found.span()) if shape[index] == "Q"]
        text = query[parts[found.start()].start() : parts[found.end() - 1].end()]
        if words and with_clock(text, "") == text:  # or it asks what time it is
            yield words


def _shape(token: str) -> str:
    if token[0] == '"':
        return "Q"
    if token[0] == "'" or token[0].isdigit():
        return "L"
    return _SHAPES.get(token.lower(), "w" if token[0].isalpha() or token[0] == "_" else token[0])


def reading_as_column(query: str, word: re.Match[str]) -> str:
    """Write a query that does no work, and fails unless this word in double quotes names a column."""
    name = unquoted(word[0]).replace("`", "``")
    strict = f"{query[: word.start()]} `{name}` {query[word.end() :]}"
    inner = TOKEN.sub(lambda token: "" if token[0] == ";" else token[0], strict)
    return f"SELECT 1 FROM ({inner}\n) LIMIT 0"


def with_clock(query: str, now: str) -> str:
    """Rewrite the query to use this time wherever it reads the current one."""
    keywords = {"current_timestamp": now, "current_date": now[:10], "current_time": now[11:]}
    calls: list[tuple[str, int]] = []  # each open bracket: the word before it, and the commas so far
    previous = ""

    def rewritten(match: re.Match[str]) -> str:
        nonlocal previous
        if match["comment"]:
            return match[0]
        token = match[0].lower().replace('"', "'")
        before, previous = previous, token
        function, commas = calls[-1] if calls else ("", 0)
        if token == "(":
            calls.append((before, 0))
        elif token == "," and calls:
            calls[-1] = (function, commas + 1)
        elif token == ")" and calls:
            calls.pop()
            if _TIME_FUNCTIONS.get(function) == (0 if before == "(" else commas + 1):
                return f"{'' if before == '(' else ', '}'{now}')"
        elif token == "'now'" and any(name in _TIME_FUNCTIONS for name, _ in calls):
            return f"'{now}'"
        elif token in ("'subsec'", "'subsecond'") and _TIME_FUNCTIONS.get(function) == commas:
            return f"'{now}', {match[0]}"
        return f"'{keywords[token]}'" if token in keywords else match[0]

    return TOKEN.sub(rewritten, query)
