from typing import get_args

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from authoring.selectors import is_id
from core.access import allows, current_user, get_project, require
from core.models import Project
from core.versions import Stale, seen_by, unchanged
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Tier
from programme.queues.writers import writer_with_id, writers
from programme.targets import services as targets
from worlds.inputs.fields import typed_text
from worlds.services import world_names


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
    return render(request, "programme/targets/targets.html", context | refusal, status=status)


def _count(request: HttpRequest) -> int:
    text = typed_text(request.POST, "count")
    if not is_id(text):
        raise UserError("Give the number of tasks as a whole number.")
    return int(text)
