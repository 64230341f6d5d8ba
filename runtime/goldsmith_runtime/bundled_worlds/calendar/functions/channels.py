"""Watch channels are only recorded. Nothing is ever sent to their addresses."""

import re
from datetime import timedelta

from goldsmith_runtime.bundled_worlds.calendar.functions import store
from goldsmith_runtime.bundled_worlds.calendar.functions.access import calendar_for
from goldsmith_runtime.bundled_worlds.calendar.functions.times import stamp_of
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.zones import wall

_A_DAY = "86400"


def watch_events(call: CallContext, given: Given) -> Row:
    key = calendar_for(call, given["calendarId"], "reader")["calendar_id"]
    kinds = {"eventTypes": ",".join(given["eventTypes"])} if "eventTypes" in given else {}
    uri = f"/calendars/{key}/events" + (f"?eventTypes={kinds['eventTypes']}" if kinds else "")
    return _record(call, given | {"params": given.get("params", {}) | kinds}, "event", uri, key)


def watch_acl(call: CallContext, given: Given) -> Row:
    key = calendar_for(call, given["calendarId"], "owner")["calendar_id"]
    return _record(call, given, "acl", f"/calendars/{key}/acl", key)


def watch_calendar_list(call: CallContext, given: Given) -> Row:
    return _record(call, given, "calendar_list", "/calendars/me/calendarList")


def watch_settings(call: CallContext, given: Given) -> Row:
    return _record(call, given, "settings", f"/calendars/{call.user['user_id']}/settings")


def _record(call: CallContext, given: Given, kind: str, uri: str, calendar: str = "") -> Row:
    if store.first(call, "watch_channels", "id = ?", given["id"]):
        raise Refusal(f"A channel with the id {shown(given['id'])} exists. Choose another.")
    seconds = given.get("params", {}).get("ttl", _A_DAY)
    if not re.fullmatch("[1-9][0-9]{0,7}", seconds):
        raise Refusal(f"params.ttl must be a number of seconds such as 3600, not {shown(seconds)}.")
    expires, resource = stamp_of(call.now) + timedelta(seconds=int(seconds)), f"{kind}-{given['id']}"
    names = {"id": "id", "address": "webhook_address", "token": "webhook_token", "type": "webhook_type"}
    cells = store.renamed(given, names) | {"params": given.get("params") or None, "expires_at": wall(expires)}
    cells |= {"resource_id": resource, "resource_uri": uri, "resource_type": kind, "calendar_id": calendar}
    store.insert(call, "watch_channels", cells | {"user_id": call.user["user_id"]})
    return {
        "kind": "api#channel",
        "id": given["id"],
        "resourceId": resource,
        "resourceUri": uri,
        "expiration": expires.isoformat(),
    }
