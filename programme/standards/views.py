"""The Standards and Targets pages."""

from functools import partial
from typing import get_args

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from authoring import selectors
from authoring.selectors import is_id
from core.access import allows, current_user, get_project, require
from core.models import Project
from core.versions import Stale, labelled, seen_by, unchanged, version_of
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Tier
from programme.queues.people import writer_with_id, writers
from programme.review.restating import UnconfirmedMoves
from programme.standards import services, targets
from worlds.forms.fields import typed_text
from worlds.services import world_names


def standards(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    is_saving = request.method == "POST"
    require(user, project, "manage" if is_saving else "view")
    stored = services.values_of(selectors.standards_of(project))
    form = services.StandardsForm(request.POST if is_saving else None, initial=stored)
    version = seen_by(request) or version_of(labelled(form, stored))
    context = {"project": project, "form": form, "version": version, "may_manage": allows(user, project, "manage")}
    if not form.is_valid():
        return render(request, "programme/standards/standards.html", context, status=422 if is_saving else 200)
    typed = form.cleaned_data
    try:
        with unchanged(project, seen_by(request), partial(services.labelled_standards, project), labelled(form, typed)):
            services.save_standards(actor=user, project=project, confirm=request.POST.get("confirm", ""), **typed)
    except UnconfirmedMoves as unconfirmed:
        return render(request, "programme/standards/standards.html", context | {"unconfirmed": unconfirmed})
    except Stale as stale:
        merged = services.StandardsForm(initial=stale.merged(form, typed))
        context |= {"form": merged, "version": stale.version, "stale": stale}
        return render(request, "programme/standards/standards.html", context, status=409)
    messages.success(request, "The standards are saved.")
    return redirect("standards", slug)


def target_list(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    if request.method != "POST":
        return _targets_page(request, project)
    require(user, project, "manage")
    kind = {name: typed_text(request.POST, name) for name in ("world", "tier", "tag")}
    try:
        people = [writer_with_id(project, text) for text in request.POST.getlist("person")]
        targets.add_target(actor=user, project=project, count=_count(request), people=people, **kind)
    except UserError as error:
        return _targets_page(request, project, 422, refusal=str(error), new=request.POST)
    return redirect("targets", slug)


@require_POST
def target(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    if (found := project.targets.filter(pk=pk).first()) is None:
        return _targets_page(request, project, 422, refusal="That target has been removed.")
    try:
        with unchanged(project, seen_by(request), lambda: targets.share_values(found.assignments.all())):
            if "remove" in request.POST:
                targets.remove_target(actor=user, target=found)
            else:
                person = targets.holder_with_id(found, request.POST.get("person", ""))
                targets.set_share(actor=user, target=found, person=person, count=_count(request))
    except Stale as stale:
        return _targets_page(request, project, 409, stale=stale, refused=found, typed=request.POST)
    return redirect("targets", slug)


def _targets_page(request: HttpRequest, project: Project, status: int = 200, **refusal: object) -> HttpResponse:
    user = current_user(request)
    context = {
        "project": project,
        "targets": targets.progress_of(user, project),
        "may_manage": allows(user, project, "manage"),
        "worlds": world_names(project),
        "tiers": get_args(Tier),
        "writers": writers(project),
    }
    return render(request, "programme/standards/targets.html", context | refusal, status=status)


def _count(request: HttpRequest) -> int:
    text = typed_text(request.POST, "count")
    if not is_id(text):
        raise UserError("Give the number of tasks as a whole number.")
    return int(text)
