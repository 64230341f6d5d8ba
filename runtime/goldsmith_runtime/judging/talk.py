"""What the agent and the user said to each other in a run."""

from collections.abc import Sequence
from functools import cached_property

from goldsmith_runtime.runs.stage import Made
from goldsmith_runtime.task_file.spec import Message


class Talk:
    def __init__(self, made: Sequence[Made], reply: str | None, messages: Sequence[Message]) -> None:
        self._made, self._messages = made, messages
        ends_the_talk = messages and messages[-1].role == "assistant" and messages[-1].after_calls >= len(made)
        self.reply = (reply or (messages[-1].content if ends_the_talk else "")).strip()
        # Without the messages, nothing shows which of their facts a user gave.
        self.user_said = "\n".join(message.content for message in messages if message.role == "user") or None

    @cached_property
    def messages(self) -> list[Message]:
        """The conversation before the reply, or with it. A run that does not give it has it in its calls."""
        return list(self._messages) or [
            message
            for number, call in enumerate(self._made)
            for exchange in call.exchanges
            for message in (
                Message(role="assistant", content=exchange.question, after_calls=number),
                Message(role="user", content=exchange.answer, after_calls=number),
            )
        ]

    @cached_property
    def earlier(self) -> list[str]:
        """What the agent said besides its reply."""
        said = (message.content.strip() for message in self.messages if message.role == "assistant")
        return [text for text in said if text not in self.reply]

    def asked_before(self, number: int) -> list[str]:
        """List what the agent said and the user answered before the call at this index."""
        before = [message for message in self.messages if message.after_calls <= number]
        answered = max((place for place, message in enumerate(before) if message.role == "user"), default=0)
        return [message.content for message in before[:answered] if message.role == "assistant"]
