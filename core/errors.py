"""Errors whose message is written for the person who caused them."""


class UserError(Exception):
    """The work cannot be done as asked. Pages show the message, and commands print it and exit with 2."""
