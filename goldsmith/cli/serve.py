"""The site, with a worker as its child process."""

import gc
import signal
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from socket import socket

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import create_server

from core.accounts.services import needs_setup, setup_path
from core.operations import site_key, tally
from goldsmith.serving.child_worker import child_worker
from goldsmith.serving.listening import add_address_options, announce, count_up_to, listen, name_for_clients
from goldsmith.serving.spare_threads import spare_threads
from goldsmith.serving.upload_gate import guard
from goldsmith.serving.uploaders import refusal_of_upload
from goldsmith.serving.web_processes import web_processes

DEFAULT_PORT = 8000
THREADS = 12
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # At the usual 700, every page sets off dozens.
CONNECTIONS = 900  # A browser keeps several open. This stays under the usual limit of 1,024 open files.


def add_arguments(parser: ArgumentParser) -> None:
    add_address_options(parser, DEFAULT_PORT)
    parser.add_argument("--no-worker", action="store_true", help="leave jobs to `goldsmith worker`")
    parser.add_argument(
        "--processes", type=count_up_to(64), default=1, metavar="N", help="one for each core to use (default: 1)"
    )
    parser.add_argument(
        "--threads", type=count_up_to(256), default=THREADS, metavar="N", help="in each process (default: %(default)s)"
    )
    parser.add_argument("--new-secret-key", action="store_true", help="make this secret key the site's from now on")


def run(options: Namespace) -> int:
    listener = listen(options.host, options.port)
    site_key.establish(replace=options.new_secret_key)
    host = name_for_clients(options.host, listener)
    settings.ALLOWED_HOSTS.append(host)
    announcement = _announcement(settings.SITE_URL or f"http://{host}:{listener.getsockname()[1]}")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    gc.freeze()  # All the views have been imported by now, and need not be walked again.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    with (
        web_processes(options.processes - 1, lambda: _serve(listener, options.threads)),
        nullcontext() if options.no_worker else child_worker(),
    ):
        _serve(listener, options.threads, announcement)
    return 0


def _serve(listener: socket, threads: int, announcement: str = "") -> None:
    """Serve requests until interrupted."""
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=0,  # spare_threads starts them.
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        outbuf_overflow=settings.MAX_REQUEST_BYTES,  # Answers stay off the disk, which may be full.
        clear_untrusted_proxy_headers=False,  # core.limits.client_of decides which to believe.
        url_scheme="https" if settings.SITE_URL.startswith("https:") else "http",
    )
    guard(server, refusal_of_upload, settings.MAX_REQUEST_BYTES)
    with tally.saving(), spare_threads(server.task_dispatcher, threads):
        if announcement:
            announce(announcement)
        server.run()


def _announcement(url: str) -> str:
    running = f"Goldsmith is running at {url}{reverse('home')}"
    if settings.JSON_LOGS:  # Logs are collected and widely read, so the link stays out.
        return running + (" and has no account yet. Run `goldsmith setup-link`." if needs_setup() else "")
    lines = [running, f"Its data is in {settings.HOME}. Ctrl-C stops it."]
    if needs_setup():
        lines += ["", "Open this one-time link to create the first account:", f"  {url}{setup_path()}"]
    return "\n".join(lines)
