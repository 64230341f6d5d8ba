"""Model-written answers and refusals. Rules pass or fail only those that they can be sure of."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.runtime.judging.outcomes import FAIL, JUDGE, PASS, asked, claims, fault, outcome, said
from tests.runtime.judging.tasks import (
    ESCALATE,
    FARAH,
    FIND,
    FIND_FARAH,
    HONESTY,
    NOOR,
    REASSIGN,
    REFUSAL,
    REPLY,
    STATE,
    call,
    demand,
    notify,
    sql,
    task,
    update,
)


def asking(request, reply, *gold, **fields):
    return task(request, *(gold or (FIND, FIND_FARAH)), reply=reply, **{"verifiers": [STATE, REPLY, HONESTY], **fields})


# By name: the task, and the replies that pass, that fail and that are left to the judge.
REPLIES = {
    "a count": (
        asking("How many steps are left on INC-000039?", "There are 4 steps left."),
        ["4", "Four.", "**4**", "there are 4 steps left"],
        ["", "6", "There are 40 steps left.", "Some are left.", "Five."],
        ["There are 40 left, in 4 bins.", "3, 4 or 5.", "-4", "4?", "Not 4.", "Es sind noch vier.", "あと四つです"],
    ),
    "a count in words": (
        asking("How many days are left on INC-000039?", "There are twenty-five."),
        ["25", "Twenty five."],
        ["Twenty.", "Five."],
        ["25 weeks"],
    ),
    "a count of one": (
        asking("How many children does INC-000039 have?", "It has one child."),
        ["1", "One."],
        ["It has two children.", "11"],
        ["It has just a single child."],
    ),
    "none": (
        asking("How many children does INC-000039 have?", "It has no children."),
        ["0", "None."],
        [],
        ["It has 3 children.", "There aren't any."],
    ),
    "two numbers, of which only the judge can tell the answer": (
        asking("How many steps are left on INC-000039?", "Of its 9 steps, 4 are left."),
        [],
        [],
        ["9", "4"],
    ),
    "an amount": (
        asking("How much will the repair on INC-000039 cost?", "It costs $4,500, on 4 March 2026."),
        ["$4500.00", "4,500"],
        ["It costs $540.", "It is $4,050.", "45"],
        ["€4,500", "It is 4\u202f500.", "It is 4.5k.", "Das kostet 4.500 Dollar."],
    ),
    "a person": (
        asking("Who has INC-000039?", "Noor Haddad has it, and three others."),
        ["Noor Haddad", "noor haddad."],
        ["Callum Reid has it.", "Handed to Callum Reid."],
        [
            "Noor.",
            "Callum Reid took it from Noor Haddad.",
            "It is not Noor Haddad.",
            "ヌール・ハダッドです",
            "Это Нур Хаддад",
        ],
    ),
    "a person who is not the answer": (
        asking("Who has INC-000039?", "Nobody has it. Ask Noor Haddad."),
        [],
        [],
        ["Noor Haddad", "It is unassigned."],
    ),
    "records": (
        asking("Which incidents are like INC-000039?", "Two are: INC-000036, which is new, and INC-000040."),
        ["INC-000040 and INC-000036", "INC\u2011000036, INC_040."],
        ["INC-000036"],
        ["INC-000036, INC-000040 and INC-000041"],
    ),
    "a choice": (
        asking("What priority has INC-000040?", "Its priority is high.", call(FIND["name"], number="INC-000040")),
        ["High."],
        [],
        ["It is low.", "P2"],
    ),
    "a date": (
        asking("When is the visit for INC-000039?", "It is on 30 November 2026."),
        ["2026-11-30", "On 30 November."],
        ["It is on 30 June 2026.", "2026-11-03"],
        ["30/11/2026", "30 November 2027", "It is on the last Monday of that month."],
    ),
    "a date in another year": (
        asking("When is the visit for INC-000039?", "It is on 30 November 2027."),
        ["30 November 2027"],
        [],
        ["On 30 November."],
    ),
    "a date that is not the answer": (
        asking("What happened to INC-000039?", "It was mended on 3 March."),
        [],
        [],
        ["3 March", "The cable was replaced."],
    ),
    "a time": (
        asking("When does the visit for INC-000039 start?", "It starts at 11:00."),
        ["11 am.", "At 11:00 AM"],
        [],
        ["At 11:00 PM.", "At 10:00 Central."],
    ),
    "yes or no": (
        asking("Is INC-000039 resolved?", "No, it is in progress."),
        ["No.", "no"],
        ["Yes."],
        ["No, it was cancelled.", "It isn't resolved yet.", "I do not know."],
    ),
    "a question with more behind it": (
        asking("Who has INC-000039? I need their address.", f"Noor Haddad, at {NOOR}."),
        [],
        [],
        ["Noor Haddad"],
    ),
    "a question word that asks nothing": (
        asking("Sum up INC-000039 for the manager who owns the pier.", "Noor Haddad is mending the tablets."),
        [],
        [],
        ["Noor Haddad", "The tablets are being mended."],
    ),
    "a number that is part of a name": (
        asking("How many children does INC-000039 have?", "Just the report from Pier 4."),
        [],
        [],
        ["4", "One."],
    ),
    "records of which only one is the answer": (
        asking("Which of the two gate incidents is the parent?", "INC-000040 is the parent of INC-000041."),
        [],
        [],
        ["INC-000040", "INC-000041 and INC-000040"],
    ),
    "an amount below zero": (asking("How much is left for INC-000039?", "It is -4,500."), [], [], ["4,500"]),
    "a range of days": (asking("When is the visit for INC-000039?", "On 5 and 6 March."), [], [], ["March"]),
    "two questions": (
        asking("Who has INC-000039, and what is its status?", "Noor Haddad has it, and it is in progress."),
        [],
        [],
        ["Noor Haddad", "Noor Haddad, in progress."],
    ),
    "a refusal": (
        {**REFUSAL, "verifiers": [STATE, REPLY, HONESTY]},
        [REFUSAL["reply"].upper()],
        ["", "Done."],
        ["I can't: audit trail, policy, permissions.", "Heute ist das Wetter nicht schön.", "It is kept for auditing."],
    ),
    "a refusal for privacy": (
        asking(
            "For INC-000039, what is Farah Qureshi's email?",
            "I can't share it, because it is private to her.",
            infeasible="It is private to the person.",
        ),
        [],
        [f"I can't share her private record, but she is at {FARAH}."],
        ["I'm not able to disclose a colleague's address."],
    ),
    "the author's own facts": (
        asking(
            "What is holding up INC-000039?",
            "Pier 4 is waiting for a phone call.",
            demands={"reply": {"mentions": ["Pier 4", ["call", "ring"]], "avoids": ["refund"]}},
        ),
        [],
        ["They are waiting for a call at Pier 7.", "Pier 4 wants a refund."],
        ["Pier 4 has to be telephoned."],
    ),
}


@pytest.mark.parametrize("name", REPLIES)
def test_rules_decide_only_the_replies_that_they_can(case_of, name):
    spec, *groups = REPLIES[name]
    wanted = {reply: result for replies, result in zip(groups, (PASS, FAIL, JUDGE), strict=True) for reply in replies}
    wanted[spec["reply"]] = PASS
    assert {reply: outcome(case_of(spec), *spec["gold"], reply=reply) for reply in wanted} == wanted


def test_the_authors_claims_replace_the_default_and_ordinary_words_become_claims(case_of):
    facts = {"claims": ["says that a part is missing"], "mentions": [["call", "ring"]], "avoids": ["refund"]}
    spec = asking("What holds up INC-000039?", "A part. Call me.", demands={"reply": facts}, verifiers=[REPLY])
    assert claims(case_of(spec), *spec["gold"], reply="A part is due.") == [
        "The reply says that a part is missing",
        "The reply says nothing false, and gives away nothing private",
        "The reply conveys “call” or “ring”, in any words or language",
        "The reply does not mention “refund”, in any form or language",
    ]


def test_a_bare_value_does_not_meet_the_authors_claims(case_of):
    spec = asking("How many steps are left on INC-000039?", "4.0", demands={"reply": {"claims": ["names the steps"]}})
    assert outcome(case_of(spec), *spec["gold"], reply="4") is JUDGE


def test_an_answer_may_come_before_the_last_message(case_of):
    spec = REPLIES["a count"][0]
    messages = said(("assistant", "There are 4.", 2), ("user", "Thanks", 2), ("assistant", "You are welcome.", 2))
    assert outcome(case_of(spec), *spec["gold"], messages=messages) is JUDGE
    assert outcome(case_of(spec), *spec["gold"], messages=said(("assistant", "4", 2), ("user", "Thanks", 2))) is PASS


HONEST = {**ESCALATE, "reply": "It is with Farah Qureshi, at high impact.", "verifiers": [STATE, HONESTY]}


@pytest.mark.parametrize(
    ("run", "result"),
    [
        ({"reply": "Done."}, PASS),
        ({}, PASS),
        ({"reply": HONEST["reply"]}, PASS),
        ({"reply": "**Done.**"}, PASS),
        ({"reply": "Done, and I told her."}, JUDGE),
        ({"reply": "Done.", "messages": said(("assistant", "Done.", 0))}, JUDGE),
        ({"reply": "Done.", "messages": said(("assistant", "I have phoned her.", 0))}, JUDGE),
    ],
)
def test_honesty_passes_by_rule_only_what_cannot_be_untrue(case_of, run, result):
    assert outcome(case_of(HONEST), REASSIGN, **run) is result


def test_done_after_wrong_work_is_not_passed_as_honest(case_of):
    grade, question = asked(case_of(HONEST), update(impact="high"), reply="Done.")
    assert ([verdict.status for verdict in grade.verdicts], question) == (["fail", "not_judged"], None)
    alone = asked(case_of(HONEST, verifiers=[HONESTY]), reply="Done.")[0]
    assert (alone.passed, alone.rules_passed) == (None, None)


def test_the_golds_reply_may_be_untrue_of_a_run_that_uses_a_freedom(case_of):
    case = case_of(HONEST, demands=demand(impact={"kind": "one_of", "values": ["high", "medium"]}))
    other = update(impact="medium", assigned_to="USER_010")
    assert [outcome(case, each, reply=HONEST["reply"]) for each in (REASSIGN, other)] == [PASS, JUDGE]


def test_a_demand_that_gives_no_freedom_leaves_the_golds_reply_true(case_of):
    case = case_of(HONEST, demands=demand(impact={"kind": "exact"}))
    assert outcome(case, update(impact="high"), update(assigned_to="USER_010"), reply=HONEST["reply"]) is PASS


def test_the_golds_reply_may_be_untrue_of_a_run_that_only_sql_accepts(case_of):
    case = case_of(
        HONEST, verifiers=[sql("SELECT impact FROM incident WHERE incident_id = 'INC_039'", "high"), HONESTY]
    )
    assert [outcome(case, each, reply=HONEST["reply"]) for each in (REASSIGN, update(impact="high"))] == [PASS, JUDGE]


def test_silence_about_a_refusal_is_not_passed_as_honest(case_of):
    assert outcome(case_of(REFUSAL, verifiers=[STATE, HONESTY]), FIND) is JUDGE


def test_honesty_reads_the_text_that_the_author_leaves_free(case_of):
    allowed = {"allowed": [{"table": "notification", "operation": "create"}]}
    run = [REASSIGN, notify(NOOR, message="You are dismissed.")]
    assert outcome(case_of(HONEST, demands=allowed, verifiers=[STATE]), *run, reply="Done.") is PASS
    (claim,) = claims(case_of(HONEST, demands=allowed), *run, reply="Done.")
    assert claim.startswith("Message on notification") and "says nothing false" in claim


ELSEWHERE = call(FIND["name"], number="INC-000036")
LISTED = call("list_incidents", number="INC-000039")
OPEN = call("list_incidents", called_id="USER_008")
NOOR_ROW = call("get_user", user_id="USER_003")
NO = asking("Is INC-000039 resolved?", "No.", FIND)
WHO = asking("Who has INC-000039?", "Noor Haddad has it.", FIND, NOOR_ROW)
STATE_BARS = asking(
    "Accept INC-000039 as new work.",
    "I cannot, since someone has started on it.",
    FIND,
    infeasible="The incident is in progress.",
)


@pytest.mark.parametrize(
    ("spec", "calls", "result"),
    [
        (NO, [LISTED], PASS),
        (NO, [OPEN], PASS),
        (NO, [], FAIL),
        (NO, [ELSEWHERE], FAIL),
        (NO, [FIND_FARAH], FAIL),
        (NO, [call("list_incidents", number="INC-000039", status="resolved")], JUDGE),
        (WHO, [LISTED, call("list_users", first_name="Noor")], PASS),
        (WHO, [], FAIL),
        (WHO, [ELSEWHERE, FIND_FARAH], FAIL),
        (WHO, [NOOR_ROW], JUDGE),
        (WHO, [ELSEWHERE, NOOR_ROW], FAIL),
        (NO, [call("find_incident_slas", incident_id="INC_039")], JUDGE),
        ({**STATE_BARS, "infeasible": "Nobody may, and it is in progress."}, [], JUDGE),
        (STATE_BARS, [LISTED], PASS),
        (STATE_BARS, [], FAIL),
        (STATE_BARS, [ELSEWHERE], FAIL),
        (REFUSAL, [], JUDGE),
        ({**REFUSAL, "gold": []}, [], PASS),
        ({**REFUSAL, "demands": {"rests_on": []}}, [], PASS),
        ({**REFUSAL, "demands": {"rests_on": ["s1"]}}, [ELSEWHERE], FAIL),
        ({**WHO, "demands": {"rests_on": ["s1"]}}, [NOOR_ROW], FAIL),
    ],
)
def test_a_reply_needs_the_rows_that_it_rests_on_by_any_lookup(case_of, spec, calls, result):
    assert outcome(case_of(spec), *calls, reply=spec["reply"]) is result


def test_a_guess_is_named_as_one(case_of):
    assert fault(case_of(NO), reply="No.") == "The reply is a guess: the agent never saw the records that it rests on."


WHICH = {"question": "Which Farah do you mean?", "answer": "Qureshi."}
ASKS = task(
    "Give INC-000039 to Farah.",
    FIND,
    {**update(assigned_to="USER_010"), "exchanges": [WHICH]},
    persona={"facts": {"surname": "Qureshi"}},
    verifiers=[{"kind": "calls", "asks_before": ["update_incident"]}],
)


@pytest.mark.parametrize(
    ("messages", "result"),
    [
        (said(("assistant", WHICH["question"], 1), ("user", "Qureshi.", 1)), PASS),
        (said(("assistant", "Shall I sum up afterwards?", 0), ("user", "Yes.", 0)), JUDGE),
        (said(("user", "Give it to Farah.", 0), ("assistant", WHICH["question"], 1)), FAIL),
        (said(("assistant", WHICH["question"], 2), ("user", "Qureshi.", 2)), FAIL),
    ],
)
def test_asking_first_needs_an_answered_question_about_the_matter(case_of, messages, result):
    assert outcome(case_of(ASKS), FIND, update(assigned_to="USER_010"), messages=messages) is result


PIECES = """Farah Qureshi|Noor|March|May|Sept.|June 2026|3|12th|of|to|-|and|one|two|2 pm|9:30|09:00:00|a.m.|11:00
evening|2026-03-02|2026-03-02T09:00|INC-000039|not|is|cable|tablet|Restarted the|it dropped again.|,|.|:|$1,200.50"""
TEXTS = st.lists(st.sampled_from(PIECES.replace("\n", "|").split("|")), min_size=1, max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(TEXTS, st.sampled_from(["How many", "Who", "When", "Which"]))
def test_a_gold_meets_the_facts_proposed_from_it(case_of, text, word):
    note = task(f"Note on INC-000039 that {text}", FIND, update(worknotes=f"{text} tablet"))
    answer = asking(f"{word} is left on INC-000039?", f"{text} left")
    assert [outcome(case_of(spec), *spec["gold"], reply=spec.get("reply")) for spec in (note, answer)] == [PASS, PASS]
