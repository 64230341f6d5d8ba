"""The parts of a policy that a task can say it tests."""

import re


def sections_of(policy: str) -> list[str]:
    return re.findall(r"^##+ +(.+?)\s*$", policy.replace("*", ""), flags=re.MULTILINE)
