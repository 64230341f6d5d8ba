from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from authoring import notifications as services
from core.access import current_user

A_PAGE = 50


@require_GET
def notifications(request: HttpRequest) -> HttpResponse:
    """List the person's notifications. Those on the page are shown as new this once, and then count as read."""
    user = current_user(request)
    theirs = services.notifications_of(user).select_related("project")
    listed = Paginator(theirs, A_PAGE).get_page(request.GET.get("p"))
    services.mark_read(actor=user, ids=[one.pk for one in listed])
    return render(request, "programme/notifications/list.html", {"listed": listed})
