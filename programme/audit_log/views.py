from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase, QueryDict, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from core.access import current_user, get_project
from core.forms import PlainForm
from core.models import AuditEntry, User
from programme.audit_log import log, wording

ENTRIES_A_PAGE = 100


class FilterForm(PlainForm):
    q = forms.CharField(label="Task, person or other subject", required=False, max_length=300)
    person = forms.TypedChoiceField(label="Done by", required=False, coerce=int, empty_value=None)
    action = forms.ChoiceField(required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput(attrs={"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput(attrs={"type": "date"}))

    def __init__(self, query: QueryDict, entries: QuerySet[AuditEntry]) -> None:
        super().__init__(query)
        people = User.objects.filter(pk__in=entries.values("actor")).values_list("pk", "name")
        actions = entries.order_by("action").values_list("action", flat=True).distinct()
        fields: dict[str, Any] = self.fields
        fields["person"].choices = [("", "Anyone"), *people]
        fields["action"].choices = [("", "Any"), *((action, wording.label_of(action)) for action in actions)]


@require_safe
def audit_log(request: HttpRequest, slug: str | None = None) -> HttpResponseBase:
    user = current_user(request)
    project = get_project(user, slug) if slug else None
    visible = log.visible_entries(user, project)
    form = FilterForm(request.GET, visible)
    entries = log.narrowed(visible, **form.cleaned_data) if form.is_valid() else visible.none()
    if "download" in request.GET and form.is_valid():
        saved_as = content_disposition_header(as_attachment=True, filename=f"{slug or 'site'}-audit-log.csv")
        content = log.download(actor=user, project=project, entries=entries)
        return StreamingHttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": saved_as})
    listed = Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("p"))
    context = {"project": project, "form": form, "listed": listed, "lines": log.lines_of(user, listed)}
    return render(request, "programme/audit_log/log.html", context)
