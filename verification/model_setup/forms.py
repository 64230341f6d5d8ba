from collections.abc import Mapping

from django import forms

from core.forms import PlainForm
from core.versions import Secret, Values, labelled
from goldsmith_runtime.providers.endpoint import EFFORTS, PROVIDERS
from verification.models import Model


def _price(label: str) -> forms.DecimalField:
    return forms.DecimalField(label=label, required=False, min_value=0, max_value=10_000, decimal_places=4)


class ModelForm(PlainForm):
    provider = forms.ChoiceField(choices=[(name, provider.label) for name, provider in PROVIDERS.items()])
    model_id = forms.CharField(
        label="Model id", max_length=500, help_text="What the provider calls it. On Azure, the deployment's name."
    )
    base_model = forms.CharField(
        label="The model behind that id",
        max_length=500,
        required=False,
        help_text="Only if the id is a deployment's name, an ARN or an alias: the provider's usual id for the model, "
        "such as gpt-5. Its reasoning, caching and listed price follow from this.",
    )
    name = forms.CharField(
        max_length=200, required=False, help_text="Shown in trials and reports. Leave it empty to use the id."
    )
    base_url = forms.CharField(
        label="Base URL",
        max_length=500,
        required=False,
        help_text="For Azure, the resource's address. For a compatible server, one such as http://localhost:8080/v1. "
        "Otherwise empty, unless you use a gateway.",
    )
    region = forms.CharField(max_length=40, required=False, help_text="For Bedrock and Vertex AI, such as us-east-1.")
    key = forms.CharField(
        max_length=10_000,
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again. Bedrock also takes ACCESS_KEY_ID:SECRET, and Vertex AI "
        "a service account's JSON.",
    )
    forget_key = forms.BooleanField(required=False, label="Forget the stored key")
    key_variable = forms.CharField(
        label="Or the environment variable that holds it",
        max_length=100,
        required=False,
        help_text="With neither, the provider's usual variable is read, such as OPENAI_API_KEY.",
    )
    effort = forms.ChoiceField(
        label="Reasoning effort",
        required=False,
        choices=[("", "The model's default"), *((e, "Extra high" if e == "xhigh" else e.title()) for e in EFFORTS)],
    )
    max_tokens = forms.IntegerField(
        label="Most tokens in an answer", min_value=16, max_value=1_000_000, help_text="Reasoning counts too."
    )
    max_calls = forms.IntegerField(label="Calls at once", min_value=1, max_value=1000, help_text="Across all workers.")
    max_tools = forms.IntegerField(
        label="Most tools in a request",
        required=False,
        min_value=1,
        max_value=100_000,
        help_text="Some servers take 128. A batch that offers more is stopped before it starts.",
    )
    timeout = forms.IntegerField(label="Seconds to wait for an answer", min_value=1, max_value=3600)
    input_price = _price("Input, $ a million tokens")
    output_price = _price("Output, $ a million tokens")
    cached_input_price = _price("Cached input, $ a million tokens")

    def __init__(self, data: Mapping[str, object] | None, model: Model) -> None:
        self.settings = [name for name in self.base_fields if name not in ("key", "forget_key")]
        super().__init__(data, initial={name: getattr(model, name) for name in self.settings})

    def fill(self, model: Model) -> None:
        for name in self.settings:
            setattr(model, name, self.cleaned_data[name])
        model.name = model.name or model.model_id[-200:]


def model_values(model: Model) -> Values:
    form = ModelForm(None, model)
    return {**labelled(form, form.initial), "Key": Secret(model.sealed_key)}
