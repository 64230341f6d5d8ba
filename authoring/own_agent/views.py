from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from authoring import judging
from authoring.own_agent import services
from authoring.own_agent.models import Attempt
from authoring.task_page.page import TaskPage, task_action, task_view, trying_view
from authoring.task_page.steps import show_steps
from core.accounts.services import full_link
from goldsmith_runtime import mcp as protocol
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import system_prompt
from worlds.gym.routes import mcp_response
from worlds.gym.server import is_from_another_site
from worlds.inputs.fields import typed_text


@require_http_methods(["GET", "POST"])
@task_view
def section(page: TaskPage) -> HttpResponse:
    """Show the attempt, or on a POST begin one. Only that answer shows the address, since its token is not kept."""
    context: dict[str, object] = {"minutes": services.MINUTES}
    if page.request.method == "POST":
        context["address"] = full_link(page.request, services.begin(actor=page.user, task=page.task))
    if attempt := services.attempt_of(page.user, page.task):
        case = judging.case_of(page.project, attempt.spec)
        context |= _calls(attempt, case)
        context["prompt"] = f"{system_prompt(case)}\n\nThe user's request:\n\n{attempt.spec.request}"
        context["facts"] = list(attempt.spec.persona.facts.items()) if attempt.spec.persona else []
        context["outdated"] = attempt.content != page.task.content
        context["grade"] = services.grade_of(attempt, case) if attempt.graded else None
    return page.section("own-agent", "authoring/own_agent/section.html", context)


@require_GET
@task_view
def live_calls(page: TaskPage) -> HttpResponse:
    attempt = services.attempt_of(page.user, page.task)
    if attempt is None or (attempt.is_open and attempt.call_count == page.number("seen", -1)):
        return HttpResponse(status=204)
    return page.part("authoring/own_agent/calls.html", _calls(attempt, judging.case_of(page.project, attempt.spec)))


@trying_view
def close(page: TaskPage) -> HttpResponse:
    services.close(actor=page.user, task=page.task)
    return page.saved(page.url("task-own-agent"))


@task_action
def finish(page: TaskPage) -> HttpResponse:
    services.finish(actor=page.user, task=page.task, reply=typed_text(page.request.POST, "reply"))
    return page.saved(page.url("task-own-agent"))


@csrf_exempt  # The token says who is asking, and no cookie is read.
@login_not_required
@require_POST
def mcp(request: HttpRequest) -> HttpResponse:
    if is_from_another_site(request):
        return mcp_refusal("This address does not answer to other sites' pages.")
    try:
        address = services.address_with(request.GET.get("token", ""))
    except services.AddressClosed as error:
        return mcp_refusal(str(error))
    return mcp_response(request, address)


def mcp_refusal(message: str) -> HttpResponse:
    """Refuse with a 403, since a 401 would send an MCP client looking for OAuth."""
    return JsonResponse(protocol.error(protocol.CANNOT_SERVE, message), status=403)


def _calls(attempt: Attempt, case: Case) -> dict[str, object]:
    return {"attempt": attempt, "steps": show_steps(case.worlds, Episode(case, attempt.run).state())}
