"""The models that trials can use. A key is never shown."""

from decimal import Decimal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from core.models import User
from core.versions import Values
from goldsmith.api.errors import Invalid
from goldsmith.api.reading import cleaned
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Shown
from goldsmith_runtime.providers.endpoint import PROVIDERS, BadSetting
from verification.model_setup import services
from verification.model_setup.forms import ModelForm, model_values
from verification.models import Model
from verification.trials.selectors import offered_models


class ModelName(Shown):
    id: int
    name: str


class ModelSettings(Shown):
    provider: str = Field(examples=list(PROVIDERS), description=f"One of {', '.join(PROVIDERS)}.")
    model_id: str
    base_model: str = Field(default="", description="The model behind a deployment's name, an ARN or an alias.")
    name: str = ""
    base_url: str = ""
    region: str = ""
    key_variable: str = ""
    effort: str = ""
    max_tokens: int = 16_000
    max_calls: int = 8
    max_tools: int | None = None
    timeout: int = 600
    input_price: Decimal | None = None
    output_price: Decimal | None = None
    cached_input_price: Decimal | None = None


class NewModel(ModelSettings, Given):
    key: str = Field(default="", description="If empty, a stored key is kept, unless the address changes.")
    forget_key: bool = False


class SavedModel(ModelSettings):
    id: int


class ModelTest(Shown):
    result: str


@endpoint("GET projects/<slug:project>/models/", "view", ModelName, paged=True)
def list_offered_models() -> QuerySet[Model]:
    return offered_models()


@endpoint("GET models/", "admin", SavedModel, paged=True)
def list_models() -> QuerySet[Model]:
    return offered_models()


@endpoint("POST models/", "admin", SavedModel, status=201)
def add_model(user: User, body: NewModel) -> Model:
    return _save(user, Model(), body)


def _settings(model: int) -> Values:
    return model_values(read_model(model))


@endpoint("GET models/<int:model>/", "admin", SavedModel, values=_settings)
def read_model(model: int) -> Model:
    return get_object_or_404(offered_models(), pk=model)


@endpoint("PUT models/<int:model>/", "admin", SavedModel, values=_settings, owner=read_model)
def replace_model(user: User, model: int, body: NewModel) -> Model:
    return _save(user, read_model(model), body)


@endpoint("DELETE models/<int:model>/", "admin", values=_settings, owner=read_model)
def remove_model(user: User, model: int) -> None:
    services.remove_model(actor=user, model=read_model(model))


@endpoint("POST models/<int:model>/test/", "admin", ModelTest)
def try_model(user: User, model: int) -> ModelTest:
    """Makes one small call to it."""
    return ModelTest(result=services.try_connection(actor=user, model=read_model(model)))


def _save(user: User, model: Model, body: NewModel) -> Model:
    form = ModelForm(body.model_dump(), model)
    values = cleaned(form)
    form.fill(model)
    try:
        return services.save_model(actor=user, model=model, key=values["key"], forget_key=values["forget_key"])
    except BadSetting as error:
        raise Invalid({error.field: str(error)}) from None
