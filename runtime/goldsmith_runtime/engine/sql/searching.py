"""Finds a word that a person typed in a world's rows, whatever its case and accents. Tools do not search this way."""

import re
from collections.abc import Sequence
from functools import lru_cache

import apsw

from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.letters import folded, pattern_of

MAX_WORD = 100


def holds_word(columns: Sequence[str], word: str) -> str:
    """Write an SQL test for a word in the columns. LIKE is quick but knows only ASCII, so Python reads other text."""
    names = [quoted(column) for column in columns]
    text = f"concat_ws(' ', {', '.join(names)})"
    is_not_ascii = " OR ".join(f"length({name}) < octet_length({name})" for name in names)
    word = folded("".join(filter(str.isprintable, word[:MAX_WORD])))
    escaped = re.sub(r"[\\%_]", r"\\\g<0>", word)
    like = f"{text} LIKE {apsw.format_sql_value(f'%{escaped}%')}" + (" ESCAPE '\\'" if escaped != word else "")
    return f"({like} OR (({is_not_ascii}) AND has_word({text}, {apsw.format_sql_value(word)})))"


def has_word(*text_and_word: object) -> bool:
    """Answer the SQL function of this name. It is not SQLite's own, so only the engine's statements can call it."""
    text, word = text_and_word
    return bool(_compiled(word).search(str(text)))


@lru_cache(maxsize=64)
def _compiled(word: str) -> re.Pattern[str]:
    return re.compile(pattern_of(word))
