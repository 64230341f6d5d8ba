"""After a change of the grader, approvals stand, and what is newly found goes to the lead."""

import pytest
from django.test import Client
from django.urls import reverse

from authoring import judging, selectors
from authoring.models import NewFinding, Notification, Submission, Task
from authoring.validation import reports
from core import blobs
from core.jobs import running
from core.models import AuditEntry, Job, Project, User
from goldsmith_runtime import version
from goldsmith_runtime.engine.sandbox.turns import Busy
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Finding, Place, Report
from programme.upgrades import findings, honesty, rechecking
from publishing.releases.selectors import built_of
from publishing.releases.services import build_again, create_release
from tests.access.test_api import Api
from tests.authoring.desk import Desk, words_of
from tests.backup.backups import FIXTURES, restore
from tests.programme.programme import Visitor, decide, edit, now, require, submitted
from tests.programme.upgrades.earlier import OLD_REPORT, WEAK, accepted_earlier

ERROR = Finding.error("wrong_run_passes:anyone", "Anyone <b>would</b> pass.", Place("verifiers"))
WARNING = Finding.warning("reply_unread", "Nobody reads the reply.", Place("verifiers"))


@pytest.fixture
def upgrade(monkeypatch):
    def raise_version():
        monkeypatch.setattr(version, "RULES", version.RULES + 1)
        version.grader_version.cache_clear()

    yield raise_version
    version.grader_version.cache_clear()


@pytest.fixture
def finds(monkeypatch):
    """Maps a task's id to what validating it finds, or raises. `asked` lists the validations."""

    class Script(dict):
        asked = []

    def validate(case, *, unhurried=False):
        script.asked.append((case.task.id, unhurried))
        if isinstance(found := script.get(case.task.id, [WARNING]), Exception):
            raise script.pop(case.task.id)
        return Report(found, grader=version.grader_version())

    script = Script()
    monkeypatch.setattr(judging, "validate", validate)
    return script


def answer(lead, project, action, kind, *tasks, **more):
    data = {"up_to": 10**6, "kind": kind, "task": [task.pk for task in tasks], **more}
    return Visitor(lead, project).post("new-findings", action=action, **data)


def waiting(lead, project):
    return {kind.code: kind.tasks for kind in findings.kinds_of(findings.findings_in(lead, project))}


def test_no_report_of_earlier_rules_is_at_hand(author, project, upgrade):
    task = submitted(author, project)
    draft = edit(author, submitted(author, project, "other"), plan="Find both.")
    reports.make(draft, judging.case_of(project, draft.spec), unhurried=False)
    assert reports.at_hand(task).grader == reports.at_hand(draft).grader == version.grader_version()
    upgrade()
    assert reports.at_hand(task) is None and reports.at_hand(draft) is None


def test_the_released_database_keeps_its_approvals_and_lists_what_is_new(here, recheck):
    restore((FIXTURES[1] / "site.backup").read_bytes())
    Job.objects.filter(state="queued").update(state="done")
    project, lead = Project.objects.get(slug="helpdesk"), User.objects.filter(is_admin=True).first()
    before, stored = dict(Task.objects.values_list("key", "state")), list(Submission.objects.values_list("report"))
    standing = rechecking.standing(project.tasks.all())
    assert rechecking.progress_in(project).left == standing.count() > 3
    assert {reports.unpacked(text).grader for (text,) in stored if text} == {""}
    assert not any(map(reports.at_hand, standing))

    recheck()
    assert dict(Task.objects.values_list("key", "state")) == before
    assert list(Submission.objects.values_list("report")) == stored
    assert {reports.at_hand(task).grader for task in standing} == {version.grader_version()}
    assert waiting(lead, project)["reply_unread"] == standing.count()
    (client := Client()).force_login(lead)
    page = words_of(client.get(reverse("new-findings", args=[project.slug]), {"kind": "reply_unread"}).text)
    assert all(task.key in page for task in standing)

    honesty.start(actor=lead, project=project, tasks=project.tasks.filter(key="twice-approved"), drafts_only=False)
    recheck()
    again = selectors.current_submission(project.tasks.get(key="twice-approved"))
    assert (again.state, again.approvals_needed, again.solve is not None) == ("in_review", 2, True)


