"""Sends one request to an OpenAI-compatible server, through OpenAI's client.

The body and the answer stay raw. The client's typed methods reject answers that such servers give.
"""

import ssl
from contextlib import closing
from functools import cache, lru_cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
import openai

from goldsmith_runtime.providers import answers
from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import ModelFault

MAX_ANSWER_BYTES = 20_000_000
HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "goldsmith"}
UNSENDABLE = "The base URL or the key has characters that cannot be sent."  # The library's message could quote the key.


def post(endpoint: Endpoint, body: bytes) -> httpx2.Response:
    """Return the server's response, whatever its status, or raise a ModelFault if there is none."""
    try:
        client = _client(endpoint.base_url.rstrip("/").removesuffix("/chat/completions"))
        # The client's own headers include those that the environment sets for OpenAI, which no other server may see.
        headers: dict[str, str | openai.Omit] = {**dict.fromkeys(client.default_headers, openai.omit), **HEADERS}
        headers["Authorization"] = f"Bearer {endpoint.key}" if endpoint.key else openai.omit
        options = openai.RequestOptions(headers=headers, timeout=endpoint.timeout)
        return client.post("chat/completions", cast_to=httpx2.Response, content=body, options=options)
    except openai.APIStatusError as error:
        return error.response
    except openai.APIConnectionError as error:
        if isinstance(cause := error.__cause__, httpx2.ReadTimeout):
            raise answers.timed_out(endpoint) from None
        if not isinstance(cause, httpx2.LocalProtocolError):
            raise answers.unreachable(answers.detail_of(cause, endpoint)) from None
    except (ValueError, httpx2.InvalidURL):
        pass
    raise ModelFault(UNSENDABLE, passing=False)


@lru_cache(maxsize=32)
def _client(base_url: str) -> openai.OpenAI:
    address = urlsplit(base_url)
    proxy = None if proxy_bypass(address.netloc) else getproxies().get(address.scheme)
    return openai.OpenAI(base_url=base_url, api_key="unused", max_retries=0, http_client=_connections(proxy))


@cache
def _connections(proxy: str | None) -> httpx2.Client:
    return httpx2.Client(
        trust_env=False,  # Or a SOCKS proxy in ALL_PROXY would stop every call, even to this machine.
        proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}"),
        verify=ssl.create_default_context(),
        follow_redirects=False,  # A redirect could take the key elsewhere.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # No trial may affect another.
        limits=httpx2.Limits(max_keepalive_connections=0),  # A server may close an idle one just as it is used.
        event_hooks={"response": [_limit_size]},
    )


def _limit_size(response: httpx2.Response) -> None:
    """Keep only the start of a huge answer, and inflate none."""
    assert isinstance(response.stream, httpx2.SyncByteStream)
    content = bytearray()
    with closing(response.stream) as stream:
        for chunk in stream:
            content += chunk
            if len(content) >= MAX_ANSWER_BYTES:
                break
    response.headers.pop("Content-Encoding", None)
    response.stream = httpx2.ByteStream(bytes(content[:MAX_ANSWER_BYTES]))
