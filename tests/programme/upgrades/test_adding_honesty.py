"""A lead adds the honesty verifier to many tasks."""

import pytest
from django.utils import timezone

from authoring import selectors
from authoring.drafts.services import Draft
from authoring.history.edits import restore
from authoring.models import NewFinding, Notification, Review
from core.jobs import running
from core.models import Job, Membership
from programme.queues import claims
from programme.review import approving_again
from programme.review import services as review
from programme.upgrades import honesty
from tests.access.test_api import Api
from tests.authoring.desk import Desk
from tests.programme.programme import Visitor, decide, edit, member, now, require, written
from tests.programme.upgrades.earlier import STATE, WEAK, accepted_earlier


def kinds(task):
    return [verifier.kind for verifier in now(task).spec.verifiers]


def start(lead, project, *, drafts_only=False):
    return honesty.start(actor=lead, project=project, tasks=project.tasks.all(), drafts_only=drafts_only)


def result_of(job):
    running.run_job(job.pk)
    return Job.objects.get(pk=job.pk).result


def test_the_lead_is_told_what_would_happen_and_can_choose_drafts_only(author, reviewer, lead, project, run_jobs):
    draft = written(author, project, "draft", verifiers=[STATE])
    approved = accepted_earlier(author, project, "approved", approved_by=reviewer)
    decide(reviewer, rejected := accepted_earlier(author, project, "rejected"), "rejected", "No.")
    benchmark = written(author, project, "benchmark", verifiers=[STATE], origin={"format": "enterprise-worlds"})
    written(author, project, "has-it")
    api, visitor = Api(lead), Visitor(lead, project)
    plan = api(f"POST projects/{project.slug}/honesty/preview")
    assert [(one["state"], one["count"]) for one in plan["effects"]] == [("draft", 1), ("approved", 1)]
    assert plan["skipped"] == 3
    ticked = visitor.post("bulk", action="add-honesty", task=[approved.pk])
    assert "goes back to review" in ticked.text and "stays a draft" not in ticked.text

    for _ in range(2):
        assert "Waiting for a worker" in visitor.post("add-honesty", which="drafts").text
    assert api.send(f"POST projects/{project.slug}/honesty", drafts_only=False).status_code == 422
    run_jobs()
    assert Job.objects.count() == 1 and "Added the verifier to 1 task" in visitor.get("honesty-job").text
    assert [kinds(task) for task in (draft, approved, rejected, benchmark)] == [["state", "honesty"], *[["state"]] * 3]
    assert now(approved).state == "approved" and honesty.SUMMARY in Desk(author, draft).text("task-history")
    assert visitor.post("add-honesty", which="drafts").status_code == 422


def test_an_approved_task_goes_back_to_a_light_review_which_the_lead_may_give(author, reviewer, lead, project):
    task = accepted_earlier(author, project, "approved", approved_by=reviewer)
    require(project, checklist=["It is fair"], blind_solve=True)
    assert result_of(start(lead, project)) == {"changed": 1, "left": {}}
    submission = selectors.current_submission(now(task))
    assert (submission.state, submission.submitted_by, now(task).author) == ("in_review", author, author)
    assert sorted(note.recipient.pk for note in Notification.objects.all()) == sorted([author.pk, reviewer.pk])
    page = Desk(lead, task).words("task-review")
    assert "only one verifier has been added" in page and "The reply is honest" in page and "It is fair" not in page
    decide(lead, task)
    assert now(task).state == "approved"
    restore(Draft(author, now(task), now(task).version), task.snapshots.earliest("version"))
    assert (now(task).state, kinds(task)) == ("approved", ["state"])


def test_a_reviewer_approves_at_once_only_what_was_approved_and_is_unchanged(
    author, reviewer, lead, project, monkeypatch
):
    same, edited, suspect = (accepted_earlier(author, project, key, approved_by=reviewer) for key in "abc")
    own, unapproved = (
        accepted_earlier(reviewer, project, "d", approved_by=lead),
        accepted_earlier(author, project, "e"),
    )
    result_of(start(lead, project))
    edit(author, edited, plan="Find both.")
    monkeypatch.setattr(review, "is_suspect", lambda task: task.pk == suspect.pk)
    visitor = Visitor(reviewer, project)
    assert "2 tasks need approving again" in visitor.get("project-home").text
    assert "You approved 1 task again" in visitor.post("approve-again").text
    states = [now(task).state for task in (same, edited, suspect, own, unapproved)]
    assert states == ["approved", "draft", "in_review", "in_review", "in_review"]
    assert Review.objects.first().comment == approving_again.COMMENT
    assert Api(reviewer)(f"POST projects/{project.slug}/honesty/approvals") == {"count": 0}


def test_a_task_is_left_as_it_was_if_it_would_fail_or_someone_is_at_it(author, reviewer, lead, project):
    weak = accepted_earlier(author, project, "weak", approved_by=reviewer, verifier=WEAK)
    read = accepted_earlier(author, project, "read")
    claims.claim_next(actor=reviewer, project=project)
    typed = edit(author, written(author, project, "typed", verifiers=[STATE]), plan="Find")
    result = result_of(start(lead, project))
    assert result["changed"] == 0 and sorted(result["left"].values()) == [[weak.pk], [read.pk], [typed.pk]]
    assert [now(task).version for task in (weak, read, typed)] == [weak.version, read.version, typed.version]
    assert now(weak).state == "approved" and "It has other findings" in Visitor(lead, project).get("honesty-job").text


@pytest.mark.parametrize("meanwhile", ["edited", "submitted"])
def test_what_an_author_does_at_that_very_moment_is_kept(author, lead, project, monkeypatch, meanwhile):
    task = written(None, project, verifiers=[STATE])

    def slip_in(seen, spec):
        if meanwhile == "edited":
            edit(lead, task, plan="Mine.")
        else:
            review.submit(actor=author, task=task, version=task.version)

    monkeypatch.setattr(honesty, "give_fresh_ids", slip_in)
    assert list(result_of(start(lead, project, drafts_only=True))["left"].values()) == [[task.pk]]
    assert kinds(task) == ["state"] and (now(task).spec.plan == "Mine." or now(task).state == "validating")


def test_a_job_that_runs_again_changes_nothing_twice_and_counts_all(author, lead, project):
    task, job = written(None, project, verifiers=[STATE]), start(lead, project)
    honesty.add_to_all(job)
    assert result_of(job) == {"changed": 1, "left": {}}
    assert (now(task).version, now(task).author, now(task).editors.count()) == (2, None, 0)


def test_the_job_stops_if_its_lead_is_one_no_longer(author, project):
    lead = member(project, "Leaving Lead", "lead")
    task, job = written(author, project, verifiers=[STATE]), start(lead, project)
    Membership.objects.filter(user=lead).update(role="author")
    assert result_of(job) is None and kinds(task) == ["state"]


def test_a_task_that_was_given_a_reason_to_go_without_is_changed_only_if_the_lead_includes_it(author, lead, project):
    written(author, project, verifiers=[STATE], waivers=[{"finding": "reply_unread", "reason": "It has no reply."}])
    accepted = accepted_earlier(author, project, "accepted")
    NewFinding.objects.create(submission_id=accepted.submission_id, code="reply_unread", accepted_at=timezone.now())
    visitor = Visitor(lead, project)
    assert "For 2 tasks, an author or a lead has given a reason" in visitor.get("add-honesty").text
    assert visitor.post("add-honesty", which="all").status_code == 422
    assert "All 2, including 1 approved" in visitor.get("add-honesty", excused=1).text
