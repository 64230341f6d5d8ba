"""A Python that has the runtime's libraries and nothing else."""

import os
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from publishing.formats.harbor.runtime import LIBRARIES


def bare_python(tmp_path):
    """The environment of a container: a `python3` with the libraries that its Dockerfile installs, and no Goldsmith."""
    home = tmp_path / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    for name in (*LIBRARIES, "annotated_types", "pydantic_core", "six", "typing_extensions", "typing_inspection"):
        for top in {file.parts[0] for file in distribution(name).files} - {"..", "__pycache__"}:
            (packages / top).symlink_to(distribution(name).locate_file(top))
    return {"PATH": f"{home / 'bin'}:{os.defpath}", "TMPDIR": str(tmp_path)}
