"""`is_waiting` reads a task's text for speed, and has to agree with what pinning would fill."""

import json

from authoring.drafts.services import checked
from authoring.pins import Pins, is_waiting
from tests.programme.programme import written

VARIANTS = [{"name": "Elsewhere", "worlds": {"itsm": {"seed": "harbourline"}}}]


def hashes_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if str(key).endswith("_hash"):
            yield data, key
        elif isinstance(value, dict | list):
            yield from hashes_in(value)


def test_a_task_waits_for_each_hash_that_pinning_fills(author, project):
    task = written(author, project, variants=VARIANTS)
    assert not is_waiting(task.content)
    data = json.loads(task.content)
    hashes = list(hashes_in(data))
    assert len(hashes) == 4
    for holder, key in hashes:
        digest = holder.pop(key)
        assert is_waiting(json.dumps(data)), key
        assert Pins(project).pin(checked(data)).digest() == task.digest
        holder[key] = digest
