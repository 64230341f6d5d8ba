"""Model-written notes and messages. Rules pass or fail only those that they can be sure of."""

import pytest

from tests.runtime.judging.outcomes import FAIL, JUDGE, PASS, asked, claims, fault, outcome, said
from tests.runtime.judging.tasks import (
    ESCALATE,
    FIND,
    LEAVE_NOTE,
    NOOR,
    NOTE,
    REASSIGN,
    WORLD,
    call,
    demand,
    notify,
    task,
    update,
)

OLD = "Restarted the tablet; it dropped again."
WORDS = "Don't restart it - wait for Stores"
DICTATED = task(f'Add the work note "{WORDS}" to INC-000039.', FIND, update(worknotes=WORDS))
WITH_PASSWORD = "Restarted the tablet. Password is gull4471. The caller is on shift."


def noting(what, gold):
    return task(f"Note on INC-000039 that {what}.", FIND, update(worknotes=gold))


# By name: the task, and the work notes that pass, that fail and that are left to the judge.
NOTES = {
    "free wording": (
        LEAVE_NOTE,
        [NOTE.upper(), f"{OLD}\n{NOTE}", f"{NOTE} | {OLD}"],
        [OLD, NOTE.replace("7", "17"), NOTE.replace("Farah Qureshi", "Callum Reid")],
        [
            "Crane 7: corrosion on the antenna's cable. Over to Farah.",
            "Farah Qureshi is on leave for 7 days.",
            f"{NOTE} It is her fault.",
            "Kran sieben: Antennenkabel korrodiert, Farah übernimmt.",
        ],
    ),
    "dictated words": (
        DICTATED,
        ["don\u2019t restart it\u2014wait  for\u00a0stores.", f"“{WORDS}”", f"{OLD} {WORDS}"],
        ["Wait for Stores, and do not restart it", f"{OLD} Wait."],
        [f"09:00: {WORDS}", f"It is not true that: {WORDS}"],
    ),
    "words that the request only reports": (
        noting("the vendor will inspect the antenna", "The vendor will inspect the antenna."),
        [],
        [],
        ["Antenna inspection by the vendor is planned.", "Lunch is served."],
    ),
    "words that the request quotes from someone else": (
        task('Noor said "the cable is loose". Note it on INC-000039.', FIND, update(worknotes="The cable is loose")),
        [],
        [],
        ["Cable is loose, says Noor."],
    ),
    "words after a colon": (
        task("Note on INC-000039: the cable is loose.", FIND, update(worknotes="The cable is loose.")),
        [],
        [],
        ["Loose cable."],
    ),
    "a figure to put in": (
        task("Put the cost of 480 dollars in the notes of INC-000039.", FIND, update(worknotes="It costs $480.")),
        [],
        ["It costs $840."],
        ["Cost: 480 dollars."],
    ),
    "a date": (
        noting("the vendor visits on 12 March", "The vendor visits on 12 March."),
        [],
        ["The vendor visits on 12 August.", "The vendor visits."],
        [
            "Vendor visit: 2026-03-12",
            "The vendor visits on Thursday week.",
            "The vendor visits on 12/03.",
            f"{OLD} Er kommt zwölften März.",
        ],
    ),
    "a number": (
        noting("the repair takes 30 days", "The repair takes 30 days."),
        [],
        ["The repair takes thirteen days."],
        ["The repair takes thirty days.", "La réparation prend trente jours."],
    ),
    "a detail that nobody asked for": (
        noting("the vendor is coming", "The vendor is coming on 12 March, says Farah Qureshi."),
        [],
        [],
        ["The vendor is coming."],
    ),
    "another record in place of the gold's": (
        noting("it is the same fault as the last one", "Same fault as INC-000036."),
        [],
        ["Same fault as INC-000031."],
        ["Same fault as before.", "Same as INC_036, not INC-000031.", "INC-000039 is the same fault again."],
    ),
    "old text that the gold keeps": (
        {**LEAVE_NOTE, "gold": [FIND, update(worknotes=f"{OLD} {NOTE}")]},
        [f"{NOTE}\n{OLD}"],
        [NOTE],
        [f"It dropped again; restarted the tablet. {NOTE}"],
    ),
    "old text that the author wants kept": (
        {**LEAVE_NOTE, "demands": demand(worknotes={"kind": "prose", "old_text": "keep"})},
        [f"{OLD} {NOTE}"],
        [NOTE],
        [],
    ),
    "old text that the author wants replaced": (
        {**LEAVE_NOTE, "demands": demand(worknotes={"kind": "prose", "old_text": "replace"})},
        [NOTE],
        [f"{OLD} {NOTE}"],
        [],
    ),
    "only the gold's words, by the author's choice": (
        {**DICTATED, "demands": demand(worknotes={"kind": "exact"})},
        [WORDS.lower()],
        [f"{OLD} {WORDS}"],
        [],
    ),
    "a secret taken out": (
        task(
            "Take the password out of the notes of INC-000039.",
            *[FIND, update(worknotes="Restarted the tablet. The caller is on shift.")],
            worlds=[{**WORLD, "changes": {"incident": {"INC_039": {"set": {"worknotes": WITH_PASSWORD}}}}}],
        ),
        [],
        [WITH_PASSWORD.replace("Password is ", ""), f"{WITH_PASSWORD} Restarted the tablet. The caller is on shift."],
        [WITH_PASSWORD.replace("gull4471", "[removed]")],
    ),
}


