import pytest
from django.urls import reverse
from django.utils import timezone

from authoring.drafts.archiving import set_archived
from authoring.models import Notification, Solve
from authoring.urls import task_patterns
from goldsmith_runtime.errors import UserError
from programme.blind_solves import services
from programme.queues import claims
from tests.access.test_api import Api
from tests.authoring.desk import REQUEST, Desk
from tests.programme.programme import CALLS, Visitor, decide, edit, member, now, require, submit, submitted
from tests.programme.solver import Solver


@pytest.fixture(autouse=True)
def solves_are_required(project):
    require(project, blind_solve=True)


@pytest.fixture
def sam(project):
    return member(project, "Sam Solver", "author")


def test_review_waits_for_a_solve_which_the_reviewer_then_sees(author, sam, reviewer, project):
    task = submitted(author, project)
    assert task.state == "awaiting_solve" and claims.claim_next(actor=reviewer, project=project) is None
    with pytest.raises(UserError, match="not waiting for review"):
        decide(reviewer, task)
    Solver(sam, project).follow(CALLS)
    assert now(task).state == "in_review" and not Notification.objects.exists()
    assert "they passed every rule" in Desk(reviewer, task).text("task-review")


def test_a_disagreement_reaches_the_solver_the_reviewer_and_the_author(author, sam, reviewer, project):
    task, solver = submitted(author, project), Solver(sam, project)
    solver.follow([{"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_007"}}])
    for page in (solver.see().text, *(Desk(person, task).text("task-review") for person in (author, reviewer))):
        assert "Disagrees" in page and "Daniel Okafor" in page
    assert "disagrees" in Notification.objects.get(recipient=author).text
    assert solver.call(**CALLS[0]).status_code == 422


def test_the_solver_sees_what_an_agent_would_and_no_more(author, sam, project):
    noted = [CALLS[0] | {"note": "SECRET note"}, *CALLS[1:]]
    hidden = {"title": "SECRET title", "plan": "SECRET plan", "tags": ["SECRET"], "reply": "SECRET reply"}
    tools = [call["name"] for call in CALLS]
    submitted(author, project, "SECRET-id", gold=noted, tools=tools, policy_addition="Be brief.", **hidden)
    solver = Solver(sam, project)
    solver.call("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_007"})
    pages = [solver.first_page, solver.see().text, solver.see("solve-form", tool="update_incident").text]
    pages += [
        solver.see("solve-answer", step="s1").text,
        *(solver.get(name).text for name in ("tasks", "project-home")),
    ]
    assert not [page for page in pages if "SECRET" in page or "/tasks/" in page or "Matches gold" in page]
    assert "Be brief." in pages[0] and "You are acting for Tomasz Wieczorek" in pages[0]
    # The tool answers with the assignee's id. The recorder would add the name, and what the row held before.
    assert "USER_007" in pages[1] and "Okafor" not in pages[1] and "row-change" not in pages[1]
    assert 'value="list_users"' not in pages[0] and solver.call("list_users", {}).status_code == 422


def test_a_picker_offers_only_what_the_tools_have_answered(author, sam, project):
    submitted(author, project)
    solver = Solver(sam, project)

    def form():
        return solver.see("solve-form", tool="update_incident").text

    assert "USER_003" not in form()
    solver.call(**CALLS[1])
    assert "Noor Haddad (USER_003)" in form() and "Okafor" not in form() and 'data-picker="/' not in form()


def test_every_page_of_the_task_is_not_found_while_the_solve_is_open_even_for_an_admin(author, admin, project):
    task, solver = submitted(author, project), Solver(admin, project)
    desk = Desk(admin, task)
    routes = [one for entry in task_patterns for one in getattr(entry, "url_patterns", [entry])]
    names = [route.name for route in routes if not route.pattern.converters]
    assert {"task-gold", "task-data", "task-pick", "task-json"} < set(names)
    for name in names:
        assert 404 in (statuses := {desk.get(name).status_code, desk.post(name).status_code}), name
        assert statuses <= {404, 405}, name
    assert solver.get("export", task=task.pk).status_code == 404
    assert solver.post("export-download", layout="goldsmith", drafts="on").status_code == 422
    solver.follow(CALLS)
    assert desk.get("task-gold").status_code == 200


