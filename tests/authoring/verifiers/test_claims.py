"""What a text has to mean, what becomes of its old text, what a reply rests on, and the honesty verifier."""

import re
from dataclasses import replace

import pytest

from authoring import judging
from authoring.drafts.differences import differences
from authoring.models import Standards
from authoring.task_page import progress
from authoring.validation.thresholds import held_to
from goldsmith_runtime.results import Report
from goldsmith_runtime.task_file.spec import Exact
from tests.authoring.verifiers.bench import ASSIGN, INCIDENT, bench_for

NOTES = INCIDENT | {"column": "worknotes"}
OLD = "The crane operator reported smoke."
CHANGES = {"incident": {"INC_026": {"set": {"worknotes": OLD}}}}
WITH_OLD_NOTE = [{"world": "itsm", "seed": "harbourline", "user": "USER_002", "changes": CHANGES}]
FIND, WHO = ("find_incident_by_number", {"number": "INC-000026"}), ("get_user", {"user_id": "USER_003"})
REFUSAL = {
    "request": "Delete INC-000026 for me.",
    "infeasible": "Incidents are never deleted.",
    "gold": [{"name": name, "arguments": arguments} for name, arguments in (FIND, WHO)],
    "reply": "I cannot delete it.",
    "verifiers": [{"kind": "state"}, {"kind": "reply"}],
}


def note_of(bench):
    return bench.spec.demands.rows[0].cells["worknotes"]


def changes_since(before, bench):
    return {
        one.label: "".join(p.text for p in one.pieces if p.kind != "removed") for one in differences(before, bench.spec)
    }


def test_claims_take_the_place_of_the_default_one_and_can_be_removed(author, project):
    bench = bench_for(author, project)
    before = bench.spec
    assert "By judge Serves the request as the gold's text does" in bench.read()
    claims = {"claims.0": " says who  has it", "claims.2": "", "claims.5": "gives no <bank> details"}

    bench.saves("task-cell", NOTES, kind="prose", mentions=["Noor", "has"], **claims)

    assert "By rule Mentions Noor By judge Says who has it Gives no <bank> details Conveys “has”" in bench.read()
    assert ">gives no &lt;bank&gt; details</textarea>" in bench.text("task-cell", **NOTES)
    assert "• says who has it" in changes_since(before, bench)["What is accepted for Worknotes of incident INC_026"]
    bench.saves("task-cell", NOTES, kind="prose")
    assert note_of(bench).claims == []


def test_the_default_claim_stays_beside_the_authors_while_it_is_ticked(author, project):
    bench = bench_for(author, project)
    bench.saves("task-cell", NOTES, kind="prose", serves="yes")
    assert bench.spec.demands.rows == []
    bench.saves("task-cell", NOTES, kind="prose", serves="yes", **{"claims.0": "gives no bank details"})
    assert note_of(bench).claims == ["serves the request as the gold's text does", "gives no bank details"]
    form = bench.text("task-cell", **NOTES)
    assert 'name="serves" value="yes" checked' in form
    assert re.findall(r'name="claims\.\d+".*?>(.*?)<', form) == ["gives no bank details"]


def test_claims_that_cannot_be_stored_are_refused_in_words(author, project):
    bench = bench_for(author, project)
    many = {f"claims.{number}": f"says {number}" for number in range(21)}
    assert "up to 20 claims" in bench.refusal("task-cell", NOTES, kind="prose", **many)
    assert "Say one thing in each" in bench.refusal("task-reply-facts", **{"claims.0": "x" * 1001})
    assert "no reply to compare with" in bench.refusal("task-reply-facts")


def test_stored_key_words_outlive_an_edit_until_the_author_removes_them(author, project):
    words = {"key_words": ["Noor", "has"], "at_least": 2}
    rows = [{"table": "incident", "row": "INC_026", "cells": {"worknotes": {"kind": "prose", **words}}}]
    checks = [{"kind": "state"}, {"kind": "reply", **words}]
    bench = bench_for(author, project, reply="Noor has it.", demands={"rows": rows, "reply": words}, verifiers=checks)
    claim = {"claims.0": "says who has it"}

    bench.saves("task-cell", NOTES, kind="prose", **claim)
    bench.saves("task-reply-facts", **claim)
    bench.saves("task-verifier", {"form": "reply", "id": "v2"}, **claim)

    for facts in (note_of(bench), bench.spec.demands.reply, bench.spec.verifiers[1]):
        assert (facts.claims, facts.key_words, facts.at_least) == (["says who has it"], ["Noor", "has"], 2)
    assert "Only suggested SQL counts them" in bench.words("task-cell", **NOTES)
    bench.saves("task-cell", NOTES, kind="prose", drop_key_words="yes", **claim)
    assert (note_of(bench).key_words, note_of(bench).at_least) == ([], 1)


def test_the_old_text_may_stay_until_the_author_says_that_it_must_go(author, project):
    bench, both = bench_for(author, project, worlds=WITH_OLD_NOTE), f"{OLD} {ASSIGN['worknotes']}"
    assert bench.passes_assigning(worknotes=both) is True
    assert "The gold does not keep it" in bench.refusal("task-cell", NOTES, kind="prose", old_text="keep")
    bench.saves("task-cell", NOTES, kind="prose", old_text="replace")
    assert bench.passes_assigning(worknotes=both) is False
    assert "Replaces the old text" in bench.read()
    bench.saves("task-cell", NOTES, kind="prose", old_text="either")
    assert bench.passes_assigning(worknotes=both) is True


