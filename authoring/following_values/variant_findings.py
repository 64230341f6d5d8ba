"""Find what a variant may have kept from its task by mistake. Each finding blocks it until it is mended or answered."""

import re
from collections.abc import Iterator

from authoring.following_values.follower import Follower, Replayed, guesses
from authoring.following_values.named_records import NamedRecord, goes_by
from authoring.following_values.records import Place, Record, Survey, acting_user, is_address, referred, told
from authoring.following_values.spellings import other_spellings
from authoring.following_values.substitution import JUDGED, Substitution
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.english import listed, says
from goldsmith_runtime.judging.prose.dates import months_in
from goldsmith_runtime.judging.prose.words import content_words, numbers_in
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.results import Finding
from goldsmith_runtime.results import Place as PagePlace
from goldsmith_runtime.runs.sources import leaves, links_of
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.word_forms import occurs_loosely

CODE = "variant_not_followed"
_DAY = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow)\b", re.IGNORECASE)
_YES_OR_NO = {True: "Yes", False: "No"}

Doubt = tuple[str, str]  # what it is about, and the message


def findings_for(
    follower: Follower, task: TaskSpec, was: Survey, replayed: Replayed, wanted: list[NamedRecord]
) -> Iterator[Finding]:
    """Yield a finding for each doubt about a variant. `task` has its gold as it was written, with its links."""
    for subject, message in _unmet(was, replayed, wanted):
        yield Finding.error(f"{CODE}:{subject}", message, PagePlace("variants"))
    # These may be right as they are, which only the author can tell.
    for subject, message in (
        *_picked_by_position(was, replayed, wanted),
        *_picked_by_description(follower, task, was, replayed, wanted),
        *_left_behind(follower, task, was, replayed),
        *_old_names(follower, replayed),
        *_idle_parameters(follower, task, replayed, wanted),
        *_old_answers(follower, task, was, replayed),
    ):
        yield Finding(CODE, "error", message, f"{CODE}:{subject}", PagePlace("variants"), waivable=True)


def _unmet(was: Survey, replayed: Replayed, wanted: list[NamedRecord]) -> Iterator[Doubt]:
    """Find records that the variant asks for by name, where its gold would use another."""
    for one in wanted:
        now = (replayed.played.used.get(place) for place, old in was.used.items() if old.identity == one.old.identity)
        if wrong := next((record for record in now if record and not goes_by(record, one.names)), None):
            kind, name = in_sentence(one.old.table.label), " ".join(one.names)
            if not one.matches:
                cause = f"its data has no {kind} called “{name}”. Choose one that it has"
            elif len(one.matches) > 1:
                cause = f"{len(one.matches)} records go by “{name}”. Choose a name that only one has"
            else:
                cause = "the search that it picks from does not find them. Choose one that it finds"
            yield ":".join(one.old.identity), f"The gold would use {wrong.title} in place of {name}: {cause}."


def _picked_by_position(was: Survey, replayed: Replayed, wanted: list[NamedRecord]) -> Iterator[Doubt]:
    """Find values that the variant's gold would take only for their position in a list."""
    named = {one.old.identity for one in wanted if len(one.matches) == 1}
    numbers = {step.id: number for number, step in enumerate(replayed.task.gold, 1)}
    for step, link in guesses(was, replayed):
        place = Place(step.id, link.key)
        if place not in was.used or was.used[place].identity not in named:
            record = replayed.played.used.get(place)
            value = record.title if record else link.followed(replayed.played.before(numbers[step.id]))
            message = (
                f"Step {numbers[step.id]} would use {value} only because of its place in the list that step "
                f"{numbers[link.source.step]} finds. Narrow that search to one record, or say why this one is right."
            )
            yield f"position:{link.source.step}:{value}", message


