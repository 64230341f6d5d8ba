"""The Standards page."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from authoring import selectors
from core.access import allows, current_user, get_project, require
from core.versions import Stale, labelled, seen_by, unchanged, version_of
from programme.standards import services
from programme.standards.undecided_tasks import UnconfirmedMoves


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
