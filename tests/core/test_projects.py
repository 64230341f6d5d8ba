import pytest

from core.models import Project
from core.projects import create_project, project_named
from goldsmith_runtime.errors import UserError

pytestmark = pytest.mark.django_db


def test_the_default_project_is_made_once_on_demand():
    assert project_named(None) == project_named("default") == Project.objects.get()


def test_a_mistyped_project_is_refused_with_the_known_ones(project):
    with pytest.raises(UserError, match="Projects: helpdesk"):
        project_named("helpdsk")
    assert project_named("new-one", create=True).slug == "new-one"
    with pytest.raises(UserError, match="cannot name a project"):
        project_named("two words", create=True)


def test_every_name_gets_a_slug_of_its_own(admin):
    names = ["IT Support", "IT support!", "人事", "x" * 100]
    slugs = [create_project(actor=admin, name=name).slug for name in names]
    assert slugs == ["it-support", "it-support-2", "project", "x" * 50]
    assert {membership.role for membership in admin.memberships.all()} == {"lead"}


def test_only_an_admin_creates_a_project(client, lead, admin):
    client.force_login(lead)
    assert client.post("/projects/new", {"name": "HR"}).status_code == 403
    client.force_login(admin)
    assert client.post("/projects/new", {"name": "HR"}).url == "/p/hr/"


def test_home_is_the_only_project_or_else_the_list(client, author, outsider):
    client.force_login(author)
    assert client.get("/").url == "/p/helpdesk/home/"
    client.force_login(outsider)
    page = client.get("/", follow=True).text
    assert "You are not in a project yet" in page
    assert "Helpdesk" not in page


def test_a_lead_adds_changes_and_removes_a_member(client, project, lead, outsider):
    client.force_login(lead)
    assert (
        "Nobody has an account" in client.post("/p/helpdesk/members", {"email": "x@example.com", "role": "lead"}).text
    )
    client.post("/p/helpdesk/members", {"email": outsider.email, "role": "viewer"})
    member = f"/p/helpdesk/members/{outsider.pk}"
    client.post(member, {"role": "author"})
    assert client.post(member, {"role": "emperor"}).status_code == 422
    assert outsider.memberships.get().role == "author"
    client.post(member, {"remove": ""})
    assert not outsider.memberships.exists()
    actions = [entry.action for entry in project.audit_entries.all()]
    assert actions == ["member.role_set", "member.role_set", "member.removed"]


def test_a_lead_cannot_lock_themselves_out(client, lead):
    client.force_login(lead)
    assert client.post(f"/p/helpdesk/members/{lead.pk}", {"remove": ""}).status_code == 422
    assert lead.memberships.get().role == "lead"


@pytest.mark.parametrize(("who", "reading", "changing"), [("reviewer", 200, 403), ("outsider", 404, 404)])
def test_others_cannot_change_the_members(request, client, author, who, reading, changing):
    client.force_login(request.getfixturevalue(who))
    assert client.get("/p/helpdesk/members").status_code == reading
    assert client.post("/p/helpdesk/members", {"email": author.email, "role": "lead"}).status_code == changing
    assert client.post(f"/p/helpdesk/members/{author.pk}", {"role": "lead"}).status_code == changing
    assert client.post(f"/p/helpdesk/members/{author.pk}", {"remove": ""}).status_code == changing
    assert author.memberships.get().role == "author"