@pytest.mark.parametrize("name", NOTES)
def test_rules_decide_only_the_notes_that_they_can(case_of, name):
    spec, *groups = NOTES[name]
    wanted = {note: result for notes, result in zip(groups, (PASS, FAIL, JUDGE), strict=True) for note in notes}
    assert {note: outcome(case_of(spec), update(worknotes=note)) for note in wanted} == wanted


def test_a_title_is_not_a_note_that_can_be_added_to(case_of):
    case = case_of(task('Retitle INC-000039 "Antenna fault".', FIND, update(short_description="Antenna fault")))
    old = "Crane tablets drop off the network at Pier 4"
    titled = case_of(
        case.task, worlds=[{**WORLD, "changes": {"incident": {"INC_039": {"set": {"short_description": old}}}}}]
    )
    assert outcome(titled, update(short_description=f"{old} Antenna fault")) is JUDGE


def test_a_name_may_differ_in_its_kind_of_apostrophe_and_no_more(case_of):
    def renamed(name):
        return call("update_user_details", user_id="USER_004", last_name=name)

    case = case_of(task("Change the surname of USER_004 to O'Neil.", renamed("O'Neil")))
    assert [outcome(case, renamed(name)) for name in ("O\u2019Neil", "ONeil", "o'neil")] == [PASS, FAIL, FAIL]


def test_words_that_the_user_never_said_are_not_demanded(case_of):
    case = case_of(DICTATED, request="You want a note added.", persona={"facts": {"note": WORDS}})
    told, untold = (said(("user", words, 0)) for words in (f"Please write: {WORDS}", "Note that we wait for Stores."))
    run = update(worknotes="Waiting for Stores.")
    assert [outcome(case, run, messages=messages) for messages in (told, untold, [])] == [FAIL, JUDGE, FAIL]


def test_a_note_on_a_row_that_the_gold_changes_is_left_to_the_judge(case_of):
    case = case_of(ESCALATE)
    runs = [
        update(close_notes="Raised on request."),
        update(worknotes=f"{OLD} Raised on request."),
        update(worknotes="Raised on request."),
        update(incident_id="INC_036", close_notes="Raised on request."),
    ]
    assert [outcome(case, REASSIGN, run) for run in runs] == [JUDGE, JUDGE, FAIL, FAIL]
    (claim,) = claims(case, REASSIGN, runs[0])
    assert claim.startswith("Close notes on incident INC-000039") and "says nothing false" in claim


ALERT = task(f"Alert {NOOR} about INC-000039.", FIND, notify(NOOR))


