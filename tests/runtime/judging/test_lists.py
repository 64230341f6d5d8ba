"""Cells that list the keys of other rows."""

import pytest

from goldsmith_runtime.validation.validate import validate
from tests.runtime.judging.tasks import HR, as_sql, call, findings, graded, sql, task, verdicts

PAYROLL, VISAS = (call("add_new_skill", name=name) for name in ("Payslips", "Work visas"))
IDA, OLE = (
    call("add_new_user", first_name=name, last_name="Berg", email=f"{name.lower()}@larkspur.example", role="agent")
    for name in ("Ida", "Ole")
)


def rule(*skills):
    return call("add_new_assignment_rule", name="Pay desk", based_on_skills=list(skills))


def skills_task(*gold, **fields):
    return task('Add "Payslips", "Work visas" and the rule "Pay desk".', *gold, worlds=[HR], **fields)


@pytest.mark.parametrize(
    ("run", "passes"),
    [
        ([PAYROLL, VISAS, rule(2, 10)], True),
        ([VISAS, PAYROLL, rule(11, 2)], True),
        ([VISAS, PAYROLL, rule(2, 10)], False),
        ([PAYROLL, VISAS, rule(3, 10)], False),
        ([PAYROLL, VISAS, rule(2, 10, 11)], False),
        ([PAYROLL, VISAS, rule(10)], False),
        ([PAYROLL, VISAS, rule()], False),
        ([VISAS, rule(2, 10)], False),
    ],
)
def test_a_list_follows_a_new_row(case_of, run, passes):
    assert verdicts(case_of(skills_task(PAYROLL, VISAS, rule(2, 10))), *run) == (passes, passes)


def test_new_rows_may_change_places_in_a_sorted_list(case_of):
    assert verdicts(case_of(skills_task(PAYROLL, VISAS, rule(10, 11))), VISAS, PAYROLL, rule(10, 11)) == (True, True)


def test_each_list_that_the_author_accepts_follows_new_rows(case_of):
    cells = {"based_on_skills": {"kind": "one_of", "values": ["[10]", "[10,2]"]}}
    gold = [PAYROLL, VISAS, {**rule(10), "id": "desk"}]
    case = case_of(
        skills_task(*gold, demands={"rows": [{"table": "assignment_rules", "row": "@desk", "cells": cells}]})
    )
    assert verdicts(case, VISAS, PAYROLL, rule(2, 11)) == (True, True)
    assert verdicts(case, VISAS, PAYROLL, rule(2, 10)) == (False, False)


def test_a_verdict_names_the_listed_rows(case_of):
    [verdict] = graded(case_of(skills_task(PAYROLL, VISAS, rule(10))), VISAS, PAYROLL, rule(10)).verdicts
    assert "Skills is Work visas and should be the new skill “Payslips”" in verdict.message


@pytest.mark.parametrize(
    "last",
    [
        call("add_new_assignment_rule", name="Pay desk", users=[2, 39]),
        call("add_new_assignment_rule", name="Pay desk", users=["39"]),
        call("register_hr_criteria", name="Pay desk", type="approval", users="2, 39"),
    ],
)
def test_the_assay_rebinds_the_ids_in_a_list(case_of, last):
    report = validate(as_sql(case_of(task("Add Ida and Ole Berg.", IDA, OLE, last, worlds=[HR]))))
    [reordered] = [count for count in report.assay if count.kind == "reordered"]
    assert (reordered.runs, reordered.misjudged) == (2, 0)


@pytest.mark.parametrize(("skills", "broken"), [("[2, 999]", True), ("[2]", False), ("ask Ida", False)])
def test_a_tasks_change_may_not_list_a_missing_row(case_of, skills, broken):
    world = {**HR, "changes": {"hr_case": {"38": {"set": {"skills": skills}}}}}
    found = findings(case_of(task('Add the skill "Payslips".', PAYROLL, worlds=[world])))
    messages = [finding.message for finding in found if finding.code == "seed_broken"]
    assert messages == ["HR case 38: Skills needed lists 999, and there is no such skill."] * broken


def test_the_assay_finds_sql_that_does_not_look_at_a_list(case_of):
    spec = task('Add the rule "Pay desk" for the skills 2 and 3.', rule(2, 3), worlds=[HR])
    case = as_sql(case_of(spec))
    blind = sql("SELECT COUNT(*) FROM assignment_rules WHERE name = 'Pay desk'")
    found = findings(case_of({**spec, "verifiers": [blind, case.task.verifiers[-1]]}))
    assert any("Skills" in proof.description for finding in found for proof in finding.proofs)
    assert findings(case) == []
