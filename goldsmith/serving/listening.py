"""Where the site and the gym listen."""

import errno
import ipaddress
import logging
import os
import socket
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from django.conf import settings

from goldsmith_runtime.errors import UserError

_spare: list[socket.socket] = []


def add_address_options(parser: ArgumentParser, default_port: int) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=_port, default=default_port, help="default: %(default)s; 0 picks a free one")


def count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= most:
            raise ArgumentTypeError(f"give a number from 1 to {most}")
        return int(text)

    return count


def announce(text: str) -> None:
    if settings.JSON_LOGS:
        logging.getLogger(__name__).info("%s", text)
    else:
        print(text, flush=True)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    handed_over = os.environ.pop("GOLDSMITH_LISTENER", None)
    listener = socket.socket(fileno=int(handed_over)) if handed_over else _new_listener(host, port)
    listener.set_inheritable(False)
    _spare[:] = [listener.dup()]  # The server closes its own as it stops.
    return listener


def hand_over() -> None:
    """Keep the port open for the program that this process is about to become, so that visitors only wait."""
    if _spare and os.name == "posix":
        _spare[0].set_inheritable(True)
        os.environ["GOLDSMITH_LISTENER"] = str(_spare[0].fileno())


def _new_listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def name_for_clients(host: str, listener: socket.socket) -> str:
    if ipaddress.ip_address(listener.getsockname()[0]).is_unspecified:
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host
