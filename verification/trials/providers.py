"""A client for each hosted provider. Only the library of the one that is used is imported.

Every client is given its address and its key, and retries nothing. None searches the machine for credentials.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from core.errors import UserError
from verification.trials.endpoint import Endpoint

MAX_CONNECTIONS = 1000


@lru_cache(maxsize=32)
def client_for(endpoint: Endpoint) -> Model:
    return _BUILDERS[endpoint.provider](endpoint)


def settings_for(endpoint: Endpoint) -> ModelSettings:
    settings: dict[str, Any] = {"max_tokens": endpoint.max_tokens, "request_timeout": endpoint.timeout}
    if endpoint.provider != "bedrock":  # whose client has these set
        settings["timeout"] = endpoint.timeout
        settings["max_retries"] = 0
    if endpoint.effort and endpoint.provider == "azure":
        # The library drops the general setting for a model whose name it does not know.
        settings["openai_reasoning_effort"] = endpoint.effort
    elif endpoint.effort:
        settings["thinking"] = endpoint.effort != "none" and endpoint.effort
    return cast(ModelSettings, settings)


def _openai(endpoint: Endpoint) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=endpoint.base_url or "https://api.openai.com/v1", api_key=endpoint.key)
    return OpenAIResponsesModel(endpoint.model, provider=provider)


def _azure(endpoint: Endpoint) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.azure import AzureProvider

    resource = endpoint.base_url.rstrip("/").removesuffix("/v1").removesuffix("/openai")
    provider = AzureProvider(azure_endpoint=f"{resource}/openai/v1/", api_key=endpoint.key)
    return OpenAIResponsesModel(endpoint.model, provider=provider)


def _anthropic(endpoint: Endpoint) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(base_url=endpoint.base_url or "https://api.anthropic.com", api_key=endpoint.key)
    return AnthropicModel(endpoint.model, provider=provider)


def _bedrock(endpoint: Endpoint) -> Model:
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
    return BedrockConverseModel(endpoint.model, provider=BedrockProvider(bedrock_client=client))


def _gemini(endpoint: Endpoint) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    base_url = endpoint.base_url or "https://generativelanguage.googleapis.com"
    return GoogleModel(endpoint.model, provider=GoogleProvider(base_url=base_url, api_key=endpoint.key))


def _vertex(endpoint: Endpoint) -> Model:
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
    return GoogleModel(endpoint.model, provider=GoogleCloudProvider(base_url=endpoint.base_url or None, **account))


_BUILDERS: dict[str, Callable[[Endpoint], Model]] = {
    "openai": _openai,
    "azure": _azure,
    "anthropic": _anthropic,
    "bedrock": _bedrock,
    "gemini": _gemini,
    "vertex": _vertex,
}
