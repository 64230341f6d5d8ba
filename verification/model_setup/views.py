from contextlib import AbstractContextManager, nullcontext

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from core.access import current_user, require_admin
from core.versions import Stale, seen_by, unchanged, version_of
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import BadSetting
from verification.model_keys import variable_of
from verification.model_setup import services
from verification.model_setup.forms import ModelForm, model_values
from verification.models import Model
from verification.trials.selectors import offered_models

KEY_AGAIN = "Enter the key again: it is never sent back to a page."


@require_safe
def models(request: HttpRequest) -> HttpResponse:
    require_admin(current_user(request))
    listed = [(model, variable_of(model)) for model in offered_models()]
    return render(request, "verification/model_setup/list.html", {"models": listed})


@sensitive_post_parameters("key")
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    model = _model(request, pk)
    form = ModelForm(request.POST if request.method == "POST" else None, model)
    context = {"form": form, **_about(model), "version": seen_by(request) or version_of(model_values(model))}
    if form.is_valid():
        form.fill(model)
        key, forget_key = form.cleaned_data["key"], form.cleaned_data["forget_key"]
        try:
            with _unchanged(request, model) if pk else nullcontext():
                services.save_model(actor=current_user(request), model=model, key=key, forget_key=forget_key)
        except BadSetting as error:
            form.add_error(error.field, str(error))
        except Stale as stale:
            typed = {name: form.cleaned_data[name] for name in form.settings}
            return _refused(request, _model(request, pk), stale, stale.merged(form, typed))
        else:
            messages.success(request, f"Saved {model.name}. Test it to see that it answers.")
            return redirect("models")
    if form.errors and form.cleaned_data.get("key"):
        form.add_error("key", KEY_AGAIN)
    return render(request, "verification/model_setup/edit.html", context)


@require_POST
def test(request: HttpRequest, pk: int) -> HttpResponse:
    model = _model(request, pk)
    try:
        context = {"works": True, "result": services.try_connection(actor=current_user(request), model=model)}
    except UserError as error:
        context = {"works": False, "result": str(error)}
    return render(request, "verification/model_setup/tested.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    model = _model(request, pk)
    try:
        with _unchanged(request, model):
            services.remove_model(actor=current_user(request), model=model)
    except Stale as stale:
        return _refused(request, model, stale, {})
    messages.success(request, f"Removed {model.name}.")
    return redirect("models")


def _model(request: HttpRequest, pk: int | None) -> Model:
    require_admin(current_user(request))
    return Model() if pk is None else get_object_or_404(offered_models(), pk=pk)


def _about(model: Model) -> dict[str, object]:
    return {"pk": model.pk, "name": model.name, "has_key": bool(model.sealed_key)}


def _unchanged(request: HttpRequest, model: Model) -> AbstractContextManager[None]:
    return unchanged(model, seen_by(request), lambda: model_values(_model(request, model.pk)))


def _refused(request: HttpRequest, model: Model, stale: Stale, kept: dict[str, object]) -> HttpResponse:
    form = ModelForm(None, model)
    form.initial = {**form.initial, **kept, "forget_key": "forget_key" in request.POST}
    if request.POST.get("key"):
        messages.warning(request, KEY_AGAIN)
    context = {"form": form, **_about(model), "version": stale.version, "stale": stale}
    return render(request, "verification/model_setup/edit.html", context, status=409)
