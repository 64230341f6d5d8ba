"""Access rules: which audience has which role on a calendar."""

import re

from goldsmith_runtime.bundled_worlds.calendar.functions import notices, store
from goldsmith_runtime.bundled_worlds.calendar.functions.access import calendar_for, person_at
from goldsmith_runtime.bundled_worlds.calendar.functions.paging import changed_since, page_of
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown

_DOMAIN = r"[\w-]{1,63}(\.[\w-]{1,63}){1,8}"
EMAIL = re.compile(rf"[\w.%+'-]{{1,64}}@{_DOMAIN}", re.ASCII)


def list_acl_rules(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "writer")
    rules = changed_since(store.select(call, "acls", "calendar_id = ?", calendar["calendar_id"]), given)
    listed = [rule for rule in rules if rule["role"] != "none" or given.get("showDeleted", "syncToken" in given)]
    page, onward = page_of(call, listed, given, 100)
    return {"kind": "calendar#acl", "items": [_presented(call, rule) for rule in page], **onward}


def get_acl_rule(call: CallContext, given: Given) -> Row:
    return _presented(call, _rule(call, calendar_for(call, given["calendarId"], "writer"), given))


def insert_acl_rule(call: CallContext, given: Given) -> Row:
    """Add a rule, or change the role in the audience's present one, since a second, lower rule would have no effect."""
    calendar, scope = calendar_for(call, given["calendarId"], "owner"), scope_for(call, given["scope"])
    if rule := _rule_of(call, calendar, scope):
        _keep_the_owner(call, calendar, rule)
        return _announced(call, calendar, store.update(call, "acls", rule, {"role": given["role"]}), given, before=rule)
    return _announced(call, calendar, add(call, calendar, scope, given["role"]), given)


def update_acl_rule(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "owner")
    rule, cells = _rule(call, calendar, given), store.renamed(given, {"role": "role"})
    _keep_the_owner(call, calendar, rule)
    if "scope" in given:
        held = _scope_of(call, rule)
        same_type = given["scope"].get("type", held["type"]) == held["type"]
        scope = scope_for(call, (held if same_type else {}) | given["scope"])
        if scope["id"] != rule["scope_id"] and (other := _rule_of(call, calendar, scope)):
            raise Refusal(f"That scope already has the rule {other['id']} on this calendar. Change that one.")
        cells["scope_id"] = scope["id"]
    return _announced(call, calendar, store.update(call, "acls", rule, cells), given, before=rule)


def patch_acl_rule(call: CallContext, given: Given) -> Row:
    return update_acl_rule(call, given)


def delete_acl_rule(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "owner")
    rule = _rule(call, calendar, given)
    _keep_the_owner(call, calendar, rule)
    store.delete(call, "acls", rule)
    return _presented(call, rule) | {"deleted": True}


def add(call: CallContext, calendar: Row, scope: Row, role: str) -> Row:
    cells = {"calendar_id": calendar["calendar_id"], "user_id": call.user["user_id"], "scope_id": scope["id"]}
    return store.insert(call, "acls", cells | {"role": role})


def scope_for(call: CallContext, wanted: Given) -> Row:
    """Find or make a scope. Rules share their scopes, so none is ever changed."""
    kind, value = wanted["type"], wanted.get("value")
    if kind == "default":
        if value not in (None, "public"):
            raise Refusal("A scope of the type default is everyone, so it takes no value.")
        found = store.first(call, "scopes", "type = 'default'")
    else:
        if not re.fullmatch(_DOMAIN if kind == "domain" else EMAIL, value or ""):
            example = "example.com" if kind == "domain" else "name@example.com"
            raise Refusal(f"A scope of the type {kind} needs a value such as {example}, not {shown(value)}.")
        found = store.first(call, "scopes", "type = ? AND lower(value) = lower(?)", kind, value)
        if not found and kind == "user" and not person_at(call, wanted["value"]):
            raise Refusal(f"Nobody has the address {shown(value)}. Check it with get_user_by_email.")
    return found or store.insert(call, "scopes", {"type": kind, "value": value and value.lower()})


def _rule(call: CallContext, calendar: Row, given: Given) -> Row:
    rule = store.first(call, "acls", "id = ? AND calendar_id = ?", given["ruleId"], calendar["calendar_id"])
    if rule is None:
        raise Refusal(f"This calendar has no rule {shown(given['ruleId'])}. Find it with list_acl_rules.")
    return rule


def _rule_of(call: CallContext, calendar: Row, scope: Row) -> Row | None:
    return store.first(call, "acls", "calendar_id = ? AND scope_id = ?", calendar["calendar_id"], scope["id"])


def _scope_of(call: CallContext, rule: Row) -> Row:
    scope = store.first(call, "scopes", "id = ?", rule["scope_id"]) or {"type": "user", "value": None}
    return {"type": scope["type"]} if scope["type"] == "default" else {"type": scope["type"], "value": scope["value"]}


def _keep_the_owner(call: CallContext, calendar: Row, rule: Row) -> None:
    person = person_at(call, _scope_of(call, rule).get("value") or "")
    if rule["role"] == "owner" and person and person["user_id"] == calendar["user_id"]:
        raise Refusal(f"The calendar belongs to {person['name']}, whose own rule cannot be changed or removed.")


def _presented(call: CallContext, rule: Row) -> Row:
    return {"kind": "calendar#aclRule", "id": rule["id"], "scope": _scope_of(call, rule), "role": rule["role"]}


def _announced(call: CallContext, calendar: Row, rule: Row, given: Given, before: Row | None = None) -> Row:
    answer = _presented(call, rule)
    told = given.get("sendNotifications", True) and answer["scope"]["type"] in ("user", "group")
    emails = [answer["scope"]["value"]] if told else []
    notices.tell_of_access(call, calendar, rule, emails, before)
    return answer | {"notified": emails}