def _picked_by_description(
    follower: Follower, task: TaskSpec, was: Survey, replayed: Replayed, wanted: list[NamedRecord]
) -> Iterator[Doubt]:
    """Find a record picked from a list as "Noor's incident" that stayed, though the variant says "Farah's"."""
    heard, answers = told(follower.old.task), was.before(len(was.steps))
    given = {Place(step.id, link.key) for step in task.gold for link in links_of(step) if not link.is_choice(answers)}
    settled = {one.old.identity for one in wanted if any(says(told(follower.new.task), name) for name in one.names)}
    settled |= {me.identity for world in follower.old.worlds if (me := acting_user(follower.old, world))}
    for place, old in was.used.items():
        new = replayed.played.used.get(place)
        if not place.argument or place in given or old.identity in settled or not new or new.identity != old.identity:
            continue
        before, after = _description(follower.old, old), _description(follower.new, new)
        for value, other in follower.parameters.items():
            if says(heard, value) and says(before, value.casefold()) and not says(after, other.casefold()):
                message = (
                    f"The request now says “{other}”, but the gold still uses {old.title}, which goes with “{value}”. "
                    f"Add a step that finds it by “{value}”, and pick it from that step’s answer."
                )
                yield f"described:{':'.join(old.identity)}:{other}", message
                break


def _description(stage: Stage, record: Record) -> str:
    columns, others = record.table.columns, referred(stage, record)
    texts = [cell for name, cell in record.row.items() if isinstance(cell, str) and not columns[name].secret]
    return "\n".join([*texts, *(other.title for other in others.values())]).replace("_", " ").casefold()


def _left_behind(follower: Follower, task: TaskSpec, was: Survey, replayed: Replayed) -> Iterator[Doubt]:
    """Find a record that the gold kept, such as the group of the task's incident, where the variant's has another."""
    heard = told(follower.new.task)
    linked = {Place(step.id, key) for step in task.gold for key in step.sources}
    kept = {
        old.identity
        for place, old in was.used.items()
        if place.argument and place not in linked and old == replayed.played.used.get(place)
    }
    for old, new in replayed.referred:
        if old.identity in kept and old.identity != new.identity and not any(says(heard, name) for name in _names(old)):
            message = (
                f"The gold still uses {old.title}, though the record that it works on has {new.title} there instead. "
                "If that should follow, edit the step and click the value in the earlier answer."
            )
            yield f"left:{':'.join(old.identity)}:{new.identity[2]}", message


def _old_names(follower: Follower, replayed: Replayed) -> Iterator[Doubt]:
    """Find names of swapped records that are still in the request, which changes only through parameters."""
    staying = {name: "" for record in replayed.played.used.values() for name in _names(record)}
    heard = Substitution(staying).in_text(told(follower.new.task))
    for old, new in {pair.old.identity: pair for pair in replayed.pairs}.values():
        if said := next((name for name in _names(old) if name not in _names(new) and says(heard, name)), None):
            message = f"The request still says “{said}”, but the gold uses {new.title}. Mark it as a parameter too."
            yield f"request:{said}", message


def _names(record: Record) -> list[str]:
    return [name for name in (*record.names.values(), *map(str, record.ids.values())) if not name.isdecimal()]


def _idle_parameters(
    follower: Follower, task: TaskSpec, replayed: Replayed, wanted: list[NamedRecord]
) -> Iterator[Doubt]:
    """Find parameters that change the request but not the gold, which may spell a date or a name differently."""
    heard, now_heard = told(follower.old.task), spaced(told(follower.new.task))
    writes = [step for step in replayed.played.steps if step.changes]
    arguments = {str(value) for step in replayed.played.steps for _, value in leaves(step.arguments)}
    given, mailboxes = set(map(spaced, arguments)), [spaced(one.split("@")[0]) for one in arguments if is_address(one)]
    unheard = {form for one in arguments for form in other_spellings(one) if not occurs(form, now_heard)}
    # A figure that the request does not say is the gold's own spelling, which the author has marked too.
    is_respelt = any(_is_figure_or_day(one) and not says(heard, one) for one in _changed(follower, task))
    used = replayed.played.used.values()
    unnamed = {spaced(one.title) for one in used if not any(occurs(name, now_heard) for name in _names(one))}
    for value, other in follower.parameters.items():
        if not says(heard, value) or occurs(value, now_heard):
            continue
        names_a_record = any(says(name, other) for one in wanted for name in one.names)
        # Where the gold writes, a reply that repeats the request does not show that the gold has followed.
        parts = ("gold",) if writes else JUDGED
        is_idle = not names_a_record and Substitution({value: other}).in_task(task, parts) == task
        # "N. Haddad" and "the network team" share just a word with the records that they stand for.
        dropped = [word for word in content_words(value) if not occurs_loosely(word, now_heard)]
        alone = given.intersection(map(spaced, dropped))
        texts = [*unnamed, *mailboxes, *(given if is_idle else alone)] if not names_a_record else []
        is_kept = spaced(value) in given or any(occurs_loosely(word, text) for word in dropped for text in texts)
        is_kept = is_kept or any(occurs(form, spaced(value)) for form in unheard)
        if is_kept or (is_idle and writes and _is_figure_or_day(value) and not is_respelt):
            message = (
                f"The request says “{other}” in place of “{value}”, but the gold does not follow. "
                "If it spells the value in another way, mark that as a parameter too."
            )
            yield f"idle:{value}:{other}", message


