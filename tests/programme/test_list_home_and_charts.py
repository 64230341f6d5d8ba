from datetime import timedelta

import pytest
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from authoring.models import Review, Submission, Task
from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec
from programme.targets.services import add_target
from programme.task_list import cached_counts
from tests.programme.crowd import add_copies
from tests.programme.programme import CALLS, Visitor, decide, edit, member, now, require, submit, submitted, written
from worlds.services import find_seed


def figures(chart):
    return {point.label: list(point.values) for point in chart.points}


def test_the_list_filters_and_follows_edits(author, lead, project):
    a = written(author, project, "a", tags=["vpn"], tier="single", title="Reset the VPN token")
    submitted(lead, project, "b", tags=["vpn", "print"])
    pages = Visitor(author, project)
    assert pages.listed(tag="vpn") == pages.listed(world="itsm") == ["a", "b"]
    assert pages.listed(tier="single") == pages.listed(author=author.pk) == pages.listed(q="token reset") == ["a"]
    assert pages.listed(tag="vpn", state="in_review") == ["b"]
    assert pages.listed(author="9" * 30) == pages.listed(state="nonsense") == pages.listed(q="%\0") == []
    edit(author, a, tags=["print"], gold=CALLS[:1])
    assert pages.listed(tag="vpn") == pages.listed(tool="update_incident") == ["b"]


def test_a_saved_filter_is_its_owner_s(author, lead, project):
    written(author, project, tags=["vpn"])
    pages = Visitor(author, project)
    assert (
        'href="?state=draft&amp;tag=vpn">Mine<'
        in pages.post("saved-filters", name="Mine", tag="vpn", state="draft").text
    )
    assert ">Mine<" not in Visitor(lead, project).get("tasks").text
    assert ">Mine<" not in pages.post("saved-filters", remove="Mine").text


def test_tagging_many_leaves_approvals_standing_and_says_so(author, reviewer, project):
    draft, approved = written(author, project, "a"), submitted(author, project, "b")
    decide(reviewer, approved)
    page = Visitor(author, project).post("bulk", action="tag", new_tag="vpn", task=[draft.pk, approved.pk]).text
    assert (now(draft).spec.tags, now(approved).state) == (["vpn"], "approved")
    assert "Tagged 1 task." in page and "1 task was left as it was" in page


def test_a_bulk_action_takes_the_ticked_tasks_or_all_that_match(author, viewer, project):
    a, b, c = (written(author, project, key, tags=tags) for key, tags in (("a", ["x"]), ("b", ["x"]), ("c", [])))
    pages = Visitor(author, project)
    assert pages.post("bulk", action="submit").status_code == 422
    assert Visitor(viewer, project).post("bulk", action="submit", task=a.pk).status_code == 403
    pages.post("bulk", action="submit", task=a.pk, all="on", tag="x")
    assert [now(task).state for task in (a, b, c)] == ["validating", "validating", "draft"]
    assert pages.post("bulk", action="export", task=[a.pk, c.pk]).context["drafts"] == 2
    assert 'name="tag" value="x"' in pages.post("bulk", action="export", all="on", tag="x").text
    pages.post("bulk", action="archive", task=[a.pk, c.pk])
    pages.post("bulk", action="restore", task=c.pk, state="archived")
    assert pages.listed() == ["b", "c"]


def test_a_task_of_another_project_cannot_be_ticked(admin, project):
    elsewhere = written(admin, Project.objects.create(slug="other", name="Other"))
    assert Visitor(admin, project).post("bulk", action="archive", task=elsewhere.pk).status_code == 404


def test_home_shows_what_came_back_until_it_is_submitted_again(author, reviewer, project):
    task = submitted(author, project)
    assert "1 task is waiting for review" in Visitor(reviewer, project).get("project-home").text
    assert "Nothing is waiting for you" in Visitor(author, project).get("project-home").text
    decide(reviewer, task, "changes_requested", "Add a plan.")
    edit(author, task, plan="Begun")
    home = Visitor(author, project).get("project-home").text
    assert "Came back to you" in home and "Add a plan." in home and "Your drafts" not in home
    submit(author, task)
    assert "Came back to you" not in Visitor(author, project).get("project-home").text


