"""An EnterpriseOps-Gym task's `context`, whose entries reach a server as headers: who acts, and when."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from goldsmith_runtime.engine.seeds import SQL_CLOCK
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError

DEFAULT_PORT = 8010

# The original servers ignore these three.
CLOCK = "x-goldsmith-clock"
CLOCK_TICKS = "x-goldsmith-clock-ticks"
USER = "x-goldsmith-user"


@dataclass(frozen=True)
class Domain:
    """One of EnterpriseOps-Gym's own servers."""

    server: str
    port: int | None  # None for a world that has no original
    user_header: str | None = None
    user_column: str = "static_token"  # whose value the header carries
    lacks: tuple[str, ...] = ()  # the tables that our world has besides the server's


DOMAINS = {
    "calendar": Domain("gym-calendar", 8003, "x-access-token", lacks=("calendar_notices",)),
    "csm": Domain("sn-csm-server", 8001, "x-user-email", "email"),
    "drive": Domain("gym-google-drive-mcp", 8009),
    "email": Domain("gym-email-mcp", 8004),
    "hr": Domain("sn-hr-internal", 8008, "x-hr-user-token"),
    "itsm": Domain("gym-itsm-mcp", 8006, "x-itsm-user-token"),
    "teams": Domain("gym-teams-mcp", 8002),
}


def header_name(key: str) -> str:
    return key.lower() if key.lower().startswith("x-") else f"x-{key.lower().replace('_', '-')}"


def domain_of(world: str) -> Domain:
    return DOMAINS.get(world) or Domain(world, None)


@dataclass(frozen=True)
class Context:
    credential: str | None  # the value of the domain's own header
    user: str | None
    clock: datetime
    ticks: bool


def context_of(world: str, headers: Mapping[str, str]) -> Context:
    """Read who acts and when. With no clock, time starts at the seed's 'now' and ticks, as published verifiers need."""
    credential, user = headers.get(domain_of(world).user_header or ""), headers.get(USER)
    if CLOCK not in headers:
        return Context(credential, user, SQL_CLOCK, ticks=True)
    try:
        clock = datetime.fromisoformat(headers[CLOCK]).replace(tzinfo=None, microsecond=0)
    except ValueError:
        clock = datetime.max
    if clock.year == datetime.max.year:  # where ticking would overflow
        raise UserError(f"{CLOCK} must be a time such as {SQL_CLOCK.isoformat()}, not {shown(headers[CLOCK])}.")
    return Context(credential, user, clock, headers.get(CLOCK_TICKS) == "true")
