"""How a log record is written: as text or as a line of JSON, and in either without the secrets in addresses."""

import json
import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Only these of a record's extras are written. Libraries add others, such as a whole request.
FIELDS = ("method", "route", "status", "user", "job", "kind", "queue", "attempt", "outcome", "duration_ms")

_SECRETS = re.compile(
    r"""(/join/|/password/\d+/|\btoken=|\bBearer\ (?=[\w-]{16}))[\w-]+
    | (://[^/\s:@]*:)[^/\s]+(?=@)""",
    re.VERBOSE,
)


def without_secrets(text: str) -> str:
    return _SECRETS.sub(r"\1\2[hidden]", text)


class TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": without_secrets(record.getMessage()),
        }
        if current := request_id.get():
            line["request_id"] = current
        line |= {name: getattr(record, name) for name in FIELDS if hasattr(record, name)}
        if record.exc_info:
            line["exception"] = without_secrets(self.formatException(record.exc_info))
        return json.dumps(line, default=str)
