"""Checks that a path from a zip, a dataset or a backup stays inside its folder."""

from pathlib import PureWindowsPath

from goldsmith_runtime.errors import UserError


def leads_out(path: str) -> bool:
    """Tell whether a path would leave the folder that it is joined to, on any operating system."""
    joined = PureWindowsPath(path)
    return bool(joined.anchor) or ".." in joined.parts


def inside(path: str) -> str:
    """Return a path that is safe to write, or refuse it. A release's paths may come from anyone's backup."""
    if leads_out(path):
        raise UserError(f"The path {path} leads out of the export.")
    return path
