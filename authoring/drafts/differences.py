"""The differences between two versions of a task, in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal

from goldsmith_runtime.judging.describe import SERVES
from goldsmith_runtime.task_file.spec import TaskSpec
from worlds.inputs.fields import as_text, label_of

LABELS = {"infeasible": "Reason to refuse", "policy_hash": "Policy version", "policy_addition": "Extra rules"}
LABELS |= {"world_hash": "World version", "seed_hash": "Seed version", "user": "Acting user"}
ACCEPTED = {"exact": "Only what the gold has", "one_of": "One of several values", "range": "Anything within a range"}
ACCEPTED |= {"any_row": "Any record that meets conditions", "prose": "Any wording", "free": "Anything at all"}
LISTED_APART = {"format", "worlds", "gold", "verifiers", "demands", "waivers", "alternatives", "variants"}
# Comparing word by word takes time by the square of the length.
LONGEST_COMPARED = 3000

Entries = Iterator[tuple[tuple[str, ...], str, str]]  # what it is, its label, its text


@dataclass(frozen=True)
class Piece:
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Difference:
    label: str
    pieces: list[Piece]


def differences(old: TaskSpec, new: TaskSpec) -> list[Difference]:
    before = {key: (label, text) for key, label, text in _entries(old)}
    after = {key: (label, text) for key, label, text in _entries(new)}
    found = []
    for key, (label, _) in (before | after).items():
        was, now = before.get(key, ("", ""))[1], after.get(key, ("", ""))[1]
        if was != now:
            found.append(Difference(label, _pieces(was, now)))
    old_order, new_order = _order(old, new), _order(new, old)
    if list(old_order) != list(new_order):
        pieces = _pieces(", ".join(old_order.values()), ", ".join(new_order.values()))
        found.append(Difference("Order of the steps", pieces))
    return found


def _order(spec: TaskSpec, other: TaskSpec) -> dict[str, str]:
    shared = {step.id for step in other.gold}
    return {step.id: label_of(step.name) for step in spec.gold if step.id in shared}


def _entries(spec: TaskSpec) -> Entries:
    data = spec.to_json()
    for name, value in data.items():
        if name not in LISTED_APART:
            yield (name,), LABELS.get(name, label_of(name)), _words(value, name)
    for use in data["worlds"]:
        yield from _world_entries(use)
    for number, step in enumerate(data["gold"], 1):
        rest = {name: value for name, value in step.items() if name not in ("id", "name", "arguments", "sources")}
        text = "\n".join(filter(None, [label_of(step["name"]), _words(step["arguments"]), _words(rest)]))
        yield ("step", step["id"]), f"Step {number}", text
    for one, verifier in zip(spec.verifiers, data["verifiers"], strict=True):
        rest = {name: value for name, value in verifier.items() if name not in ("id", "sentence", "suggested")}
        yield ("verifier", one.id), f"Verifier “{one.name or one.id}”", _words(rest)
    demands = data.get("demands", {})
    for row in demands.get("rows", []):
        key, record = ("demand", row.get("world", ""), row["table"], row["row"]), f"{row['table']} {row['row']}"
        yield key, f"The write to {record}", "Optional" if row.get("optional") else ""
        for column, cell in row.get("cells", {}).items():
            rest = {name: value for name, value in cell.items() if name != "kind"}
            text = "\n".join(filter(None, [ACCEPTED[cell["kind"]], _words(rest)]))
            yield (*key, column), f"What is accepted for {label_of(column)} of {record}", text
    yield ("allowed",), "Extra writes that are allowed", _words(demands.get("allowed"))
    yield ("reply facts",), "What the reply must say", _reply_words(demands.get("reply"))
    yield ("rests on",), "What the reply rests on", _grounds_words(spec)
    yield ("alternatives",), "Other right answers", _words(data.get("alternatives"))
    for variant in data.get("variants", []):
        yield ("variant", variant["name"]), f"Variant “{variant['name']}”", _words(variant)
    for waiver in spec.waivers:
        yield ("waiver", waiver.finding), "Reason for a finding", waiver.reason


def _reply_words(facts: dict[str, Any] | None) -> str:
    return "" if facts is None else _words(facts or {"claims": [SERVES]})


def _grounds_words(spec: TaskSpec) -> str:
    if spec.demands.rests_on == []:
        return "The request and the policy alone"
    steps = [step for step in spec.gold if step.id in (spec.demands.rests_on or ())]
    return "\n".join(f"{label_of(step.name)} {_words(step.arguments, separator='; ')}".strip() for step in steps)


def _world_entries(use: dict[str, Any]) -> Entries:
    for name, value in use.items():
        if name != "changes":
            yield (use["world"], name), LABELS.get(name, label_of(name)), _words(value, name)
    for table, rows in use.get("changes", {}).items():
        for key, change in rows.items():
            text = "Deleted" if "delete" in change else _words(change.get("create") or change.get("set"))
            yield (use["world"], table, key), f"Data: {table.replace('_', ' ')} {key}", text


def _words(value: object, name: str = "", separator: str = "\n") -> str:
    if isinstance(value, dict):
        return separator.join(f"{label_of(key)}: {_words(part, key, '; ') or 'empty'}" for key, part in value.items())
    if isinstance(value, list) and name == "claims":
        return "".join(f"\n• {claim}" for claim in value)
    if isinstance(value, list):
        return ", ".join(_words(part, separator="; ") for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value)[:8] if name.endswith("_hash") else as_text(value)


def _pieces(old: str, new: str) -> list[Piece]:
    before, after = re.findall(r"\s+|\S+", old), re.findall(r"\s+|\S+", new)
    if max(len(before), len(after)) > LONGEST_COMPARED:
        before, after = [old], [new]
    pieces = []
    for tag, i, j, k, m in SequenceMatcher(str.isspace, before, after).get_opcodes():
        if tag == "equal":
            pieces.append(Piece("same", "".join(before[i:j])))
        else:
            pieces += [Piece("removed", "".join(before[i:j])), Piece("added", "".join(after[k:m]))]
    return [piece for piece in pieces if piece.text]
