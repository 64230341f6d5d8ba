"""The loose search for words that warnings and suggested SQL share."""

import apsw
import pytest

from goldsmith_runtime.phrases import spaced
from goldsmith_runtime.validation.suggestions.text_sql import occurs_sql
from goldsmith_runtime.word_forms import occurs_loosely


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("escalated", "An ESCALATION, sadly", True),
        ("resolved", "It is unresolved", False),
        ("Dan", "Ask Daniel", False),
        ("Daniel", "It is Daniel's.", True),
        ("INC_01", "See INC_012", False),
        ("INC-000039", "(inc-000039)", True),
        ("INC-000039", "See INC\u2011000039", True),
        ("7", "Crane 17", False),
        ("7", "It is 7.5, not 1.7", False),
        ("7", "It is 7.", True),
        ("7", "On the 7th", True),
        ("March 12", "On March 12th", True),
        ("03-12", "2026-03-12T09:00", True),
        ("Thériault", "THÉRIAULT rang", True),
        ("spare tablet", "Two spare tablets", True),
        ("spare tablet", "A spare cable for the tablet", False),
        ("O'Neil [x]*", "with o\u2019neil [x]", True),
        ("?!", "?!", False),
    ],
)
def test_python_and_sql_find_the_same_phrases(phrase, text, found):
    in_sql = apsw.Connection(":memory:").execute(f"SELECT {occurs_sql('note', phrase)} FROM (SELECT ? AS note)", [text])
    assert (occurs_loosely(phrase, spaced(text)), bool(in_sql.get)) == (found, found)
