"""The answer to a call, as the text that an agent reads."""

import json
from dataclasses import dataclass

from goldsmith_runtime.engine.state import Answer


@dataclass(frozen=True)
class Said:
    ok: bool
    text: str  # the result as JSON, or why the call was refused

    @classmethod
    def of(cls, answer: Answer, longest: int | None = None) -> "Said":
        text = json.dumps(answer.result, ensure_ascii=False, default=str) if answer.ok else answer.error or ""
        if longest is not None and len(text) > longest:
            text = f"{text[:longest]}… [The answer is cut off here. Ask for less.]"
        return cls(answer.ok, text)
