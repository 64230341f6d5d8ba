"""Joins two task files into one: their golds, demands and verifiers."""

from authoring import judging
from authoring.appending import setting
from authoring.data.worlds.edits import Worlds, name_first_world
from authoring.drafts import services as drafts
from authoring.drafts.lookups import lookups_of
from authoring.following_values import edits as following
from authoring.following_values.services import follow_edit
from authoring.verifiers.sandboxed import lookups_needed
from core.models import Project
from goldsmith_runtime.english import unused_name
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import SERVES
from goldsmith_runtime.judging.grading import reply_facts
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.task_file.marks import MISSING
from goldsmith_runtime.task_file.spec import (
    MAX_CLAIMS,
    MAX_STEPS,
    Facts,
    Run,
    SqlVerifier,
    Step,
    TaskSpec,
    Verifier,
    gold_run,
)
from goldsmith_runtime.task_file.step_ids import rename_steps, unused_step_ids
from goldsmith_runtime.validation.suggestions.verifiers import with_added
from worlds.inputs.fields import label_of


def append(project: Project, spec: TaskSpec, other: TaskSpec, worlds: Worlds) -> TaskSpec:
    """Return `spec` with `other` appended. It changes both on the way, so pass copies. `worlds` has those of both."""
    if len(spec.gold) + len(other.gold) > MAX_STEPS:
        raise UserError(f"Together they have more than {MAX_STEPS} steps, which is the most that a gold may have.")
    # Its steps get other ids, so the mark would come to stand for a record of the first part.
    if mark := MISSING.search(other.model_dump_json()):
        raise UserError(f"Mend the other task first. It says {mark[0]} in place of a record’s id.")
    for each in (spec, other):
        _spell_out_reply_facts(project, each)
    _spell_out_lookups(project, [spec, other])
    _renumber(other, after=spec)
    own_before, other_before = spec.model_copy(deep=True), other.model_copy(deep=True)
    setting.merge(spec, other, worlds)
    if other.worlds[0].world != spec.worlds[0].world:
        name_first_world(other)
    other.worlds, other.tools = spec.worlds, spec.tools
    spec = follow_edit(project, own_before, spec)

    def other_after(steps: list[Step]) -> TaskSpec:
        old, new = judging.cases_of(project, [other_before, other])
        return following.follow_edit(old, new, steps)

    second = other_after(spec.gold)
    played = _played(project, spec.model_copy(update={"gold": spec.gold + second.gold}))
    _require_same_outcomes("this task", _played(project, own_before), played[: len(spec.gold)])
    _require_same_outcomes("the other task", _played(project, other_before), played[len(spec.gold) :])
    # Each right answer to the first part may leave the second part other ids.
    pairs = [(run, gold_run(other_after(steps_of(run)))) for run in spec.alternatives]
    _join_answers(spec, second, [*pairs, *((gold_run(spec), run) for run in second.alternatives)])
    return _with_side_effects_rewritten(project, spec)


def _played(project: Project, spec: TaskSpec) -> list[PlayedStep]:
    return Episode.of_gold(judging.case_of(project, spec)).state().steps


def _spell_out_reply_facts(project: Project, spec: TaskSpec) -> None:
    """Store the facts proposed from this reply, since the joined reply says more than either task demands."""
    if spec.demands.reply is None and any(verifier.kind == "reply" for verifier in spec.verifiers):
        spec.demands.reply = reply_facts(judging.case_of(project, spec))


def _spell_out_lookups(project: Project, parts: list[TaskSpec]) -> None:
    """Store the lookups proposed for each part's reply, unless the same will be proposed for the whole.

    None are proposed for a task that writes, or beside lookups that the author has chosen.
    """
    only_looks = all(len(lookups_of(part)) == len(part.gold) for part in parts)
    if only_looks and all(part.demands.rests_on is None for part in parts):
        return
    for part in parts:
        if part.demands.rests_on is None and part.demands.reply is not None:
            part.demands.rests_on = lookups_needed(judging.case_of(project, part)) or None


def _renumber(other: TaskSpec, after: TaskSpec) -> None:
    # A source whose step is gone gets an unused id too, or it would find a step of the first part.
    named = (name for step in other.gold for name in (step.id, *(source.step for source in step.sources.values())))
    rename_steps(other, dict(zip(dict.fromkeys(named), unused_step_ids(after), strict=False)))


