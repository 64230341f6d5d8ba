"""Testing the project's judge on a task."""

import pytest

from tests.access.test_api import Api
from tests.model_server import fails, judges
from tests.verification.trials.tasks import task
from verification.judge import testing
from verification.trials.examiners import name_examiners


@pytest.fixture
def desk(desk_for):
    return desk_for(task(verifiers=[{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}]))


@pytest.fixture
def name_judge(project, lead, model_server):
    def name_judge(name, script):
        server = model_server(script)
        name_examiners(actor=lead, project=project, judge=server.add_model(name), simulator=None)
        return server

    return name_judge


def test_with_no_judge_the_page_says_what_is_missing(desk, model_server):
    model_server(judges()).add_model()
    page = desk.text("task-trials")
    assert "This project names none" in page and "Test the judge" not in page
    assert "has no judge" in desk.refusal("task-judge-test-start")


def test_a_result_shows_each_mistake_and_belongs_to_its_task_judge_and_rules(
    project, desk, lead, name_judge, run_jobs, monkeypatch
):
    name_judge("lenient", judges(True, "Looks <b>fine</b>."))
    assert [desk.post("task-judge-test-start").status_code for _ in range(2)] == [200, 200]
    assert project.jobs.filter(kind=testing.TEST_JUDGE).count() == 1
    run_jobs()
    result, page = Api(lead)(f"GET tasks/{desk.pk}/judge-test")["result"], desk.text("task-trials")
    wrong = sum(count["runs"] for count in result["counts"] if not count["should_pass"])
    assert 0 < wrong == len(result["misjudged"]) == page.count("Passed a wrong run")
    assert f"It caught 0 of {wrong} wrong runs" in page
    assert "Looks &lt;b&gt;fine&lt;/b&gt;." in page and "Test the judge" not in page

    def stands(spec):
        return testing.standing_of(project, spec).result is not None

    assert stands(desk.spec.model_copy(update={"title": "Another"}))
    assert not stands(desk.spec.model_copy(update={"reply": "Another."}))
    with monkeypatch.context() as patch:
        patch.setattr(testing, "grader_version", lambda: "later")
        assert not stands(desk.spec)
    name_judge("other", judges())
    assert not stands(desk.spec)


def test_a_judge_that_fails_is_not_marked_down_and_can_be_tested_again(desk, name_judge, run_jobs):
    server = name_judge("down", lambda request: fails(401))
    desk.post("task-judge-test-start")
    run_jobs()
    page = desk.text("task-judge-test")
    assert "refused the key" in page and "Test the judge again" in page and "a wrong run" not in page
    server.script = judges(False)
    desk.post("task-judge-test-start")
    run_jobs()
    assert "no ruling" not in desk.text("task-judge-test")
