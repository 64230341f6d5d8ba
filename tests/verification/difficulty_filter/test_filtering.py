from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from authoring.models import Notification
from core.models import AuditEntry, Job
from goldsmith_runtime.errors import UserError
from programme.review.services import VALIDATE
from tests.model_server import by_part, fails, judges
from tests.verification.agents import right, sets
from tests.verification.trials.tasks import judged, task
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import sorting_of
from verification.models import Model, Trial
from verification.trials.services import set_budget

PLAN = "Find it, then raise its impact."


@pytest.fixture
def rule(project, lead, model_server):
    def rule(*scripts, k=2):
        servers = [model_server(script) for script in scripts]
        models = [server.add_model(f"model-{number}") for number, server in enumerate(servers)]
        filtering.set_rule(actor=lead, project=project, models=models, k=k, hard_below=20, easy_above=80)
        return servers

    return rule


@pytest.fixture
def submit(project, run_jobs):
    def submit(desk):
        assert desk.post("task-submit").status_code == 303
        run_jobs()
        return sorting_of(project, desk.spec)

    return submit


def needs_the_plan(otherwise):
    return lambda request: (right() if PLAN in request.messages[0]["content"] else otherwise)(request)


def test_with_no_rule_a_submission_calls_no_model(desk, submit):
    assert submit(desk) is None
    assert (desk.task.state, Trial.objects.count()) == ("in_review", 0)


def test_a_task_that_fails_validation_is_not_tried(desk_for, rule, submit):
    rule(right())
    assert submit(desk_for(task(verifiers=[]))) is None
    assert not Trial.objects.exists()


def test_a_task_that_always_passes_is_too_easy_in_the_list_and_the_review(desk, rule, submit, project):
    rule(right())
    assert submit(desk).sort == "too_easy"
    assert "Too easy" in desk.client.get(reverse("tasks", args=[project.slug])).text
    assert "2 of 2 valid trials passed" in desk.text("task-review")


def test_a_task_that_one_model_of_two_passes_is_in_range(desk, rule, submit):
    rule(right(), sets(impact="medium"))
    assert submit(desk).sort == "in_range"


def test_models_that_agree_elsewhere_send_the_task_back_with_the_evidence(desk, rule, submit, author):
    rule(sets(urgency="high"), sets(urgency="high"))
    sorting = submit(desk)
    assert (sorting.sort, len(sorting.evidence)) == ("suspect", 4)
    assert reverse("task-trial", args=[desk.pk, sorting.evidence[0]]) in desk.text("task-review")
    assert "may be broken" in Notification.objects.get(recipient=author).text


@pytest.mark.parametrize(
    ("second", "sort"), [(needs_the_plan(sets(priority="high")), "hard"), (sets(priority="high"), "suspect")]
)
def test_the_experts_plan_tells_hard_from_broken(desk_for, rule, submit, second, sort):
    rule(sets(urgency="high"), second, k=1)
    assert submit(desk_for(task(plan=PLAN))).sort == sort
    assert Trial.objects.filter(batch__plan="expert").count() == 2


def test_invalid_trials_give_no_sort_until_they_are_retried(desk, rule, submit, project, run_jobs):
    _, broken = rule(right(), lambda request: fails(401))
    sorting = submit(desk)
    assert sorting.sort == "unsorted"
    assert "model-1 has 0, and each model needs 2" in desk.text("task-trials")

    broken.script = right()
    desk.post("task-sort")
    run_jobs()
    assert (sorting_of(project, desk.spec).sort, Trial.objects.count()) == ("too_easy", 4)


def test_a_judge_that_is_down_does_not_make_a_task_suspect(desk_for, rule, submit, project, run_jobs):
    wrong, desk = sets(urgency="high"), desk_for(judged())

    def right_the_third_time(request):
        return (wrong if len(server.asked("agent")) <= 6 else right())(request)

    [server] = rule(by_part(agent=right_the_third_time, judge=lambda request: fails(401)), k=3)
    sorting = submit(desk)
    assert sorted(Trial.objects.values_list("outcome", "cause")) == [("fail", ""), ("fail", ""), ("invalid", "judge")]
    assert sorting.sort == "unsorted" and "no ruling on 1 trial" in sorting.reason
    assert not Notification.objects.filter(text__contains="may be broken").exists()

    server.script = judges()
    desk.post("task-sort")
    run_jobs()
    assert sorting_of(project, desk.spec).sort == "in_range"


def test_a_sort_follows_a_regrade_and_the_old_revision_keeps_its_own(desk, rule, submit, project, run_jobs):
    [server] = rule(sets(urgency="high"))
    sorting, submitted, asked = submit(desk), desk.spec, len(server.requests)
    desk.post("task-trial-accept", sorting.evidence[0])
    run_jobs()
    assert sorting_of(project, desk.spec).sort == "too_easy"
    assert sorting_of(project, submitted).sort == "suspect"
    assert submit(desk).sort == "too_easy"
    assert len(server.requests) == asked


def test_a_regrade_never_starts_trials_with_the_plan(desk_for, rule, submit, project, run_jobs):
    rule(right())
    desk = desk_for(task(plan=PLAN))
    submit(desk)
    never = {"kind": "calls", "name": "No lookups", "forbidden": ["find_incident_by_number"]}
    edited = desk_for(task(plan=PLAN, verifiers=[never]))
    run_jobs()
    assert (sorting_of(project, edited.spec).sort, Trial.objects.count()) == ("unsorted", 2)


def test_verifiers_edited_during_validation_grade_the_filters_trials(desk, desk_for, rule, project, run_jobs):
    rule(sets(urgency="high"))
    desk.post("task-submit")
    desk_for(task(verifiers=[{"kind": "calls", "name": "Updates", "required": ["update_incident"]}]))
    run_jobs()
    assert sorting_of(project, desk.spec).sort == "too_easy"


def test_a_changed_request_has_no_sort(desk, rule, submit, project):
    rule(right())
    submit(desk)
    desk.type(request="Something else.")
    assert sorting_of(project, desk.spec) is None
    assert "Too easy" not in desk.client.get(reverse("tasks", args=[project.slug])).text


def test_a_spent_budget_or_a_removed_model_does_not_hold_up_review(desk, rule, submit, project):
    rule(right())
    set_budget(actor=None, project=project, dollars=Decimal(0))
    assert "spent its budget" in submit(desk).reason
    assert desk.task.state == "in_review"
    Model.objects.update(is_offered=False)
    desk.post("task-sort")
    assert "has been removed" in sorting_of(project, desk.spec).reason


def test_only_a_lead_sets_a_rule_and_its_thresholds_must_be_in_order(project, lead, reviewer, model_server):
    rule = {"project": project, "models": [model_server(right()).add_model()], "k": 1, "easy_above": 50}
    with pytest.raises(PermissionDenied):
        filtering.set_rule(actor=reviewer, hard_below=10, **rule)
    with pytest.raises(UserError, match="thresholds"):
        filtering.set_rule(actor=lead, hard_below=60, **rule)


def test_a_validation_that_runs_again_after_a_crash_does_not_sort_again(desk_for, rule, submit, run_jobs):
    rule(sets(urgency="high"), sets(urgency="high"))
    submit(desk_for(task()))
    Job.objects.filter(kind=VALIDATE).update(state="queued")
    run_jobs()
    assert (AuditEntry.objects.filter(action="task.sorted").count(), Notification.objects.count()) == (1, 1)
