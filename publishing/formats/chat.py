"""Gold runs and passing trials as conversations for fine-tuning."""

from collections.abc import Iterable

from core.files.text import json_cell
from goldsmith_runtime.providers.transcript import Turn
from publishing.formats.conversations import gold_turns, tool_definitions
from publishing.formats.writing.json_files import JsonLines
from publishing.formats.writing.layout import ExportTask, Layout, Written

SPELLINGS = ("openai", "trl")


def write(tasks: Iterable[ExportTask]) -> Written:
    written = Written()
    lines = {f"{spelling}/train.jsonl": JsonLines() for spelling in SPELLINGS} | {"sources.jsonl": JsonLines()}
    for task in tasks:
        with written.attempt(task):
            for model, turns in _runs(task, written):
                tools = tool_definitions(task.case, turns[0].tools)
                for spelling in SPELLINGS:
                    messages = [_message(turn, spelling) for turn in _to_last_answer(turns)]
                    lines[f"{spelling}/train.jsonl"].append({"messages": messages, "tools": tools})
                # In a file of its own, since OpenAI refuses a line with any other key.
                source = {"task": task.spec.id, "model": model, "review_status": task.review_status}
                lines["sources.jsonl"].append(source)
    for path, own in lines.items():
        written.files.put(path, own.pieces())
    written.configs = {spelling: {"train": f"{spelling}/train.jsonl"} for spelling in SPELLINGS}
    return written


def _runs(task: ExportTask, written: Written) -> list[tuple[str | None, list[Turn]]]:
    gold = gold_turns(task.case)
    if isinstance(gold, str):
        written.lose(task, "left_out", gold)
        return []
    written.lose(task, "grading", "A conversation carries no verifier and no world, so nothing can be graded from it.")
    if not task.spec.reply:
        written.lose(task, "detail", "The gold has no reply, so its conversation ends with its last call.")
    passing = [trial for trial in task.trials if trial.passed]
    whole = [trial for trial in passing if all(call.malformed is None for turn in trial.turns for call in turn.calls)]
    if len(whole) < len(passing):
        written.lose(task, "detail", "Passing trials in which the model sent arguments that are not JSON stay behind.")
    return [(None, gold), *((trial.model, trial.turns) for trial in whole)]


def _to_last_answer(turns: list[Turn]) -> list[Turn]:
    """Drop what follows the agent's last message, since trainers refuse a conversation that ends with another's."""
    return turns[: max((number for number, turn in enumerate(turns, 1) if turn.role == "agent"), default=0)]


def _message(turn: Turn, spelling: str) -> dict[str, object]:
    message: dict[str, object] = {"role": "assistant" if turn.role == "agent" else turn.role, "content": turn.text}
    if turn.call:
        message |= {"tool_call_id": turn.call.id, **({"name": turn.call.name} if spelling == "trl" else {})}
    if turn.calls:
        spell = json_cell if spelling == "openai" else dict
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": spell(call.arguments)}}
            for call in turn.calls
        ]
    return message


CHAT = Layout(
    name="chat",
    title="Chat",
    summary="Gold runs and passing trials as conversations, for fine-tuning.",
    usage="""\
Each line is one conversation, as `messages` and `tools`. `openai/train.jsonl` spells a call's `arguments` as a string,
and `trl/train.jsonl` as an object. The same line of `sources.jsonl` names the task and the model, which is null for a
gold run. Every message of a trial's agent or simulated user is model-written.

A model that is trained on these conversations can no longer be tested on their tasks.""",
    write=write,
    needs_trials=True,
)
