"""Naming a dataset on Hugging Face, and downloading its files."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.access import Actor, allows, require
from core.models import Project
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.files import InputFile
from publishing.hub import tokens

_PART = r"\w([\w.-]{0,94}\w)?"
_NAME = re.compile(rf"(?!.*(--|\.\.)){_PART}/{_PART}(?<!\.git)", re.ASCII)


@contextmanager
def dataset_files(*, actor: Actor, project: Project, dataset: str, revision: str | None) -> Iterator[list[InputFile]]:
    """Yield a dataset's files. Only leads get the token, or an author could read the held-out split with it."""
    from publishing.hub.client import Dataset

    require(actor, project, "write")
    token = tokens.token_of(project) if allows(actor, project, "manage") else None
    source = Dataset(tokens.endpoint(), dataset_name(dataset), token)
    with tempfile.TemporaryDirectory(prefix="goldsmith-hub-") as scratch:
        yield source.files((revision or "").strip() or None, Path(scratch))


def dataset_name(text: str) -> str:
    """Return `owner/name` from a dataset's name or its pasted address, or refuse anything else."""
    name = text.strip().removeprefix(f"{tokens.endpoint()}/datasets/").removesuffix("/")
    if not _NAME.fullmatch(name):
        raise UserError("Name the dataset with its owner, such as acme/helpdesk-tasks.")
    return name