def test_each_task_is_rechecked_once_in_short_jobs_and_the_lead_is_told_once(
    author, reviewer, lead, project, finds, recheck, monkeypatch
):
    monkeypatch.setattr(rechecking, "MOST_A_JOB", 1)
    monkeypatch.setattr(rechecking.time, "sleep", lambda seconds: None)
    tasks = [accepted_earlier(author, project, key, approved_by=reviewer) for key in ("sound", "weak", "busy")]
    accepted_earlier(author, project, "waiting")
    edit(author, accepted_earlier(author, project, "edited"), plan="Find both.")
    finds.update(sound=[], weak=[ERROR, WARNING], busy=Busy())
    rechecking.start_if_due()
    rechecking.start_if_due()
    running.run_job(Job.objects.get().pk)
    assert "new rules: 1 of 4" in Visitor(lead, project).get("project-home").text and not Notification.objects.exists()
    recheck()
    recheck()
    assert finds.asked == [(key, True) for key in ("waiting", "sound", "weak", "busy", "busy")]
    assert [now(task).state for task in tasks] == ["approved"] * 3
    assert "in 3 tasks that had passed validation, with errors in 1" in Notification.objects.get(recipient=lead).text
    assert waiting(lead, project) == {"wrong_run_passes": 1, "reply_unread": 3}
    assert "A wrong run passes" in Visitor(lead, project).get("project-home").text
    assert "A wrong run passes" not in Visitor(reviewer, project).get("project-home").text
    assert "Anyone &lt;b&gt;would" in Visitor(lead, project).get("new-findings").text


def test_a_task_that_breaks_validation_holds_up_no_other_and_can_be_checked_again(
    author, lead, project, finds, recheck
):
    broken, _ = (accepted_earlier(author, project, key) for key in ("broken", "next"))
    finds["broken"] = RuntimeError("It crashed.")
    recheck()
    assert waiting(lead, project) == {"validation_stopped": 1, "reply_unread": 1} and reports.at_hand(broken) is None
    answer(lead, project, "check_again", "validation_stopped", broken)
    recheck()
    assert waiting(lead, project) == {"reply_unread": 2}


def test_a_failed_job_is_not_started_again_at_once(author, project):
    accepted_earlier(author, project, "old")
    rechecking.start_if_due()
    running.fail(running.claim(Job.objects.get().pk), "It broke.")
    rechecking.start_if_due()
    assert Job.objects.count() == 1


def test_accepting_covers_one_kind_that_was_seen_and_outlasts_the_next_upgrade(
    author, reviewer, lead, project, finds, recheck, upgrade
):
    weak, _ = (accepted_earlier(author, project, key, approved_by=reviewer) for key in ("weak", "later"))
    finds["weak"] = [ERROR, WARNING]
    recheck()
    assert answer(lead, project, "accept", "reply_unread", weak, reason=" ").status_code == 422
    seen = NewFinding.objects.get(code="reply_unread", submission=weak.submission_id).pk
    answer(lead, project, "accept", "reply_unread", all="on", up_to=seen, reason="Frozen for the paper.")
    assert answer(lead, project, "accept", "reply_unread", weak, reason="Twice.").status_code == 422
    entry = AuditEntry.objects.get(action="finding.accepted")
    assert (entry.actor, entry.subject, entry.details["reason"]) == (lead, "weak", "Frozen for the paper.")
    assert "Frozen for the paper." in Visitor(lead, project).get("new-findings", accepted=1).text
    upgrade()
    recheck()
    assert len(finds.asked) == 4 and Notification.objects.filter(recipient=lead).count() == 1
    assert waiting(lead, project) == {"wrong_run_passes": 1, "reply_unread": 1}
    assert "Frozen for the paper." in Desk(reviewer, weak).text("task-review")


