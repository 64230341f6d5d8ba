"""Tasks as an earlier version of the grader left them, made without validating anything."""

from authoring.drafts import services as drafts
from authoring.drafts.states import settle_one
from authoring.models import Submission
from tests.programme.programme import now, written

OLD_REPORT = '{"findings": [], "before": [], "after": [], "assay": [], "rows": [], "reply": null, "titles": {}}'
STATE = {"kind": "state", "name": "Matches gold"}
# It passes a run that gives the incident to anyone, which is an error.
WEAK = {"kind": "calls", "name": "Updates it", "required": ["update_incident"]}


def accepted_earlier(author, project, key, *, approved_by=None, verifier=STATE, needs_solve=False, **fields):
    task = written(author, project, key, **{"verifiers": [verifier], **fields})
    submission = Submission.objects.create(
        revision=drafts.freeze(task), submitted_by=author, accepted=True, report=OLD_REPORT, needs_solve=needs_solve
    )
    if approved_by:
        submission.reviews.create(reviewer=approved_by, decision="approved")
    settle_one(task)
    return now(task)
