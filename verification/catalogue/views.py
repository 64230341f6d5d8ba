from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from core.access import current_user, require_admin
from core.errors import UserError
from verification.batches.selectors import offered_models
from verification.catalogue import services
from verification.catalogue.forms import ModelForm
from verification.catalogue.keys import variable_of
from verification.models import Model


@require_safe
def models(request: HttpRequest) -> HttpResponse:
    require_admin(current_user(request))
    return render(request, "models/list.html", {"models": [(model, variable_of(model)) for model in offered_models()]})


@sensitive_post_parameters("key")
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    model = _model(request, pk)
    form = ModelForm(request.POST if request.method == "POST" else None, model)
    context = {"form": form, "pk": pk, "name": model.name, "has_key": bool(model.sealed_key)}
    if form.is_valid():
        form.fill(model)
        key, forget_key = form.cleaned_data["key"], form.cleaned_data["forget_key"]
        try:
            services.save_model(actor=current_user(request), model=model, key=key, forget_key=forget_key)
        except services.BadSetting as error:
            form.add_error(error.field, str(error))
        else:
            messages.success(request, f"Saved {model.name}. Test it to see that it answers.")
            return redirect("models")
    if form.errors and form.cleaned_data.get("key"):
        form.add_error("key", "Enter the key again: it is never sent back to a page.")
    return render(request, "models/edit.html", context)


@require_POST
def test(request: HttpRequest, pk: int) -> HttpResponse:
    model = _model(request, pk)
    try:
        context = {"works": True, "result": services.try_connection(actor=current_user(request), model=model)}
    except UserError as error:
        context = {"works": False, "result": str(error)}
    return render(request, "models/tested.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    model = _model(request, pk)
    services.remove_model(actor=current_user(request), model=model)
    messages.success(request, f"Removed {model.name}.")
    return redirect("models")


def _model(request: HttpRequest, pk: int | None) -> Model:
    require_admin(current_user(request))
    return Model() if pk is None else get_object_or_404(offered_models(), pk=pk)
