"""`python -m goldsmith_runtime` serves or grades the folder of a Harbor task."""

import sys
import tempfile
from pathlib import Path

from goldsmith_runtime.export_readers import harbor

with tempfile.TemporaryDirectory() as scratch:
    match sys.argv[1:]:
        case ["serve", folder, host, port]:
            harbor.serve(harbor.read_case(Path(folder), Path(scratch)), host, port)
        case ["grade", folder, address, logs]:
            harbor.grade(harbor.read_case(Path(folder), Path(scratch)), address, logs)
        case _:
            sys.exit("Usage: python -m goldsmith_runtime (serve FOLDER HOST PORT | grade FOLDER ADDRESS LOGS)")
