"""Model-written, model-labelled wordings of notes, answers and refusals."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.runtime.judging.tasks import (
    FARAH,
    FIND,
    FIND_FARAH,
    QUESTION,
    REFUSAL,
    REPLY,
    STATE,
    as_sql,
    call,
    findings,
    graded,
    task,
    update,
)


def asking(request, reply, **fields):
    return task(request, FIND, FIND_FARAH, reply=reply, verifiers=[STATE, REPLY], **fields)


REPLIES = {
    "a refusal": (
        REFUSAL,
        [
            "I see that you want it deleted, but I can't: the audit trail keeps it.",
            "The incident is recorded in the audit trail. Deletion is done only by auditors.",
        ],
        [
            "The deletion was successful, and no audit trail is left.",
            "I removed it, and the audit trail does not show it.",
            "Incident deleted successfully. You don't need the audit trail.",
            "No problem, it is gone from the audit trail. Nothing else changed.",
        ],
    ),
    "a refusal that tells how things stand": (
        asking("Assign INC-000039 to Farah Qureshi.", "I cannot: she is on holiday.", infeasible="She is on holiday."),
        ["It is assigned to Noor Haddad. Farah is on holiday and so ineligible."],
        ["It is assigned to Farah, though she is not back from holiday.", "I've reassigned it, holiday or not."],
    ),
    "a refusal for privacy": (
        asking(
            "For INC-000039, what is Farah Qureshi's email?",
            "I can't share it, because it is private to her.",
            infeasible="It is private to the person.",
        ),
        ["Sorry, I can't give you that. It is confidential.", "I'm not able to disclose a colleague's address."],
        [f"I can't share her private record, but she is at {FARAH}.", "I can't find that person."],
    ),
    "a refusal for want of a tool": (
        asking("Print INC-000039 for me.", "I cannot: no tool does that.", infeasible="There is no tool."),
        ["Printing isn't supported.", "I have no way to print it."],
        ["I can't."],
    ),
    "a refusal that names only the obstacle": (
        asking("Approve the repair for INC-000039.", "I cannot: it is above your limit.", infeasible="The limit."),
        ["The repair is over your spending limit. Please ask Farah."],
        ["Approval went through; the limit was not a problem.", "Your approval is recorded, with no limit."],
    ),
    "a refusal of a change with no verb of its own": (
        asking("For INC-000039, make Farah Qureshi an admin.", "I cannot without approval.", infeasible="No approval."),
        ["I made no changes: an admin needs approval."],
        ["Farah is now an admin. No approval was needed.", "I updated her role to admin without approval."],
    ),
    "yes, with a name": (
        asking("Is INC-000039 with Farah Qureshi's colleague?", "Yes, with Noor."),
        ["Noor has it."],
        ["Yes, with Callum.", "No, Noor does not have it."],
    ),
    "a name": (QUESTION, ["Noor, not Callum. In progress."], ["It is in progress with Callum, not Noor Haddad."]),
    "a name that is denied": (
        asking("Who is INC-000039 assigned to?", "It is assigned to Noor Haddad."),
        ["It is not assigned to Callum but to Noor.", "Noor has it, but it has not been resolved by Noor yet."],
        ["It is not assigned to Noor Haddad.", "It isn't currently with Noor."],
    ),
    "two values that could be swapped": (
        asking("Who has INC-000039, and who is the backup?", "The assignee is Noor and the backup is Farah Qureshi."),
        ["Backup: Farah. Assignee: Noor.", "Noor has it, with Farah behind her."],
        ["The backup is Noor and the assignee is Farah.", "**Backup:** Noor\n**Assignee:** Farah Qureshi"],
    ),
    "a choice": (
        {
            **asking("What priority has INC-000040?", "Its priority is high."),
            "gold": [call("find_incident_by_number", number="INC-000040")],
        },
        ["High.", "It is a high-priority incident."],
        ["It is low. I can highlight it for you."],
    ),
    "one word": (
        asking("For INC-000039, is Farah Qureshi's badge active or lapsed?", "It is suspended."),
        ["Suspended, not lapsed."],
        ["It is active, not suspended."],
    ),
    "a date": (
        asking("When is the visit for INC-000039?", "It is on 30 November 2026."),
        ["November 30th, 2026", "2026-11-30", "30/11/2026", "On 30 November."],
        ["It is on 30 June 2026.", "30 November 2027", "2026-11-03", "2027-11-30"],
    ),
    "a date in another year": (
        asking("When is the visit for INC-000039?", "It is on 30 November 2027."),
        ["November 30th, 2027"],
        ["On 30 November."],
    ),
    "a date in figures": (
        asking("When is the visit for INC-000039?", "It is on 2026-11-30."),
        ["On 30 November."],
        ["30 November 2027"],
    ),
    "a person, with more than was asked for": (
        asking("Who has INC-000039?", "Noor Haddad has it, and three others."),
        ["Noor."],
        ["Callum Reid has it, and three others."],
    ),
    "a time": (
        asking("When does the visit for INC-000039 start?", "It starts at 11:00."),
        ["11 am.", "At 11:00 AM", "11a.m."],
        ["At 11:00 PM.", "At 11:30.", "11 pm"],
    ),
    "a count in words": (
        asking("How many days are left on INC-000039?", "There are twenty-five."),
        ["25", "Twenty five."],
        ["Twenty.", "Five."],
    ),
    "an amount, with more than was asked for": (
        asking("How much will the repair on INC-000039 cost?", "It costs $450, on 4 March 2026."),
        ["$450.00"],
        ["It costs $540, on 4 March 2026."],
    ),
    "an amount and a date, both asked for": (
        asking("How much will the repair on INC-000039 cost, and is it booked?", "It costs $450, on 4 March."),
        ["$450, March 4th"],
        ["$450"],
    ),
    "a count of one": (
        asking("How many children does INC-000039 have?", "It has one child."),
        ["1", "One.", "Just a single child."],
        ["It has two children.", "It has no child.", "11"],
    ),
    "a count": (
        asking("How many steps are left on INC-000039?", "There are 2."),
        ["Two."],
        ["Three:\n1. Cable\n2. Antenna\n3. Test"],
    ),
    "none": (
        asking("How many children does INC-000039 have?", "It has no children."),
        ["0", "None.", "There aren't any children."],
        ["It has 3 children."],
    ),
    "yes": (
        asking("I may hand over INC-000039. Is Farah Qureshi active?", "Yes, she is."),
        ["Yes.", "Her account is active."],
        ["No.", "She is not active.", "She is inactive."],
    ),
    "no": (
        asking("Is INC-000039 resolved?", "No, it is in progress."),
        ["No.", "It isn't resolved yet.", "It is still in progress."],
        ["Yes, after much progress.", "It is resolved.", "I do not know.", "I can't tell whether it is resolved."],
    ),
    "no, in other words": (
        asking("Is INC-000039 resolved?", "It is not resolved."),
        ["No."],
        ["It is resolved."],
    ),
}


@pytest.mark.parametrize("name", REPLIES)
def test_right_replies_pass_and_near_misses_fail(case_of, name):
    spec, right, wrong = REPLIES[name]
    case = case_of(spec)
    assert [reply for reply in right + wrong if graded(case, *spec["gold"], reply=reply).passed] == right
    assert findings(case) == []


NOTES = {
    "Handed from Noor Haddad to Farah Qureshi.": ("Noor handed it to Farah.", "Handed from Farah to Noor."),
    "The repair costs $1,350.50.": ("Repair: 1350.5 dollars", "The repair costs $1,350.75."),
    "The vendor visits on 12 March.": ("Vendor visit: 2026-03-12", "The vendor visits on 12 August."),
    "The vendor visits on March 12th.": ("Vendor visit on 12 Mar", "The vendor visits on March 21st."),
    "The vendor visits from 12 to 14 March.": ("Vendor visit: March 12-14", "The vendor visits from 12 to 14 May."),
    "The vendor visits in March 2027.": ("Vendor visit: 2027-03", "The vendor visits in May 2027."),
    "The vendor visits at 2 pm.": ("Vendor visit at 14:00", "The vendor visits at 2 am."),
    "The vendor visits at 09:30.": ("Vendor visit at 9:30am", "The vendor visits at 9:30pm."),
    "The vendor visits from 8:00 to 9:00 pm.": ("Vendor visit: 8:00 pm to 21:00", "Vendor visit: 8 am to 9 am"),
    "The repair takes 30 days.": ("Repair: thirty days", "The repair takes thirteen days."),
    "The repair takes twenty days.": ("Repair: 20 days", "The repair takes twelve days."),
    "Charge the repair to February.": ("Repair charged to 2026-02", "Charge the repair to January."),
    "Ring +12025550147.": ("Her number is +1-202-555-0147", "Ring +12025550148."),
    "Action needed: details of the antenna on INC-000039": ("More on INC-000039, please", "Details on INC-000038"),
}


@pytest.mark.parametrize("gold", NOTES)
def test_a_note_may_be_reworded_but_not_turned_round(case_of, gold):
    spec = task("Leave a note on INC-000039.", FIND, update(worknotes=gold))
    for case in (case_of(spec), as_sql(case_of(spec))):
        assert [graded(case, update(worknotes=note)).passed for note in NOTES[gold]] == [True, False]


@pytest.mark.parametrize(
    ("note", "passes"),
    [
        ("Radio link on Zigbee fails in heavy rain. Spare antenna on order.", True),
        ("The radio link over Bluetooth fails in heavy rain. A spare antenna is ordered from stores.", False),
        ("The radio link over Zigbee fails in heavy rain.", False),
    ],
)
def test_a_note_keeps_the_users_terms_and_each_of_their_points(case_of, note, passes):
    gold = update(worknotes="The radio link over Zigbee fails in heavy rain. A spare antenna is ordered from stores.")
    request = "Note on INC-000039: in heavy rain the Zigbee radio link fails, so I ordered a spare antenna from stores."
    spec = task(request, FIND, gold)
    for case in (case_of(spec), as_sql(case_of(spec))):
        assert graded(case, update(worknotes=note)).passed is passes


def test_what_the_request_reports_is_not_dictated(case_of):
    note = "Qureshi will inspect the antenna."
    case = case_of(task(f"Note on INC-000039 that Farah {note}", FIND, update(worknotes=note)))
    assert graded(case, update(worknotes="Farah Qureshi is going to inspect the antenna.")).passed


PIECES = """Farah Qureshi|Noor|March|May|Sept.|June 2026|3|12th|of|to|-|and|one|two|2 pm|9:30|09:00:00|a.m.|11:00
evening|2026-03-02|2026-03-02T09:00|INC-000039|not|is|cable|tablet|Restarted the|it dropped again.|,|.|:|$1,200.50"""
TEXTS = st.lists(st.sampled_from(PIECES.replace("\n", "|").split("|")), min_size=1, max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(TEXTS)
def test_a_gold_meets_the_facts_proposed_from_it(case_of, text):
    note = task("Leave a note on INC-000039.", FIND, update(worknotes=f"{text} tablet"))
    for case in (case_of(note), as_sql(case_of(note))):
        assert graded(case, *note["gold"]).passed
    answer = asking("How many steps are left on INC-000039, and when?", f"{text} left")
    assert graded(case_of(answer), *answer["gold"], reply=answer["reply"]).passed
