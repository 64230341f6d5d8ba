"""Tasks in any of the bundled worlds, and the verdicts of `state` and of suggested SQL on their runs."""

import hashlib
import json
from dataclasses import replace

from tests.verification.judging.tasks import graded
from verification.judging import suggestions
from verification.judging.case import Case
from verification.spec import TaskSpec
from worlds.engine.loading import bundled_folder, bundled_world, pack_world
from worlds.engine.seeds import pack_seed, seed_from_json
from worlds.engine.state import Start

HR = {"world": "hr", "seed": "larkspur", "user": "1"}
CSM = {"world": "csm", "seed": "tidewell", "user": "1"}
CALENDAR = {"world": "calendar", "seed": "larkspur", "user": "USER_016"}


def case_maker(folder):
    packed = {}

    def files(name, seed):
        if (name, seed) not in packed:
            source, world = bundled_folder(name), bundled_world(name)
            rows = seed_from_json(world, json.loads((source / "seeds" / f"{seed}.json").read_text()))
            contents = (pack_world(source), pack_seed(world, rows))
            packed[name, seed] = [folder / hashlib.sha256(content).hexdigest() for content in contents]
            for path, content in zip(packed[name, seed], contents, strict=True):
                path.write_bytes(content)
        return packed[name, seed]

    def make(spec):
        task = TaskSpec.model_validate({"clock": "2026-03-02T09:00:00", **spec})
        starts = {
            use.world: Start(*files(use.world, use.seed), use.user, task.clock, False, None, use.changes)
            for use in task.worlds
        }
        return Case(task, starts)

    return make


def judged_by(case, verifiers):
    return replace(case, task=TaskSpec.model_validate({**dict(case.task), "verifiers": verifiers}))


def as_sql(case):
    return judged_by(case, suggestions.suggest(case))


def verdicts(case, *calls):
    """By `state`, and by suggested SQL alone."""
    return graded(case, *calls).passed, graded(as_sql(case), *calls).passed
