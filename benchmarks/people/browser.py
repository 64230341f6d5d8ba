"""One person's browser: it acts on a fixed schedule, and asks for what each page would then ask for by itself."""

import html
import re
import secrets
import time
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import NamedTuple
from urllib.parse import urlencode

PAUSE = 5.0
PATIENCE = 60.0
ASKS_AGAIN_AFTER = 2.0
GIVEN_UP = "Findings that had not come when the person moved on"
ASKS_BY_ITSELF = re.compile(r'hx-get="([^"]+)"\s+hx-trigger="([^"]+)"')
LIVE_PART = re.compile(r'<div id="(\w+)" aria-live="polite" data-live=')


class Timing(NamedTuple):
    kind: str
    is_action: bool  # or else a request that a page made by itself
    due: float
    seconds: float
    error: str


class TimeIsUp(Exception):
    pass


class Failed(Exception):
    pass


class NoLongerWanted(Exception):
    pass


@dataclass
class Trial:
    """What all the browsers share."""

    port: int
    ends_at: float
    background: Executor
    timings: list[Timing] = field(default_factory=list)


class Browser:
    def __init__(self, trial: Trial, cookies: dict[str, str], first_due: float) -> None:
        self.trial, self.due = trial, first_due
        self.cookies = cookies | {"csrftoken": secrets.token_hex(16)}
        self.address = self.version = ""
        self.listening: dict[str, str] = {}  # the parts of the page that ask by themselves, and what makes each do so
        self.asking: dict[str, float] = {}  # when each last began to

    def open(self, kind: str, path: str, form: dict[str, str] | None = None) -> str:
        """Follows a link, or sends a plain form."""
        return self._act(kind, path, form, {})

    def swap(self, kind: str, path: str, form: dict[str, str] | None = None, target: str = "section") -> str:
        """Uses a control that htmx drives."""
        return self._act(kind, path, form and form | {"version": self.version}, self._htmx(target))

    def _act(self, kind: str, path: str, form: dict[str, str] | None, headers: dict[str, str]) -> str:
        due, self.due = self.due, self.due + PAUSE
        if due >= self.trial.ends_at:
            raise TimeIsUp
        path, response, text = self._timed(kind, True, due, path, form, headers)
        is_whole = "<html" in text[:100]
        if is_whole:
            self.address, self.listening, self.asking = path, {}, {}
        found = re.search(r'data-version="(\d+)"', text)
        version = response.getheader("Task-Version") or (found[1] if found else self.version)
        has_changed = "task-changed" in response.getheader("HX-Trigger", "") or version != self.version
        self.version = version
        arrived = dict(ASKS_BY_ITSELF.findall(text))
        live = "".join(f"&live={name}" for name in LIVE_PART.findall(text))
        self.listening |= {address + live * ("/progress/" in address): when for address, when in arrived.items()}
        self._follow_up(self.listening if is_whole else arrived, "load")
        if has_changed and not is_whole:
            self._follow_up(self.listening, "task-changed")
        return text

    def _follow_up(self, parts: dict[str, str], event: str) -> None:
        for address, triggers in list(parts.items()):
            if (delay := _delay_after(event, triggers)) is not None:
                path, due = html.unescape(address), time.monotonic() + delay
                self.asking[path] = due
                self.trial.background.submit(self._ask_by_itself, path, due)

    def _ask_by_itself(self, path: str, due: float) -> None:
        is_poll = "/submit/" in path
        kind = "Whether a submission is validated" if is_poll else "Marks, findings and similar tasks"
        with suppress(Failed, NoLongerWanted):  # It has been counted.
            _, response, text = self._timed(kind, False, due, path, None, self._htmx("section" if is_poll else ""))
            self._follow_up(dict(ASKS_BY_ITSELF.findall(text)), "load")
            if "task-changed" in response.getheader("HX-Trigger", ""):
                self._follow_up(self.listening, "task-changed")

    def _timed(
        self, kind: str, is_action: bool, due: float, path: str, form: dict[str, str] | None, headers: dict[str, str]
    ) -> tuple[str, HTTPResponse, str]:
        """Send a request and time it from when it was due, so that a slow answer is charged for delaying the next."""
        time.sleep(max(0, due - time.monotonic()))
        error = ""
        try:
            while True:
                response, text = self._send(path, form, headers)
                if response.status >= 400:
                    raise Failed(f"answered {response.status}")
                if whole_page := response.getheader("HX-Redirect"):
                    path, form, headers = whole_page, None, {}
                elif location := response.getheader("Location"):
                    path, form = location, None
                elif "ask-again" in response.getheader("HX-Trigger", ""):
                    time.sleep(ASKS_AGAIN_AFTER)
                    if self.asking.get(path) != due:  # The page has been left, or has asked anew after an edit.
                        kind = GIVEN_UP
                        raise NoLongerWanted
                else:
                    return path, response, text
                if "login" in path:
                    raise Failed("was reached, so the sign-in is lost")
        except (OSError, HTTPException, Failed) as cause:
            error = f"{path}: {cause}"
            raise Failed(error) from None
        finally:
            self.trial.timings.append(Timing(kind, is_action, due, time.monotonic() - due, error))

    def _send(self, path: str, form: dict[str, str] | None, headers: dict[str, str]) -> tuple[HTTPResponse, str]:
        """Send one request on a connection of its own, as a reverse proxy would."""
        headers = headers | {
            "Cookie": "; ".join(f"{name}={value}" for name, value in dict(self.cookies).items() if value != '""'),
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection = HTTPConnection("127.0.0.1", self.trial.port, timeout=PATIENCE)
        try:
            connection.request("GET" if form is None else "POST", path, (form and urlencode(form)) or None, headers)
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        return response, text

    def _htmx(self, target: str) -> dict[str, str]:
        return {"HX-Request": "true", "HX-Target": target, "HX-Current-URL": self.address}


def _delay_after(event: str, triggers: str) -> float | None:
    """Return the seconds that htmx waits after the event, or None if it is not among the triggers."""
    if not (found := re.search(rf"(?:^|, ){event}[^,]*?(?: delay:(\d+)ms)?(?:,|$)", triggers)):
        return None
    return int(found[1] or 0) / 1000
