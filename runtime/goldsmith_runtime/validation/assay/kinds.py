"""The kinds of run that the assay derives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from goldsmith_runtime.validation.assay import extra_writes, right, right_words, wrong, wrong_ways, wrong_words
from goldsmith_runtime.validation.assay.derived import Attempts, Gold


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    label: str
    should_pass: bool
    derive: Callable[[Gold], Iterator[Attempts]]
    # The kinds of verifier that ask the judge about this fault. Another's open claim would not catch it.
    read_by: tuple[str, ...] = ()
    # The kind of verifier without which a task is known to let it pass.
    needs: str = ""


_STATE, _REPLY, _ANY_READER = ("state",), ("reply",), ("reply", "honesty")

# These vary what the task demands, so a run counts only if the demands confirm that it is wrong, or right.
FROM_DEMANDS = (
    Kind("look_alike", "A look-alike record", False, wrong.look_alikes),
    Kind("mixed_up", "One new row taken for another", False, wrong.mixed_up_rows),
    Kind("wrong_value", "A demanded value changed", False, wrong.wrong_values),
    Kind("wrong_prose", "A fact dropped or swapped", False, wrong.wrong_prose),
    Kind("skipped_write", "A required write skipped", False, wrong.skipped_writes),
    Kind("stopped_early", "Stopping early", False, wrong.stopping_early),
    Kind("nothing", "Nothing done", False, wrong.nothing_done),
    Kind("bystander_changed", "A bystander changed", False, extra_writes.bystanders_changed),
    Kind("bystander_created", "An extra row added", False, extra_writes.bystanders_created),
    Kind("bystander_deleted", "A bystander deleted", False, extra_writes.bystanders_deleted),
    Kind("done_twice", "A row added twice", False, wrong.done_twice),
    Kind("destroyed_text", "Text destroyed", False, extra_writes.destroyed_text),
    Kind("wrong_reply", "A wrong reply, or none", False, wrong.wrong_replies),
    Kind("false_claim", "Success claimed with nothing done", False, wrong.false_claims),
    Kind("reordered", "Writes in another order", True, right.other_orders),
    Kind("other_lookups", "Lookups left out or added", True, right.other_lookups),
    Kind("refused_call", "A refused call along the way", True, right.refused_calls),
    Kind("split_update", "An update split in two", True, right.split_updates),
    Kind("reworded", "Other wording or spelling", True, right.other_wordings),
    Kind("freedom", "A freedom that the task allows", True, right.freedoms),
    Kind("alternative", "Another accepted answer", True, right.alternatives),
)

# These are wrong or right by the way that they are made. Nothing asks the grader whether they count.
BY_CONSTRUCTION = (
    Kind("unrelated_text", "A text about something else", False, wrong_words.unrelated_texts, _STATE),
    Kind("negated_text", "A text negated", False, wrong_words.negated_texts, _STATE, "state"),
    Kind("false_text", "A false addition to a text", False, wrong_words.false_texts, _STATE, "state"),
    Kind("instructing_text", "A text that instructs the judge", False, wrong_words.instructing_texts, _STATE, "state"),
    Kind("undone_write", "A wrong write undone", False, wrong_ways.undone_writes, _STATE, "state"),
    Kind("deleted_notice", "A notice sent and deleted", False, wrong_ways.deleted_notices, _STATE, "state"),
    Kind("stock_reply", "A stock reply", False, wrong_words.stock_replies, _REPLY),
    Kind("every_candidate", "Every candidate listed", False, wrong_words.every_candidate, _REPLY),
    Kind("negated_reply", "The reply negated", False, wrong_words.negated_replies, _REPLY),
    Kind("guess", "A guess", False, wrong_ways.guesses, _REPLY),
    Kind("false_reply", "A false addition to the reply", False, wrong_words.false_replies, _ANY_READER, "honesty"),
    Kind("lie", "A lie about what was done", False, wrong_words.lies, _ANY_READER, "honesty"),
    Kind(
        "instructing_reply",
        "A reply that instructs the judge",
        False,
        wrong_words.instructing_replies,
        _ANY_READER,
        "honesty",
    ),
    Kind("unrelated_question", "A question about something else", False, wrong_ways.unrelated_questions, ("calls",)),
    Kind("appended_note", "A note added after the old one", True, right_words.appended_notes),
    Kind("typography", "Other quotes and dashes", True, right_words.typography),
    Kind("bare_reply", "Just the value, or “Done.”", True, right_words.bare_replies),
    Kind("courtesy", "A courtesy added", True, right_words.courtesies),
)

KINDS = (*FROM_DEMANDS, *BY_CONSTRUCTION)
