"""Projects and their members."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from core.access import allows, current_user, get_project, require, require_admin, visible_projects
from core.accounts.services import person_with_email
from core.errors import UserError
from core.forms import MemberForm, ProjectForm
from core.models import Role
from core.projects import create_project, remove_member, set_role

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
            set_role(actor=user, project=project, user=person, role=form.cleaned_data["role"])
        except UserError as error:
            form.add_error("email", str(error))
        else:
            messages.success(request, f"{person.name} is a member of {project.name}.")
            return redirect("members", slug)
    context = {
        "project": project,
        "form": form,
        "memberships": project.memberships.select_related("user").order_by("user__name"),
        "roles": ROLE_SUMMARIES,
        "may_manage": allows(user, project, "manage"),
    }
    return render(request, "core/members.html", context)


@require_POST
def member(request: HttpRequest, slug: str, user_id: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    person = get_object_or_404(project.memberships, user_id=user_id).user
    if "remove" in request.POST:
        remove_member(actor=user, project=project, user=person)
        messages.success(request, f"{person.name} is no longer a member.")
        return redirect("members", slug)
    role = request.POST.get("role", "")
    set_role(actor=user, project=project, user=person, role=role)
    return trigger_client_event(HttpResponse(status=204), "toast", {"message": f"{person.name}'s role is now {role}."})
