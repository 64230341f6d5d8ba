"""An EnterpriseOps-Gym task, as its runner reads it."""

from typing import Literal

from django.utils.crypto import salted_hmac
from pydantic import Field

from goldsmith_runtime.task_file.gym_context import domain_of, header_name
from goldsmith_runtime.task_file.origins import ENTERPRISEOPS_GYM
from publishing.formats.reading.contents import Foreign

LAYOUT = ENTERPRISEOPS_GYM
PORTABLE_LAYOUT = "enterpriseops-gym-portable"

NO_QUERY = "SELECT 1"  # a response_check fails without a query, even when it needs none
AWAITED = "awaited_users"


class Server(Foreign):
    mcp_server_name: str = ""  # An origin drops a name that may hold a secret.
    seed_database_file: str | None = None
    context: dict[str, object] | None = None
    user_info: dict[str, object] | str | None = None

    @property
    def headers(self) -> dict[str, str]:
        return {header_name(key): str(value) for key, value in (self.context or {}).items()}


class NamedServer(Server):
    mcp_server_name: str


class DatabaseState(Foreign):
    query: str
    expected_value: object = None
    comparison_type: str = "equals"


class ResponseCheck(Foreign):
    comparison_prompt: str
    sql_query: str | None = None


class ToolExecution(Foreign):
    selected_tools: list[str] = []
    minimum_tool_calls: int = 1


class VerifierConfig(Foreign):
    verifier_type: Literal["database_state", "response_check", "tool_execution"]
    validation_config: dict[str, object]
    name: str | None = None
    description: str | None = None
    gym_name: str | None = None


class Settings(Foreign):
    """The runner's settings, which a task keeps only to export them again."""

    mcp_endpoint: str = "/mcp"
    number_of_runs: int = Field(default=1, ge=0, le=1_000_000)
    reset_database_between_runs: bool = True
    restricted_tools: list[str] = []


class TaskConfig(Settings):
    task_id: str | None = None
    domain: str | None = None
    system_prompt: str
    user_prompt: str
    gym_servers_config: list[NamedServer] = Field(min_length=1)
    selected_tools: list[str] = []
    verifiers: list[VerifierConfig] = []


class Leftovers(Foreign):
    """The shape of `origin.fields`."""

    settings: Settings = Field(default_factory=Settings)
    servers: dict[str, Server] = {}  # by world
    verifiers: dict[str, dict[str, object]] = {}  # by verifier id: the rest of its validation_config
    clock: str | None = None  # at import, unless the prompt stated it
    awaited_users: dict[str, str] = {}  # by world. See `mark_of`


def token_header(world: str) -> str | None:
    """Return the header for the acting user's token, or None for a world that is told an address or nothing."""
    domain = domain_of(world)
    return None if domain.user_column == "email" else domain.user_header


def user_token(world: str, server: Server) -> str | None:
    return server.headers.get(token_header(world) or "")


def mark_of(token: str) -> str:
    """Return what a task that waits for its seed holds in place of its user's token, which may be a real credential.

    The mark tells nothing without the site's secret key, and finds the user when the seed arrives.
    """
    return salted_hmac("goldsmith.user-token", token, algorithm="sha256").hexdigest()
