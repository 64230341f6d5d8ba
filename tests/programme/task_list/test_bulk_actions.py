import pytest

from authoring.drafts.archiving import set_archived
from tests.access.test_api import PROJECT, Api
from tests.programme.programme import Visitor, decide, edit, member, now, require, submitted, written


@pytest.mark.parametrize("decision", ["rejected", "changes_requested"])
def test_a_tag_leaves_a_decision_standing(author, reviewer, project, decision):
    task = submitted(author, project)
    decide(reviewer, task, decision, "No.")
    assert "1 task was left" in Visitor(author, project).post("bulk", action="tag", new_tag="x", task=task.pk).text
    assert Api(author)(f"POST {PROJECT}/tasks/bulk", action="tag", tag="x", tasks=[task.pk])["done"] == []
    assert now(task).state == decision


def test_a_tag_leaves_a_failed_validation_standing(author, project):
    task = submitted(author, project, verifiers=[])
    Visitor(author, project).post("bulk", action="tag", new_tag="x", task=task.pk)
    assert now(task).state == "needs_fixes"


@pytest.mark.parametrize("action", ["submit", "tag", "assign", "export"])
def test_a_task_that_was_archived_meanwhile_is_named_and_the_rest_are_done(author, lead, project, action):
    kept, gone = written(author, project, "kept"), written(author, project, "gone")
    set_archived(author, gone, archived=True)
    page = Visitor(lead, project).post("bulk", action=action, new_tag="x", person=lead.pk, task=[kept.pk, gone.pk])
    assert page.status_code == 200 and "1 task was left" in page.text
    assert "“Title of gone”" in page.text and "is archived" in page.text
    assert page.context["drafts"] == 1 if action == "export" else "ed 1 task." in page.text
    assert (now(gone).author, now(gone).version, now(gone).state) == (author, 1, "draft")


def test_archiving_or_restoring_counts_only_the_tasks_that_it_changed(author, project):
    tasks = [written(author, project, key) for key in "ab"]
    set_archived(author, tasks[0], archived=True)
    pages, ids = Visitor(author, project), [task.pk for task in tasks]
    page = pages.post("bulk", action="archive", task=ids).text
    assert "Archived 1 task." in page and "“Title of a”: It is archived already." in page
    pages.post("bulk", action="restore", task=ids[0], state="archived")
    page = pages.post("bulk", action="restore", task=ids, state="archived").text
    assert "Restored 1 task." in page and "“Title of a”: It is not archived." in page


@pytest.mark.parametrize(("action", "said"), [("tag", "Tagged 1 task."), ("assign", "Assigned 1 task.")])
def test_a_task_that_has_the_tag_or_the_author_already_is_not_counted(author, lead, project, action, said):
    ids = [written(lead, project, "a", tags=["x"]).pk, written(author, project, "b").pk]
    page = Visitor(lead, project).post("bulk", action=action, new_tag="x", person=lead.pk, task=ids).text
    assert said in page and "1 task was left" in page


def test_the_api_does_not_assign_an_archived_task(author, lead, project):
    task = written(author, project)
    set_archived(author, task, archived=True)
    outcome = Api(lead)(f"POST {PROJECT}/tasks/bulk", action="assign", person=lead.pk, tasks=[task.pk])
    assert "is archived" in outcome["refused"][str(task.pk)]


def test_a_listed_task_that_can_no_longer_be_opened_holds_up_no_other(author, lead, project):
    mine, hers = written(author, project, "mine"), written(lead, project, "hers")
    require(project, authors_see_all=False)
    listed = {f"author.{mine.pk}": author.pk, f"author.{hers.pk}": lead.pk}
    page = Visitor(author, project).post("bulk", action="tag", new_tag="x", task=[mine.pk, hers.pk], **listed).text
    assert "Tagged 1 task." in page and "1 task was left" in page and hers.title not in page


def test_every_reason_for_leaving_a_task_is_given(author, reviewer, project):
    tasks = [submitted(author, project, key) for key in "abcde"]
    decide(reviewer, tasks[-1], "rejected", "No.")
    page = Visitor(author, project).post("bulk", action="submit", task=[task.pk for task in tasks]).text
    assert "submitted already" in page and "was rejected" in page


def test_an_assignment_from_an_old_list_does_not_overwrite_another_lead_s(author, reviewer, lead, project):
    task, pages = written(author, project), Visitor(lead, project)
    assert f'name="author.{task.pk}" value="{author.pk}"' in pages.get("tasks").text
    Visitor(member(project, "Leo Lead", "lead"), project).post(
        "bulk", action="assign", task=task.pk, person=reviewer.pk
    )
    page = pages.post("bulk", action="assign", task=task.pk, person=lead.pk, **{f"author.{task.pk}": author.pk}).text
    assert now(task).author == reviewer and "assigned to Ravi Reviewer since" in page


def test_assigning_twice_tells_the_person_once(author, lead, project):
    task = written(lead, project)
    for _ in range(2):
        Visitor(lead, project).post("bulk", action="assign", task=task.pk, person=author.pk)
    assert Api(author)("GET notifications")["count"] == 1


@pytest.mark.parametrize("needed", [1, 2])
def test_a_task_is_not_assigned_to_someone_whose_approval_it_holds(author, reviewer, lead, project, needed):
    require(project, approvals_needed=needed)
    task = submitted(author, project)
    decide(reviewer, task)
    page = Visitor(lead, project).post("bulk", action="assign", task=task.pk, person=reviewer.pk).text
    outcome = Api(lead)(f"POST {PROJECT}/tasks/bulk", action="assign", person=reviewer.pk, tasks=[task.pk])
    assert "Ravi Reviewer approved it" in page and not outcome["done"] and now(task).author == author


def test_going_back_to_an_approved_version_does_not_revive_its_new_author_s_approval(author, reviewer, lead, project):
    task = submitted(author, project)
    decide(reviewer, task)
    edit(author, task, plan="Find both.")
    Visitor(lead, project).post("bulk", action="assign", task=task.pk, person=reviewer.pk)
    assert now(task).author == reviewer and edit(author, task, plan="").state == "in_review"
    decide(lead, task)
    assert now(task).state == "approved"
