from django.http import QueryDict

from authoring.drafts.services import Draft
from authoring.request import form
from goldsmith_runtime.errors import UserError


def save_fields(draft: Draft, data: QueryDict, changed: list[str]) -> None:
    with draft.editing(form.summary_of(changed), typing=True) as spec:
        form.apply(draft.task, spec, data, changed)


def switch_style(draft: Draft, *, is_conversation: bool) -> None:
    """Switch between request and conversation in an edit of its own, so that the history keeps the conversation."""
    with draft.editing(f"Made it {'a conversation' if is_conversation else 'a single request'}") as spec:
        spec.persona = form.begin_conversation(draft.task, spec) if is_conversation else None


def draft_plan(draft: Draft) -> None:
    """Draft a plan from the steps' notes, and put it under any plan that is already there."""
    with draft.editing("Drafted the plan from the steps' notes") as spec:
        notes = [step.note for step in spec.gold if step.note]
        if not notes:
            raise UserError("No gold step has a note yet. In Gold, say why each step is there, then try again.")
        plan = "\n".join(f"{number}. {note}" for number, note in enumerate(notes, 1))
        if plan in spec.plan:
            raise UserError("The plan already has all of the gold’s notes.")
        spec.plan = f"{spec.plan}\n\n{plan}".strip()


def offer_gold_tools(draft: Draft) -> None:
    with draft.editing("Offered only the gold's tools") as spec:
        spec.tools = list(dict.fromkeys(step.name for step in spec.gold)) or None


def add_tag(draft: Draft, tag: str) -> None:
    with draft.editing(f"Added the tag “{tag}”") as spec:
        spec.tags.append(tag)
