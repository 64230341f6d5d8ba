"""What was said and done in a trial, turn by turn."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

from goldsmith_runtime.task_file.spec import Call, Exchange, Message, Run

Role = Literal["system", "planner", "user", "agent", "tool", "judge", "note"]
Ending = Literal["finished", "out_of_steps"]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Usage(Value):
    input_tokens: int = 0  # those read from the cache, and written to it, included
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0  # reasoning included
    cost: Decimal = Decimal(0)  # in US dollars
    estimated: bool = False  # the server gave no counts, so they come from the length of the text


class ToolCall(Value):
    id: str
    name: str
    arguments: dict[str, object] = {}
    malformed: str | None = None  # what the model sent, when that was not a JSON object


class Turn(Value):
    """One entry of a transcript. A note is a call to a model that failed; no model is shown notes or judges' turns."""

    role: Role
    text: str = ""  # of a tool: its answer as JSON, or its error
    usage: Usage | None = None

    tools: list[str] = []  # system: the names of those on offer
    ends: bool = False  # user: has left, so the agent never saw this
    leaving: bool = False  # user: meant this as their last message, which the agent still gets
    calls: list[ToolCall] = []  # agent
    reasoning: str = ""  # agent
    native: dict[str, object] | None = None  # agent: as its provider needs it back, with signatures. Not for exports
    call: ToolCall | None = None  # tool: the call that this answers
    ok: bool = True  # tool
    wrote: bool = False  # tool: it changed the world
    injected: bool = False  # tool: the error is the trial's injected fault
    question: str = ""  # judge: the hash of what it was asked

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.calls)

    @property
    def reached_the_world(self) -> bool:
        """Whether this answers a call that was really made. Such turns, in order, are the calls of `as_run`."""
        return self.call is not None and self.call.malformed is None and not self.injected


def as_run(turns: list[Turn]) -> Run:
    """Return the run to grade. Its reply is what the agent said after its last write, less questions it acted on."""
    calls: list[Call] = []
    exchanges: list[Exchange] = []
    said: list[str] = []
    question = None
    messages: list[Message] = []
    for turn in turns:
        if turn.role in ("user", "agent") and turn.text and not turn.ends:
            role: Literal["user", "assistant"] = "user" if turn.role == "user" else "assistant"
            messages.append(Message(role=role, content=turn.text, after_calls=len(calls)))
        if turn.role == "agent" and turn.text and not turn.calls:
            question = turn.text
            said.append(turn.text)
        elif turn.role == "user" and question is not None and not turn.ends:
            exchanges.append(Exchange(question=question, answer=turn.text))
        elif turn.call and turn.reached_the_world:
            calls.append(Call(name=turn.call.name, arguments=turn.call.arguments, exchanges=exchanges))
            exchanges, said = [], [] if turn.wrote else [text for text in said if "?" not in text]
    return Run(calls=calls, reply="\n\n".join(said) or None, messages=messages)


def dialogue(turns: list[Turn]) -> list[Turn]:
    """Return the messages between the user and the agent, with the agent's calls and their answers."""
    return [turn for turn in turns if turn.role in ("user", "agent", "tool") and not turn.ends]
