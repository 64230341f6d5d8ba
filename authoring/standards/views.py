"""The Standards and Targets pages."""

from typing import get_args

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from authoring import selectors
from authoring.overview.filters import is_id
from authoring.overview.people import writer_with_id, writers
from authoring.standards import services, targets
from authoring.workbench.fields import typed_text
from core.access import allows, current_user, get_project, require
from core.errors import UserError
from verification.spec import Tier
from worlds.services import world_names


def standards(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    is_saving = request.method == "POST"
    require(user, project, "manage" if is_saving else "view")
    current = selectors.standards_of(project)
    form = services.StandardsForm(request.POST if is_saving else None, initial=services.values_of(current))
    if form.is_valid():
        services.save_standards(actor=user, project=project, **form.cleaned_data)
        messages.success(request, "The standards are saved.")
        return redirect("standards", slug)
    context = {"project": project, "form": form, "may_manage": allows(user, project, "manage")}
    return render(request, "standards/standards.html", context, status=422 if is_saving else 200)


def target_list(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    if request.method == "POST":
        require(user, project, "manage")
        kind = {name: typed_text(request.POST, name) for name in ("world", "tier", "tag")}
        people = [writer_with_id(project, text) for text in request.POST.getlist("person")]
        targets.add_target(actor=user, project=project, count=_count(request), people=people, **kind)
        return redirect("targets", slug)
    only_own = selectors.sees_only_own(user, project)
    context = {
        "project": project,
        "targets": targets.progress_of(user, project, user if only_own else None),
        "only_own": only_own,
        "may_manage": allows(user, project, "manage"),
        "worlds": world_names(project),
        "tiers": get_args(Tier),
        "writers": writers(project),
    }
    return render(request, "standards/targets.html", context)


@require_POST
def target(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    found = get_object_or_404(project.targets, pk=pk)
    if "remove" in request.POST:
        targets.remove_target(actor=user, target=found)
    else:
        person = targets.holder_with_id(found, request.POST.get("person", ""))
        targets.set_share(actor=user, target=found, person=person, count=_count(request))
    return redirect("targets", slug)


def _count(request: HttpRequest) -> int:
    text = typed_text(request.POST, "count")
    if not is_id(text):
        raise UserError("Give the number of tasks as a whole number.")
    return int(text)
