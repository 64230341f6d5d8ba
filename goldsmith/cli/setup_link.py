"""Prints the link that creates the first account, which `serve` leaves out of JSON logs."""

from argparse import ArgumentParser, Namespace

from core.accounts.services import needs_setup, setup_path
from core.operations import site_key
from goldsmith.cli.password_link import print_link
from goldsmith_runtime.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    if not needs_setup():
        raise UserError("The first account has been created. If its password is lost, use `goldsmith password-link`.")
    site_key.require_same()
    print_link(setup_path())
    return 0
