"""Find which record a variant means, where its task picked one by name."""

from collections.abc import Iterator
from dataclasses import dataclass

from authoring.following_values.follower import Follower
from authoring.following_values.records import (
    Place,
    Record,
    Survey,
    acting_user,
    is_identifier,
    record_of,
    searched,
    told,
)
from authoring.following_values.substitution import Substitution
from goldsmith_runtime.english import says
from goldsmith_runtime.runs.sources import links_of
from goldsmith_runtime.task_file.spec import TaskSpec


@dataclass(frozen=True)
class NamedRecord:
    """A record that the task picks by name, and the records that could take its place in the variant."""

    old: Record
    names: list[str]  # that its replacement has to go by
    matches: list[Record]


def named_records(follower: Follower, task: TaskSpec, was: Survey) -> list[NamedRecord]:
    """List the records that the task picks by name, each with those in the variant that fit. Link its gold first."""
    heard, parameters = told(follower.old.task), Substitution(follower.parameters)
    linked = {Place(step.id, link.key) for step in task.gold for link in links_of(step)}
    picked = {record.identity for place, record in was.used.items() if place.argument and place not in linked}
    wanted = []
    for old in {record.identity: record for record in was.used.values()}.values():
        me = acting_user(follower.old, old.world)
        names = list(_names_in(heard, old, follower))
        if not names and old.identity in picked and not (me and me.identity == old.identity):
            # Nothing says why it was picked, so it has to be the same one. In another seed it may have another id.
            names = [str(value) for value in old.ids.values() if str(value) in follower.parameters][:1] or [old.title]
        if names:
            new_names = list(map(parameters.in_text, names))
            wanted.append(NamedRecord(old, new_names, _matches(follower, old, new_names)))
    return wanted


def _names_in(heard: str, record: Record, follower: Follower) -> Iterator[str]:
    """Yield what the user calls the record: its id, its title, or a part of its name that is a parameter."""
    if ids := [value for value in record.ids.values() if is_identifier(value) and says(heard, value)]:
        yield from ids
    elif says(heard, record.title):
        yield record.title
    else:
        # "Okafor" in the request is not every Okafor, if it stands there only in someone else's full name.
        parts = [value for value in follower.parameters if says(heard, value) and says(record.title, value)]
        for other in searched(follower.old, record.world, record.table.name, " ".join(parts)) if parts else ():
            heard = heard.replace(other.title, "")
        yield from (part for part in parts if says(heard, part) and not part.isdecimal())


def _matches(follower: Follower, old: Record, names: list[str]) -> list[Record]:
    session = follower.new.sessions[old.world]
    same_key = session.row(old.table.name, old.identity[2])
    found = {one.identity: one for one in searched(follower.new, old.world, old.table.name, names[0])}
    if same_key:
        found[old.identity] = record_of(follower.new, old.world, old.table.name, same_key)
    fitting = [one for one in found.values() if goes_by(one, names)]
    # Of two namesakes, the one who was picked stays, unless the variant asks for another name.
    stays = [one for one in fitting if one.identity == old.identity and goes_by(old, names)]
    exact = [one for one in fitting if one.title in (*names, Substitution(follower.parameters).in_text(old.title))]
    return stays or exact or fitting


def goes_by(record: Record, names: list[str]) -> bool:
    owns = [str(own).casefold() for own in (record.title, *record.ids.values())]
    return all(any(says(own, name.casefold()) for own in owns) for name in names)