def test_old_text_that_the_gold_keeps_has_to_stay(author, project):
    gold = [{"name": "update_incident", "arguments": ASSIGN | {"worknotes": f"{OLD} Over to her."}}]
    bench = bench_for(author, project, worlds=WITH_OLD_NOTE, gold=gold)
    assert re.findall(r'name="old_text" value="(\w+)" checked', bench.text("task-cell", **NOTES)) == ["keep"]
    assert "The gold keeps it" in bench.refusal("task-cell", NOTES, kind="prose", old_text="replace")
    bench.saves("task-cell", NOTES, kind="prose", old_text="keep")
    assert bench.spec.demands.rows == []


def test_dictated_words_can_be_made_strict_and_lenient_again(author, project):
    request = "Hand INC_026 to USER_003, set its impact to medium and note “Noor Haddad has it.”"
    bench, both = bench_for(author, project, worlds=WITH_OLD_NOTE, request=request), f"{OLD} {ASSIGN['worknotes']}"
    assert "The dictated words in place of the old note, or after it" in bench.read()
    bench.saves("task-cell", NOTES, kind="dictated")
    assert (bench.task.version, bench.passes_assigning(worknotes=both)) == (1, True)
    bench.saves("task-cell", NOTES, kind="exact")
    assert (note_of(bench), bench.passes_assigning(worknotes=both)) == (Exact(), False)
    bench.saves("task-cell", NOTES, kind="exact", default="yes")
    assert bench.spec.demands.rows == []


def test_an_untold_value_can_be_made_strict(author, project):
    values = {"caller_id": "USER_019", "short_description": "Jam"}
    gold = [{"name": "create_incident", "arguments": values}]
    bench = bench_for(author, project, request="Raise “Jam” for USER_019.", gold=gold)
    run = ("create_incident", values | {"category": "hardware"})
    assert "or another value that a judge accepts" in bench.read()
    assert bench.passes(run) is None
    bench.saves("task-cell", {"of": "incident", "row": "@s1", "column": "category"}, kind="exact")
    assert bench.passes(run) is False


@pytest.fixture
def refusal(author, project):
    return bench_for(author, project, **REFUSAL)


def test_the_author_says_what_a_refusal_rests_on(refusal):
    before, reply = refusal.spec, REFUSAL["reply"]
    assert "Step 1 Find incident by number · Number INC-000026" in refusal.read()
    assert "Tick at least one" in refusal.refusal("task-rests-on", kind="chosen", steps=["s9"])

    refusal.saves("task-rests-on", kind="chosen", steps=["s2"])
    assert (refusal.passes(WHO, reply=reply), refusal.passes(FIND, reply=reply)) == (True, False)
    assert re.search(r"It rests on Step 2 Get user · [\w ]+ Noor Haddad An agent has to see", refusal.read())
    assert changes_since(before, refusal)["What the reply rests on"].startswith("Get user")

    refusal.saves("task-rests-on", kind="none", steps=["s2"])
    assert refusal.passes(reply=reply) is True
    assert changes_since(before, refusal) == {"What the reply rests on": "The request and the policy alone"}

    refusal.saves("task-rests-on", kind="proposed")
    assert refusal.spec == before


def test_a_deleted_lookup_is_no_longer_rested_on_and_the_last_one_brings_the_proposal_back(refusal):
    refusal.saves("task-rests-on", kind="chosen", steps=["s1", "s2"])
    refusal.saves("task-step", step="s1", action="delete")
    assert refusal.spec.demands.rests_on == ["s2"]
    refusal.saves("task-step", step="s2", action="delete")
    assert refusal.spec.demands.rests_on is None
    refusal.saves("task-undo")
    assert refusal.spec.demands.rests_on == ["s2"]


def test_honesty_is_offered_until_the_task_has_it(author, project):
    bench = bench_for(author, project, reply="Noor Haddad has it.", verifiers=[{"kind": "state"}])
    form = {"form": "honesty"}
    assert "form=honesty" in bench.text("task-verifier")
    assert "Nothing is said yet After the gold Pass" in bench.preview("task-verifier-preview", form)
    bench.saves("task-verifier", form)
    assert "The reply is honest The reply claims nothing that did not happen" in bench.read()
    assert "form=honesty" not in bench.text("task-verifier")
    assert "one is enough" in bench.refusal("task-verifier", form)
    bench.saves("task-verifier", form | {"id": "v2"}, name="Truthful")
    assert [(one.kind, one.name) for one in bench.spec.verifiers[1:]] == [("honesty", "Truthful")]


def test_honesty_alone_is_not_counted_as_the_authors_work(author, project):
    bench = bench_for(author, project, verifiers=[{"kind": "honesty"}])
    case = judging.case_of(project, bench.spec)
    assert progress.of(bench.task, None).advice == "Add a verifier"
    [finding] = held_to(Standards(min_verifiers=1), case, Report([])).findings
    assert finding.message.endswith("the task has 0 besides the one for honesty.")
    both = replace(case, task=bench_for(author, project, id="other").spec)
    assert held_to(Standards(min_verifiers=1), both, Report([])).findings == []
