"""Having a model rule on the claims that the rules leave open."""

import threading
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from django.db import connection
from django.utils import timezone

from core import audit
from core.access import Actor, require
from core.jobs.progress import Progress
from core.jobs.running import LEASE
from core.jobs.store import stored
from core.jobs.workers import HEARTBEAT_SECONDS
from core.models import Project
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.agent.model_judge import answer_to, unjudged
from goldsmith_runtime.judging.grading import Asked
from goldsmith_runtime.judging.question import Question, ruled
from goldsmith_runtime.results import Grade
from verification import judge_answers
from verification.judge.journal import JudgeJournal
from verification.models import JudgeCall, Model

# When this many questions in a row fail in the same way, the judge is down, and the rest are not asked.
FAILURES_IN_A_ROW = 10

_Open = tuple[Grade, Question]
_Ending = tuple[str, str | GaveUp | OverBudget]  # a question's id, and its answer or why it has none


@dataclass(frozen=True)
class Judged:
    grade: Grade
    fault: str = ""  # why the run's question has no answer


def judge(
    *,
    actor: Actor,
    project: Project,
    model: Model,
    asked: Sequence[Asked],
    at_once: int | None = None,
    progress: Progress | None = None,
) -> list[Judged]:
    """Complete each grade with the model's rulings. A run that gets none stays not judged, and is never failed."""
    require(actor, project, "write")
    distinct = {question.id: (grade, question) for grade, question in asked if question}
    answers = judge_answers.recall(project, model, distinct)
    waiting = [pair for name, pair in distinct.items() if name not in answers]
    faults: dict[str, str] = {}
    if waiting:
        audit.record(actor=actor, project=project, action="judge.asked", subject=model, questions=len(waiting))
        progress = progress or Progress()
        progress.begin("Asking the judge", total=len(waiting))
        with closing(_Asking(project, model, waiting).endings(at_once or model.max_calls)) as endings:
            for name, ending in endings:
                (answers if isinstance(ending, str) else faults)[name] = str(ending)
                progress.step()

    def completed(grade: Grade, question: Question | None) -> Judged:
        if question is None:
            return Judged(grade)
        if question.id in faults:
            return Judged(unjudged(grade, faults[question.id]), faults[question.id])
        return Judged(ruled(grade, question, answers[question.id], model.name))

    return [completed(*pair) for pair in asked]


class _Asking:
    def __init__(self, project: Project, model: Model, waiting: list[_Open]) -> None:
        self._project, self._model, self._waiting = project, model, waiting
        self._stopping = threading.Event()
        self._latest: list[str] = []  # the faults since the last answer

    def endings(self, at_once: int) -> Generator[_Ending, None, None]:
        """Ask every question, and yield how each ends, in any order."""
        journals = [JudgeJournal(self._project, self._model, self._stopping) for _ in self._waiting[:at_once]]
        if connection.in_atomic_block:  # No other thread could see the caller's transaction.
            yield from (self._ending(journals[0], *pair) for pair in self._waiting)
            return
        left, count = self._waiting[::-1], len(self._waiting)
        ended: SimpleQueue[_Ending | Exception] = SimpleQueue()
        for journal in journals:
            # Daemons, so that Ctrl-C need not wait for a model.
            threading.Thread(target=self._work, args=[journal, left, ended], daemon=True).start()
        renew_at = time.monotonic() + HEARTBEAT_SECONDS
        try:
            while count:
                if time.monotonic() >= renew_at:
                    stored(_renew_leases, journals)
                    renew_at = time.monotonic() + HEARTBEAT_SECONDS
                try:
                    ending = ended.get(timeout=HEARTBEAT_SECONDS)
                except Empty:
                    continue
                if isinstance(ending, Exception):
                    raise ending
                count -= 1
                yield ending
        finally:
            self._stopping.set()

    def _work(self, journal: JudgeJournal, left: list[_Open], ended: SimpleQueue[_Ending | Exception]) -> None:
        while not self._stopping.is_set():
            try:
                pair = left.pop()
            except IndexError:
                return
            try:
                ended.put(self._ending(journal, *pair))
            except Exception as error:  # Raised again in the thread that asked.
                ended.put(error)
                return

    def _ending(self, journal: JudgeJournal, grade: Grade, question: Question) -> _Ending:
        latest = self._latest[-FAILURES_IN_A_ROW:]
        if len(latest) == FAILURES_IN_A_ROW and len(set(latest)) == 1:
            return question.id, GaveUp("judge", latest[0])
        try:
            text = answer_to(journal, grade, question)
        except GaveUp as fault:
            self._latest.append(str(fault))
            return question.id, fault
        except OverBudget as fault:
            return question.id, fault
        self._latest.clear()
        return question.id, stored(judge_answers.remember, self._project, self._model, question.id, text)


def _renew_leases(journals: list[JudgeJournal]) -> None:
    under_way = JudgeCall.objects.filter(pk__in=[journal.call for journal in journals], held_until__isnull=False)
    under_way.update(held_until=timezone.now() + LEASE)
