import pytest
from django.urls import reverse

from authoring import judging
from core.models import Job
from goldsmith_runtime.episode import Episode
from tests.authoring.data.helpers import DataDesk, data_desk
from tests.authoring.desk import words_of
from worlds.services import find_seed

ASSIGN = [("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})]


@pytest.fixture
def checked(run_jobs):
    def check(desk):
        assert "Waiting for a worker" in desk.send("task-seed-check").text
        run_jobs()
        return Job.objects.latest("pk")

    return check


@pytest.fixture
def new_version(checked):
    return lambda desk: desk.saves("task-seed-share", check=checked(desk).pk)


def test_tenants_narrow_the_rows_and_none_means_all(desk):
    desk.saves("task-seed", seed="harbourline", tenant=["ORG_001"])
    assert {row["org_id"] for row in desk.rows("incident").values()} == {"ORG_001"}
    desk.saves("task-seed", seed="harbourline")
    assert desk.spec.worlds[0].tenants is None


def test_a_task_whose_seed_is_missing_can_take_another(author, project):
    desk = data_desk(author, project, seed="lost")
    assert "Kestrel Ferries" in desk.text("task-seed")
    desk.saves("task-seed", seed="harbourline")
    assert len(desk.keys(table="incident")) == 42


def test_changes_become_a_new_seed_with_every_tenant(author, project):
    desk = data_desk(author, project, tenants=["ORG_001"])
    desk.add("incident", short_description="Jam", caller_id="USER_019")
    before = desk.rows("incident")
    assert "already has a seed" in desk.refusal("task-seed-share", name="harbourline")
    desk.saves("task-seed-share", name="year-end")
    assert (desk.spec.worlds[0].seed, desk.changes, desk.rows("incident")) == ("year-end", {}, before)
    assert find_seed(project, "itsm", "year-end").row_counts["incident"] == 43


def test_no_seed_is_saved_from_an_old_page_or_from_broken_changes(desk, author, project):
    desk.set("incident", "INC_001", "impact", "high")
    assert desk.send("task-seed-share", name="x", version=1).status_code == 409
    broken = data_desk(author, project, id="broken", changes={"users": {"USER_003": {"delete": True}}})
    assert "Mend the task’s changes" in broken.refusal("task-seed-share", name="x")
    assert find_seed(project, "itsm", "x") is None


def test_the_tasks_that_would_break_are_shown_first_and_stay_where_they_are(desk, author, project, checked):
    needs_it = data_desk(author, project, id="needs-it", gold=ASSIGN)
    data_desk(author, project, id="elsewhere", gold=[("update_incident", {"incident_id": "INC_038", "impact": "high"})])
    desk.saves("task-data-delete", {"table": "incident", "row": "INC_026"})
    job = checked(desk)
    shown = words_of(desk.client.get(reverse("seed-check-progress", args=[project.slug, job.pk])).text)
    assert "1 task would break on moving to it. needs-it" in shown and "without harm elsewhere" in shown
    assert find_seed(project, "itsm", "harbourline").number == 1

    desk.saves("task-seed-share", check=job.pk)
    assert "INC_026" in needs_it.rows("incident")
    assert "now at version 2" in needs_it.text("task-data")
    assert "would need mending" in needs_it.text("task-seed-move")
    needs_it.saves("task-seed-move", number=2)
    assert "INC_026" not in needs_it.rows("incident")


def test_a_check_of_other_changes_does_not_count(desk, checked):
    desk.set("incident", "INC_001", "impact", "high")
    job = checked(desk)
    desk.set("incident", "INC_001", "impact", "medium")
    assert "Check them again" in desk.refusal("task-seed-share", check=job.pk)


def test_a_version_is_never_saved_over_someone_elses(desk, author, project, checked, new_version):
    other = data_desk(author, project, id="other")
    other.set("incident", "INC_004", "impact", "high")
    job = checked(other)
    desk.set("incident", "INC_001", "impact", "high")
    new_version(desk)
    assert "Move this task to version 2" in other.refusal("task-seed-share", check=job.pk)


def test_moving_renumbers_rows_whose_ids_were_taken_and_drops_what_the_seed_has(desk, author, project, new_version):
    gold = [("find_incident_by_number", {"number": "INC-000043"})]
    gold.append(("update_incident", {"incident_id": "INC_043", "impact": "high"}))
    other = data_desk(author, project, id="other", gold=gold)
    other.add("incident", short_description="Mine", caller_id="USER_019")
    other.set("incident", "INC_001", "parent_incident", "INC_043")
    for one in (desk, other):
        one.set("users", "USER_001", "first_name", "Inga")
    desk.add("incident", short_description="Theirs", caller_id="USER_019")
    new_version(desk)

    assert "nothing breaks" in other.text("task-seed-move")
    other.saves("task-seed-move", number=2)
    assert list(other.changes) == ["incident"]
    assert other.rows("incident")["INC_001"]["parent_incident"] == "INC_044"
    [written] = Episode.of_gold(judging.case_of(project, other.spec)).state().changes["itsm"]
    assert (written.after["short_description"], other.spec.gold[0].arguments) == ("Mine", {"number": "INC-000044"})


def test_a_gold_that_would_do_less_counts_as_broken(desk, author, project, checked):
    gold = [("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003", "channel": "walk-in"})]
    data_desk(author, project, id="other", gold=gold)
    desk.set("incident", "INC_026", "assigned_to", "USER_003")
    [broken] = checked(desk).result["broken"]
    assert "other rows or columns" in broken["breaks"][0]


def test_the_seeds_pages_show_versions_and_who_is_behind(desk, author, project, new_version, run_jobs):
    data_desk(author, project, id="behind")
    desk.add("incident", short_description="Jam", caller_id="USER_019")
    new_version(desk)
    seed = [project.slug, find_seed(project, "itsm", "harbourline").seed_id]
    assert "1 on an older version" in desk.client.get(reverse("seeds", args=[project.slug])).text
    assert "(1 incident more), saved by Ada Author" in words_of(desk.client.get(reverse("seed", args=seed)).text)
    desk.client.post(reverse("seed-check", args=seed))
    run_jobs()
    assert [one["title"] for one in Job.objects.latest("pk").result["sound"]] == ["behind"]


def test_the_seeds_pages_check_who_is_asking(desk, project, viewer, outsider, checked):
    job = checked(desk)
    seed = [project.slug, job.payload["seed"]]
    pages = [reverse("seeds", args=[project.slug]), reverse("seed", args=seed)]
    progress = reverse("seed-check-progress", args=[project.slug, job.pk])
    for person, reading, checking in [(viewer, 200, 403), (outsider, 404, 404)]:
        client = DataDesk(person, desk.task).client
        assert {client.get(page).status_code for page in pages} == {reading}
        assert client.post(reverse("seed-check", args=seed)).status_code == checking
        assert client.get(progress).status_code == 404  # it is for whoever asked
