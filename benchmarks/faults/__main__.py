"""Kills and restarts the parts of a busy site, then checks that nothing was lost, stuck or doubled.

Run it from the project's root, on Linux: python -m benchmarks.faults --faults 100
"""

import argparse
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.faults.servers import missing_programs
from benchmarks.faults.stage import staged


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="decides the faults' order, aims and lengths")
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="keep every process's log there")
    options = parser.parse_args()
    if options.faults < 1:
        parser.error("--faults must be at least 1")
    if missing := missing_programs():
        parser.error(f"it needs {' and '.join(missing)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with tempfile.TemporaryDirectory(prefix="goldsmith-faults-") as folder:
        try:
            with staged(Path(folder)) as stage:
                from benchmarks.faults.run import run

                return 0 if run(stage, options.faults, options.seed) else 1
        finally:
            if options.logs:
                options.logs.mkdir(parents=True, exist_ok=True)
                for log in Path(folder).glob("*.log"):
                    shutil.copy(log, options.logs)


if __name__ == "__main__":
    sys.exit(main())
