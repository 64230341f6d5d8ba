"""A client for each hosted provider. Only the library of the one that is used is imported.

Every client is given its address and its key, and retries nothing. None searches the machine for credentials.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from pydantic_ai.models import Model

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import Endpoint, listed_price

MAX_CONNECTIONS = 1000
BEFORE_REASONING = ("gpt-3", "gpt-4")

Client = Callable[..., Model]  # It takes a model's name.


@lru_cache(maxsize=32)
def client_for(endpoint: Endpoint, may_reason: bool) -> Model:
    profile = dict(profile_of(endpoint))
    if may_reason and may_reason_unseen(endpoint):  # Or its reasoning would be lost between turns.
        profile |= {"openai_supports_encrypted_reasoning_content": True, "bedrock_send_back_thinking_parts": True}
    return _BUILDERS[endpoint.provider](endpoint)(endpoint.model, profile=lambda _: profile)


@lru_cache(maxsize=32)
def profile_of(endpoint: Endpoint) -> Mapping[str, Any]:
    """Return what the library knows of a model. It goes by the name, and sends nothing that it does not know to fit."""
    return _BUILDERS[endpoint.provider](replace(endpoint, key="unused"))(endpoint.usual_name).profile


def may_reason_unseen(endpoint: Endpoint) -> bool:
    """Say whether the model might reason although the library does not know that it does."""
    is_too_old = endpoint.usual_name.startswith(BEFORE_REASONING) and is_known(endpoint)  # A deployment's name may lie.
    return not (profile_of(endpoint).get("supports_thinking") or is_too_old)


@lru_cache(maxsize=32)
def is_known(endpoint: Endpoint) -> bool:
    return bool(profile_of(endpoint).get("supports_thinking") or listed_price(endpoint.provider, endpoint.usual_name))


def _openai(endpoint: Endpoint) -> Client:
    from pydantic_ai.providers.openai import OpenAIProvider

    from goldsmith_runtime.providers.responses import ResponsesModel

    provider = OpenAIProvider(base_url=endpoint.base_url or "https://api.openai.com/v1", api_key=endpoint.key)
    return partial(ResponsesModel, provider=provider)


def _azure(endpoint: Endpoint) -> Client:
    from pydantic_ai.providers.azure import AzureProvider

    from goldsmith_runtime.providers.responses import ResponsesModel

    resource = endpoint.base_url.rstrip("/").removesuffix("/v1").removesuffix("/openai")
    provider = AzureProvider(azure_endpoint=f"{resource}/openai/v1/", api_key=endpoint.key)
    return partial(ResponsesModel, provider=provider)


def _anthropic(endpoint: Endpoint) -> Client:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(base_url=endpoint.base_url or "https://api.anthropic.com", api_key=endpoint.key)
    return partial(AnthropicModel, provider=provider)


def _bedrock(endpoint: Endpoint) -> Client:
    """The key is a Bedrock API key, or ACCESS_KEY_ID:SECRET with :SESSION_TOKEN if there is one."""
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    is_pair = ":" in endpoint.key
    names = ("aws_access_key_id", "aws_secret_access_key", "aws_session_token")
    config = Config(
        signature_version="v4" if is_pair else UNSIGNED,
        retries={"total_max_attempts": 1},
        read_timeout=endpoint.timeout,
        max_pool_connections=MAX_CONNECTIONS,
        defaults_mode="legacy",  # "auto" would ask the instance metadata service
        ignore_configured_endpoint_urls=True,
    )
    credentials = dict(zip(names, endpoint.key.split(":", 2), strict=False)) if is_pair else {}
    client = boto3.Session().client(
        "bedrock-runtime", endpoint.region, endpoint_url=endpoint.base_url or None, config=config, **credentials
    )
    if not is_pair:
        bearer = {"Authorization": f"Bearer {endpoint.key}"}
        client.meta.events.register("before-send", lambda request, **_: request.headers.update(bearer))
    return partial(BedrockConverseModel, provider=BedrockProvider(bedrock_client=client))


def _gemini(endpoint: Endpoint) -> Client:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    base_url = endpoint.base_url or "https://generativelanguage.googleapis.com"
    return partial(GoogleModel, provider=GoogleProvider(base_url=base_url, api_key=endpoint.key))


def _vertex(endpoint: Endpoint) -> Client:
    """The key is an API key, or a service account's JSON file."""
    from google.oauth2.service_account import Credentials
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    account: dict[str, Any] = {"api_key": endpoint.key}
    if endpoint.key.startswith("{"):
        try:
            credentials = Credentials.from_service_account_info(json.loads(endpoint.key))  # type: ignore[no-untyped-call]
        except ValueError:
            credentials = None  # The error could quote the key.
        if credentials is None or not credentials.project_id:
            raise UserError("The key is not the JSON file of a Google service account.")
        account = {
            "credentials": credentials,
            "project": credentials.project_id,
            "location": endpoint.region or "global",
        }
    return partial(GoogleModel, provider=GoogleCloudProvider(base_url=endpoint.base_url or None, **account))


_BUILDERS: dict[str, Callable[[Endpoint], Client]] = {
    "openai": _openai,
    "azure": _azure,
    "anthropic": _anthropic,
    "bedrock": _bedrock,
    "gemini": _gemini,
    "vertex": _vertex,
}
