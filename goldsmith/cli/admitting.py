"""Asks who sent a large request before its body is read. Waitress would store the whole of it first."""

import io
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

from goldsmith.cli.request_bodies import Channel

# With one more read from the socket, this is still less than waitress keeps in memory.
MAX_UNASKED_BYTES = 500_000

Gate = Callable[[HttpRequest], HttpResponse | None]  # Gives the refusal, if any, from the address and the headers.


class _Stage(Enum):
    ASKING = auto()
    ADMITTED = auto()
    REFUSED = auto()


def channel_behind(gate: Gate) -> type[Channel]:
    return type("GatedChannel", (_GatedChannel,), {"gate": staticmethod(gate)})


class _GatedChannel(Channel):
    gate: Gate
    large: Any = None  # The latest large request on this connection.
    stage = _Stage.ADMITTED
    dropped_bytes = 0

    def readable(self) -> bool:
        """Reading pauses while a thread asks, since the loop of all connections cannot wait for a database."""
        request: Any = self.request
        size = max(request.content_length, request.body_bytes_received) if request else 0
        if size > MAX_UNASKED_BYTES and request is not self.large and not self.requests:
            self.large, self.stage = request, _Stage.ASKING
            self.server.task_dispatcher.add_task(_Question(self))
        return self.stage is not _Stage.ASKING and super().readable()

    def received(self, data: bytes) -> bool:
        """Drops the rest of a refused body. If we hung up, a client that is still sending would miss the answer."""
        if self.stage is not _Stage.REFUSED:
            return super().received(data)
        self.dropped_bytes += len(data)
        self.will_close = self.dropped_bytes > self.adj.max_request_body_size
        return True


class _Question:
    """A task for one of waitress's threads."""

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
        gate: Any = self.channel.gate
        close_old_connections()
        return convert_exception_to_response(gate)(WSGIRequest({**environ, "wsgi.input": io.BytesIO()}))
