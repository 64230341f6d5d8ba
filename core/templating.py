"""The functions and filters that any page may use. goldsmith.templating offers them to the templates."""

from datetime import datetime, timedelta
from functools import cache, lru_cache
from urllib.parse import urlencode

from django.conf import settings
from django.forms import BoundField, CheckboxInput, Select
from django.http import QueryDict
from django.template.loader import render_to_string
from django.templatetags.static import static as static_url
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

static = cache(static_url)


@lru_cache(maxsize=20_000)
def url(route: str, *arguments: object) -> str:
    """Reverse a route. The result is cached, since a page has dozens of links and `reverse` is slow."""
    return reverse(route, args=arguments)


@pass_context
def querystring(context: Context, query: QueryDict | None = None, /, **changes: object) -> str:
    """Return the query string, by default the request's, with some values changed. None takes a value out."""
    original = context["request"].GET if query is None else query
    values = dict(original.lists()) | {name: [value] for name, value in changes.items()}
    kept = [(name, value) for name, some in values.items() for value in some if value is not None]
    return f"?{urlencode(kept)}" if kept or original else ""


@cache
def icon(name: str, classes: str = "") -> str:
    """Draw a decorative icon. The names are listed in frontend/icons.txt."""
    svg = Markup('<svg class="icon {}" aria-hidden="true"><use href="{}#{}"/></svg>')
    return svg.format(classes, static("vendor/icons.svg"), name)


def rendered(template: str, **context: object) -> str:
    """Render a part of a page, which is not escaped again when it is put in one."""
    return Markup(render_to_string(template, context))


def form_field(bound: BoundField) -> str:
    """Render a form's field with its label, help and errors."""
    widget = bound.field.widget
    is_checkbox = isinstance(widget, CheckboxInput)
    style = "form-check-input" if is_checkbox else "form-select" if isinstance(widget, Select) else "form-control"
    control = bound.as_widget(attrs={"class": f"{style} is-invalid" if bound.errors else style, "placeholder": False})
    return rendered("core/field.html", field=bound, control=control, is_checkbox=is_checkbox)


def ago(moment: datetime) -> str:
    return "just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"


def shortened(text: object, most: int) -> str:
    whole = str(text)
    return whole if len(whole) <= most else f"{whole[: most - 1]}…"


def initials(name: object) -> str:
    return "".join(word[0] for word in str(name).split()[:2]).upper()


def openid_name() -> str:
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""
