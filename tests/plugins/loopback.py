"""Keeps every test from reaching another machine."""

import os
import socket
from urllib.parse import urlsplit

import pytest

SERVERS = [urlsplit(os.environ.get(name, "")).hostname for name in ("DATABASE_URL", "REDIS_URL")]
ALLOWED = {"127.0.0.1", b"127.0.0.1", None, *SERVERS}
ALLOWED |= {found[4][0] for host in SERVERS if host for found in socket.getaddrinfo(host, None)}


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Stops a client that reaches for any other host before it does, and fails the test."""
    strays = []

    def guarded(function, host_of):
        def call(*arguments, **keywords):
            if (host := host_of(*arguments)) not in ALLOWED:
                strays.append(host)
                raise OSError(f"A test tried to reach {host}.")
            return function(*arguments, **keywords)

        return call

    monkeypatch.setattr(socket, "getaddrinfo", guarded(socket.getaddrinfo, lambda host, *_: host))
    monkeypatch.setattr(socket.socket, "connect", guarded(socket.socket.connect, lambda _, address: address[0]))
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "_API_KEY")) or "AWS_" in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    yield
    assert strays == []
