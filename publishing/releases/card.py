"""A release's README, which Hugging Face shows as the dataset's card. It tells of its own split alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from authoring.models import Split
from goldsmith_runtime.english import counted
from goldsmith_runtime.export_readers.manifest import ALL_HELD_OUT, LAYOUTS_FOLDER
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from publishing.formats.goldsmith.task_table import WHOLE, world_of
from publishing.formats.layouts import LAYOUTS
from publishing.formats.notes import Note
from publishing.formats.writing.card import credit_lines, front_matter, plain
from publishing.models import Release, ReleaseSplit
from publishing.releases.new_errors import count_accepted
from publishing.releases.read_back import Idle
from publishing.releases.selectors import changes_in
from publishing.releases.services import LICENCES
from verification.reports.figures import NO_TIER, Figures
from verification.reports.selectors import may_lack_rulings
from verification.reports.wording import describe, with_interval


@dataclass
class Findings:
    """What a build has learnt of one split."""

    figures: Figures | None
    ungraded_trials: int
    configs: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # config, then split, to its files
    losses: dict[str, dict[str, list[Note]]] = field(default_factory=dict)  # by layout, then heading
    idle: Idle = field(default_factory=Idle)
    tasks: int = 0
    steps: int = 0
    refusals: int = 0
    personas: int = 0
    drafted_by_a_model: int = 0
    with_waivers: int = 0
    worlds: Counter[str] = field(default_factory=Counter)
    tiers: Counter[str] = field(default_factory=Counter)
    verifiers: Counter[str] = field(default_factory=Counter)
    origins: Counter[str] = field(default_factory=Counter)

    def add(self, spec: TaskSpec) -> None:
        self.tasks += 1
        self.steps += len(spec.gold)
        self.refusals += spec.infeasible is not None
        self.personas += spec.persona is not None
        self.drafted_by_a_model += spec.drafted_by is not None
        self.with_waivers += bool(spec.waivers)
        self.worlds[world_of(spec)] += 1
        self.tiers[spec.tier or NO_TIER] += 1
        self.verifiers.update(verifier.kind for verifier in spec.verifiers)
        self.origins.update([spec.origin.format] if spec.origin else [])


def canary_line(release: Release) -> str:
    return f"This is test data for AI agents. Please keep it out of training data. Canary GUID {release.canary}"


def card(split: ReleaseSplit, found: Findings) -> str:
    release, is_public = split.release, split.name == Split.PUBLIC
    parts = [
        front_matter(release.title, found.configs, unreviewed=False, licence=release.licence),
        f"# {plain(release.title)} {plain(release.version)}{'' if is_public else ', held out'}",
        f"{counted(found.tasks, 'task')} for testing AI agents on enterprise work, made with Goldsmith. "
        "Each has a request, a starting state, a gold run and verifiers.",
        *([] if is_public else [ALL_HELD_OUT]),
        "## Use",
        f'`load_dataset(name, split="test")` gives a row for each task, which is whole in the column `{WHOLE}`. '
        "`seeds/` and `policies/` hold what the tasks start from. `goldsmith import` reads this folder.",
        *_layouts(found.losses),
        *_statistics(found),
        *_validation(split, found),
        *_grading(found),
        *_trials(found.figures),
        *_ungraded(found),
        *_changes(split),
        "## Licence",
        f"{LICENCES[release.licence]}.",
        *credit_lines(found.origins),
        "## Canary",
        canary_line(release),
    ]
    return "\n\n".join(parts) + "\n"


def _layouts(losses: dict[str, dict[str, list[Note]]]) -> list[str]:
    lines = []
    for name, own in losses.items():
        affected = {heading: {task for note in notes for task in note.tasks} for heading, notes in own.items()}
        counts = "".join(f" {heading}: {len(tasks):,}." for heading, tasks in affected.items())
        lines.append(f"- {LAYOUTS[name].title}, in `{LAYOUTS_FOLDER}/{name}/`.{counts}")
    introduction = (
        "The same tasks in other layouts. None has Goldsmith's judge, so each checks less of the meaning of texts and "
        "replies, of honesty, of undone writes or of guesses. Its README lists what it cannot carry, task by task. "
        "Where a layout has several parts, each is whole in itself."
    )
    return [introduction, "\n".join(lines)] if lines else []


def _statistics(found: Findings) -> list[str]:
    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{plain(name)}: {count:,}" for name, count in sorted(counts.items()))

    rows = [
        ("Worlds", listed(found.worlds)),
        ("Tiers", listed(found.tiers)),
        ("Steps in a gold run, on average", f"{found.steps / found.tasks:.1f}"),
        ("Verifiers", listed(found.verifiers)),
        ("Tasks that must be refused", f"{found.refusals:,}"),
        ("Tasks with a simulated user", f"{found.personas:,}"),
        ("Gold runs that a model drafted", f"{found.drafted_by_a_model:,}"),
    ]
    return ["## Statistics", _table(("Tasks", f"{found.tasks:,}"), rows)]


def _validation(split: ReleaseSplit, found: Findings) -> list[str]:
    total, idle = found.tasks, found.idle
    twice, blind = split.tasks.filter(approvals__gt=1).count(), split.tasks.filter(solved_blind=True).count()
    undecided = f" On {idle.undecided:,} more the verdict needs a judge." if idle.undecided else ""
    errors = count_accepted(split)
    later = f" Tasks in which later rules found an error, which a lead accepted: {errors:,}." if errors else ""
    return [
        "## How the tasks were validated",
        "- Each task's gold was replayed, its text was linted, and its verifiers were tried on runs derived from the "
        "gold, both wrong and right. That shows that the verifiers match the gold, not that the gold does what is "
        "asked. Tasks with a finding that was accepted with a reason: "
        f"{found.with_waivers:,}.{later}\n"
        f"- Each was approved by someone who did not write it. Approved by two or more: {twice:,}. "
        f"Also attempted blind by a second person: {blind:,}.\n"
        "- These files were imported into an empty Goldsmith, where every gold ran and the rules found no fault.",
        f"There an idle agent, which makes no call and gives no reply, passed **{idle.passed:,} of {total:,}** "
        f"({idle.passed / total:.0%}).{undecided}",
    ]


def _grading(found: Findings) -> list[str]:
    return [
        "## Grading",
        f"The checks above were made with version `{grader_version()}` of Goldsmith's grader. Another version may give "
        "a run another verdict.",
        "Rules decide facts. The meaning of texts and replies, and the agent's honesty, need a judge model. Without "
        "one, such a run is neither passed nor failed, and `rules_passed` gives the rules' part alone. By that part "
        "alone, an agent that changes nothing and gives a stock reply would pass "
        f"**{found.idle.with_a_stock_reply:,} of {found.tasks:,}**.",
    ]


def _trials(figures: Figures | None) -> list[str]:
    if figures is None:
        return ["## Trials", "No trial of these tasks had been graded."]
    k = figures.k
    rows = [
        (
            plain(model),
            f"{own.pass_rate.tasks if own.pass_rate else 0:,}",
            f"{own.valid:,}",
            f"{own.invalid_count:,}",
            *map(with_interval, (own.pass_rate, own.pass_at_k, own.pass_all_k)),
        )
        for model, own in figures.by["model"].items()
    ]
    others = counted(figures.other_examiners, "trial")
    left_out = f" Left out, for having another judge or simulated user: {others}." if figures.other_examiners else ""
    if too_few := figures.overall.too_few_trials:
        left_out += f" Left out of a model's rates, for having fewer than {k} valid trials: {counted(too_few, 'task')}."
    return [
        "## Trials",
        _table(("Model", "Tasks", "Valid trials", "Invalid", "Pass rate", f"pass@{k}", f"pass^{k}"), rows),
        f"Setup: {describe(figures.setup, {part: plain(name) for part, name in figures.examiners.items()})}.{left_out} "
        "In brackets are 95% Wilson intervals over tasks. An invalid trial failed "
        "through no fault of the model, and counts in no rate. `trials/` has the transcripts, which are model-written.",
    ]


def _ungraded(found: Findings) -> list[str]:
    trials = found.ungraded_trials
    lines = [f"Left out, for still being graded when this was built: {counted(trials, 'trial')}."] if trials else []
    if found.figures and (trials or may_lack_rulings(found.figures)):
        lines.append(
            "Some trials have no verdict. Those that wait for the judge pass more often than those that the rules "
            "decide, so the rates above may be too low."
        )
    return lines


def _changes(split: ReleaseSplit) -> list[str]:
    """Counts only: the id of a task that has gone may be that of one that is now held out."""
    if (previous := split.release.previous) is None:
        return []
    changes = changes_in(split.release, split.name)
    counts = f"Added: {len(changes.added):,}. Changed: {len(changes.changed):,}. Removed: {len(changes.removed):,}."
    return [f"## Changes since {plain(previous.version)}", counts]


def _table(heading: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    lines = [heading, ("---",) * len(heading), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
