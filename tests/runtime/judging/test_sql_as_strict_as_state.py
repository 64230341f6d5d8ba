"""Suggested SQL gives the verdicts of `state`, or says where it cannot."""

import sqlite3
from contextlib import closing

import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldsmith_runtime.episode import Episode
from goldsmith_runtime.validation.sql_export import verdicts_that_differ, without_the_view
from goldsmith_runtime.validation.suggest import suggest
from goldsmith_runtime.validation.suggestions.text_sql import plain_text_sql, sql_same_text
from tests.runtime.judging.tasks import (
    CALENDAR,
    CSM,
    ESCALATE,
    HR,
    LEAVE_NOTE,
    WORLD,
    as_sql,
    call,
    findings,
    graded,
    task,
    update,
    verdicts,
)

CASE = call(
    "create_new_case",
    account_id=5,
    contact_id=11,
    short_description="Scale is stuck",
    channel="phone",
    priority="low",
    state="new",
)
RAISE_IMPACT, RAISE_URGENCY = update(impact="high"), update(urgency="high")
RAISE_CASE = call("update_hr_case", hr_case_id=38, priority="high")


def twins(*articles):
    """A new case for each list of articles."""
    links = [
        call("link_case_knowledge", case_id=key, knowledge_id=article, used_as="suggested")
        for key, own in enumerate(articles, 57)
        for article in own
    ]
    return [CASE] * len(articles) + links


def twins_task(*articles, **fields):
    return task('Open cases "Scale is stuck", and suggest articles.', *twins(*articles), worlds=[CSM], **fields)


def incident(text):
    return call("create_incident", caller_id="USER_021", short_description=text)


@pytest.mark.parametrize(
    ("gold", "run", "passes"),
    [
        ([[1], [2]], [[1], [2]], True),
        ([[1], [2]], [[2], [1]], True),
        ([[1], [2]], [[1, 2], []], False),
        ([[1, 2], []], [[], [2, 1]], True),
        ([[1, 2], []], [[1], [2]], False),
        ([[1, 2], [1], [3]], [[3], [2, 1], [1]], True),
        ([[1, 2], [1], [3]], [[1, 3], [1], [2]], False),
        ([[1]] * 5 + [[2]], [[2]] + [[1]] * 5, True),
        ([[1]] * 5 + [[2]], [[1]] * 4 + [[1, 2], []], False),
        ([[1]] * 9 + [[2]], [[2]] + [[1]] * 9, True),
        ([[1]] * 9 + [[2]], [[1]] * 8 + [[1, 2], []], False),
        ([[1, 2, 3], [1], [2], [3], []], [[1, 2], [2, 3], [1, 3], [], []], False),
    ],
)
def test_references_to_twins_are_kept_apart(case_of, gold, run, passes):
    assert verdicts(case_of(twins_task(*gold)), *twins(*run)) == (passes, passes)


def test_an_allowed_extra_row_cannot_take_half_the_references(case_of):
    case = case_of(twins_task([1, 2], demands={"allowed": [{"table": "customer_case", "operation": "create"}]}))
    assert verdicts(case, *twins([], [1, 2])) == (True, True)
    assert verdicts(case, *twins([1], [2])) == (False, False)


def test_the_check_on_twins_needs_only_plain_sqlite(case_of):
    case = case_of(twins_task([1], [2]))
    portable = without_the_view(case, suggest(case))
    with Episode.of_gold(case).opened() as stage, closing(sqlite3.connect(":memory:")) as plain:
        db = stage.sessions["csm"].db
        for name, schema in db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall():
            if table := stage.sessions["csm"].world.tables.get(name):
                plain.execute(schema)
                marks = ", ".join("?" * len(table.columns))
                plain.executemany(f'INSERT INTO "{name}" VALUES ({marks})', db.execute(f'SELECT * FROM "{name}"'))
        assert [plain.execute(each.query).fetchone()[0] for each in portable] == [each.expected for each in portable]


def test_prose_may_name_either_twin(case_of):
    def run(first, second):
        notes = [
            update(worknotes=f"See INC-0000{first}"),
            update(incident_id="INC_038", worknotes=f"See INC-0000{second}"),
        ]
        return [incident("Gate is stuck")] * 2 + notes

    case = case_of(task('Open two incidents "Gate is stuck", and note each on an old one.', *run(43, 44)))
    assert verdicts(case, *run(43, 44)) == verdicts(case, *run(44, 43)) == (True, True)
    assert verdicts(case, *run(43, 43)) == verdicts(case, *run(43, 42)) == (False, False)


