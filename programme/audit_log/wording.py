"""Audit entries as sentences."""

from collections import defaultdict

from core.models import AuditEntry

OPERATOR = "Goldsmith"  # At the command line, or by itself.

# What follows the actor's name. {subject} and the entry's details can be named. An action that is not here reads as
# "release.made" does: "made the release {subject}".
WORDS = {
    "address.closed": "closed their own agent’s address for {subject}",
    "address.opened": "opened an address for their own agent on {subject}",
    "admin.added": "made {subject} an admin",
    "admin.removed": "ended {subject}’s rights as an admin",
    "audit.downloaded": "downloaded the audit log",
    "budget.set": "changed the budget",
    "comment.added": "commented on {subject}",
    "comment.reopened": "reopened a comment on {subject}",
    "comment.resolved": "resolved a comment on {subject}",
    "examiners.named": "named the trials’ judge and simulated user",
    "export.made": "exported tasks as {subject}",
    "filter.set": "set the trials’ filter",
    "filter.turned_off": "turned the trials’ filter off",
    "finding.accepted": "accepted the new finding {finding} on {subject}: {reason}",
    "honesty.added": "started adding the honesty verifier to the project’s tasks",
    "import.made": "imported files",
    "invitation.accepted": "joined as {role} through {subject}",
    "invitation.made": "made {subject}",
    "invitation.revoked": "revoked {subject}",
    "job.retried": "retried job {subject}",
    "judge.asked": "asked the judge {subject}",
    "judge.tested": "tested the judge {judge} on {subject}",
    "member.removed": "removed {subject} from the project",
    "member.role_set": "gave {subject} the role of {role}",
    "model.added": "added the model {subject}",
    "model.changed": "changed the model {subject}",
    "model.removed": "removed the model {subject}",
    "password.chosen": "chose a new password",
    "password.link_emailed": "was emailed a password link",
    "password.link_made": "made a password link for {subject}",
    "password.refused": "had a wrong password tried on their account",
    "person.added": "made an account for {subject}",
    "person.deactivated": "deactivated {subject}",
    "person.linked": "linked their account to the OpenID provider",
    "person.unlinked": "ended their account’s link to the OpenID provider",
    "person.reactivated": "reactivated {subject}",
    "person.signed_in": "signed in by {by}",
    "person.signed_out": "signed out",
    "policy.saved": "saved version {version} of the policy {subject}",
    "project.created": "created the project",
    "release.push_cancelled": "cancelled the push of {subject} to {dataset}",
    "review.claimed": "took {subject} for review",
    "review.lapsed": "ended {person}’s approval of {subject}",
    "seed.saved": "saved version {version} of the seed {subject}",
    "site.restored": "restored the site from a backup of {subject}",
    "solve.ended": "ended a blind solve of {subject}, whose solver can no longer write",
    "solve.finished": "finished a blind solve of {subject}",
    "solve.given_up": "gave up a blind solve of {subject}",
    "solve.started": "started a blind solve of {subject}",
    "solve.waived": "sent {subject} to review without a blind solve",
    "standards.changed": "changed the standards",
    "target.added": "set a target of {count} {subject}",
    "target.assigned": "gave {person} a share of {count} {subject}",
    "target.removed": "removed the target for {subject}",
    "task.approved": "approved {subject}",
    "task.approved_again": "approved {subject} again, with others, for its added honesty verifier",
    "task.archived": "archived {subject}",
    "task.assigned": "assigned {subject} to {person}",
    "task.changes_requested": "asked for changes to {subject}",
    "task.created": "created {subject}",
    "task.edited": "edited {subject}",
    "task.held_out": "held out {subject}",
    "task.hold_lifted": "lifted the hold on {subject}: {reason}",
    "task.moved_by_standards": "changed the state of {subject} by changing the standards",
    "task.rejected": "rejected {subject}",
    "task.restored": "restored {subject}",
    "task.sent_back": "sent {subject} back over new findings",
    "task.sorted": "had {subject} sorted by its trials",
    "task.submitted": "submitted {subject}",
    "task.submitted_again": "had {subject} submitted again for its author",
    "token.made": "made the API token “{subject}”",
    "token.revoked": "revoked the API token “{subject}”",
    "trials.cancelled": "cancelled {subject}",
    "trials.exported": "downloaded the trials",
    "trials.judged_again": "had {judge} judge {subject} again",
    "trials.retried": "retried invalid trials",
    "trials.started": "started {subject}",
    "world.created": "made the world {subject}",
    "world.deleted": "deleted the world {subject}",
    "world.edited": "edited the world {subject}: {summary}",
    "world.exported": "downloaded the world {subject}",
    "world.published": "published version {version} of the world {subject}",
}
SHOWN_ELSEWHERE = {"digest", "revision"}


def label_of(action: str) -> str:
    return action.replace(".", ": ").replace("_", " ").capitalize()


def sentence(entry: AuditEntry, subject: str) -> str:
    kind, _, verb = entry.action.replace("_", " ").partition(".")
    words = WORDS.get(entry.action, f"{verb} the {kind} {{subject}}")
    values = defaultdict(str, entry.details, subject=subject)
    return f"{entry.actor.name if entry.actor else OPERATOR} {words.format_map(values)}"


def other_details(entry: AuditEntry) -> str:
    """List the entry's details that its sentence does not mention."""
    words = WORDS.get(entry.action, "")
    rest = {name: value for name, value in entry.details.items() if f"{{{name}}}" not in words}
    return "; ".join(
        _text(value) if name == "summary" else f"{name.replace('_', ' ')}: {_text(value)}"
        for name, value in rest.items()
        if name not in SHOWN_ELSEWHERE
    )


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)
