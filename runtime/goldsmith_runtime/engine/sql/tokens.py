"""Goldsmith's one SQL tokeniser. It knows SQLite's quotes and comments, and reads broken SQL too.

sqlglot 30 was measured for this job. It took 2.6 s and 190 MB for a seed of 5 MB that is split here in 0.02 s, so the
largest seeds would pass the sandbox's memory limit. Importing it takes 54 ms, which is more than loading a world, and
every grading would pay that. It also refuses SQL that SQLite runs, such as a last comment that is never closed.
"""

import re
from collections.abc import Iterator

TEXT = r"(?:'[^']*')++"  # A quote inside a text is written twice.
_NAME = r"""(?:"[^"]*")++|(?:`[^`]*`)++|\[[^\[\]]*\]"""
_COMMENT = r"--[^\n]*|/\*.*?(?:\*/|\Z)"
_GAP = re.compile(rf"(?:[\s;]+|{_COMMENT})*+", re.DOTALL)
# As in SQLite, a quote that is never closed takes the rest of the script into its statement.
_STATEMENT = re.compile(rf"""(?:[^;'"`\[/-]+|'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|{_COMMENT}|[^;])*+;?""", re.DOTALL)

QUOTED_OR_COMMENT = re.compile(rf"(?P<comment>{_COMMENT})|(?P<text>{TEXT})|{_NAME}", re.DOTALL)


def tokeniser(bare: str) -> re.Pattern[str]:
    """Compile a pattern that matches a comment, a text or a quoted name whole, and `bare` only outside them."""
    return re.compile(rf"{QUOTED_OR_COMMENT.pattern}|(?P<bare>{bare})", re.DOTALL)


TOKEN = tokeniser(r"\w+|\S")


def tokens(sql: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Yield each word, sign, text and quoted name. Comments are left out."""
    return (token for token in TOKEN.finditer(sql, start) if not token["comment"])


def unquoted(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0])


def without_comments(sql: str) -> str:
    return QUOTED_OR_COMMENT.sub(lambda token: " " if token["comment"] else token[0], sql)


def statements(script: str) -> Iterator[tuple[int, str]]:
    """Yield each statement, with the position at which it starts."""
    position = 0
    while (position := statement_start(script, position)) < len(script):
        statement = _STATEMENT.match(script, position)
        assert statement  # It matches any text.
        yield position, statement[0]
        position = statement.end()


def statement_start(sql: str, position: int = 0) -> int:
    """Return where the next statement begins, past spaces, comments and semicolons, or else the text's length."""
    gap = _GAP.match(sql, position)
    return gap.end() if gap else position
