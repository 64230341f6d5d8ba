import hashlib
import json

import pytest

from verification.judging.case import Case
from verification.spec import TaskSpec
from worlds.engine.loading import bundled_folder, bundled_world, pack_world
from worlds.engine.seeds import pack_seed, seed_from_json
from worlds.engine.state import Start


@pytest.fixture(scope="session")
def case_of(tmp_path_factory):
    """Makes a case of a task on the bundled ITSM seed, with no database and no sandbox."""
    folder, itsm, world = tmp_path_factory.mktemp("blobs"), bundled_folder("itsm"), bundled_world("itsm")
    rows = seed_from_json(world, json.loads((itsm / "seeds" / "harbourline.json").read_text()))
    files = []
    for content in (pack_world(itsm), pack_seed(world, rows)):
        files.append(folder / hashlib.sha256(content).hexdigest())
        files[-1].write_bytes(content)

    def make(task, **fields):
        task = TaskSpec.model_validate({**(task.to_json() if isinstance(task, TaskSpec) else task), **fields})
        starts = {
            use.world: Start(*files, use.user, task.clock, task.clock_ticks, None, use.changes) for use in task.worlds
        }
        return Case(task, starts, "Work only on what you are asked.")

    return make
