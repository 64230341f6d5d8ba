import json

import pytest

from authoring import selectors
from authoring.judging import case_of
from authoring.samples import sample_tasks
from authoring.validation import thresholds
from core.models import AuditEntry
from goldsmith.cli import main
from goldsmith_runtime.errors import UserError
from programme.models import Target
from programme.targets.services import progress_of
from tests.authoring.desk import Desk
from tests.programme.programme import Visitor, decide, member, require, submit, submitted, written


def shortfalls(project, spec):
    return [finding.key for finding in thresholds.validate(project, case_of(project, spec)).findings]


def test_only_a_lead_changes_the_standards_and_bad_input_keeps_the_typing(lead, reviewer, project):
    form = {"guidelines": "Be **brief**.", "checklist": "One\r\n\r\n Two \r\nOne", "approvals_needed": 2}
    assert Visitor(reviewer, project).post("standards", **form).status_code == 403
    refused = Visitor(lead, project).post("standards", **form | {"approvals_needed": 0})
    assert refused.status_code == 422 and "Be **brief**." in refused.text
    Visitor(lead, project).post("standards", **form)
    standards = selectors.standards_of(project)
    assert (standards.checklist, standards.approvals_needed, standards.min_steps) == (["One", "Two"], 2, 0)
    assert AuditEntry.objects.get(action="standards.changed").actor == lead
    with pytest.raises(UserError, match="no standard called min_stepz"):
        require(project, min_stepz=3)


def test_the_guidelines_are_beside_the_editor_as_text(author, project):
    desk = Desk(author, written(author, project))
    assert "Guidelines" not in desk.text("task-request")
    require(project, guidelines="Be **brief**. <script>alert(1)</script>")
    assert "Be <strong>brief</strong>. &lt;script&gt;" in desk.text("task-request")


@pytest.mark.parametrize(("name", "has"), [("steps", 3), ("tools", 3), ("verifiers", 1), ("tables", 2)])
def test_a_threshold_is_met_exactly_and_missed_by_one(author, project, name, has):
    spec = written(author, project).spec
    require(project, **{f"min_{name}": has})
    assert shortfalls(project, spec) == []
    require(project, **{f"min_{name}": has + 1})
    assert shortfalls(project, spec) == [f"below_threshold:{name}"]


def test_a_refusal_may_be_short(project):
    require(project, min_steps=50, min_tools=50, min_tables=50)
    assert shortfalls(project, next(spec for spec in sample_tasks() if spec.infeasible)) == []


def test_tasks_validated_together_get_their_own_reports_in_order(project):
    require(project, min_steps=9)
    cases = [case_of(project, spec) for spec in sample_tasks()]
    assert list(thresholds.validate_all(project, cases)) == [thresholds.validate(project, case) for case in cases]


def test_the_page_the_worker_and_the_command_all_enforce_a_threshold(author, project, capsys):
    task = written(author, project)
    assert "at least" not in Desk(author, task).text("task-progress", section="gold", live="findings")
    require(project, min_steps=5)
    assert "at least 5 steps, and the gold has 3" in Desk(author, task).text(
        "task-progress", section="gold", live="findings"
    )
    assert submit(author, task).state == "needs_fixes"
    assert main(["validate", "--project", project.slug, "--json"]) == 1
    assert [one["code"] for one in json.loads(capsys.readouterr().out)["findings"]] == ["below_threshold"]


def test_a_target_is_shared_out_and_counts_each_author_s_matching_tasks(author, reviewer, lead, viewer, project):
    bea, pages = member(project, "Bea Author", "author"), Visitor(lead, project)
    target = {"count": 5, "world": "itsm", "tier": "sequential", "tag": "vpn"}
    assert pages.post("targets", **target, person=[author.pk, viewer.pk]).status_code == 422
    assert Visitor(author, project).post("targets", **target).status_code == 403
    pages.post("targets", **target, person=[author.pk, bea.pk])
    decide(reviewer, submitted(author, project, "a", tier="sequential", tags=["vpn"]))
    submitted(bea, project, "b", tier="sequential", tags=["vpn", "other"])
    written(author, project, "c", tier="sequential")
    [progress] = progress_of(lead, project)
    shares = [(share.person, tally.wanted, tally.approved, tally.submitted) for share, tally in progress.shares]
    assert (shares, progress.total.to_begin) == ([(author, 3, 1, 0), (bea, 2, 0, 1)], 3)
    assert "1 of 3 approved" in Visitor(author, project).get("project-home").text
    pages.post("target", Target.objects.get().pk, person=author.pk, count=0)
    assert "Your assignments" not in Visitor(author, project).get("project-home").text


def test_a_task_begun_for_an_assignment_has_its_tier_and_tag(author, project):
    client, address = Visitor(author, project).client, f"/p/{project.slug}/new/?world=itsm&tag=vpn&tier="
    assert client.post(f"{address}hard", {"title": "T", "start": "itsm/harbourline"}).status_code == 422
    client.post(f"{address}parallel", {"title": "T", "start": "itsm/harbourline"})
    assert Visitor(author, project).listed(world="itsm", tier="parallel", tag="vpn") == [project.tasks.get().key]
