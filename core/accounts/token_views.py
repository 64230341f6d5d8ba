from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.access import current_user
from core.accounts import tokens
from core.accounts.forms import TokenForm


@never_cache
def token_list(request: HttpRequest) -> HttpResponse:
    """List and make API tokens. A new token is shown only once, since only its hash is kept."""
    user, form = current_user(request), TokenForm(request.POST or None)
    context: dict[str, object] = {"form": form, "tokens": tokens.tokens_of(user)}
    if form.is_valid():
        context |= {"secret": tokens.make_token(actor=user, **form.cleaned_data), "form": TokenForm()}
    return render(request, "core/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    token = get_object_or_404(tokens.tokens_of(user), pk=pk)
    tokens.revoke_token(actor=user, token=token)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect("tokens")
