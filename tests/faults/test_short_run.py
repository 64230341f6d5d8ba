import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.faults.servers import missing_programs


@pytest.mark.skipif(bool(missing_programs()), reason=f"Needs {' and '.join(missing_programs())}.")
@pytest.mark.postgresql
@pytest.mark.crash
def test_one_of_each_fault_loses_nothing():
    command = [sys.executable, "-m", "benchmarks.faults", "--faults", "5"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
