"""Pages of a list, and what has changed in it since an earlier answer."""

import re
from contextlib import suppress

from goldsmith_runtime.bundled_worlds.calendar.functions.times import stamp_of
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown


def changed_since(rows: list[Row], given: Given) -> list[Row]:
    """Keep the rows updated since the syncToken. Its own second counts, since a task's clock may stand still."""
    if "syncToken" not in given:
        return rows
    if found := re.fullmatch(r"since-([-\dT:]{19})", given["syncToken"]):
        with suppress(ValueError):
            since = stamp_of(found[1])
            return [row for row in rows if stamp_of(row["updated_at"]) >= since]
    raise Refusal(f"syncToken cannot be {shown(given['syncToken'])}. Give the nextSyncToken of an earlier answer.")


def page_of(call: CallContext, rows: list[Row], given: Given, usual_size: int) -> tuple[list[Row], Row]:
    """Return the page's rows, and the answer's entry that says how to go on."""
    found = re.fullmatch(r"from-([0-9]{1,9})", given.get("pageToken", "from-0"))
    if not found:
        raise Refusal(f"pageToken cannot be {shown(given['pageToken'])}. Give the nextPageToken of the page before.")
    start = int(found[1])
    end = start + given.get("maxResults", usual_size)
    if end < len(rows):
        return rows[start:end], {"nextPageToken": f"from-{end}"}
    return rows[start:end], {"nextSyncToken": f"since-{call.now.replace(' ', 'T')}"}
