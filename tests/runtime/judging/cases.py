"""Cases on the bundled seeds, with no database and no sandbox."""

import json
from functools import cache

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.seeds import pack_seed, seed_from_json
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.world_files import bundled_folder, pack_world
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import TaskSpec
from tests.runtime.engine.library import stored


def case_maker(folder):
    """Returns a function that makes a case of a task. The world "sister" is a second ITSM."""

    @cache
    def files(name, seed):
        if name == "sister":
            return files("itsm", seed)
        source, world = bundled_folder(name), bundled_world(name)
        rows = seed_from_json(world, json.loads((source / "seeds" / f"{seed}.json").read_text()))
        return stored(folder, pack_world(source)), stored(folder, pack_seed(world, rows))

    def make(task, **fields):
        task = TaskSpec.model_validate({**(task.to_json() if isinstance(task, TaskSpec) else task), **fields})
        starts = {
            use.world: Start(*files(use.world, use.seed), use.user, task.clock, task.clock_ticks, None, use.changes)
            for use in task.worlds
        }
        return Case(task, starts, "Work only on what you are asked.")

    return make
