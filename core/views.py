"""Projects and their members."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from core.access import allows, current_user, get_project, require, require_admin, role_of, visible_projects
from core.accounts.services import person_with_email
from core.forms import MemberForm, ProjectForm
from core.models import Project, Role
from core.projects import add_member, create_project, remove_member, role_values, set_role
from core.versions import Stale, in_place_of, seen_by, unchanged, version_of
from goldsmith_runtime.errors import UserError

ROLE_SUMMARIES = {
    Role.LEAD: "Writes, approves and manages the members",
    Role.REVIEWER: "Writes tasks and approves other people's",
    Role.AUTHOR: "Writes tasks",
    Role.VIEWER: "Only reads",
}


def home(request: HttpRequest) -> HttpResponse:
    visible = list(visible_projects(current_user(request))[:2])
    return redirect("project-home", visible[0].slug) if len(visible) == 1 else redirect("projects")


def projects(request: HttpRequest) -> HttpResponse:
    return render(request, "core/projects.html", {"projects": visible_projects(current_user(request))})


def new_project(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require_admin(user)
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect("tasks", create_project(actor=user, name=form.cleaned_data["name"]).slug)
    return render(request, "core/new_project.html", {"form": form})


def members(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage" if request.method == "POST" else "view")
    form = MemberForm(request.POST or None)
    if form.is_valid():
        try:
            person = person_with_email(form.cleaned_data["email"])
            add_member(actor=user, project=project, user=person, role=form.cleaned_data["role"])
        except UserError as error:
            form.add_error("email", str(error))
        else:
            messages.success(request, f"{person.name} is a member of {project.name}.")
            return redirect("members", slug)
    return _members_page(request, project, form)


@require_POST
def member(request: HttpRequest, slug: str, user_id: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    if (membership := project.memberships.filter(user_id=user_id).first()) is None:
        raise UserError("They are no longer a member of this project. Reload the page to see who is.")
    person, role = membership.user, request.POST.get("role", "")
    try:
        with unchanged(project, seen_by(request), lambda: role_values(person, role_of(person, project))):
            if "remove" in request.POST:
                remove_member(actor=user, project=project, user=person)
                messages.success(request, f"{person.name} is no longer a member.")
                return redirect("members", slug)
            set_role(actor=user, project=project, user=person, role=role)
    except Stale as stale:
        return in_place_of("members", _members_page(request, project, MemberForm(), stale))
    saved = trigger_client_event(HttpResponse(status=204), "toast", {"message": f"{person.name}'s role is now {role}."})
    return trigger_client_event(saved, "saved-version", {"value": version_of(role_values(person, role))})


def _members_page(request: HttpRequest, project: Project, form: MemberForm, stale: Stale | None = None) -> HttpResponse:
    memberships = project.memberships.select_related("user").order_by("user__name")
    context = {
        "project": project,
        "form": form,
        "memberships": [(one, version_of(role_values(one.user, one.role))) for one in memberships],
        "roles": ROLE_SUMMARIES,
        "may_manage": allows(current_user(request), project, "manage"),
        "stale": stale,
    }
    return render(request, "core/members.html", context, status=409 if stale else 200)
