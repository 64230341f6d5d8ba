"""The claims that a task's author wrote. No rule tests them, so a reviewer has to read them."""

from dataclasses import dataclass

from authoring.pins import pinned_worlds
from goldsmith_runtime.results import Report
from goldsmith_runtime.task_file.spec import JudgeVerifier, Prose, ReplyVerifier, TaskSpec


@dataclass(frozen=True)
class Claimed:
    about: str
    statements: list[str]
    gold_text: object = None


def claims_of(spec: TaskSpec, report: Report) -> list[Claimed]:
    found, worlds = [], pinned_worlds(spec)
    for row in report.rows:
        for cell in row.cells:
            if cell.chosen and isinstance(cell.demand, Prose):
                label = worlds[row.world].tables[row.table].columns[cell.column].label
                found.append(Claimed(f"{label} on {row.title or row.key}", cell.demand.claims, cell.after))
    on_reply = [spec.demands.reply, *(one for one in spec.verifiers if isinstance(one, ReplyVerifier))]
    statements = dict.fromkeys(claim for facts in on_reply if facts for claim in facts.claims)
    found.append(Claimed("The reply", list(statements), spec.reply))
    found.append(Claimed("The run", [one.assertion for one in spec.verifiers if isinstance(one, JudgeVerifier)]))
    return [claimed for claimed in found if claimed.statements]
