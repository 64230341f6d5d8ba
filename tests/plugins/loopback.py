"""Keeps every test from reaching another machine."""

import os
import socket
from urllib.parse import urlsplit

import certifi
import pytest

SERVERS = [urlsplit(os.environ.get(name, "")).hostname for name in ("DATABASE_URL", "REDIS_URL")]
ALLOWED = {"127.0.0.1", b"127.0.0.1", None, *SERVERS}
ALLOWED |= {found[4][0] for host in SERVERS if host for found in socket.getaddrinfo(host, None)}


@pytest.fixture(scope="session")
def one_authority(tmp_path_factory):
    """A file of one certificate. Every HTTP client loads the usual hundreds, at 25 ms a time, and no test uses TLS."""
    ending, file = "-----END CERTIFICATE-----\n", tmp_path_factory.mktemp("authorities") / "one.pem"
    file.write_text(certifi.contents().partition(ending)[0] + ending)
    return file


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, one_authority):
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
    monkeypatch.setenv("SSL_CERT_FILE", str(one_authority))
    yield
    assert strays == []
