import json
from urllib.parse import quote, urlencode

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from authoring.models import Task
from goldsmith_runtime.results import Place
from worlds.inputs.answers import Value


def pretty_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def place_url(place: Place, task: Task) -> str:
    url = reverse(f"task-{place.section}", args=[task.pk])
    if place.section == "gold" and place.step:
        return f"{url}#step-{quote(place.step)}"
    if place.section == "data" and place.table:
        world = {"world": place.world} if place.world else {}
        return f"{url}?{urlencode({'table': place.table, 'row': place.row or '', **world})}"
    if place.verifier:
        return f"{url}#verifier-{quote(place.verifier)}"
    if place.table and place.row:
        parts = [place.table, place.row, *filter(None, [place.column])]
        return f"{url}#demand-{quote('-'.join(parts))}"
    return url


def pickable(value: Value) -> str:
    """Write a value as a button. A long answer has hundreds, and including a template for each would be slow."""
    if not value.text:
        return ""
    return format_html(
        '<button type="button" class="pick" value="{}" data-name="{}" data-path="{}" data-names-row="{}">{}</button>',
        value.text,
        value.name,
        value.path,
        value.names_row,
        value.shown.text,
    )


def markdown(text: str) -> str:
    # This preset escapes HTML. Images and links are off, since a policy is a user's text.
    html: str = MarkdownIt("js-default").disable(["image", "link", "autolink"]).render(text)
    return mark_safe(html)
