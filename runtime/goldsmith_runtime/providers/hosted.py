"""The hosted providers, through pydantic-ai."""

import asyncio
import threading
from functools import cache

from anyio.to_thread import current_default_thread_limiter
from botocore.exceptions import BotoCoreError
from google.auth.exceptions import GoogleAuthError, TransportError
from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers import answers
from goldsmith_runtime.providers.clients import MAX_CONNECTIONS, client_for
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.messages import answer_of, messages_of
from goldsmith_runtime.providers.prompts import Busy, ModelFault, Prompt
from goldsmith_runtime.providers.settings import settings_for

_starting = threading.Lock()
# Deployments and aliases that have refused a request for encrypted reasoning, since their model does not reason.
_without_reasoning: set[Endpoint] = set()


def request(endpoint: Endpoint, prompt: Prompt, max_tokens: int) -> answers.Answer:
    with _starting:
        loop = _loop()
    try:
        response = asyncio.run_coroutine_threadsafe(_request(endpoint, prompt, max_tokens), loop).result()
    except (errors.AgentRunError, errors.UserError, UserError, GoogleAuthError, BotoCoreError) as error:
        raise _fault(error, endpoint) from None  # The original may quote the key.
    return answer_of(response)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """Start the process's one event loop. Clients are costly to make, and each serves only the loop it began on."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


async def _request(endpoint: Endpoint, prompt: Prompt, max_tokens: int) -> ModelResponse:
    current_default_thread_limiter().total_tokens = MAX_CONNECTIONS  # Each call to Bedrock takes a thread.
    tools = [
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=dict(tool.input_schema), strict=False
        )
        for tool in prompt.tools
    ]
    may_reason = endpoint not in _without_reasoning
    client, messages = client_for(endpoint, may_reason), messages_of(prompt)
    settings, parameters = settings_for(endpoint, prompt, max_tokens), ModelRequestParameters(function_tools=tools)
    try:
        return await model_request(client, messages, model_settings=settings, model_request_parameters=parameters)
    except errors.ModelHTTPError as error:
        if not (may_reason and "encrypted content is not supported" in str(error.body).lower()):
            raise
        _without_reasoning.add(endpoint)
        return await _request(endpoint, prompt, max_tokens)
    except (TypeError, AttributeError, KeyError) as error:
        # Providers' libraries trust an answer's shape, and trip over JSON of another, as from a wrong base URL.
        raise errors.ModelInvalidResponseError(endpoint.model, repr(error)) from None


def _fault(error: Exception, endpoint: Endpoint) -> ModelFault:
    status, body = (error.status_code, error.body) if isinstance(error, errors.ModelHTTPError) else (None, None)
    detail = answers.detail_of(body or error, endpoint)
    if isinstance(error, errors.ModelTimeoutError | errors.ModelRequestTimeout):
        return answers.timed_out(endpoint)
    if isinstance(error, errors.ModelConnectionError | TransportError):
        return answers.unreachable(detail)
    if answers.is_moderation(status, body):
        return answers.moderated(detail)
    if isinstance(error, errors.ModelAuthenticationError | GoogleAuthError):
        return ModelFault(answers.KEY_REFUSED, passing=False)
    if isinstance(error, errors.ModelContextWindowExceededError):
        return answers.too_long(detail)
    if isinstance(error, errors.ModelEmptyResponseError):
        return ModelFault(answers.EMPTY, passing=True)
    if isinstance(error, errors.ModelInvalidResponseError):
        return answers.unreadable(detail)
    lasting = isinstance(
        error, errors.ModelRequestRejectedError | errors.ModelQuotaExceededError | errors.UserError | UserError
    )
    if isinstance(error, errors.ModelHTTPError):
        return answers.refused(error.status_code, detail, wait=error.retry_after, lasting=lasting)
    if isinstance(error, errors.ModelRateLimitError):  # It came inside a 200.
        return Busy(detail, error.retry_after)
    return ModelFault(detail, passing=not lasting)
