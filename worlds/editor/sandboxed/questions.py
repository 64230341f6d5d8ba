"""What has to be answered about a workbook before a world is made from it."""

from collections.abc import Mapping
from dataclasses import replace

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.results import Question
from worlds.spreadsheets.sheets import in_quotes


class OpenQuestions(UserError):
    """A page shows the questions as a form. The message gives each answer as the API and the command take it."""

    def __init__(self, questions: list[Question]) -> None:
        super().__init__(questions)
        self.questions = questions

    def __str__(self) -> str:
        lines = ["The workbook can be read in more than one way. Answer with --answer, or `answers` in the API."]
        for question in self.questions:
            lines += [question.text, *(f"  {question.id}={one.value}  {one.label}" for one in question.options)]
        return "\n".join(lines)


def in_sheet(question: Question, table: str, sheet: str, labels: Mapping[str, str]) -> Question:
    """Make a question's id and text say which sheet it is about."""
    column = labels.get(question.column or "")
    place = f"sheet {in_quotes(sheet)}" + (f", line {question.line}, {column}" if column else "")
    return replace(question, id=f"{table}.{question.id}", text=f"In {place}: {question.text}")


def answers_for(table: str, answers: Mapping[str, str]) -> dict[str, str]:
    """Return the answers for one table's sheet. An answer that names no table is for every sheet."""
    own = {name.removeprefix(f"{table}."): answer for name, answer in answers.items() if name.startswith(f"{table}.")}
    return {**answers, **own}