def _require_same_outcomes(whose: str, before: list[PlayedStep], after: list[PlayedStep]) -> None:
    for number, (was, now) in enumerate(zip(before, after, strict=True), 1):
        if was.answer.ok != now.answer.ok:
            outcome = "would no longer be refused." if now.answer.ok else f"would be refused: {now.answer.error}"
            raise UserError(f"Once they are joined, step {number} of {whose}, “{label_of(was.name)}”, {outcome}")


def _join_answers(spec: TaskSpec, other: TaskSpec, pairs: list[tuple[Run, Run]]) -> None:
    spec.alternatives = [
        Run(calls=a.calls + b.calls, reply=setting.joined(a.reply or spec.reply, b.reply or other.reply) or None)
        for a, b in pairs
    ]
    spec.gold += other.gold
    spec.reply = setting.joined(spec.reply, other.reply) or None
    spec.plan = setting.joined(spec.plan, other.plan)
    spec.drafted_by = spec.drafted_by or other.drafted_by
    _join_demands(spec, other)
    for verifier in other.verifiers:
        if not any(_checks_the_same(spec, verifier, own) for own in spec.verifiers):
            name = verifier.name and unused_name(verifier.name, {own.name for own in spec.verifiers})
            spec.verifiers.append(verifier.model_copy(update={"id": "", "name": name}))


def _join_demands(spec: TaskSpec, other: TaskSpec) -> None:
    first, demands = spec.worlds[0].world, spec.demands
    rows = {(row.world or first, row.table, row.row): row for row in demands.rows}
    for row in other.demands.rows:
        if own := rows.get((row.world or first, row.table, row.row)):
            own.cells, own.optional = own.cells | row.cells, own.optional and row.optional
        else:
            demands.rows.append(row)
    demands.allowed += [write for write in other.demands.allowed if write not in demands.allowed]
    if facts := [each for each in (demands.reply, other.demands.reply) if each]:
        demands.reply = Facts(
            mentions=[phrase for each in facts for phrase in each.mentions],
            avoids=[phrase for each in facts for phrase in each.avoids],
            claims=_joined_claims(facts),
            key_words=list(dict.fromkeys(word for each in facts for word in each.key_words)),
            at_least=max(each.at_least for each in facts),
        )
    if other.demands.rests_on is not None:
        demands.rests_on = [*(demands.rests_on or ()), *other.demands.rests_on]


def _joined_claims(facts: list[Facts]) -> list[str]:
    """Join the claims on two replies. Beside the other's claims, one that has none needs the default spelt out."""
    if not any(each.claims for each in facts):
        return []
    claims = list(dict.fromkeys(claim for each in facts for claim in each.claims or [SERVES]))
    if len(claims) > MAX_CLAIMS:
        raise UserError(f"Together their replies have more than {MAX_CLAIMS} claims, which is the most for one text.")
    return claims


def _checks_the_same(spec: TaskSpec, one: Verifier, other: Verifier) -> bool:
    labels, first = {"id", "name", "description", "category", "world"}, spec.worlds[0].world
    same_world = (one.world or first) == (other.world or first)
    return same_world and one.model_dump(exclude=labels) == other.model_dump(exclude=labels)


def _with_side_effects_rewritten(project: Project, spec: TaskSpec) -> TaskSpec:
    """Rewrite the checks that nothing else changed, since each half's would fail the other half's work."""
    spec = drafts.checked(spec.to_json())
    queries = [verifier for verifier in spec.verifiers if isinstance(verifier, SqlVerifier)]
    if any(query.suggested for query in queries):
        spec = judging.suggested_again(judging.case_of(project, spec))
    guards = {q.id for q in queries if not q.suggested and (q.category == "side_effects" or "run_changes" in q.query)}
    if not guards:
        return spec
    case = judging.case_of(project, spec)
    verdicts = judging.grade(case, [gold_run(spec)], only="sql")[0].verdicts
    if broken := guards & {verdict.verifier for verdict in verdicts if verdict.status == "fail"}:
        fresh = [query for query in judging.suggest(case) if "run_changes" in query.query]
        spec.verifiers = with_added([verifier for verifier in spec.verifiers if verifier.id not in broken], fresh)
    return spec
