"""Options that say how to reach a model, for the commands that call one."""

from argparse import ArgumentParser, Namespace

from goldsmith_runtime.errors import UserError
from verification.models import Model

MAX_AT_ONCE = 1000


def add_server_options(parser: ArgumentParser, *, work: str) -> None:
    parser.add_argument(
        "--base-url", metavar="URL", help="an OpenAI-compatible server, such as http://localhost:8080/v1"
    )
    parser.add_argument("--key-variable", metavar="NAME", default="", help="the variable that holds that server's key")
    parser.add_argument("--at-once", type=int, metavar="N", help=f"{work} at once (default: the model's limit)")


def check_server_options(options: Namespace) -> None:
    if options.at_once is not None and not 1 <= options.at_once <= MAX_AT_ONCE:
        raise UserError(f"--at-once must be from 1 to {MAX_AT_ONCE:,}.")
    if options.key_variable and options.base_url is None:
        raise UserError("--key-variable is for --base-url. A model that an admin has added has its own key.")


def model_from(name: str, options: Namespace) -> Model:
    """Return the model of this name at --base-url, or else the one that an admin has added."""
    # Imported here, so that a command that calls no model starts no slower.
    from verification.model_setup.services import model_at, model_named

    if options.base_url is None:
        return model_named(name)
    return model_at(actor=None, name=name, base_url=options.base_url, key_variable=options.key_variable)


def require_callable(model: Model) -> None:
    """Report a missing or unfit key once, before every call would."""
    from goldsmith_runtime.providers.calls import check_endpoint
    from verification.model_keys import endpoint_of

    check_endpoint(endpoint_of(model))
