"""Find values whose source is gone, and texts in which a changed value could not be replaced."""

from collections.abc import Iterator

from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.engine.titles import titles
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import Finding, Fix, Place
from goldsmith_runtime.runs.sources import Link, leaves, lost_links, why_lost
from goldsmith_runtime.task_file import marks
from goldsmith_runtime.task_file.spec import Step, TaskSpec
from goldsmith_runtime.validation.fixes import change_step, fix


def broken_links(grader: Grader) -> list[Finding]:
    return [*_lost_sources(grader), *_marks(grader.task)]


def _lost_sources(grader: Grader) -> Iterator[Finding]:
    task, answers = grader.task, dict[str, Answer]()
    failed = set()
    for number, (step, played) in enumerate(zip(task.gold, grader.gold.steps, strict=True), 1):
        entry = grader.stage.toolbox.find(step.name, step.world)
        # A refused step has its own finding, which is the one to mend first.
        lost = [link for link in lost_links(step, answers) if link.source.step not in failed]
        for link in lost:
            argument = entry.tool.arguments.get(str(link.path[0])) if entry else None
            label = argument.label if argument else link.key
            message = (
                f"Step {number}, {step.name}, took its {label} from {why_lost(link, step, task.gold)}. "
                f"Choose the value again in step {number}, or take back the change that broke it."
            )
            key, place = f"broken_link:{step.id}:{link.key}", Place("gold", step.id)
            yield Finding.error(key, message, place, _mend(grader, number, step, link))
        answers[step.id] = played.answer
        if not (played.answer.ok or step.expect_refusal):
            failed.add(step.id)


def _mend(grader: Grader, number: int, step: Step, link: Link) -> list[Fix]:
    task, played = grader.task, grader.gold.steps
    rest = [other for other in task.gold if other is not step]
    fixes = [fix(task, f"Remove step {number}", gold=rest)]
    source = next((position for position, other in enumerate(rest) if other.id == link.source.step), -1)
    if source >= number - 1:
        moved = [*rest[: source + 1], step, *rest[source + 1 :]]
        fixes.insert(0, fix(task, f"Move step {number} after step {source + 2}", gold=moved))
    # The id of a row that is not made any more passes to the next new row, so keeping it would aim the step at that.
    new_rows = [change.after or {} for one in played for change in one.changes if change.before is None]
    is_new_id = any(row.get(str(link.source.path[-1])) == link.value for row in new_rows if link.source.path)
    if played[number - 1].answer.ok and not is_new_id:
        others = {key: one for key, one in step.sources.items() if key != link.key}
        fixes.insert(-1, change_step(task, f"Keep {_named(grader, step, link)}", step.id, sources=others))
    return fixes


def _named(grader: Grader, step: Step, link: Link) -> str:
    entry = grader.stage.toolbox.find(step.name, step.world)
    argument = entry.tool.arguments.get(link.key) if entry else None
    if entry and argument and argument.references:
        key = str(link.value)
        return titles(grader.stage.sessions[entry.world], argument.references.table, [key]).get(key) or key
    return str(link.value)[:80]


def _marks(task: TaskSpec) -> Iterator[Finding]:
    for where, key, place, part in _parts(task):
        texts = (value for _, value in leaves(part) if isinstance(value, str))
        if mark := next(filter(None, map(marks.MARK.search, texts)), None):
            advice = "quoted a value that may have changed. Write the right one in its place"
            if lost := marks.MISSING.fullmatch(mark[0]):
                advice = f"named {_lost_record(task, key, lost['step'])}. Undo that change, or rewrite it"
            message = f"{where} says {mark[0]} where it {advice}."
            yield Finding.error(f"broken_link:{key}", message, place)


def _lost_record(task: TaskSpec, key: str, maker: str) -> str:
    if key.startswith("alternative:"):  # Its marks refer to its own calls.
        return "a record that it no longer makes"
    numbers = [number for number, step in enumerate(task.gold, 1) if step.id == maker]
    return f"a record that step {numbers[0]} no longer makes" if numbers else "the record of a deleted step"


def _parts(task: TaskSpec) -> Iterator[tuple[str, str, Place, object]]:
    for number, step in enumerate(task.gold, 1):
        said = step.model_dump(include={"arguments", "exchanges"})
        yield f"Step {number}, {step.name},", step.id, Place("gold", step.id), said
    yield "The reply", "reply", Place("gold"), task.reply
    yield "The plan", "plan", Place("request"), task.plan
    yield "What counts as right", "demands", Place("verifiers"), task.demands.model_dump()
    for number, run in enumerate(task.alternatives, 1):
        yield f"Accepted answer {number}", f"alternative:{number}", Place("verifiers"), run.model_dump()
    for one in task.verifiers:
        yield f"The verifier “{one.name or one.id}”", one.id, Place("verifiers", verifier=one.id), one.model_dump()
