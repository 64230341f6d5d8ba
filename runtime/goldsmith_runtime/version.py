"""The version of the grader. Stored results are keyed by it, so that none outlives the rules that gave it."""

import hashlib
from functools import cache
from pathlib import Path

RULES = 2  # Raise this with any change that can give a run another verdict, or a task another finding.
_BUNDLED = Path(__file__).with_name("bundled_worlds")


@cache
def grader_version() -> str:
    """Name the rules together with the bundled worlds' Python functions, which a task cannot pin as it does a world."""
    sources = (path.read_text(encoding="utf-8") for path in sorted(_BUNDLED.glob("*/functions/*.py")))
    return f"{RULES}-{hashlib.sha256(''.join(sources).encode()).hexdigest()[:8]}"
