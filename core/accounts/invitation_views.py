from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from core.access import current_user, get_project, outranks, role_of
from core.accounts import invitations
from core.accounts.forms import InvitationForm, NewAccountForm
from core.accounts.services import full_link, start_session
from goldsmith_runtime.errors import UserError


@never_cache
def invitation_list(request: HttpRequest, slug: str) -> HttpResponse:
    """List and make invitations. A new link is shown only once, since only its hash is kept."""
    user = current_user(request)
    project = get_project(user, slug)
    form = InvitationForm(request.POST or None)
    context = {"project": project, "form": form, "invitations": invitations.open_invitations(user, project)}
    if form.is_valid():
        _, path = invitations.invite(actor=user, project=project, **form.cleaned_data)
        context |= {"link": full_link(request, path), "form": InvitationForm()}
    return render(request, "core/invitations.html", context)


@require_POST
def revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user = current_user(request)
    found = get_object_or_404(invitations.open_invitations(user, get_project(user, slug)), pk=pk)
    invitations.revoke(actor=user, invitation=found)
    messages.success(request, "The link no longer works. Those who have joined stay.")
    return redirect("invitations", slug)


@login_not_required
@never_cache
@sensitive_post_parameters("password")
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        raise invitations.InvitationEnded
    if request.user.is_authenticated:
        if request.method != "POST":
            role = role_of(current_user(request), invitation.project)
            context = {"invitation": invitation, "role": role, "is_a_rise": outranks(invitation.role, role)}
            return render(request, "core/join.html", context)
        invitations.accept(actor=current_user(request), invitation=invitation)
        return redirect("project-home", invitation.project.slug)
    request.session[invitations.IN_SESSION] = secret
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        try:
            person = invitations.accept_as_new_person(invitation=invitation, **form.cleaned_data)
        except UserError as error:
            form.add_error("email", str(error))
        else:
            start_session(request, person, by="invitation")
            return redirect("project-home", invitation.project.slug)
    return render(request, "core/join.html", {"invitation": invitation, "form": form})
