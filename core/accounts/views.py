from collections.abc import Callable

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.access import current_user, require_admin
from core.accounts import reset, services
from core.accounts.forms import LostPasswordForm, NewAccountForm, PasswordForm, PersonForm
from core.limits import client_of
from core.models import Project, User
from core.versions import Stale, seen_by, unchanged, version_of
from goldsmith_runtime.errors import UserError


@login_not_required
def setup(request: HttpRequest, create_first_project: Callable[..., Project]) -> HttpResponse:
    if not services.needs_setup():
        return redirect("home")
    token = request.GET.get("token", "")
    if not services.is_setup_token(token):
        return render(request, "core/setup.html", {"wrong_token": bool(token)}, status=403 if token else 200)
    form = NewAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "core/setup.html", {"form": form})
    with transaction.atomic():
        user = services.create_first_account(**form.cleaned_data)
        project = create_first_project(actor=user)
    services.start_session(request, user, by="setup link")
    return redirect("tasks", project.slug)


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = redirect("setup") if services.needs_setup() else allauth_views.login(request)
    return response


@login_not_required
@never_cache
def session(request: HttpRequest) -> HttpResponse:
    """Say whether the visitor is signed in. A page that has lost its connection or its sign-in polls this."""
    return JsonResponse({"signed_in": request.user.is_authenticated})


@login_not_required
def choose_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    person = services.owner_of_link(user_id, token)
    form = PasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "core/choose_password.html", {"form": form, "person": person})
    services.choose_password(user=person, password=form.cleaned_data["password"])
    services.start_session(request, person, by="password link")
    return redirect("home")


@login_not_required
def lost_password(request: HttpRequest) -> HttpResponse:
    form = LostPasswordForm(request.POST or None) if settings.SENDS_EMAIL else None
    if form is None or not form.is_valid():
        return render(request, "core/lost_password.html", {"form": form})
    reset.email_password_link(email=form.cleaned_data["email"], client=client_of(request))
    return render(request, "core/lost_password.html", {"sent_to": form.cleaned_data["email"]})


@never_cache
def people(request: HttpRequest) -> HttpResponse:
    admin = current_user(request)
    require_admin(admin)
    form = _person_form(request, request.POST or None)
    if form.is_valid():
        try:
            person = services.add_person(actor=admin, **form.cleaned_data)
        except UserError as error:
            form.add_error("email", str(error))
        else:
            return _redirect_with_link(request, person)
    context = _people_context(form)
    if person_id := request.session.pop("show_link_for", None):
        linked = User.objects.get(pk=person_id)
        context |= {"linked": linked, "link": services.full_link(request, services.path_to_choose_password(linked))}
    return render(request, "core/people.html", context)


@require_POST
def password_link(request: HttpRequest, user_id: int) -> HttpResponse:
    require_admin(current_user(request))
    return _redirect_with_link(request, get_object_or_404(User, pk=user_id))


@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    admin = current_user(request)
    require_admin(admin)
    person, change = get_object_or_404(User, pk=user_id), request.POST.get("change")
    if change not in ("deactivate", "reactivate", "promote", "demote"):
        raise UserError("Choose what to change.")
    try:
        with unchanged(person, seen_by(request), lambda: services.account_values(User.objects.get(pk=user_id))):
            if change in ("deactivate", "reactivate"):
                services.set_active(actor=admin, user=person, active=change == "reactivate")
            else:
                services.set_admin(actor=admin, user=person, admin=change == "promote")
    except Stale as stale:
        context = _people_context(_person_form(request, None)) | {"stale": stale}
        return render(request, "core/people.html", context, status=409)
    if change == "reactivate":
        return _redirect_with_link(request, person)
    messages.success(request, f"Saved the change to {person.name}'s account.")
    return redirect("home" if person == admin else "people")


def _people_context(form: PersonForm) -> dict[str, object]:
    found = User.objects.prefetch_related("memberships__project")
    return {"form": form, "people": [(person, version_of(services.account_values(person))) for person in found]}


def _person_form(request: HttpRequest, typed: QueryDict | None) -> PersonForm:
    own = current_user(request).memberships.values_list("project__slug", flat=True)
    return PersonForm(typed, initial={"project": request.GET.get("project") or own.last()})


def _redirect_with_link(request: HttpRequest, person: User) -> HttpResponse:
    """Have the People page show a new link. The link is a secret, so the session holds only whose it is."""
    services.renew_password_link(actor=current_user(request), user=person)
    request.session["show_link_for"] = person.pk
    return redirect("people")
