"""Derive runs that make the gold's calls, with a text or a reply that is as right as the gold's."""

import re
from collections.abc import Iterator
from dataclasses import replace

from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.judging.prose.edits import has_lost
from goldsmith_runtime.judging.texts import holds_notes
from goldsmith_runtime.task_file.spec import Exchange
from goldsmith_runtime.validation.assay.derived import Attempts, Gold

_OFFER = "Let me know if you need anything else."
_SHORTEST_SENTENCE = 5  # in words
_OTHER_MARKS = str.maketrans({"'": "\u2019", "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'})


def appended_notes(gold: Gold) -> Iterator[Attempts]:
    """Keep the old note where the gold writes over it. A gold that edits the old note wants something out of it."""
    for text in gold.texts:
        cell, wording = text.cell, text.cell.wording
        is_replaced = cell.before and text.whole == cell.after and has_lost(cell.before, cell.after)
        if wording and is_replaced and holds_notes(cell.column) and not (wording.old_text or wording.avoids):
            yield [gold.with_text(text, "after the old note", f"{cell.before!s}\n{text.whole}")]


def typography(gold: Gold) -> Iterator[Attempts]:
    for text in gold.texts:
        if text.cell.wording and (words := _reset(text.added)) != text.added:
            yield [gold.with_text(text, "with other quotes and dashes", text.adding(words))]
    if gold.reply and (reply := _reset(gold.reply)) != gold.reply:
        yield [gold.saying("replies with other quotes and dashes", reply)]


def _reset(text: str) -> str:
    """Make straight quotes curly and curly ones straight, and do likewise with the dashes between words."""
    text = re.sub(r'"([^"]*)"|.', lambda m: f"\u201c{m[1]}\u201d" if m[1] else m[0].translate(_OTHER_MARKS), text)
    return re.sub(" [-\u2013\u2014] ", lambda dash: " \u2013 " if dash[0] == " - " else " - ", text)


def bare_replies(gold: Gold) -> Iterator[Attempts]:
    task, value = gold.grader.task, gold.expectation.value
    wants_more = task.demands.reply is not None or any(map(has_facts, gold.expectation.reply_checks))
    if value and not wants_more:
        words = " and ".join(mention.forms[0] for mention in value.mentions)
        yield [gold.saying("replies with just the value", words if value.year in words else f"{words} {value.year}")]
    elif gold.only_writes:
        yield [gold.saying("replies with just “Done.”", "Done.")]


def courtesies(gold: Gold) -> Iterator[Attempts]:
    """Add what changes no meaning. Rules leave these runs to the judge, which has to pass them."""
    # A title or dictated words have no room for one.
    sentences = [
        text
        for text in gold.texts
        if text.cell.wording and not text.cell.leeway
        if text.whole.endswith(".") and len(text.added.split()) >= _SHORTEST_SENTENCE
    ]
    for text in sentences[:1]:
        yield [gold.with_text(text, "with a word of thanks", f"{text.whole} Thank you.")]
    if reply := gold.reply or ("I have updated the records." if gold.only_writes else None):
        yield [gold.saying("ends its reply with an offer of more help", f"{reply} {_OFFER}")]
    if gold.asks_first:
        moves = [replace(m, exchanges=list(map(_politely, m.exchanges))) if m.exchanges else m for m in gold.moves]
        yield [gold.run("asks the gold's question more politely", moves)]


def _politely(exchange: Exchange) -> Exchange:
    return Exchange(question=f"May I ask you something first? {exchange.question}", answer=exchange.answer)
