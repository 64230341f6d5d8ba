"""The health checks and the metrics that load balancers and Prometheus ask for."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from core.access import bearer_token, current_user, require_admin
from core.jobs.workers import unserved_queues
from core.operations import site_key
from core.operations.metrics import Source, exposition


@login_not_required
@never_cache
def healthz(request: HttpRequest, with_workers: bool = True) -> HttpResponse:
    """Say whether the site is healthy. Without `with_workers`, check only that this process can serve pages."""
    try:
        if site_key.is_different():
            return _text(site_key.DIFFERENT, 503)
        if with_workers and (unserved := unserved_queues()):
            return _text(f"No worker for: {', '.join(unserved)}.", 503)
    except Error:
        return _text("The database does not answer.", 503)
    return _text("ok", 200)


@login_not_required
@never_cache
@require_safe
def metrics(request: HttpRequest, more: list[Source]) -> HttpResponse:
    if not (settings.METRICS_TOKEN and constant_time_compare(bearer_token(request), settings.METRICS_TOKEN)):
        if not request.user.is_authenticated:
            refusal = _text("Send GOLDSMITH_METRICS_TOKEN as a Bearer token, or sign in as an admin.", 401)
            refusal["WWW-Authenticate"] = "Bearer"
            return refusal
        require_admin(current_user(request))
    return HttpResponse(exposition(more), content_type=CONTENT_TYPE_LATEST)


def _text(message: str, status: int) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
