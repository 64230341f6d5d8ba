"""The judge's questions and answers, in the files of OpenAI's batch API."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.question import Question
from publishing.formats.json_lines import json_lines, read_bytes


@dataclass(frozen=True)
class Reply:
    """One line of a batch's output: a model's text, or else why there is none."""

    line: int
    model: str
    text: str | None
    fault: str = ""


def write_questions(file: IO[bytes], questions: Iterable[Question], model: str) -> int:
    """Write each distinct question as one request, and return their number."""
    distinct = {question.id: question for question in questions}
    file.writelines(f"{json.dumps(_request(question, model))}\n".encode() for question in distinct.values())
    return len(distinct)


def read_answers(path: Path) -> dict[str, list[Reply]]:
    """Read a batch's output by `custom_id`. A request that was sent again has several replies."""
    replies: dict[str, list[Reply]] = {}
    for number, line in json_lines(str(path), read_bytes(path)):
        if not isinstance(line, dict) or not isinstance(line.get("custom_id"), str):
            raise UserError(f'{path}, line {number}: a line of a batch\'s output is an object with a "custom_id".')
        if "response" not in line and "error" not in line:
            raise UserError(f'{path}, line {number}: it has no "response". Give the batch\'s output, not its input.')
        replies.setdefault(line["custom_id"], []).append(_reply(number, line))
    return replies


def _request(question: Question, model: str) -> dict[str, object]:
    messages = [{"role": "system", "content": question.instructions}, {"role": "user", "content": question.material}]
    body = {"model": model, "messages": messages, "response_format": {"type": "json_object"}}
    return {"custom_id": question.id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _reply(number: int, line: dict[str, Any]) -> Reply:
    try:
        body = line["response"]["body"]
        text = body["choices"][0]["message"]["content"]
    except (KeyError, IndexError, TypeError):
        cause = json.dumps(line.get("error") or line.get("response"))[:200]
        return Reply(number, "", None, f"The request failed: {cause}.")
    model = str(body.get("model") or "a batch")
    return (
        Reply(number, model, text) if isinstance(text, str) else Reply(number, model, None, "The answer has no text.")
    )
