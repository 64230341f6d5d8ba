"""Checks that a path from a zip, a dataset or a backup stays inside its folder."""

from pathlib import PureWindowsPath

from goldsmith_runtime.errors import UserError


def leads_out(path: str) -> bool:
    """Out of the folder that it is joined to, on any system."""
    joined = PureWindowsPath(path)
    return bool(joined.anchor) or ".." in joined.parts


def inside(path: str) -> str:
    """The layouts make safe names. A stored release's paths may have come with a backup, from anywhere."""
    if leads_out(path):
        raise UserError(f"The path {path} leads out of the export.")
    return path
