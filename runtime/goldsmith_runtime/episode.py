"""A run in progress: a started task that takes calls and can be graded.

An episode is a value: the task and the calls so far. It holds nothing open, so any process or thread can go on with
it. Each request plays the calls again on the start image, in the sandbox.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging import grading
from goldsmith_runtime.judging.titles import titles_for
from goldsmith_runtime.providers.answers import call_of
from goldsmith_runtime.providers.prompts import function_schema
from goldsmith_runtime.results import Grade, Replay
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import offered_tools, request_with_facts, system_prompt
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.runs.stage import Stage, steps_of
from goldsmith_runtime.task_file.spec import Call, Message, Run

MAX_ANSWER_CHARACTERS = 200_000
MALFORMED = "The arguments are not a valid JSON object, so nothing was done. Send the call again."


class WriteAs(Call):
    """An accepted write that had a user and a time of its own, as each request to the gym has."""

    user: str
    at: datetime


@dataclass(frozen=True)
class Result(Grade):
    """A grade, with its reward."""

    @property
    def reward(self) -> float:
        return 1.0 if self.rules_passed else 0.0


@dataclass
class Episode:
    case: Case
    run: Run = field(default_factory=Run)  # An agent's calls, which can use only the tools on offer.
    gold_steps: int = 0  # How many of the gold's steps are played before the run.
    longest_answer: int | None = MAX_ANSWER_CHARACTERS

    @classmethod
    def of_gold(cls, case: Case, upto: int | None = None) -> "Episode":
        """Start an episode after the first `upto` steps of the gold, or after all of them."""
        return cls(case, gold_steps=len(case.task.gold[:upto]))

    @property
    def prompt(self) -> list[dict[str, str]]:
        """The opening chat messages: the system prompt, and the request with the facts that its user knows."""
        system, request = system_prompt(self.case), request_with_facts(self.case.task)
        return [{"role": "system", "content": system}, {"role": "user", "content": request}]

    @property
    def tools(self) -> list[dict[str, object]]:
        """The tools on offer, as OpenAI's function schemas."""
        return deepcopy([function_schema(tool) for tool in offered_tools(self.case)])

    def call(self, name: str, arguments: object) -> Said:
        """Make a call, with its arguments as a dict or as JSON text. A refused call raises and changes nothing."""
        if not isinstance(arguments, dict):
            sent = call_of("", name, arguments)
            return self.call(name, sent.arguments) if sent.malformed is None else Said(False, MALFORMED)
        call = Call(name=name, arguments=deepcopy(arguments))
        said = _answer_next(self, call)
        self.run.calls.append(call)
        return said

    def say(self, text: str) -> str | None:
        """Return the user's answer to a message, or None if they have finished. They say everything in the prompt."""
        if text:
            self.run.messages.append(Message(role="assistant", content=text, after_calls=len(self.run.calls)))
        return None

    def state(self) -> Replay:
        """Return each call's answer, and what the calls have changed."""
        return _replay(self)

    def grade(self) -> Grade:
        """Grade the agent's run."""
        return grading.grade(self.case, [grading.packed(self.run)])[0]

    def finish(self, reply: str | None = None) -> Result:
        """Grade the episode, with the agent's last message to the user."""
        self.run.reply = reply
        return Result(**vars(self.grade()))

    @contextmanager
    def opened(self) -> Iterator[Stage]:
        """Open the worlds as the calls so far have left them. This runs users' SQL, so use it only in the sandbox."""
        with open_stage(self.case) as stage:
            stage.play(self.case.task.gold[: self.gold_steps])
            for call in self.run.calls:
                _repeat(stage, call)
            yield stage

    def answer(self, stage: Stage, name: str, arguments: dict[str, object]) -> Said:
        """Make one more call on the worlds that `opened` gave, without adding it to the run."""
        if (entry := stage.toolbox.on_offer(name)) is None:
            return Said(False, f"There is no tool named {name}.")
        return Said.of(stage.call(entry, arguments), self.longest_answer)


def _repeat(stage: Stage, call: Call) -> None:
    if (entry := stage.toolbox.on_offer(call.name, call.world)) is None:
        return
    if isinstance(call, WriteAs):
        stage.sessions[entry.world].act_as(call.user, call.at)
        if not (answer := stage.call(entry, call.arguments)).ok:
            raise UserError(f"An earlier call of {call.name} could not be repeated. {answer.error}")
    else:
        stage.act(entry, call.arguments)


@sandboxed()
def _answer_next(episode: Episode, call: Call) -> Said:
    with episode.opened() as stage:
        return episode.answer(stage, call.name, call.arguments)


def _gold_content(episode: Episode) -> Hashable:
    """Let the pages that show one gold at the same time share one replay."""
    return None if episode.run.calls else (episode.case.content(), episode.gold_steps)


@sandboxed(content=_gold_content)
def _replay(episode: Episode) -> Replay:
    with open_stage(episode.case) as stage:
        steps = stage.play(episode.case.task.gold[: episode.gold_steps])
        steps += stage.play(steps_of(episode.run), offered_only=True)
        changes = {name: session.changes() for name, session in stage.sessions.items()}
        return Replay(steps, changes, titles_for(stage, steps))
