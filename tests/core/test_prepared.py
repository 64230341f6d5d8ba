from datetime import timedelta

from django.utils import timezone

from core.models import Membership, Project, User
from core.prepared import prepared


@prepared
def members(project, role, *, newest_first=False):
    found = Membership.objects.filter(project=project, role=role).select_related("user")
    return found.order_by("-pk" if newest_first else "pk")


def test_each_use_has_its_own_values(project, author, lead, django_assert_num_queries):
    other = Project.objects.create(name="Other", slug="other")
    with django_assert_num_queries(3):
        assert [one.user for one in members.all(project, "author")] == [author]
        assert members.first(project.pk, "lead").user == lead
        assert members.first(other, "lead") is None


def test_keywords_change_the_shape_of_the_query(project, author, outsider):
    Membership.objects.create(project=project, user=outsider, role="author")
    assert members.first(project, "author").user == author
    assert members.first(project, "author", newest_first=True).user == outsider


def test_answers_are_not_kept(project, outsider):
    assert (members.exists(project, "author"), members.count(project, "author")) == (False, 0)
    Membership.objects.create(project=project, user=outsider, role="author")
    assert (members.exists(project, "author"), members.count(project, "author")) == (True, 1)


def test_the_query_is_built_once_and_text_stays_text(author):
    built = []

    @prepared
    def named(name):
        built.append(name)
        return User.objects.filter(name=name)

    assert named.all(author.name) == [author]
    assert named.all("%s' OR '1'='1") == []
    assert len(built) == 1


def test_times_compare_as_they_do_in_a_plain_query(author):
    now = timezone.now()
    User.objects.update(last_login=now)
    seen_after = prepared(lambda moment: User.objects.filter(last_login__gt=moment))
    assert seen_after.all(now - timedelta(microseconds=1)) == [author]
    assert seen_after.all(now) == []


def test_a_condition_that_nothing_meets_gives_no_rows(author):
    among = prepared(lambda name, *, ids: User.objects.filter(name=name, pk__in=ids))
    assert (among.all(author.name, ids=()), among.count(author.name, ids=())) == ([], 0)
    assert among.all(author.name, ids=(author.pk,)) == [author]
