"""Making projects and giving people roles in them."""

from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from core import audit
from core.access import Actor, outranks, require, require_admin, role_of
from core.models import Membership, Project, Role, User
from core.signals import rights_changed
from core.versions import Values
from goldsmith_runtime.errors import UserError

DEFAULT_SLUG = "default"
MAX_SLUG = 60


def project_named(slug: str | None, *, create: bool = False) -> Project:
    """Find the project that --project names. The default one is made on demand, and others only with `create`."""
    slug = slug or DEFAULT_SLUG
    if slug != slugify(slug) or len(slug) > MAX_SLUG:
        raise UserError(f"{slug!r} cannot name a project. Use the short name in its address, such as 'it-support'.")
    if project := Project.objects.filter(slug=slug).first():
        return project
    if slug != DEFAULT_SLUG and not create:
        known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
        raise UserError(f"There is no project {slug!r}. Projects: {known}.")
    with transaction.atomic():
        project, created = Project.objects.get_or_create(slug=slug, defaults={"name": slug.capitalize()})
        if created:
            audit.record(actor=None, project=project, action="project.created", subject=slug)
    return project


@transaction.atomic
def create_project(*, actor: Actor, name: str) -> Project:
    """Make a project with the actor as its lead. A slug that is taken gets a number."""
    require_admin(actor)
    stem = slugify(name)[: MAX_SLUG - 10].strip("-_") or "project"  # Leaves room for the number.
    for number in count(1):
        slug = stem if number == 1 else f"{stem}-{number}"
        project, created = Project.objects.get_or_create(slug=slug, defaults={"name": name})
        if created:
            break
    audit.record(actor=actor, project=project, action="project.created", subject=project.slug)
    if actor is not None:
        set_role(actor=actor, project=project, user=actor, role=Role.LEAD)
    return project


@transaction.atomic
def set_role(*, actor: Actor, project: Project, user: User, role: str) -> None:
    require(actor, project, "manage")
    if role not in Role.values:
        raise UserError(f"Choose one of these roles: {', '.join(Role.values)}.")
    if role != Role.LEAD:
        _refuse_to_lock_out(actor, user)
    if outranks(role_of(user, project), role):
        _close_invitations(project, user)
    Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
    audit.record(actor=actor, project=project, action="member.role_set", subject=user.email, role=role)
    rights_changed.send(User, actor=actor, user=user, project=project)


@transaction.atomic
def add_member(*, actor: Actor, project: Project, user: User, role: str) -> None:
    """Add a member, but refuse to change the role of one whom someone else may have added a moment ago."""
    require(actor, project, "manage")
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    if (held := role_of(user, project)) not in (None, role):
        raise UserError(f"{user.name} is a member already, with the role of {held}. Change it in the list.")
    set_role(actor=actor, project=project, user=user, role=role)


@transaction.atomic
def remove_member(*, actor: Actor, project: Project, user: User) -> None:
    require(actor, project, "manage")
    _refuse_to_lock_out(actor, user)
    removed, _ = Membership.objects.filter(project=project, user=user).delete()
    if removed:
        _close_invitations(project, user)
        audit.record(actor=actor, project=project, action="member.removed", subject=user.email)
        rights_changed.send(User, actor=actor, user=user, project=project)


def role_values(user: User, role: str | None) -> Values:
    return {f"{user.name}’s role": role or "none, as they are not a member"}


def _close_invitations(project: Project, user: User) -> None:
    for invitation in project.invitations.filter(expires_at__gt=timezone.now(), places_left__gt=0):
        invitation.closed_to.add(user)


def _refuse_to_lock_out(actor: Actor, user: User) -> None:
    if actor == user and not user.is_admin:
        raise UserError("You would lose the right to manage this project. Ask another lead or an admin to do it.")