def test_a_lead_sends_back_a_task_in_any_state_even_one_that_they_approved(author, lead, project, finds, recheck):
    tasks = [
        accepted_earlier(author, project, "approved", approved_by=lead),
        accepted_earlier(author, project, "in-review"),
        accepted_earlier(author, project, "unsolved", needs_solve=True),
    ]
    edited = accepted_earlier(author, project, "edited")
    recheck()
    edit(author, edited, plan="Find both.")
    assert "Sent 3 tasks back" in answer(lead, project, "send_back", "reply_unread", *tasks, edited, note="Mend.").text
    assert [now(task).state for task in (*tasks, edited)] == [*["changes_requested"] * 3, "draft"]
    assert not waiting(lead, project) and AuditEntry.objects.filter(action="task.sent_back").count() == 3
    assert Notification.objects.filter(recipient=author).count() == 3
    assert selectors.reviews_of(tasks[0]).first().comment.startswith("Mend.\n")
    assert "Nobody reads the reply." in Desk(author, tasks[0]).text("task-request")


def test_a_reviewer_sees_what_is_new_and_decides_all_the_same(author, reviewer, project):
    task = accepted_earlier(author, project, "weak", verifier=WEAK)
    require(project, min_steps=9)
    page = Desk(reviewer, task).words("task-review")
    assert "Found since it passed validation" in page and "would pass" in page and "at least 9" not in page
    assert "you need do nothing unless" in Desk(author, task).words("task-verifiers")
    decide(reviewer, task)
    assert now(task).state == "approved"
    validation = Api(author)(f"GET tasks/{task.pk}/submissions/{task.submission_id}/validation")
    assert (validation["grader"], validation["findings"]) == ("", [])
    assert Submission.objects.get().report == OLD_REPORT


@pytest.mark.usefixtures("unread")
def test_a_new_error_holds_up_a_release_until_it_is_accepted(author, reviewer, lead, project, finds, run_jobs):
    weak, _ = (accepted_earlier(author, project, key, approved_by=reviewer) for key in ("weak", "warned"))
    finds["weak"] = [ERROR]
    release = create_release(actor=lead, project=project, version="1", licence="mit")  # before any recheck
    run_jobs()
    release.refresh_from_db()
    assert release.state == "failed" and "errors in 1 approved task: weak." in release.job.error
    with pytest.raises(UserError, match="errors in 1 approved task"):
        create_release(actor=lead, project=project, version="2", licence="mit")
    for page in ("release-new", "export"):
        assert "find errors in 1 of" in Visitor(lead, project).get(page).text
    assert Visitor(lead, project).post("export-download", layout="goldsmith").status_code == 200

    answer(lead, project, "accept", "wrong_run_passes", weak, reason="Anyone will do.")
    build_again(actor=lead, release=release)
    run_jobs()
    built = built_of(release.splits.get())
    assert built.tasks == 2 and b"which a lead accepted: 1." in blobs.get(built.files["README.md"])


def test_the_api_lists_and_answers_new_findings(author, reviewer, lead, project, finds, recheck):
    weak, warned = (accepted_earlier(author, project, key, approved_by=reviewer) for key in ("weak", "warned"))
    finds["weak"] = [ERROR]
    api, at = Api(lead), f"projects/{project.slug}"
    assert api(f"GET {at}/recheck")["left"] == 2
    recheck()
    assert [kind["code"] for kind in api(f"GET {at}/recheck")["kinds"]] == ["wrong_run_passes", "reply_unread"]
    [found] = api(f"GET {at}/new-findings?code=wrong_run_passes")["results"]
    assert (found["task"]["key"], found["findings"][0]["key"]) == ("weak", ERROR.key)
    assert api(f"GET {at}/new-findings")["count"] == 2
    assert (lead in weak.readers.all(), lead in warned.readers.all()) == (True, False)
    assert api(f"POST {at}/new-findings/accept", code="reply_unread", tasks="all", reason="Fine.") == {"count": 1}
    assert api(f"POST {at}/new-findings/send-back", code="wrong_run_passes", tasks=[weak.pk]) == {"count": 1}
    assert (now(weak).state, now(warned).state) == ("changes_requested", "approved")
    assert api(f"GET {at}/new-findings")["count"] == 0