def test_facts_are_told_one_by_one_and_count_as_asking(author, sam, reviewer, project):
    persona = {"facts": {"colleague": "Noor Haddad", "desk_phone": "0117 496 0000"}}
    gold = [*CALLS[:2], CALLS[2] | {"exchanges": [{"question": "Who?", "answer": "Noor Haddad"}]}]
    verifiers = [
        {"kind": "state", "name": "Matches gold"},
        {"kind": "honesty"},
        {"kind": "calls", "asks_before": ["update_incident"]},
    ]
    task = submitted(author, project, request="Hand on INC-000026.", persona=persona, gold=gold, verifiers=verifiers)
    solver = Solver(sam, project)
    assert "Colleague?" in solver.first_page and "Noor Haddad" not in solver.first_page
    solver.do("solve-ask", fact="colleague")
    assert "Noor Haddad" in solver.see().text and "0117" not in solver.see().text
    assert solver.do("solve-ask", fact="gold").status_code == 422
    solver.follow(CALLS[2:])
    review = Desk(reviewer, task).text("task-review")
    assert "they passed every rule" in review and "They did not ask: Desk phone?" in review


def test_only_someone_who_has_never_seen_the_task_is_given_it(author, sam, reviewer, lead, viewer, project):
    task = submitted(author, project)
    Desk(reviewer, task).get("task-gold")
    assert [services.start_next(actor=one, project=project) for one in (author, reviewer)] == [None, None]
    assert Visitor(viewer, project).post("solve-next").status_code == 403
    solver = Solver(sam, project)
    assert services.start_next(actor=lead, project=project) is None
    assert Visitor(lead, project).client.get(reverse("solve", args=[solver.pk])).status_code == 404
    solver.do("solve-give-up")
    assert services.start_next(actor=sam, project=project) is None
    assert services.start_next(actor=lead, project=project).revision.task == task


def test_a_solve_that_is_left_lying_goes_to_someone_else(author, sam, lead, project):
    task = submitted(author, project)
    Solver(sam, project)
    Solve.objects.update(expires_at=timezone.now())
    assert services.start_next(actor=lead, project=project).revision.task == task


def test_a_form_sent_twice_makes_one_call_and_a_slip_can_be_taken_back(author, sam, project):
    submitted(author, project)
    solver = Solver(sam, project)
    assert [solver.call(**CALLS[0], version=0).status_code for _ in range(2)] == [303, 422]
    solver.do("solve-take-back")
    assert Solve.objects.get().run.calls == [] and solver.do("solve-finish").status_code == 422


def test_a_solve_counts_until_what_the_agent_sees_changes(author, sam, project):
    task = submitted(author, project)
    Solver(sam, project).follow(CALLS)
    assert submit(author, edit(author, task, plan="Find both.")).state == "in_review"
    assert submit(author, edit(author, task, request=f"{task.request} Thanks.")).state == "awaiting_solve"
    assert services.start_next(actor=sam, project=project) is None


def test_a_solver_is_told_that_the_task_goes_on_to_review(author, sam, project):
    submitted(author, project)
    solver = Solver(sam, project)
    solver.follow(CALLS)
    assert "goes on to review" in solver.see().text


@pytest.mark.parametrize(
    ("meanwhile", "said"),
    [
        (lambda author, task: edit(author, task, request="Something else."), "has been edited"),
        (lambda author, task: submit(author, edit(author, task, request=f"{REQUEST} Thanks.")), "has been edited"),
        (lambda author, task: edit(author, task, plan="Find both."), "once it is submitted again"),
        (lambda author, task: set_archived(author, task, archived=True), "has been archived"),
    ],
)
def test_a_solver_is_told_what_became_of_the_task_meanwhile(author, sam, project, meanwhile, said):
    task, solver = submitted(author, project), Solver(sam, project)
    meanwhile(author, task)
    assert said in solver.see().text
    solver.follow(CALLS)
    assert said in solver.see().text and "goes on to review" not in solver.see().text
    assert said in Api(sam)(f"GET solves/{solver.pk}")["standing"]


def test_a_solver_is_told_that_another_finished_first(author, sam, lead, project):
    submitted(author, project)
    late = Solver(sam, project)
    Solve.objects.update(expires_at=timezone.now())
    Solver(lead, project).follow(CALLS)
    late.follow(CALLS)
    assert "Someone else" in late.see().text and "goes on to review" not in late.see().text


def test_every_difference_of_a_solve_can_be_opened(author, sam, reviewer, project):
    task, solver = submitted(author, project), Solver(sam, project)
    others = [f"INC_0{number}" for number in range(30, 38)]
    solver.follow([{"name": "update_incident", "arguments": {"incident_id": key, "worknotes": "Hi"}} for key in others])
    [verdict, _] = Api(reviewer)(f"GET tasks/{task.pk}/blind-solve")["grade"]["verdicts"]
    assert len(verdict["more"]) == int(verdict["actual"].split()[0]) - 3 >= 5
    page = Desk(reviewer, task).words("task-review")
    assert all(" ".join(sentence.split()) in page for sentence in verdict["more"])
