"""All that a template can call. Pages are in Jinja, which draws them several times as fast as Django's templates."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.contrib.messages import get_messages
from django.template import defaultfilters
from jinja2 import ChainableUndefined, Environment

from authoring.notifications import address_of, count_unread
from authoring.task_page import templating as workbench
from authoring.verifiers.demand_display import allowed_writes, gold_lookups, other_answers, written_rows
from authoring.verifiers.facts import shown_facts
from authoring.verifiers.verdict_display import assay_summary, claims_by_subject, described_verifiers, needs_judge
from core import templating as core
from core.access import projects_of
from core.navigation import sections_for
from core.versions import version_input
from goldsmith_runtime.engine.wording import in_sentence
from programme import templating as programme
from verification.difficulty_filter.sortings import sorts_of
from verification.reports.variants import tables
from verification.reports.wording import with_interval
from verification.trial_pages import templating as trials
from worlds.inputs.fields import label_of

# A variable of the same name as a function would hide it.
FUNCTIONS: dict[str, object] = {
    "allowed_writes": allowed_writes,
    "assay_summary": assay_summary,
    "claims_by_subject": claims_by_subject,
    "comments_on": programme.comments_on,
    "described_verifiers": described_verifiers,
    "form_field": core.form_field,
    "get_messages": get_messages,
    "gold_lookups": gold_lookups,
    "icon": core.icon,
    "needs_judge": needs_judge,
    "openid_name": core.openid_name,
    "other_answers": other_answers,
    "querystring": core.querystring,
    "sections_for": sections_for,
    "shown_facts": shown_facts,
    "sorts_of": sorts_of,
    "static": core.static,
    "trials_card": trials.trials_card,
    "url": core.url,
    "variant_trials": tables,
    "version_input": version_input,
    "written_rows": written_rows,
}
FILTERS: dict[str, Callable[..., object]] = {
    "address": address_of,
    "ago": core.ago,
    "capfirst": defaultfilters.capfirst,
    "date": defaultfilters.date,
    "dollars": trials.dollars,
    "filesizeformat": defaultfilters.filesizeformat,
    "floatformat": lru_cache(maxsize=4096, typed=True)(defaultfilters.floatformat),
    "initials": core.initials,
    "in_sentence": in_sentence,
    "label": label_of,
    "linebreaksbr": defaultfilters.linebreaksbr,
    "markdown": workbench.markdown,
    "pickable": workbench.pickable,
    "place_url": workbench.place_url,
    "pluralize": defaultfilters.pluralize,
    "pretty_json": workbench.pretty_json,
    "projects": projects_of,
    "shortened": core.shortened,
    "timeuntil": defaultfilters.timeuntil_filter,
    "unread": count_unread,
    "urlencode": defaultfilters.urlencode,
    "with_interval": with_interval,
}


def environment(**options: Any) -> Environment:
    """Build Jinja's environment. A missing variable is empty, so a part of a page need not be given them all."""
    options |= {"undefined": ChainableUndefined, "keep_trailing_newline": True}
    made = Environment(**options)
    made.globals = dict(FUNCTIONS)
    made.filters.update(FILTERS)
    return made
