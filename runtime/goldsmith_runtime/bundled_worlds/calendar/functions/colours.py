"""The palettes of calendars and of events."""

from goldsmith_runtime.bundled_worlds.calendar.functions import store
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown


def get_colors(call: CallContext, _: Given) -> Row:
    return {"kind": "calendar#colors", "calendar": _palette(call, "calendar"), "event": _palette(call, "event")}


def check_colour(call: CallContext, given: Given, kind: str) -> None:
    if given.get("colorId") and given["colorId"] not in _palette(call, kind):
        raise Refusal(f"There is no {kind} colour with the colorId {shown(given['colorId'])}. See get_colors.")


def _palette(call: CallContext, kind: str) -> Row:
    rows = store.select(call, "colors", "upper(color_type) = ?", kind.upper())
    return {row["color_id"]: {"background": row["background"], "foreground": row["foreground"]} for row in rows}
