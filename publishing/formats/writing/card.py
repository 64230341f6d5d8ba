"""The README of an export, which Hugging Face reads as the dataset's card."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import yaml

from goldsmith_runtime.english import counted
from goldsmith_runtime.version import grader_version
from publishing.formats.notes import Note
from publishing.formats.writing.layout import Layout

_SOURCES = {
    "enterprise-worlds": "[Enterprise-Worlds](https://github.com/vibrantlabsai/Enterprise-Worlds)",
    "enterpriseops-gym": "[EnterpriseOps-Gym](https://github.com/ServiceNow/EnterpriseOps-Gym)",
}


def card(
    title: str,
    layout: Layout,
    statuses: Mapping[str, str],
    origins: Counter[str],
    configs: dict[str, dict[str, str]],
    losses: dict[str, list[Note]],
    held_out: Sequence[str],
) -> str:
    drafts = tuple(key for key, status in statuses.items() if status != "approved")
    parts = [
        front_matter(title, configs, unreviewed=bool(drafts)),
        f"# {plain(title)}",
        f"{counted(len(statuses), 'task')} for AI agents, exported from Goldsmith in the `{layout.name}` layout. "
        f"Approved by a reviewer: {len(statuses) - len(drafts):,}. Unreviewed drafts: {len(drafts):,}. "
        f"Goldsmith's grader was at version `{grader_version()}`.",
    ]
    if held_out:
        parts += ["## Held out", "**Do not publish this folder.** These tasks in it are held out:", _ids(held_out)]
    if drafts:
        parts += ["## Unreviewed drafts", "Nobody has approved these tasks, and they may be unsound:", _ids(drafts)]
    parts += ["## Use", layout.usage, "## What this layout cannot carry"]
    for heading, notes in losses.items():
        parts += [f"### {heading}", "\n".join(f"- {plain(note.text)}\n\n  {_ids(note.tasks)}" for note in notes)]
    if not losses:
        parts.append("Nothing was lost from these tasks.")
    if sources := credit_lines(origins):
        parts += ["## Sources", *sources]
    return "\n\n".join(parts) + "\n"


def front_matter(
    title: str, configs: Mapping[str, Mapping[str, str | list[str]]], *, unreviewed: bool, licence: str = ""
) -> str:
    declared = [
        {
            "config_name": name,
            **({"default": True} if position == 0 else {}),
            "data_files": [{"split": split, "path": path} for split, path in splits.items()],
        }
        for position, (name, splits) in enumerate(configs.items())
    ]
    fields = {
        "pretty_name": " ".join(title.split()),
        **({"license": licence} if licence else {}),
        "tags": ["agents", "tool-use", "goldsmith", *(["unreviewed"] if unreviewed else [])],
        **({"configs": declared} if declared else {}),
    }
    return f"---\n{yaml.safe_dump(fields, sort_keys=False, allow_unicode=True)}---"


def credit_lines(origins: Counter[str]) -> list[str]:
    """Credit the formats that tasks were imported from. `origins` counts the tasks of each."""
    return [
        f"{counted(origins[name], 'task')} came from files in the format of {link}. "
        "The licence and credit of those files still apply."
        for name, link in _SOURCES.items()
        if origins[name]
    ]


def _ids(ids: Sequence[str]) -> str:
    return ", ".join(f"`{' '.join(key.replace('`', ' ').split())}`" for key in ids)


def plain(text: str) -> str:
    """Escape an author's text so that it is not read as Markdown or HTML."""
    return re.sub(r"([\\`*\[\]<>&]|(?<!\w)_|_(?!\w))", r"\\\1", " ".join(text.split()))
