"""What a lead sets for a project's trials: the filter, the judge and the simulated user, and the budget."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.access import allows, current_user, get_project, require
from core.forms import PlainForm, cleaned
from core.models import Project
from core.versions import Stale, Values, in_place_of, labelled, seen_by, unchanged, version_of
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import rule_of
from verification.trial_pages.forms import (
    BudgetForm,
    ExaminersForm,
    RuleForm,
    budget_values,
    examiner_values,
    rule_values,
)
from verification.trials import services
from verification.trials.examiners import name_examiners
from verification.trials.selectors import budget_of, offered_models, spent


def rule(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    if request.method != "POST":
        return _rule_page(request, project)
    require(user, project, "manage")
    form = RuleForm(request.POST)
    typed = {} if "off" in request.POST else cleaned(form)
    try:
        with unchanged(project, seen_by(request), partial(rule_values, project)):
            if typed:
                filtering.set_rule(actor=user, project=project, **typed)
            else:
                filtering.turn_off(actor=user, project=project)
    except Stale as stale:
        return in_place_of("rule", _rule_page(request, project, stale.merged(form, typed), stale_rule=stale))
    messages.success(request, "Saved. It runs on each submission." if typed else "The filter is off.")
    return HttpResponseClientRefresh()


@require_POST
def examiners(request: HttpRequest, slug: str) -> HttpResponse:
    said = "Saved. It holds for trials that start from now on."
    return _save(request, slug, "examiners", ExaminersForm(request.POST), examiner_values, name_examiners, said)


@require_POST
def budget(request: HttpRequest, slug: str) -> HttpResponse:
    said = "The budget is saved."
    return _save(request, slug, "budget", BudgetForm(request.POST), budget_values, services.set_budget, said)


def _save(
    request: HttpRequest,
    slug: str,
    part: str,
    form: PlainForm,
    read: Callable[[Project], Values],
    write: Callable[..., None],
    said: str,
) -> HttpResponse:
    """Save the form whose id on the page is `part`, unless someone has changed its values meanwhile."""
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    typed = cleaned(form)
    try:
        with unchanged(project, seen_by(request), partial(read, project), labelled(form, typed)):
            write(actor=user, project=project, **typed)
    except Stale as stale:
        return in_place_of(part, _rule_page(request, project, stale.merged(form, typed), **{f"stale_{part}": stale}))
    messages.success(request, said)
    return HttpResponseClientRefresh()


def _rule_page(
    request: HttpRequest, project: Project, kept: dict[str, object] | None = None, **stale: Stale
) -> HttpResponse:
    of_rule, of_examiners, of_budget = rule_values(project), examiner_values(project), budget_values(project)
    stored, fields = {**of_rule, **of_examiners, **of_budget}, (*RuleForm(), *ExaminersForm(), *BudgetForm())
    initial = {field.name: stored[field.label] for field in fields} | (kept or {})
    context = {
        "project": project,
        "rule": rule_of(project),
        "form": RuleForm(initial=initial),
        "rule_version": version_of(of_rule),
        "has_models": offered_models().exists(),
        "examiners_form": ExaminersForm(initial=initial),
        "examiners_version": version_of(of_examiners),
        "budget": budget_of(project),
        "spent": spent(project),
        "budget_form": BudgetForm(initial=initial),
        "budget_version": version_of(of_budget),
        "can_manage": allows(current_user(request), project, "manage"),
    }
    return render(request, "verification/trial_pages/rule.html", context | stale, status=409 if stale else 200)
