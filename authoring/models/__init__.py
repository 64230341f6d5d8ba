"""The tables of tasks, their history, reviews, holds and notifications."""

from authoring.models.holds import Hold, Publication, PublicMark, Split
from authoring.models.people import Notification, SavedFilter, Standards
from authoring.models.rechecks import NewFinding, Recheck
from authoring.models.review import Claim, Comment, Decision, Mark, Review, Solve, Submission
from authoring.models.tasks import Label, Revision, Snapshot, State, Task

__all__ = [
    "Claim",
    "Comment",
    "Decision",
    "Hold",
    "Label",
    "Mark",
    "NewFinding",
    "Notification",
    "PublicMark",
    "Publication",
    "Recheck",
    "Review",
    "Revision",
    "SavedFilter",
    "Snapshot",
    "Solve",
    "Split",
    "Standards",
    "State",
    "Submission",
    "Task",
]
