"""The ways in which a command gets a judge's rulings."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from core.projects import project_named
from goldsmith.backup.disk import written_whole
from goldsmith.cli.model_options import add_server_options, check_server_options, model_from, require_callable
from goldsmith.cli.shared import shown_progress
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import Unreadable, UserError
from goldsmith_runtime.judging.grading import Asked
from goldsmith_runtime.judging.question import Question, ruled
from goldsmith_runtime.results import Grade
from publishing.formats.judge_batches import Reply, read_answers, write_questions
from verification.models import Model

USUAL_BATCH_MODEL = "gpt-5"


def add_judge_options(parser: ArgumentParser) -> None:
    parser.add_argument("--judge", metavar="MODEL", help="a model that an admin has added, or one at --base-url")
    add_server_options(parser, work="questions asked")
    parser.add_argument("--ask", type=Path, metavar="FILE", help="write the judge's open questions as an OpenAI batch")
    parser.add_argument("--answers", type=Path, metavar="FILE", help="take the judge's rulings from a batch's output")
    parser.add_argument(
        "--batch-model",
        default=USUAL_BATCH_MODEL,
        metavar="NAME",
        help=f"the model that --ask names in each request (default: {USUAL_BATCH_MODEL})",
    )


class Judge:
    """Completes grades as the options say. Make it before the work starts, so that a bad option is reported at once."""

    def __init__(self, options: Namespace, *, reads: Path | None = None) -> None:
        self._options = options
        self.is_wanted = bool(options.judge is not None or options.ask or options.answers)
        check_server_options(options)
        if options.judge is None and (options.base_url is not None or options.at_once):
            raise UserError("--base-url and --at-once are for a judge. Name the model with --judge.")
        if options.ask and options.ask.resolve() in {path.resolve() for path in (reads, options.answers) if path}:
            raise UserError(f"--ask would write over {options.ask}, which this command reads. Name another file.")
        if options.ask and not (options.ask.is_file() if options.ask.exists() else options.ask.parent.is_dir()):
            raise UserError(f"--ask needs a file in a folder that exists, and {options.ask} is not one.")
        self._replies = read_answers(options.answers) if options.answers else {}
        self._model = None if options.judge is None else model_from(options.judge, options)
        if self._model:
            require_callable(self._model)

    def complete(self, asked: list[Asked]) -> list[Grade]:
        """Return the grades with rulings from --answers, and then from --judge. --ask gets what is still open."""
        options = self._options
        answered = [(grade, None) if question is None else self._answered(grade, question) for grade, question in asked]
        if options.answers and any(question for _, question in answered):
            self._say_if_the_answers_do_not_fit(asked)
        if self._model:
            answered = self._judged(self._model, answered)
        waiting = [question for _, question in answered if question]
        if options.answers and waiting and not self._model:
            advice = "" if options.ask else " Add --ask FILE to write those questions again."
            print(
                f"{options.answers} has no usable answer for {counted(len(waiting), 'run')}.{advice}", file=sys.stderr
            )
        if options.ask:
            with written_whole(options.ask) as file:
                written = write_questions(file, waiting, options.batch_model)
            print(f"Wrote {counted(written, 'question')} to {options.ask}.", file=sys.stderr)
        return [grade for grade, _ in answered]

    def _say_if_the_answers_do_not_fit(self, asked: list[Asked]) -> None:
        path = self._options.answers
        if not self._replies:
            print(f"{path} is empty.", file=sys.stderr)
        elif strays := self._replies.keys() - {question.id for _, question in asked if question}:
            print(
                f"{path} answers {counted(len(strays), 'question')} that this command does not ask. It may be of "
                "another batch, or the runs, the tasks or Goldsmith may have changed since --ask.",
                file=sys.stderr,
            )

    def _judged(self, model: Model, asked: list[Asked]) -> list[Asked]:
        from verification.judge.services import judge  # Here, so that grading by the rules starts no slower.

        project, at_once = project_named(self._options.project), self._options.at_once
        judged = judge(
            actor=None, project=project, model=model, asked=asked, at_once=at_once, progress=shown_progress()
        )
        for fault, count in Counter(each.fault for each in judged if each.fault).items():
            print(f"{model.name} gave no ruling on {counted(count, 'run')}. {fault}", file=sys.stderr)
        pairs = zip(judged, asked, strict=True)
        return [(each.grade, question if each.fault else None) for each, (_, question) in pairs]

    def _answered(self, grade: Grade, question: Question) -> Asked:
        """Take the last usable answer, since a question is sent again only when its answer was not."""
        replies = self._replies.get(question.id, [])
        for reply in reversed(replies):
            try:
                return ruled(grade, question, _text_of(reply), reply.model), None
            except Unreadable as fault:
                print(f"{self._options.answers}, line {reply.line}: {fault}", file=sys.stderr)
        return grade, question


def _text_of(reply: Reply) -> str:
    if reply.text is None:
        raise Unreadable(reply.fault)
    return reply.text
