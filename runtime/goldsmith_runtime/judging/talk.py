"""What the agent and the user said to each other in a run."""

from collections.abc import Sequence
from functools import cached_property

from goldsmith_runtime.runs.stage import Made
from goldsmith_runtime.task_file.spec import Message


class Talk:
    def __init__(self, made: Sequence[Made], reply: str | None, messages: Sequence[Message]) -> None:
        self._made, self._messages = made, messages
        said = (message.content.strip() for message in reversed(messages) if message.role == "assistant")
        self.reply = (reply or "").strip() or next(filter(None, said), "")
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
        worked = max((number for number, call in enumerate(self._made, 1) if call.has_written), default=0)
        said = (message for message in self.messages if message.role == "assistant")
        return [m.content.strip() for m in said if m.after_calls < worked or m.content.strip() not in self.reply]

    def asked_before(self, number: int) -> list[str]:
        """List what the agent said and the user answered before the call at this index."""
        before = [message for message in self.messages if message.after_calls <= number]
        answered = max((place for place, message in enumerate(before) if message.role == "user"), default=0)
        return [message.content for message in before[:answered] if message.role == "assistant"]
