"""Runs an upload in a process of its own, since Hugging Face's client can be neither interrupted nor given a deadline.

The process reads an `Order`, prints each `Step` and waits for a line in answer, and at last prints an `Ending`.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO

from pydantic import BaseModel, Field, TypeAdapter

from goldsmith_runtime.engine.sandbox import bare_environment
from goldsmith_runtime.errors import UserError

PROGRAM = "from publishing.hub.upload_process import main; main()"
SECONDS = 3600.0
CHECK_EVERY_SECONDS = 0.5


class Order(BaseModel):
    endpoint: str
    dataset: str
    token: str | None = Field(repr=False)
    private: bool
    version: str
    held_out: bool
    files: dict[str, Path]
    earlier: dict[str, set[Path]]  # by path: all that the project has tried to put in the dataset
    versions: list[str]  # of the project's releases, oldest first


class Step(BaseModel):
    note: str
    done: int
    total: int
    sends: bool = False  # whether files leave in it


class Sent(BaseModel):
    url: str
    commit: str
    is_older: bool  # The dataset has a newer release, so only a tag leads to this one.


class Ending(BaseModel, extra="forbid"):
    sent: Sent | None = None
    refusal: str = ""
    is_disk_full: bool = False
    may_have_sent: bool = True  # False if it is certain that no file arrived


_MESSAGE = TypeAdapter[Step | Ending](Step | Ending)


def send(order: Order, check: Callable[[], None], before: Callable[[Step], None]) -> Ending:
    """Run an upload. `check` is called often, and `before` ahead of each step. If either raises, the upload stops."""
    environment = {**os.environ, "PYTHONPATH": bare_environment()["PYTHONPATH"], "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    # In a session of its own, or Ctrl-C would end it under a worker that finishes its jobs first.
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    deadline, lines = monotonic() + SECONDS, SimpleQueue[bytes]()
    threading.Thread(target=_read, args=[process.stdout, lines], daemon=True).start()
    try:
        _tell(process.stdin, order.model_dump_json())
        while monotonic() < deadline:
            try:
                line = lines.get(timeout=CHECK_EVERY_SECONDS)
            except Empty:
                check()
                continue
            if not line:
                raise UserError("The process that sends the files ended early. It is safe to try again.")
            if isinstance(message := _MESSAGE.validate_json(line), Ending):
                return message
            check()
            before(message)
            _tell(process.stdin, "go")
        raise UserError(f"The push was stopped after {SECONDS / 60:.0f} minutes. Push again to go on from there.")
    finally:
        process.kill()
        process.wait()
        with suppress(BrokenPipeError):
            process.stdin.close()


def _tell(pipe: IO[bytes], line: str) -> None:
    with suppress(BrokenPipeError):  # The end of its output says that the process has gone.
        pipe.write(f"{line}\n".encode())
        pipe.flush()


def _read(pipe: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            lines.put(line)
    lines.put(b"")
