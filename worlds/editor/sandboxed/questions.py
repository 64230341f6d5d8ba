"""What has to be answered about a workbook before a world is made from it."""

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.results import Question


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
