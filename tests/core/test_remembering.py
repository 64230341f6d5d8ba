from contextlib import suppress

import pytest
from django.db import transaction

from core import remembering
from core.access import allows
from core.models import Membership, Project


def test_a_request_asks_for_rights_once_until_it_changes_something(author, project, django_assert_num_queries):
    def view(request):
        with django_assert_num_queries(1):
            assert allows(author, project, "write") and not allows(author, project, "manage")
        Membership.objects.update(role="viewer")
        assert not allows(author, project, "write")

    remembering.middleware(view)(None)
    with django_assert_num_queries(2):
        assert allows(author, project, "view") and allows(author, project, "view")


@pytest.mark.django_db(transaction=True)
def test_only_what_was_found_and_committed_is_kept_for_good(django_assert_num_queries):
    project = Project.objects.create(slug="here")
    find = remembering.for_good(lambda project, slug: Project.objects.filter(slug=slug).first())
    with suppress(ZeroDivisionError), transaction.atomic():
        Project.objects.create(slug="other")
        assert find(project, "other")
        raise ZeroDivisionError
    assert find(project, "other") is None
    other = Project.objects.create(slug="other")
    with django_assert_num_queries(1):
        assert find(project, "other") == find(project, "other") == other
