"""Proves a split's files by importing them into an empty Goldsmith and replaying every gold there."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from core import blobs
from core.outages import DiskFull
from goldsmith_runtime.engine.sandbox import bare_environment
from goldsmith_runtime.errors import UserError
from publishing.formats.writing.folders import write_folder
from publishing.releases.leak_checks import refuse
from publishing.releases.read_back_process import Line

PROGRAM = "from publishing.releases.read_back_process import main; main()"


@dataclass
class Idle:
    """On how many tasks an agent that does no work is not failed."""

    passed: int = 0
    undecided: int = 0
    with_a_stock_reply: int = 0  # by the rules alone


def read_back(files: Mapping[str, str], digests: Mapping[str, str], step: Callable[[], None]) -> Idle:
    """Check that the `files` (blobs by path) give the tasks with these `digests`. Count an idle agent's verdicts."""
    awaited, faults, idle = dict(digests), [], Idle()
    with closing(_lines(files)) as lines:
        for line in lines:
            if "disk_full" in line:
                raise DiskFull
            if "refusal" in line:
                raise UserError(f"The files could not be imported again. {line['refusal']}")
            if awaited.pop(line["task"], None) != line["digest"]:
                faults.append(f"{line['task']} came back from the files as a different task.")
            elif "fault" in line:
                faults.append(f"{line['task']} does not work when it is read back. {line['fault']}")
            else:
                idle.passed += line["idle_passed"] is True
                idle.undecided += line["idle_passed"] is None
                idle.with_a_stock_reply += line["stock_passed_rules"]
            step()
    refuse([*faults, *(f"{key} is missing from the files." for key in awaited)])
    return idle


def _lines(files: Mapping[str, str]) -> Generator[Line, None, None]:
    with tempfile.TemporaryDirectory(prefix="goldsmith-release-") as scratch:
        folder = Path(scratch, "release")
        write_folder({path: blobs.path(digest) for path, digest in files.items()}, folder)
        environment = bare_environment() | {
            "GOLDSMITH_HOME": str(Path(scratch, "home")),
            "DJANGO_SETTINGS_MODULE": os.environ["DJANGO_SETTINGS_MODULE"],
        }
        command = [sys.executable, "-P", "-c", PROGRAM, str(folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            assert process.stdout
            yield from map(json.loads, process.stdout)
        if process.returncode:
            raise UserError("The process that reads the files back ended early. The worker's log has the details.")
