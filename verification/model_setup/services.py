"""Adding, changing, testing and removing models."""

import re
import time
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q

from core import audit
from core.access import Actor, require_admin
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.calls import call_model, check_endpoint, shortest_answer
from goldsmith_runtime.providers.endpoint import BadSetting
from goldsmith_runtime.providers.prompts import ModelFault, OfferedTool, Prompt
from goldsmith_runtime.providers.transcript import Turn
from verification.model_keys import KEY_VARIABLE, check_key, endpoint_of, seal
from verification.models import Model, Trial
from verification.trials.scheduling import dispatch
from verification.trials.selectors import offered_models

TEST_SECONDS = 60
PING = Prompt(
    "You are checking a connection.",
    [Turn(role="user", text="Call the tool ping with the word hello.")],
    [OfferedTool("ping", "Answers a ping.", {"type": "object", "properties": {"word": {"type": "string"}}})],
)


@transaction.atomic
def save_model(*, actor: Actor, model: Model, key: str = "", forget_key: bool = False) -> Model:
    """Store a new or changed model. With no `key`, it keeps the one that it had, unless its address has changed."""
    require_admin(actor)
    _check(model)
    check_endpoint(replace(model.endpoint, key=key))
    if offered_models().filter(name=model.name).exclude(pk=model.pk).exists():
        raise BadSetting("name", "Another model has this name.")
    before = Model.objects.select_for_update(no_key=True).filter(pk=model.pk).first()
    if before:
        _require_same_model(before, model)
    if key:
        try:
            check_key(key)
        except UserError as error:
            raise BadSetting("key", str(error)) from None
        model.sealed_key = seal(model, key)
    elif before is None or forget_key or not before.sealed_key:
        model.sealed_key = ""
    elif (before.provider, before.base_url) == (model.provider, model.base_url):
        model.sealed_key = before.sealed_key
    else:
        raise BadSetting("key", "The address has changed, so enter the key again, or forget the stored one.")
    model.save()
    details = {"provider": model.provider, "model": model.model_id, "base_url": model.base_url, "new_key": bool(key)}
    audit.record(
        actor=actor, project=None, action="model.changed" if before else "model.added", subject=model, **details
    )
    dispatch([model.pk])  # It may allow more calls now.
    return model


@transaction.atomic
def remove_model(*, actor: Actor, model: Model) -> None:
    """Stop offering a model and forget its key. Its trials stay, under its name."""
    require_admin(actor)
    if unfinished := model.trials.filter(outcome="").count():
        raise UserError(f"{model.name} has unfinished trials ({unfinished:,}). Wait for them, or cancel them first.")
    Model.objects.filter(pk=model.pk).update(is_offered=False, sealed_key="")
    audit.record(actor=actor, project=None, action="model.removed", subject=model)


def try_connection(*, actor: Actor, model: Model) -> str:
    """Make one small call and say how it went. Raise a UserError if it failed."""
    require_admin(actor)
    endpoint = replace(endpoint_of(model), timeout=min(model.timeout, TEST_SECONDS))
    began = time.monotonic()
    try:
        turn = call_model(endpoint, PING)
    except ModelFault as fault:
        raise UserError(str(fault)) from None
    tools = "and called a tool" if turn.calls else "but did not call the tool that it was asked to"
    return f"It answered in {time.monotonic() - began:.1f} s, {tools}."


def model_named(name: str) -> Model:
    model = offered_models().filter(name=name).first()
    if model is None:
        names = ", ".join(offered_models().values_list("name", flat=True))
        known = f"There are: {names}." if names else "An admin adds them on the Models page."
        raise UserError(f"There is no model named {name}. {known} For an OpenAI-compatible server, give --base-url.")
    return model


@transaction.atomic
def model_at(*, actor: Actor, name: str, base_url: str, key_variable: str = "") -> Model:
    """Record a model on an OpenAI-compatible server, for its trials' sake. It is not offered to anyone."""
    require_admin(actor)
    if not 0 < len(name) <= 200:
        raise UserError("A model's name has from 1 to 200 characters.")
    address = {"provider": "compatible", "model_id": name, "base_url": base_url, "key_variable": key_variable}
    # A small limit on tokens, since some servers refuse one that their context cannot hold.
    settings = {"max_tokens": 4096, "max_calls": 100, "input_price": Decimal(0), "output_price": Decimal(0)}
    fields = {"name": name, "is_offered": False, **address, **settings}
    model = Model.objects.filter(**fields).first() or Model(**fields)
    _check(model)
    model.save()
    return model


def _require_same_model(before: Model, model: Model) -> None:
    """Refuse to change which model this is, or its effort, once it has trials, since a report pools them all."""
    examined = Q(batch__judge=before) | Q(batch__simulator=before) | Q(batch__planner=before)
    trials = Trial.objects.filter(Q(model=before) | examined)
    if before.model_id != model.model_id and trials.exists():
        raise BadSetting("model_id", "It has trials, which would be counted for another model. Add a new one instead.")
    # The model behind an id can be named late, for its price and its cache, if it would then think as it did.
    unnamed = replace(model.endpoint, base_model="")
    may_be_named = not before.base_model and shortest_answer(unnamed) == shortest_answer(model.endpoint)
    tried = {
        "provider": before.provider,
        "base_model": model.base_model if may_be_named else before.base_model,
        "effort": _effort_sent_to(before),
    }
    for field, value in tried.items():
        if getattr(model, field) != value and trials.exclude(outcome="invalid").exists():
            raise BadSetting(field, "It has trials that were run with another. Add a new model instead.")


def _effort_sent_to(model: Model) -> str:
    try:
        check_endpoint(model.endpoint)
    except BadSetting:
        return ""
    return model.effort


def _check(model: Model) -> None:
    if model.base_url:
        _check_base_url(model.base_url)
    elif model.provider in ("azure", "compatible"):
        raise BadSetting("base_url", "This provider needs a base URL.")
    if not re.fullmatch(r"[a-z0-9-]*", model.region) or (model.provider == "bedrock" and not model.region):
        raise BadSetting("region", "Give a region, such as us-east-1.")
    if model.region and model.provider not in ("bedrock", "vertex"):
        raise BadSetting("region", "Only Bedrock and Vertex AI take a region. For others, the base URL sets it.")
    if model.base_model and model.provider == "compatible":
        raise BadSetting("base_model", "A compatible server is sent the same request whichever model it is.")
    if model.key_variable and not KEY_VARIABLE.fullmatch(model.key_variable):
        raise BadSetting("key_variable", "The name of a key's variable must be in capitals, and end in _API_KEY.")
    if (model.input_price is None) != (model.output_price is None):
        raise BadSetting("output_price", "Give both prices, or neither.")
    if model.cached_input_price is not None and model.input_price is None:
        raise BadSetting("cached_input_price", "Give the other two prices as well, or none.")


def _check_base_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not re.fullmatch(r"[!-~]{1,500}", url):
        raise BadSetting("base_url", "A base URL looks like http://localhost:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise BadSetting("base_url", "A base URL is stored as it is, so it cannot hold a password or a query.")
