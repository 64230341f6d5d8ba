"""Has Enterprise-Worlds load our export and evaluate each gold, with its model judge off.

Run it from the project's root:
    python -m tests.outside.enterprise_worlds --checkout PATH --python ITS_PYTHON
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.outside.checking import SAMPLES, bare_environment, empty_site, goldsmith, parser_for, report


def evaluate(options, folder):
    """It reads seeds only from beside its own source, so a copy of that is put beside ours."""
    shutil.copytree(options.checkout / "src", folder / "src")
    shutil.copytree(folder / "export/itsm/world", folder / "data/itsmbench")
    variables = {"PYTHONPATH": str(folder / "src"), "EW_ITSM_TASKS": str(folder / "export/itsm/tasks.json")}
    command = [options.python, "-P", Path(__file__).with_name("enterprise_worlds_side.py")]
    done = subprocess.run(command, env=bare_environment(folder, **variables), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-4000:])
    return json.loads(done.stdout)


def main():
    options = parser_for(__doc__, "src/enterprise_worlds").parse_args()
    with tempfile.TemporaryDirectory() as name:
        site, folder = empty_site(Path(name)), Path(name)
        goldsmith(site, "import", SAMPLES / "itsm", *options.tasks)
        goldsmith(site, "export", folder / "export", "--format", "enterprise-worlds", "--drafts")
        replays = map(json.loads, goldsmith(site, "replay", "--json").splitlines())
        here = {replay["task"]: replay["changes"] for replay in replays}
        there = evaluate(options, folder)
    if not report("Tasks that load", {key: key in there for key in here}):
        return 1
    for key, result in there.items():
        for error in result["errors"]:
            print(f"{key}: {error}")
    # A gold always matches itself, even one whose calls all fail, so the first claim needs the others.
    written = {key: sorted([table, row] for table in here[key] for row in here[key][table]) for key in here}
    results = [
        report("Golds that pass", {key: there[key]["gold"] == 1 for key in here}),
        report("Golds in which no call fails", {key: not there[key]["errors"] for key in here}),
        report("Golds that write the same rows as here", {key: there[key]["written"] == written[key] for key in here}),
        report(
            "Idle runs that fail, where the gold writes", {key: there[key]["idle"] == 0 for key in here if here[key]}
        ),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
