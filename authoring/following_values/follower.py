"""Play a run on its old data and on the new, and rename in the task whatever differs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from authoring.following_values.records import Place, Survey, acting_user, referred, survey, told
from authoring.following_values.renaming import Pair, Renaming, new_row_shifts
from goldsmith_runtime.english import says
from goldsmith_runtime.runs.sources import Link, links_of
from goldsmith_runtime.runs.stage import Stage, steps_of
from goldsmith_runtime.task_file.spec import Demands, Run, Step, TaskSpec

# A renamed text can change what a later step finds, so the run is played until it stays the same.
MAX_ROUNDS = 10


@dataclass(frozen=True)
class Replayed:
    """A task after renaming, with how it then played and which record took the place of which."""

    task: TaskSpec
    played: Survey
    pairs: list[Pair]  # of the records that the run uses
    referred: list[Pair]  # of the records that those refer to


@dataclass(frozen=True)
class Follower:
    """Rewrites a run that was written on the `old` stage so that it works on the `new` one."""

    old: Stage
    new: Stage
    parameters: Mapping[str, str] = field(default_factory=dict)

    def follow(
        self,
        was: Survey,
        rename: Callable[[Renaming], TaskSpec],
        chosen: Sequence[Pair] = (),
        retargeted: Callable[[Place], bool] = lambda place: False,
        policy: str = "",
    ) -> Replayed:
        """Play the run on the new stage and rename what differs, until nothing more does.

        `chosen` records are swapped outright. At a `retargeted` place, another record is the author's own doing.
        A text may name a record because the `policy` does, so that name follows only if a step uses the record.
        """
        swapped = {pair.old.identity for pair in chosen}
        used = {place: record for place, record in was.used.items() if record.identity not in swapped}
        heard = told(self.new.task)
        staying = [Pair(record, record) for record in used.values()]
        task = rename(Renaming(self.new, heard, self.parameters, list(chosen), staying, ()))
        # Where a row was deleted and its id given out again, a text may mean either.
        reused = {str(value) for record in was.used.values() for value in record.ids.values() if isinstance(value, str)}
        made = {mark: new for mark, new in was.made.items() if new.value not in reused}
        for _ in range(MAX_ROUNDS):
            played, now = task.gold, survey(self.new, task.gold)
            pairs = [
                Pair(old, new)
                for place, old in used.items()
                if (new := now.used.get(place)) and new.table.name == old.table.name
                if new.identity == old.identity or not retargeted(place)
            ]
            beyond = list(self._referred([*chosen, *pairs]))
            in_use = {record.identity for record in (*was.used.values(), *now.used.values())}
            unused = [pair for pair in beyond if pair.old.identity not in in_use]
            doubtful = [old.title for old, _ in unused if says(policy.casefold(), old.title.casefold())]
            shifts = new_row_shifts(made, now.made)
            task = rename(Renaming(self.new, heard, self.parameters, list(chosen), [*pairs, *unused], shifts, doubtful))
            if task.gold == played:
                break
        return Replayed(task, now, [*chosen, *pairs], beyond)

    def acting_users(self, gold: Sequence[Step], was: Survey) -> Iterator[Pair]:
        """Pair the old "me" of the request with the new, unless the request names them or a step finds them."""
        sourced = (was.used.get(Place(step.id, key)) for step in gold for key in step.sources)
        found, heard = {record.identity for record in sourced if record}, told(self.old.task)
        for world in self.old.worlds:
            old, new = acting_user(self.old, world), acting_user(self.new, world)
            if not (old and new) or old.identity == new.identity or old.identity in found:
                continue
            if not (old.is_named_in(heard) or says(heard.casefold(), old.title.casefold())):
                yield Pair(old, new)

    def _referred(self, pairs: list[Pair]) -> Iterator[Pair]:
        """Pair the records that these refer to, since a reply may name an assignee whom no step looks up."""
        for pair in {(pair.old.identity, pair.new.identity): pair for pair in pairs}.values():
            if pair.old.row == pair.new.row or pair.old.world not in self.old.worlds:
                continue
            me, news = acting_user(self.old, pair.old.world), referred(self.new, pair.new)
            for column, old in referred(self.old, pair.old).items():
                if column in news and not (me and me.identity == old.identity):
                    yield Pair(old, news[column])


def with_played_arguments(replayed: Replayed) -> TaskSpec:
    """Write in the values that steps take from earlier answers, so that the stored gold runs anywhere."""
    steps = zip(replayed.task.gold, replayed.played.steps, strict=True)
    gold = [step.model_copy(update={"arguments": one.arguments}) if step.sources else step for step, one in steps]
    return replayed.task.model_copy(update={"gold": gold})


def without_idle_links(task: TaskSpec, played: Survey, written: TaskSpec) -> TaskSpec:
    """Drop each inferred link whose value neither moved nor was lost, so that those steps stay as written."""
    for position, (step, old) in enumerate(zip(task.gold, written.gold, strict=True)):
        if step.sources.keys() - old.sources.keys():
            answers = played.before(position)
            values = {link.key: link.value for link in links_of(old.model_copy(update={"sources": step.sources}))}
            idle = {link.key for link in links_of(step) if link.followed(answers) == values.get(link.key)}
            step.sources = {key: one for key, one in step.sources.items() if key in old.sources or key not in idle}
    return task


def guesses(was: Survey, replayed: Replayed) -> Iterator[tuple[Step, Link]]:
    """Yield each link whose record has left a list of several, so that only its position could choose another."""
    earlier = was.before(len(was.steps))
    for position, step in enumerate(replayed.task.gold):
        answers = replayed.played.before(position) if step.sources else {}
        for link in links_of(step):
            several = link.is_choice(earlier) or link.is_choice(answers)
            if several and link.followed(answers) not in (None, link.value):
                yield step, link


def as_gold(task: TaskSpec, run: Run) -> TaskSpec:
    """Make a task whose gold is one of the alternatives, so that it can be followed in the same way."""
    bare = {"alternatives": [], "verifiers": [], "demands": Demands()}
    return task.model_copy(update={"gold": steps_of(run), "reply": run.reply or task.reply, **bare})


def as_alternative(replayed: TaskSpec, written: Run, reply: str | None) -> Run:
    """Undo `as_gold`. An answer that shared the gold's `reply` gets its own if it numbers its rows differently."""
    calls = [
        call.model_copy(update={"arguments": step.arguments, "exchanges": step.exchanges})
        for call, step in zip(written.calls, replayed.gold, strict=True)
    ]
    return Run(calls=calls, reply=replayed.reply if written.reply or replayed.reply != reply else written.reply)