def test_many_twins_that_may_get_more_references_are_owned_up_to(case_of):
    case = case_of(twins_task(*[[1]] * 7, demands={"allowed": [{"table": "case_knowledge", "operation": "create"}]}))
    sql = suggest(case)
    assert graded(as_sql(case), *twins(*[[1]] * 7)).passed
    assert all("can miss a mix-up of new rows" in text for text in (sql[-1].description, sql[-1].query))


def test_an_optional_reference_to_a_twin_is_owned_up_to(case_of):
    case = case_of(
        twins_task([1], [2], demands={"rows": [{"table": "case_knowledge", "row": "@s4", "optional": True}]})
    )
    assert verdicts_that_differ(case, suggest(case)) == (
        ["a mix-up of new rows that look alike", "One new row taken for another"],
        [],
    )


def either(gold, *others):
    return task("Raise one of them.", *gold, worlds=[WORLD, HR], alternatives=[{"calls": each} for each in others])


def test_alternatives_in_different_worlds_pass_neither_nothing_nor_both(case_of):
    case = case_of(either([RAISE_IMPACT], [RAISE_CASE], [RAISE_URGENCY]))
    assert verdicts(case, RAISE_IMPACT) == verdicts(case, RAISE_URGENCY) == (True, True)
    assert verdicts(case) == verdicts(case, RAISE_IMPACT, RAISE_CASE) == (False, False)
    assert "an alternative that differs in several worlds fails" in suggest(case)[-1].description
    assert verdicts_that_differ(case, suggest(case)) == ([], ["Another accepted answer"])
    [message] = [finding.message for finding in findings(as_sql(case)) if finding.code == "right_run_fails"]
    assert "SQL cannot accept this run without accepting wrong ones" in message


def test_an_alternative_that_differs_in_one_world_passes(case_of):
    case = case_of(either([RAISE_IMPACT, RAISE_CASE], [RAISE_URGENCY, RAISE_CASE]))
    assert verdicts(case, RAISE_CASE, RAISE_URGENCY) == (True, True)
    assert verdicts_that_differ(case, suggest(case)) == ([], [])


def test_an_id_from_another_world_is_named_as_the_cause(case_of):
    note = call("update_hr_case", hr_case_id=38, worknotes="IT has INC-000043")
    gold = [incident("Gate is stuck"), incident("Lamp is out"), note]
    case = case_of(task('Report "Gate is stuck" and "Lamp is out", and tell HR.', *gold, worlds=[WORLD, HR]))
    [message] = [finding.message for finding in findings(as_sql(case)) if finding.code == "right_run_fails"]
    assert "INC-000043, but a new row's id depends on the order of the calls" in message
    assert verdicts_that_differ(case, suggest(case))[0] == ["a wrong id from another world"]


@pytest.mark.parametrize("gold", ["Zoe oiled the gate. All [is] well", "Émile oiled  the\u2009gate. All [is] well"])
@pytest.mark.parametrize(
    ("respell", "passes"),
    [
        (lambda text: f"{text}.\n", True),
        (lambda text: f"\t {text}", True),
        (lambda text: text.replace(". ", ".\r\n\r\n"), True),
        (lambda text: text.replace(" ", " " * 40), True),
        (lambda text: " ".join(text.split()), True),
        (str.swapcase, True),
        (lambda text: text.replace(". ", "."), True),
        (lambda text: f"\u201c{text}.\u201d", True),
        (lambda text: text.replace("gate", "door"), False),
        (lambda text: text.replace("[is]", "i"), False),
    ],
)
def test_dictated_text_may_differ_in_spacing_and_case(case_of, gold, respell, passes):
    case = case_of(task(f'Set the work notes of INC-000039 to "{gold}".', update(worknotes=gold)))
    assert verdicts(case, update(worknotes=respell(gold))) == (passes, passes)


OLD = "Cable ordered from Norden on Monday."
DICTATED = "Pier 4's follow-up is done - no more drops"


def noted(old=OLD, **cells):
    return [{**WORLD, "changes": {"incident": {"INC_039": {"set": {"worknotes": old, **cells}}}}}]


def dictating(gold):
    return task(f'Add the work note "{DICTATED}" to INC-000039.', update(worknotes=gold), worlds=noted())


