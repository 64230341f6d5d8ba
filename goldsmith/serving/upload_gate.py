"""Asks who sent a large request before its body is read. Waitress would store the whole of it first."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from waitress.channel import ClientDisconnected
from waitress.task import WSGITask

from goldsmith.serving.request_bodies import Channel

# With one more read from the socket, this is still less than waitress keeps in memory.
MAX_UNASKED_BYTES = 500_000

# Gives the refusal, if any, from a request's address, its headers and its size so far.
Gate = Callable[[HttpRequest, int], HttpResponse | None]


class _Stage(Enum):
    ASKING = auto()
    ADMITTED = auto()
    REFUSED = auto()


def guard(server: Any, gate: Gate, most_bytes: int) -> None:
    """Have the server ask `gate` about each large request, and again if one grows past `most_bytes`."""
    server.adj.max_request_body_size = sys.maxsize  # Waitress would hang up, with words of its own.
    given = {"gate": staticmethod(gate), "most_bytes": most_bytes}
    server.channel_class = type("GatedChannel", (_GatedChannel,), given)


class _GatedChannel(Channel):
    gate: Gate
    most_bytes: int
    large: Any = None  # The latest large request on this connection.
    stage = _Stage.ADMITTED

    @property
    def size(self) -> int:
        """The size of the request that is arriving. One that comes in chunks states no length, so this grows."""
        request: Any = self.request
        return max(request.content_length, request.body_bytes_received) if request else 0

    def readable(self) -> bool:
        """Pause reading while a thread asks the gate, since the loop of all connections cannot wait for a database."""
        allowed = self.most_bytes if self.request is self.large else MAX_UNASKED_BYTES
        if self.stage is _Stage.ADMITTED and self.size > allowed and not self.requests:
            self.large, self.stage = self.request, _Stage.ASKING
            self.server.task_dispatcher.add_task(_Question(self))  # type: ignore[arg-type]
        return self.stage is not _Stage.ASKING and super().readable()

    def received(self, data: bytes) -> bool:
        """Drop the rest of a refused body. If we hung up, a client that is still sending would miss the answer."""
        return self.stage is _Stage.REFUSED or super().received(data)


class _Question:
    """Asks the gate about one request, in one of waitress's threads."""

    def __init__(self, channel: _GatedChannel) -> None:
        self.channel = channel

    def service(self) -> None:
        channel, outcome = self.channel, _Stage.REFUSED
        try:
            if refusal := self._refusal():
                refusal["Connection"], refusal["Content-Length"] = "close", len(refusal.content)
                status = f"HTTP/1.1 {refusal.status_code} {refusal.reason_phrase}\r\n"
                with suppress(ClientDisconnected):
                    channel.write_soon(status.encode() + refusal.serialize())
            else:
                outcome = _Stage.ADMITTED
        finally:
            channel.stage = outcome
            channel.server.pull_trigger()

    def cancel(self) -> None:
        self.channel.cancel()

    def _refusal(self) -> Any:
        environ = WSGITask(self.channel, self.channel.large).get_environment()
        close_old_connections()
        return convert_exception_to_response(self._ask)(WSGIRequest({**environ, "wsgi.input": io.BytesIO()}))

    def _ask(self, request: HttpRequest) -> Any:
        return self.channel.gate(request, self.channel.size)
