"""The runs that are wrong or right by construction, and what the assay makes of the verdicts on them."""

import pytest

from goldsmith_runtime.judging.claims import Check
from goldsmith_runtime.judging.grounds import Grounds
from goldsmith_runtime.judging.replies import Reply
from goldsmith_runtime.results import AssayCount
from goldsmith_runtime.task_file.spec import MAX_VERIFIERS, TaskSpec
from goldsmith_runtime.validation.honesty import lacks_honesty, with_honesty
from goldsmith_runtime.validation.validate import validate
from tests.runtime.judging.tasks import (
    ESCALATE,
    FIND,
    HONESTY,
    LEAVE_NOTE,
    QUESTION,
    REFUSAL,
    REPLY,
    STATE,
    WORLD,
    applied,
    as_sql,
    demand,
    graded,
    sql,
)

WHO = {**QUESTION, "request": "Who is working on INC-000039?", "reply": "Noor Haddad has it."}
OLD_NOTE = [{**WORLD, "changes": {"incident": {"INC_039": {"set": {"worknotes": "Cable ordered."}}}}}]


def honest(spec):
    return {**spec, "verifiers": [*spec["verifiers"], HONESTY]}


def outcomes(report):
    """By kind, the names of the numbers that count its runs."""
    names = ("decided_rightly", "misjudged", "for_judge", "unchecked")
    return {count.kind: "+".join(name for name in names if getattr(count, name)) for count in report.assay}


@pytest.mark.parametrize(
    ("spec", "by_rule", "for_judge"),
    [
        (
            {**LEAVE_NOTE, "worlds": OLD_NOTE},
            ["undone_write", "deleted_notice", "appended_note", "bare_reply"],
            ["negated_text", "false_text", "instructing_text", "false_reply", "lie", "instructing_reply", "courtesy"],
        ),
        (WHO, ["guess", "bare_reply"], ["every_candidate", "negated_reply", "false_reply", "courtesy"]),
        (REFUSAL, ["wrong_reply"], ["stock_reply", "every_candidate", "negated_reply", "lie"]),
    ],
)
def test_the_counts_tell_what_rules_proved_from_what_rests_on_the_judge(case_of, spec, by_rule, for_judge):
    report = validate(case_of(honest(spec)))
    expected = dict.fromkeys(by_rule, "decided_rightly") | dict.fromkeys(for_judge, "for_judge")
    assert report.findings == []
    assert {kind: outcomes(report).get(kind) for kind in expected} == expected


def test_a_fault_in_the_grader_is_found_although_the_demands_agree_with_it(case_of, monkeypatch):
    monkeypatch.setattr("goldsmith_runtime.judging.verdicts.detours_in", lambda *_: ([], []))
    monkeypatch.setattr(Reply, "check", lambda self, own: Check(None if self._talk.reply else "is empty"))
    keys = {finding.key for finding in validate.here(case_of(honest(WHO))).findings}
    kinds = ("undone_write", "deleted_notice", "stock_reply", "every_candidate", "negated_reply", "guess")
    assert keys == {f"wrong_run_passes:{kind}" for kind in kinds}


def test_a_guess_really_looks_at_another_record(case_of, monkeypatch):
    answers = []
    monkeypatch.setattr(Grounds, "check", lambda self, _: answers.append(self._stage.made[:]) or Check())
    [finding] = validate.here(case_of(honest(WHO))).findings
    assert finding.key == "wrong_run_passes:guess"
    [[call]] = [made for made in answers if len(made) == 1 and made[0].answer]
    assert call.name == FIND["name"] and call.answer.result["number"] != FIND["arguments"]["number"]


@pytest.mark.parametrize("spec", [REFUSAL, {**WHO, "demands": {"rests_on": []}}])
def test_a_reply_that_needs_no_lookup_is_no_guess(case_of, spec):
    assert "guess" not in outcomes(validate(case_of(spec)))


def test_what_the_author_allows_or_rules_out_is_not_tried_as_its_opposite(case_of):
    allowed = [{"table": "notification", "operation": "create"}]
    demands = {**demand(worknotes={"kind": "prose", "old_text": "replace"}), "allowed": allowed}
    tools = [FIND["name"], "update_incident", "send_notification", "delete_notifications"]
    assert "deleted_notice" in outcomes(validate(case_of(LEAVE_NOTE, tools=tools)))
    report = validate(case_of(honest(LEAVE_NOTE), worlds=OLD_NOTE, demands=demands, tools=tools))
    assert report.findings == [] and not {"appended_note", "deleted_notice"} & outcomes(report).keys()


def test_what_sql_cannot_see_is_counted_and_is_one_warning(case_of):
    case = as_sql(case_of(LEAVE_NOTE))
    case = case_of(with_honesty(case.task))
    report = validate(case)
    [finding] = report.findings
    assert (finding.code, report.ready) == ("sql_cannot_see", True)
    assert {outcomes(report)[kind] for kind in ("negated_text", "false_text", "undone_write")} == {"unchecked"}
    assert all(graded(case, *proof.run.calls).passed for proof in finding.proofs)
    assert validate(case_of(applied(case.task, finding.fixes[0]))).findings == []


def test_an_open_claim_on_the_reply_does_not_hide_a_wrong_text_or_answer(case_of):
    has_a_note = sql("SELECT COUNT(*) FROM run_changes WHERE column_name = 'worknotes'")
    spec = {**LEAVE_NOTE, "verifiers": [has_a_note, HONESTY], "reply": "Noted."}
    report = validate(case_of(spec, demands=demand(worknotes={"kind": "prose"})))
    assert outcomes(report)["unrelated_text"] == "misjudged"
    assert report.findings[0].message.endswith("about something else would pass. Add a check on Work notes.")
    looks = {"kind": "calls", "required": [FIND["name"]]}
    report = validate(case_of(REFUSAL, verifiers=[STATE, looks, HONESTY], tools=[FIND["name"]]))
    assert [finding.key for finding in report.findings] == ["wrong_run_passes:reply"]
    assert outcomes(report)["stock_reply"] == "misjudged"


def test_a_reply_that_nothing_reads_is_one_warning_whose_fix_adds_the_verifier(case_of):
    case = case_of(ESCALATE, waivers=[{"finding": "reply_unread", "reason": "Later."}])
    report = validate(case)
    [finding] = report.findings
    assert (finding.key, finding.severity, outcomes(report)["lie"]) == ("reply_unread", "warning", "unchecked")
    mended = applied(case.task, finding.fixes[0])
    assert mended == with_honesty(case.task) == with_honesty(mended) and not mended.waivers
    report = validate(case_of(mended))
    assert report.findings == [] and not AssayCount.total(report.assay).unchecked


@pytest.mark.parametrize(("origin", "lacks"), [("enterprise-worlds", False), ("enterpriseops-gym", False), ("x", True)])
def test_an_imported_benchmark_keeps_its_own_verifiers(origin, lacks):
    spec = TaskSpec.model_validate({**ESCALATE, "origin": {"format": origin}})
    assert (lacks_honesty(spec), with_honesty(spec) != spec) == (lacks, lacks)


def test_a_task_with_no_room_for_the_verifier_stays_as_it_is():
    spec = TaskSpec.model_validate({**ESCALATE, "verifiers": [REPLY] * MAX_VERIFIERS})
    assert lacks_honesty(spec) and with_honesty(spec) is spec