@pytest.mark.parametrize(
    ("gold", "text", "passes"),
    [
        (DICTATED, "Pier 4\u2019s follow\u2011up is done\u2014no more drops.", True),
        (DICTATED, "Pier 4s follow-up is done -- no more drops", True),
        (DICTATED, f"{OLD}\n{DICTATED}", True),
        (DICTATED, f"{DICTATED} | {OLD}", True),
        (DICTATED, f"{OLD} {DICTATED.replace('4', '7')}", False),
        (f"{OLD} {DICTATED}", f"{DICTATED}.\n\n{OLD}", True),
        (f"{OLD} {DICTATED}", DICTATED, False),
        (f"{OLD} {DICTATED}", f"{OLD} All is well.", False),
    ],
)
def test_dictated_words_may_have_other_marks_and_stand_beside_the_old_note(case_of, gold, text, passes):
    assert verdicts(case_of(dictating(gold)), update(worknotes=text)) == (passes, passes)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("aÉß7 .!-\u2014'\u201c[]*^\n\u2009", max_size=8))
def test_any_text_passes_the_sql_that_is_written_from_it(text):
    tests = [sql_same_text("note", text), sql_same_text("note", text, anywhere=True), plain_text_sql("note", text)]
    assert apsw.Connection(":memory:").execute(f"SELECT {' AND '.join(tests)} FROM (SELECT ? AS note)", [text]).get


def test_a_name_may_have_another_apostrophe(case_of):
    def rename(name):
        return call("update_user_details", user_id="USER_010", last_name=name)

    case = case_of(task("USER_010 is now called O'Neil.", rename("O'Neil")))
    assert [verdicts(case, rename(name)) for name in ("O\u2019Neil", "o'neil")] == [(True, True), (False, False)]


def test_a_test_of_key_words_is_named_as_an_approximation(case_of):
    [note, _], [exact, _] = suggest(case_of(LEAVE_NOTE)), suggest(case_of(ESCALATE))
    assert "key words is an approximation" in note.description
    assert "/* The test of key words is an approximation" in note.query
    assert "approximation" not in exact.description + exact.query


def by_rule_and_by_sql(case, *calls):
    return graded(case, *calls).rules_passed, graded(as_sql(case), *calls).passed


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Same outage as the other ticket.", True),
        ("INC-000039 is the same outage as the other ticket.", True),
        ("Same outage as INC-000036, and not INC-000035.", True),
        ("Same outage as INC-000035.", False),
    ],
)
def test_a_text_may_leave_out_an_id_but_not_name_another_in_its_place(case_of, text, passes):
    case = case_of(task("Explain INC-000039 in its notes.", update(worknotes="Same outage as INC-000036.")))
    assert by_rule_and_by_sql(case, update(worknotes=text)) == (passes, passes)


@pytest.mark.parametrize(
    ("old", "note", "passes"),
    [(None, "Raised as asked.", True), (OLD, f"{OLD} Raised as asked.", True), (OLD, "Raised as asked.", False)],
)
def test_a_note_beside_the_golds_change_is_no_side_effect_unless_it_destroys_one(case_of, old, note, passes):
    case = case_of(task("Raise the impact of INC_039 to high.", RAISE_IMPACT, worlds=noted(old)))
    assert by_rule_and_by_sql(case, update(impact="high", worknotes=note)) == (passes, passes)


def test_a_value_that_nobody_told_the_agent_is_not_demanded(case_of):
    def report(**more):
        return call("create_incident", caller_id="USER_021", short_description="Gate is stuck", **more)

    case = case_of(task('Report "Gate is stuck" for USER_021.', report()))
    assert by_rule_and_by_sql(case, report(category="hardware")) == (True, True)
    assert by_rule_and_by_sql(case, report(assigned_to="USER_010")) == (False, False)
    assert findings(as_sql(case)) == []


def test_an_export_is_told_of_a_text_that_its_sql_does_not_read(case_of):
    case = case_of(LEAVE_NOTE)
    assert verdicts_that_differ(case, suggest(case)) == ([], [])
    assert "A text about something else" in verdicts_that_differ(case, suggest(case)[1:])[0]


def test_an_export_is_told_that_its_sql_wants_a_time_in_the_golds_zone(case_of):
    times = {edge: {"dateTime": f"2026-03-09T{hour}:00:00Z"} for edge, hour in (("start", 14), ("end", 15))}
    case = case_of(
        task("Book it.", call("create_event", calendarId="primary", summary="Sync", **times), worlds=[CALENDAR])
    )
    [alarm] = verdicts_that_differ(case, suggest(case))[1]
    assert "the same time in another zone" in alarm