def _is_figure_or_day(text: str) -> bool:
    return bool(re.search(r"\d", text) or _DAY.search(text) or numbers_in(text) or months_in(text))


def _changed(follower: Follower, task: TaskSpec) -> Iterator[str]:
    """Yield the value of each parameter that changes the gold."""
    for value, other in follower.parameters.items():
        if Substitution({value: other}).in_task(task, ("gold",)) != task:
            yield value


def _old_answers(follower: Follower, task: TaskSpec, was: Survey, replayed: Replayed) -> Iterator[Doubt]:
    """Find values that the reply quotes from an answer, such as a total, and that the variant does not find."""
    is_judged = any(verifier.kind in ("reply", "judge") for verifier in task.verifiers)
    if not is_judged and any(step.changes for step in was.steps):
        return
    reply, before = spaced(replayed.task.reply or ""), spaced(task.reply or "")
    known = spaced("\n".join([told(follower.new.task), *follower.parameters.values()]))
    for number, (old, new) in enumerate(zip(was.steps, replayed.played.steps, strict=True), 1):
        if not new.answer.ok:
            continue
        found, now = _facts(old.answer.result), _facts(new.answer.result)
        lost, still = {value for _, value in found - now}, {form for _, one in now for form in other_spellings(one)}
        lost |= {form for one in lost for form in other_spellings(one)} - still
        lost -= {word for word in _YES_OR_NO.values() if old.changes or not reply.startswith(spaced(word))}
        gone = [value for value in lost if occurs(value, before) and occurs(value, reply)]
        if stale := _fullest([value for value in gone if not occurs(value, known)], task.reply or ""):
            message = (
                f"The reply still says {listed([f'“{value}”' for value in stale])}, which step {number} does not find "
                f"here. Mark {'it' if len(stale) == 1 else 'each'} as a parameter, and give the variant’s own value."
            )
            yield f"reply:{old.id}:{','.join(stale)}", message
            known += spaced(" ".join(stale))  # A later step may show it again.


def _fullest(phrases: list[str], text: str) -> list[str]:
    """Leave out each phrase that is part of another, as "1 May" is of "1 May 2025". The text's own spelling wins."""
    kept: list[str] = []
    for phrase in sorted(phrases, key=lambda one: (-len(spaced(one)), one not in text, one)):
        if not any(spaced(phrase) in spaced(other) for other in kept):
            kept.append(phrase)
    return sorted(kept)


def _facts(answer: object, name: str = "") -> set[tuple[str, str]]:
    """List an answer's values by the field that holds them, and the length of each list."""
    if isinstance(answer, dict):
        return {fact for field, part in answer.items() for fact in _facts(part, field)}
    if isinstance(answer, list):
        return {(f"{name} count", str(len(answer))), *(fact for part in answer for fact in _facts(part, name))}
    if isinstance(answer, bool):
        return {(name, _YES_OR_NO[answer])}
    return set() if answer in (None, "") else {(name, str(answer).replace("_", " "))}
