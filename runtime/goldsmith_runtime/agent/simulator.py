"""The user's side of a trial."""

import re

from goldsmith_runtime.agent.asking import Journal, ask
from goldsmith_runtime.errors import Unreadable
from goldsmith_runtime.providers.prompts import NO_REPLY, question
from goldsmith_runtime.providers.transcript import Turn, dialogue
from goldsmith_runtime.runs.prompt import listed_facts
from goldsmith_runtime.task_file.spec import TaskSpec

END = "[END]"
_END_AS_WRITTEN = re.compile(r"[*`\"]*\[END][*`\".]*")
INSTRUCTIONS = f"""You are playing a person who has come to an assistant at work to get something done.
Write only that person's next message, in their voice, and keep it short.

- Never do the assistant's work, and never say that you are playing a part.
- Give a fact from what you know only when the assistant asks for it, and then only what was asked.
- Invent nothing. If you are asked something that you were not told, say that you do not know.
- Ask for nothing beyond your goal.
- While the assistant waits for an answer or a go-ahead from you, give it, and stay until it has acted.
- Once your goal is met, or the assistant has made clear that it will not be, write {END} and nothing else."""


def simulate_user(journal: Journal, task: TaskSpec) -> None:
    assert task.persona is not None
    said = [turn for turn in dialogue(journal.turns) if turn.role != "tool" and not turn.calls]
    sections = {
        "Who you are": task.persona.role,
        "Your manner": task.persona.personality,
        "Your goal": task.request,
        # Kept back from the opening message, which then cannot give them away.
        "What you know": listed_facts(task.persona) if said else "",
        "How to behave": task.persona.guidance,
    }
    instructions = "\n\n".join([INSTRUCTIONS, *(f"# {title}\n{text}" for title, text in sections.items() if text)])
    lines = [f"{'You' if turn.role == 'user' else 'Assistant'}: {turn.text or NO_REPLY}" for turn in said]
    cue = "Write your next message." if said else "Write your opening message, which asks for all of your goal."

    def read(answer: Turn) -> Turn:
        text, leaves = _END_AS_WRITTEN.sub("", answer.text).strip(), END in answer.text and bool(said)
        if not (text or leaves):
            raise Unreadable("The simulated user said nothing.")
        # The agent gets whatever is said, since it has still to act on "Yes, go ahead. [END]".
        return Turn(role="user", text=text, ends=not text, leaving=leaves and bool(text), usage=answer.usage)

    ask(journal, "simulator", question(instructions, "\n\n".join([*lines, cue])), read)
