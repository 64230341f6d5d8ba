"""Reads the Request form into a task. Only the fields that the author touched are applied."""

from collections.abc import Collection
from typing import get_args

from django.http import QueryDict

from authoring.workbench.fields import as_text, read_field, typed_text
from core.errors import UserError
from core.models import Project
from verification.spec import Persona, TaskSpec, Tier
from worlds.engine.definition import Argument
from worlds.services import find_policy

TIERS = dict(
    zip(
        get_args(Tier),
        [
            "one action",
            "each step needs the one before",
            "several independent actions",
            "what to do depends on what is found",
            "the request or the data misleads",
        ],
        strict=True,
    )
)
FACTS = Argument(
    "facts",
    "Facts that they tell only when asked",
    "list",
    item=Argument(
        "fact", "Fact", "object", fields=(Argument("name", "About", "text"), Argument("value", "They say", "text"))
    ),
)
TEXTS = ("title", "request", "plan", "policy_addition")
LISTS = ("tags", "policy_sections")
PERSONA = ("style", "role", "personality", "facts", "guidance")


def apply(project: Project, spec: TaskSpec, data: QueryDict, changed: Collection[str]) -> None:
    for name in changed:
        if name in TEXTS:
            setattr(spec, name, typed_text(data, name))
        elif name in LISTS:
            setattr(spec, name, _chosen(data, name))
        elif name in ("infeasible", "tier"):
            setattr(spec, name, typed_text(data, name) or None)
        elif name in PERSONA:
            spec.persona = _persona(spec, data) if data.get("style") == "conversation" else None
        elif name == "tools":
            spec.tools = _chosen(data, name) or None
        elif name == "clock":
            spec.clock = _clock(data.get(name, ""))
        elif name == "clock_ticks":
            spec.clock_ticks = name in data
        elif name == "policy":
            _choose_policy(project, spec, typed_text(data, name))
    for position, use in enumerate(spec.worlds):
        if f"user.{position}" in changed:
            use.user = typed_text(data, f"user.{position}") or None


def _chosen(data: QueryDict, name: str) -> list[str]:
    return list(dict.fromkeys(text.strip() for text in data.getlist(name) if text.strip()))


def _clock(text: str) -> str:
    if not text:
        raise UserError("The clock needs a whole date and time.")
    # A browser leaves out seconds that are zero.
    return f"{text}:00" if text.count(":") == 1 else text


def _persona(spec: TaskSpec, data: QueryDict) -> Persona:
    old = spec.persona.facts if spec.persona else {}
    facts = {}
    for number, fact in enumerate(read_field(FACTS, "facts", data, spec.clock) or [], 1):
        name, text = fact.get("name", f"fact {number}"), fact.get("value", "")
        if name in facts:
            name = f"{name} ({number})"
        # An imported number or list keeps its type while its text is the same.
        facts[name] = old[name] if name in old and as_text(old[name]).strip() == text else text
    texts = {name: typed_text(data, name) for name in ("role", "personality", "guidance")}
    return Persona(facts=facts, **texts)


def _choose_policy(project: Project, spec: TaskSpec, name: str) -> None:
    own = spec.worlds[0].world
    policy = find_policy(project, name or own)
    if policy is None:
        raise UserError(f"This project has no policy called {name or own}.")
    spec.policy, spec.policy_hash, spec.policy_sections = name or None, policy.digest, []
