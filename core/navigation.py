"""A project's pages in the top bar. To fit 1280 px it has room for seven entries; the rest go in its menus."""

from dataclasses import dataclass, field
from typing import NamedTuple

from core.access import Right, allows
from core.models import Project, User
from core.templating import url


class Page(NamedTuple):
    label: str
    route: str  # which takes the project's slug
    icon: str = ""  # shown in a menu
    right: Right = "view"


class Menu(NamedTuple):
    label: str
    pages: list[Page]


NAVIGATION: list[Page | Menu] = [
    Page("Home", "project-home"),
    Page("Tasks", "tasks"),
    Page("Trials", "trials"),
    Page("Charts", "charts"),
    Page("Releases", "releases"),
    Menu(
        "Library",
        [
            Page("Worlds", "worlds", "world"),
            Page("Seeds", "seeds", "database"),
            Page("Import", "import", "upload", "write"),
            Page("Export", "export", "download"),
        ],
    ),
    Menu(
        "Team",
        [
            Page("Members", "members", "users"),
            Page("Invitations", "invitations", "link", "manage"),
            Page("Standards", "standards", "checklist"),
            Page("Targets", "targets", "target"),
            Page("New findings", "new-findings", "alert-triangle", "manage"),
            Page("Audit log", "audit", "history", "manage"),
        ],
    ),
]
PAGES = [page for entry in NAVIGATION for page in (entry.pages if isinstance(entry, Menu) else [entry])]


@dataclass(frozen=True)
class Section:
    label: str
    is_current: bool
    url: str = ""
    icon: str = ""
    pages: list["Section"] = field(default_factory=list)


def sections_for(path: str, project: Project, user: User) -> list[Section]:
    """Build the top bar's entries. A path that is under no entry's address, such as a task's, belongs to Tasks."""
    urls = {page.route: url(page.route, project.slug) for page in PAGES}
    current = max((route for route in urls if path.startswith(urls[route])), key=urls.__getitem__, default="tasks")
    rights = {"view"} | {right for right in {page.right for page in PAGES} - {"view"} if allows(user, project, right)}

    def section(entry: Page | Menu) -> Section:
        if isinstance(entry, Page):
            return Section(entry.label, entry.route == current, urls[entry.route], entry.icon)
        inside = [section(page) for page in entry.pages if page.right in rights]
        return Section(entry.label, any(page.is_current for page in inside), pages=inside)

    return [section(entry) for entry in NAVIGATION]
