"""Reads the Request form into a task. Only the fields that the author touched are applied."""

from collections.abc import Collection

from django.http import QueryDict

from authoring.models import Task
from authoring.request.policy import sections_of
from core.models import Project
from goldsmith_runtime.engine.definition import Argument
from goldsmith_runtime.english import listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Persona, TaskSpec, Tier
from worlds.inputs.fields import as_text, read_field, typed_text
from worlds.services import find_policy

TIERS: dict[Tier, str] = {
    "single": "one action",
    "sequential": "each step needs the one before",
    "parallel": "several independent actions",
    "conditional": "what to do depends on what is found",
    "adversarial": "the request or the data misleads",
}
FACTS = Argument(
    "facts",
    "Facts that they tell only when asked",
    "list",
    item=Argument(
        "fact", "Fact", "object", fields=(Argument("name", "About", "text"), Argument("value", "They say", "text"))
    ),
)
# Undo takes back one of these at a time.
PARTS = {
    "request": "the request",
    "title": "the title",
    "plan": "the expert’s plan",
    "infeasible": "the reason to refuse",
    "policy": "the choice of policy",
    "policy_sections": "the sections tested",
    "policy_addition": "the extra rules",
    "tier": "the tier",
    "tags": "the tags",
    "tools": "the tools on offer",
    "user": "the acting user",
    "clock": "the clock",
    "clock_ticks": "the clock",
    "role": "who the user is",
    "personality": "how the user talks",
    "facts": "the user’s facts",
    "guidance": "the guidance for the user",
}
TEXTS = ("title", "request", "plan", "policy_addition")
LISTS = ("tags", "policy_sections")
PERSONA_TEXTS = ("role", "personality", "guidance")


def summary_of(changed: Collection[str]) -> str:
    names = {name.partition(".")[0] for name in changed}
    return f"Edited {listed(part for name, part in PARTS.items() if name in names)}"


def last_persona(task: Task) -> Persona | None:
    """Find the persona of the task's conversation. A single request has none, but its history keeps the last one."""
    if task.spec.persona:
        return task.spec.persona
    candidates = task.snapshots.filter(content__contains='"persona": {').iterator(chunk_size=1)
    return next((snapshot.spec.persona for snapshot in candidates if snapshot.spec.persona), None)


def apply(task: Task, spec: TaskSpec, data: QueryDict, changed: Collection[str]) -> None:
    for name in changed:
        if name in TEXTS:
            setattr(spec, name, typed_text(data, name))
        elif name in LISTS:
            setattr(spec, name, _chosen(data, name))
        elif name in ("infeasible", "tier"):
            setattr(spec, name, typed_text(data, name) or None)
        elif name in PERSONA_TEXTS:
            setattr(begin_conversation(task, spec), name, typed_text(data, name))
        elif name == "facts":
            persona = begin_conversation(task, spec)
            persona.facts = _facts(persona.facts, data, spec.clock)
        elif name == "tools":
            spec.tools = _chosen(data, name) or None
        elif name == "clock":
            spec.clock = _clock(data.get(name, ""))
        elif name == "clock_ticks":
            spec.clock_ticks = name in data
        elif name == "policy":
            _choose_policy(task.project, spec, typed_text(data, name))
    for position, use in enumerate(spec.worlds):
        if f"user.{position}" in changed:
            use.user = typed_text(data, f"user.{position}") or None


def begin_conversation(task: Task, spec: TaskSpec) -> Persona:
    """Make `spec` a conversation if it is not one, with the persona that the task last had."""
    spec.persona = spec.persona or last_persona(task) or Persona()
    return spec.persona


def _chosen(data: QueryDict, name: str) -> list[str]:
    return list(dict.fromkeys(text.strip() for text in data.getlist(name) if text.strip()))


def _clock(text: str) -> str:
    if not text:
        raise UserError("The clock needs a whole date and time.")
    # A browser leaves out seconds that are zero.
    return f"{text}:00" if text.count(":") == 1 else text


def _facts(old: dict[str, object], data: QueryDict, clock: str) -> dict[str, object]:
    facts = {}
    for number, fact in enumerate(read_field(FACTS, "facts", data, clock) or [], 1):
        name, text = fact.get("name", f"fact {number}"), fact.get("value", "")
        if name in facts:
            name = f"{name} ({number})"
        # An imported number or list keeps its type while its text is the same.
        facts[name] = old[name] if name in old and as_text(old[name]).strip() == text else text
    return facts


def _choose_policy(project: Project, spec: TaskSpec, name: str) -> None:
    own = spec.worlds[0].world
    policy = find_policy(project, name or own)
    if policy is None:
        raise UserError(f"This project has no policy called {name or own}.")
    spec.policy, spec.policy_hash, headings = name or None, policy.digest, sections_of(policy.text)
    spec.policy_sections = [heading for heading in spec.policy_sections if heading in headings]
