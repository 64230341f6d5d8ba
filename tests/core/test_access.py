import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from core.access import allows, current_user, get_project, require, visible_projects

ALL_RIGHTS = ["view", "write", "review", "manage"]


@pytest.mark.parametrize(
    ("who", "rights"),
    [
        ("outsider", []),
        ("viewer", ["view"]),
        ("author", ["view", "write"]),
        ("reviewer", ["view", "write", "review"]),
        ("lead", ALL_RIGHTS),
        ("admin", ALL_RIGHTS),
    ],
)
def test_each_role_has_its_rights(request, project, who, rights):
    user = request.getfixturevalue(who)
    assert [right for right in ALL_RIGHTS if allows(user, project, right)] == rights


def test_the_command_line_may_do_everything(project):
    assert all(allows(None, project, right) for right in ALL_RIGHTS)


def test_a_member_is_told_why_they_may_not(project, author):
    with pytest.raises(PermissionDenied, match="Only a reviewer"):
        require(author, project, "review")


def test_an_outsider_does_not_learn_that_a_project_exists(project, outsider):
    assert not visible_projects(outsider)
    with pytest.raises(Http404):
        get_project(outsider, project.slug)
    with pytest.raises(Http404):
        require(outsider, project, "write")


@pytest.mark.parametrize(("method", "queries"), [("get", 1), ("post", 2)])
def test_only_a_request_that_reads_keeps_its_rights(rf, author, project, django_assert_num_queries, method, queries):
    request = getattr(rf, method)("/")
    request.user = author
    with django_assert_num_queries(queries):
        assert allows(current_user(request), project, "write")
        assert not allows(current_user(request), project, "manage")
