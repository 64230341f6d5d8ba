"""The result of reading a file, and the person's answers about it. All are plain values that can leave the sandbox."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from goldsmith_runtime.engine.definition import Row


@dataclass(frozen=True)
class Choices:
    answers: dict[str, str] = field(default_factory=dict)  # an option's value, by the question's id
    columns: dict[int, str | None] = field(default_factory=dict)  # by position in the file; None leaves it out


@dataclass(frozen=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True)
class Question:
    id: str  # its kind, then for some kinds a colon and what it is about: "dates:created_on"
    text: str
    options: list[Option]
    line: int | None = None  # of the first cell that waits for the answer
    column: str | None = None


@dataclass
class Inquiry:
    """The answers that someone has given, and the questions and notes that reading a sheet has for them."""

    answers: Mapping[str, str]
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def ask(self, question: Question) -> str | None:
        """Return the answer if it has been given, and otherwise keep the question."""
        answer = self.answers.get(question.id)
        if any(option.value == answer for option in question.options):
            return answer
        self.questions.append(question)
        return None


def first_notes(notes: list[str], most: int) -> list[str]:
    return notes if len(notes) <= most else [*notes[: most - 1], f"There are {len(notes) - most + 1:,} more notes."]


@dataclass(frozen=True)
class Heading:
    """One column of the file."""

    position: int
    letter: str
    text: str
    column: str | None  # the table's column that it fills
    problem: str | None = None  # why it fills none


@dataclass(frozen=True, slots=True)
class ReadRow:
    """One line of the file as a row. A cell that waits for an answer is in neither `values` nor `errors`."""

    line: int  # in JSON, the row's place in its list
    cells: list[str]  # as typed, by position
    values: Row
    errors: dict[str, str]  # by column


@dataclass(frozen=True)
class Reading:
    sheet: str = ""
    columns: list[Heading] = field(default_factory=list)
    rows: list[ReadRow] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    encoding: str = ""  # of a file that is not Unicode, which its owner may want to correct

    @property
    def ready(self) -> bool:
        matched = any(heading.column for heading in self.columns)
        return matched and not self.questions and not any(row.errors for row in self.rows)
