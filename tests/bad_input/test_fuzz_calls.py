"""Whatever an agent sends, it gets an answer or a refusal in words, and never a fault of ours."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsmith_runtime import mcp
from goldsmith_runtime.engine.json_text import count_values
from goldsmith_runtime.runs.said import Said
from tests.bad_input.mutations import changed_text, changed_values, fuzz, noise, saved
from tests.runtime.bundled_worlds.harness import WORLDS, good_call

RULES = [
    "RRULE:FREQ=WEEKLY;BYDAY=MO,WE;COUNT=6;WKST=SU",
    "RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=-1FR;BYSETPOS=1;UNTIL=20270101T000000Z",
    "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29\nEXDATE;TZID=Europe/Paris:20280229T090000\nRDATE;VALUE=DATE:20260401",
]
RULE_WORDS = ["DAILY", "YEARLY", "BYWEEKNO", "BYYEARDAY", "53MO", "999", "-366", "99991231T235959", "00010101", "UTC"]
MESSAGES = [
    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}},
    {
        "jsonrpc": "2.0",
        "id": "a",
        "method": "tools/call",
        "params": {"name": "get_user", "arguments": {"user_id": "U"}},
    },
]


def assert_answered(answer):
    assert "The tool failed" not in (answer.error or "")
    json.dumps([answer.result, answer.error], allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize("world", WORLDS)
@fuzz(50)
@given(st.data())
def test_tool_arguments(session, world, data):
    tool = data.draw(st.sampled_from(list(session.world.tools.values())))
    more = data.draw(st.sets(st.sampled_from(list(tool.arguments) or ["none"]), max_size=1))
    with session.branch():
        arguments = data.draw(changed_values(dict.fromkeys(more, "1") | good_call(world, tool.name)))
        assert_answered(answer := session.call(tool.name, arguments))
        assert answer.ok or not session.changes()


@pytest.mark.parametrize("world", ["calendar"])
@fuzz(70)
@given(st.sampled_from(RULES).flatmap(lambda rule: changed_text(rule, RULE_WORDS)))
def test_recurrence_rules(session, world, rule):
    times = {key: {"dateTime": f"2026-03-02T{hour}:00:00Z"} for key, hour in (("start", "09"), ("end", "10"))}
    with session.branch():
        event = {"calendarId": "C6", "summary": "Sync", "recurrence": rule.split("\n"), **times}
        assert_answered(session.call("create_event", event))
        assert_answered(listed := session.call("list_events", {"calendarId": "C6", "singleEvents": True}))
        assert listed.ok


class Tools:
    def __init__(self, opened):
        self.session = opened

    def offered(self):
        return self.session.world.tools.values()

    def call(self, name, arguments):
        return Said.of(self.session.call(name, arguments))


@pytest.mark.parametrize("world", ["itsm"])
@fuzz(100)
@given(
    st.sampled_from(MESSAGES).flatmap(changed_values).map(json.dumps).map(saved)
    | st.sampled_from(MESSAGES).map(json.dumps).flatmap(changed_text).map(saved)
    | noise()
)
def test_mcp_messages(session, world, body):
    status, message = mcp.respond(body, Tools(session))
    assert (status, message) == (202, None) or (status in (200, 400) and len(message.keys() & {"result", "error"}) == 1)
    json.dumps(message, allow_nan=False)


@fuzz(50)
@given(st.lists(st.text('\\",[{a', max_size=6), min_size=1), st.integers(1, 7))
def test_punctuation_in_a_string_is_not_counted_as_values(monkeypatch, texts, piece):
    monkeypatch.setattr("goldsmith_runtime.engine.json_text._PIECE", piece)
    assert count_values(json.dumps(texts), 10**6) == len(texts)