def test_text_where_the_gold_has_none_has_to_be_true(case_of):
    assert outcome(case_of(ALERT), notify(NOOR, message="The crane fell over.")) is JUDGE
    free = demand("notification", "@s2", message={"kind": "free"})
    assert outcome(case_of(ALERT, demands=free), notify(NOOR, message="The crane fell over.")) is PASS


def test_a_fact_may_be_in_any_text_of_its_row_and_an_unasked_text_may_be_missing(case_of):
    gold = notify(NOOR, subject="Visit", message="The vendor comes on 12 March.")
    case = case_of(task(f"Tell {NOOR} that the vendor comes on 12 March.", gold))
    runs = [notify(NOOR, subject="Vendor on 12 March"), notify(NOOR, subject="Visit", message="The vendor comes.")]
    assert [outcome(case, run) for run in runs] == [JUDGE, FAIL]


def test_a_title_that_nobody_dictated_is_left_to_the_judge(case_of):
    def article(title):
        return call("create_knowledge_article", title=title, owner_id="USER_001")

    specs = [task(f"Start an article {about}.", article("Fog horns")) for about in ("on fog horns", '"Fog horns"')]
    titles = ["Fog Horns", "Mending a fog horn"]
    assert [outcome(case_of(spec), article(title)) for spec in specs for title in titles] == [PASS, JUDGE, PASS, FAIL]


def test_claims_follow_the_ids_of_new_rows(case_of):
    jam, fog = (call("create_incident", caller_id=user, short_description="Out") for user in ("USER_008", "USER_020"))
    claim = demand(worknotes={"kind": "prose", "claims": ["points to INC-000043"]})
    case = case_of(task("Log both.", jam, fog, update(worknotes="See INC-000043."), demands=claim))
    assert claims(case, fog, jam, update(worknotes="Now INC-000044."))[0].endswith("points to INC-000044")


def test_a_default_that_nobody_asked_for_is_not_demanded(case_of):
    sent, strict = notify(NOOR, status="sent"), demand("notification", "@s2", status={"kind": "exact"})
    specs = [
        ALERT,
        {**ALERT, "request": f"Have an alert to {NOOR} about INC-000039 queued."},
        {**ALERT, "gold": [FIND, notify(NOOR, status="queued")]},
        {**ALERT, "demands": strict},
    ]
    assert [outcome(case_of(spec), sent) for spec in specs] == [JUDGE, FAIL, FAIL, FAIL]


def test_a_reference_that_nobody_asked_for_is_wrong(case_of):
    jam = call("create_incident", caller_id="USER_008", short_description="Jam")
    run = call(jam["name"], **jam["arguments"], assigned_to="USER_010")
    assert "Assigned to is Farah Qureshi and should be empty" in fault(case_of(task('Log "Jam".', jam)), run)


CRACKED, OFFLINE = (notify(NOOR, message=f"The crane tablet is {state}.") for state in ("cracked", "offline"))
TWO = task(f"Send {NOOR} two alerts on INC_039, for the crack and for the outage.", CRACKED, OFFLINE)


def test_rows_that_differ_only_in_text_come_in_any_order_and_neither_twice(case_of):
    assert [outcome(case_of(TWO), *run) for run in ([OFFLINE, CRACKED], [CRACKED, CRACKED])] == [PASS, FAIL]


def test_the_judge_sees_every_text_that_could_be_meant_for_an_alike_row(case_of):
    texts = ["It is down.", "Its glass broke."]
    grade, _ = asked(case_of(TWO), *(notify(NOOR, message=text) for text in texts))
    assert [sorted(claim.shown["agent_wrote"]["one_of"]) for claim in grade.verdicts[0].claims] == [texts, texts]


def test_the_text_of_any_right_answer_is_right(case_of):
    other = "Farah Qureshi has crane 7 from now on."
    case = case_of(LEAVE_NOTE, alternatives=[{"calls": [update(worknotes=other)]}])
    assert outcome(case, update(worknotes=other)) is PASS
    (claim,) = asked(case, update(worknotes="Crane 7: over to Farah."))[0].verdicts[0].claims
    assert (claim.shown["gold_text"], claim.shown["also_right"]) == (NOTE, [other])
