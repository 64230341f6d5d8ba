from authoring.models.programme import Assignment, Notification, SavedFilter, Standards, Target
from authoring.models.releases import (
    Hold,
    HubToken,
    Publication,
    PublicMark,
    Push,
    Release,
    ReleasedTask,
    ReleaseSplit,
    Split,
)
from authoring.models.review import Claim, Comment, Decision, Mark, Review, Solve, Submission
from authoring.models.tasks import Label, Revision, Snapshot, State, Task

__all__ = [
    "Assignment",
    "Claim",
    "Comment",
    "Decision",
    "Hold",
    "HubToken",
    "Label",
    "Mark",
    "Notification",
    "PublicMark",
    "Publication",
    "Push",
    "Release",
    "ReleaseSplit",
    "ReleasedTask",
    "Review",
    "Revision",
    "SavedFilter",
    "Snapshot",
    "Solve",
    "Split",
    "Standards",
    "State",
    "Submission",
    "Target",
    "Task",
]
