"""Shows comments on any page of a task."""

from jinja2 import pass_context
from jinja2.runtime import Context

from core.templating import rendered


@pass_context
def comments_on(context: Context, *place: str) -> str:
    """Render the comments on a step, verifier or row. With `commenting` in the context, a first can be added."""
    page = context.get("page")
    if page is None or not all(place):
        return ""
    found = page.threads.on("/".join(place))
    if not (found.comments or context.get("commenting")):
        return ""
    return rendered("programme/review/thread.html", page=page, task=page.task, thread=found, can_add=True)
