import os
import re
import signal
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from waitress.server import create_server

from core.projects import project_named
from goldsmith.serving.listening import add_address_options, announce, count_up_to, listen, name_for_clients
from goldsmith.serving.upload_gate import guard
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.gym_context import DEFAULT_PORT
from worlds.gym.databases import IDLE_MINUTES, MAX_DATABASES, Databases
from worlds.gym.routes import MAX_REQUEST_BYTES
from worlds.gym.server import Gym, is_loopback
from worlds.services import world_file, world_hash, world_names

THREADS = 16


def add_arguments(parser: ArgumentParser) -> None:
    add_address_options(parser, DEFAULT_PORT)
    parser.add_argument("--project", help="also serve the latest version of this project's own worlds")
    parser.add_argument(
        "--max-databases",
        type=count_up_to(1_000_000),
        default=MAX_DATABASES,
        metavar="N",
        help="held at once (default: %(default)s)",
    )
    parser.add_argument(
        "--idle-minutes",
        type=count_up_to(1_000_000),
        default=IDLE_MINUTES,
        metavar="N",
        help="after which an unused database expires (default: %(default)s)",
    )


def run(options: Namespace) -> int:
    token = _token(options.host)
    project = project_named(options.project) if options.project else None
    names = world_names(project) if project else bundled_names()
    listener = listen(options.host, options.port)
    sandbox.warm_up("worlds.gym.playing")
    files = {name: world_file(digest) for name in names if (digest := world_hash(name, project))}
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="goldsmith-gym-") as folder:
        gym = Gym(Databases(Path(folder), files, options.max_databases, options.idle_minutes), token)
        server = create_server(gym, sockets=[listener], threads=THREADS)
        guard(server, gym.refusal_of_upload, MAX_REQUEST_BYTES)
        url = f"http://{name_for_clients(options.host, listener)}:{listener.getsockname()[1]}"
        worlds = [f"  {url}{'/TOKEN' if token else ''}/{name}/mcp" for name in files]
        announce("\n".join([f"The gym is running at {url}/", *worlds, "Ctrl-C stops it."]))
        server.run()  # Returns when interrupted.
    return 0


def _token(host: str) -> str | None:
    """Read the gym's token from the environment, since anyone on the machine can read a command's options."""
    token = os.environ.get("GOLDSMITH_GYM_TOKEN") or None
    if token is None and not is_loopback(host):
        raise UserError(f"To listen on {host}, the gym needs a token. Set GOLDSMITH_GYM_TOKEN to a long random text.")
    if token is not None and not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
        raise UserError("GOLDSMITH_GYM_TOKEN must have 16 or more characters: letters, digits, - and _.")
    return token
