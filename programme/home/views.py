from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from core.access import allows, current_user, get_project
from programme.home.agenda import agenda_of


@require_GET
def home(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    context = {"project": project, "agenda": agenda_of(user, project), "can_write": allows(user, project, "write")}
    return render(request, "programme/home/home.html", context)