def test_the_charts_count_what_happened(author, reviewer, project):
    bea = member(project, "Bea Author", "author")
    written(author, project, "draft", gold=CALLS[:1], policy_sections=["Made up"])
    twice = submitted(author, project, "twice")
    decide(reviewer, twice, "changes_requested", "Add a plan.")
    decide(reviewer, submit(author, edit(author, twice, plan="A plan")))
    decide(reviewer, submitted(bea, project, "rejected"), "rejected", "No.")
    submitted(bea, project, "waiting")
    Submission.objects.update(submitted_at=timezone.now() - timedelta(hours=6))
    Submission.objects.update(validated_at=timezone.now() - timedelta(hours=5))
    Review.objects.filter(decision="rejected").update(decided_at=timezone.now() + timedelta(days=70))

    charts = Visitor(author, project).get("charts").context
    assert list(figures(charts["funnel"]).values()) == [[4], [3], [3], [2], [1]]
    assert charts["throughput"].points[-1].values == [1, 1, 0]
    assert figures(charts["rework"]) == {"Bea Author": [0, 100], "Ada Author": [50, 0]}
    assert {point.label: point.text for point in charts["time"].points} == {"Validating": "60 min", "In review": "5 h"}
    assert figures(charts["spreads"][0]) == {"0": [0], "1": [1], "2": [0], "3": [3]}
    tools, sections = map(figures, charts["coverage"])
    assert (tools["Find incident by number"], tools["Update incident"], tools["List users"]) == ([4], [3], [0])
    assert sections.pop("Made up") == [1] and set(map(tuple, sections.values())) == {(0,)}


@pytest.mark.parametrize("role", ["author", "lead"])
def test_list_pages_make_the_same_queries_for_1000_tasks_as_for_10(
    request, author, reviewer, project, role, monkeypatch
):
    original = written(author, project, tags=["vpn"])
    add_target(actor=None, project=project, count=100, tag="vpn", people=[author])
    pages, seed = Visitor(request.getfixturevalue(role), project), find_seed(project, "itsm", "harbourline").seed
    routes = [("tasks",), ("project-home",), ("charts",), ("targets",), ("seeds",), ("seed", seed.pk), ("export",)]

    def queries(route):
        pages.get(*route)  # The first visit stores the bundled seeds.
        with CaptureQueriesContext(connection) as made:
            assert pages.get(*route).status_code == 200
        return len(made)

    add_copies(original, 9, [author], reviewer)
    monkeypatch.setattr(TaskSpec, "model_validate", lambda data: pytest.fail("A list page parsed a task."))
    few = list(map(queries, routes))
    add_copies(original, 990, [author, *(member(project, f"A{n} Author", "author") for n in range(20))], reviewer)
    assert Task.objects.count() == 1000 and list(map(queries, routes)) == few


@pytest.mark.parametrize("typed", ["STRASSE", "straße", "éMILE hand", "100%"])
def test_search_ignores_case_in_any_alphabet(project, author, typed):
    written(author, project, request="Send Émile to Hauptstraße, 100% sure.")
    written(author, project, "other", request="Send 100 more.")
    assert Visitor(author, project).listed(q=typed) == ["handover"]


def test_a_large_project_s_counts_are_kept_but_never_shown_to_someone_who_sees_less(project, author, lead, monkeypatch):
    monkeypatch.setattr(cached_counts, "LARGE", 1)
    monkeypatch.setattr(cached_counts, "cache", LocMemCache("recent", {}))
    require(project, authors_see_all=False)
    written(author, project, tags=["mine"])
    pages = Visitor(lead, project)
    assert "hush" not in pages.get("charts").text
    written(lead, project, "second", tags=["hush"])
    assert "hush" in pages.get("charts").text
    written(lead, project, "third", tags=["late"])
    kept = pages.get("charts").text
    assert "2 · 100%" in kept and ">late<" not in kept
    own = Visitor(author, project).get("charts").text
    assert "1 · 100%" in own and "hush" not in own
    cached_counts.cache.clear()
    assert "3 · 100%" in pages.get("charts").text
