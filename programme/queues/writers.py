"""Who can be given work in a project."""

from django.db.models import Q, QuerySet

from authoring.selectors import is_id
from core.access import RIGHTS
from core.models import Project, User
from goldsmith_runtime.errors import UserError


def writers(project: Project) -> QuerySet[User]:
    members = project.memberships.filter(role__in=[role for role, rights in RIGHTS.items() if "write" in rights])
    return User.objects.filter(Q(pk__in=members.values("user")) | Q(is_admin=True), is_active=True)


def writer_with_id(project: Project, text: str) -> User:
    person = writers(project).filter(pk=int(text)).first() if is_id(text) else None
    if person is None:
        raise UserError("Choose someone who can write tasks in this project.")
    return person
