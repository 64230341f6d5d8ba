from contextlib import suppress

import pytest
from django.db import transaction

from core.models import Project
from worlds.caching import cached_once_found


@pytest.mark.django_db(transaction=True)
def test_only_what_was_found_and_committed_is_kept_for_good(django_assert_num_queries):
    project = Project.objects.create(slug="here")
    find = cached_once_found(lambda project, slug: Project.objects.filter(slug=slug).first())
    with suppress(ZeroDivisionError), transaction.atomic():
        Project.objects.create(slug="other")
        assert find(project, "other")
        raise ZeroDivisionError
    assert find(project, "other") is None
    other = Project.objects.create(slug="other")
    with django_assert_num_queries(1):
        assert find(project, "other") == find(project, "other") == other
