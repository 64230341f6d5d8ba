import json

import pytest

from core.files.text import decode, parse_json
from goldsmith_runtime.errors import UserError
from publishing.formats.runs import read_runs

CZECH = "Antonín Dvořák a Jiří Šťastný"
RUN = '{"id": "a", "task": "t", "calls": []}'


def run_saying(reply):
    return json.dumps({"task": "t", "calls": [], "reply": reply}, ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CZECH, "cp1250"), ("Весы склада", "cp1251"), ("倉庫の秤", "cp932"), ("São João, Conceição", "cp1252")],
)
def test_a_file_in_a_windows_code_page_is_read_and_its_words_are_shown(text, encoding):
    read, note = decode("policy.md", f"Ask {text}.".encode(encoding))

    assert read == f"Ask {text}."
    assert text.split()[0] in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text",
    ["name\né", "name\n倉庫の秤", "a+AGE-b ~{ab~}", '<meta charset="windows-1251">é', "a,b\n" * 100_000 + "Dvořák"],
    ids=lambda text: text[:8],
)
def test_unicode_is_never_misread_even_if_another_encoding_is_named(text, encoding):
    assert decode("a.csv", text.encode(encoding)) == (text, "")
    assert decode("a.csv", text.encode(encoding), "cp1251") == (text, "")


def test_a_named_encoding_is_used_and_must_exist():
    assert decode("a.csv", "Łódź".encode("cp1250"), "cp1250")[0] == "Łódź"
    with pytest.raises(UserError, match="no encoding called 'klingon'"):
        decode("a.csv", b"a", "klingon")


def test_a_runs_file_says_how_it_was_read():
    said = []
    [line] = read_runs("runs.jsonl", run_saying(CZECH).encode("cp1250"), say=said.append)

    assert line.run.reply == CZECH
    assert "Central European" in said[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"// Monday\n{RUN}", "line 1, column 1: JSON allows no comments"),
        (f"[\n{RUN}\n]\n# the end", "line 4, column 1: JSON allows no comments"),
        (f"{RUN}\n{RUN[:-1]},}}", "line 2, column 38: JSON allows no comma before “}”"),
        (f"[{RUN},\n", "ends too early"),
        (RUN.replace("[]", "[}"), "not valid JSON"),
    ],
)
def test_broken_json_in_a_runs_file_gets_the_message_that_an_import_gives(text, cause):
    with pytest.raises(UserError) as imported:
        parse_json("runs.jsonl", text)
    with pytest.raises(UserError, match=cause) as graded:
        read_runs("runs.jsonl", text.encode())

    assert str(graded.value) == str(imported.value)
