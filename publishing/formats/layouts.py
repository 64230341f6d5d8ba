"""The layouts that tasks can be exported in. A new one is a module with a `Layout`, and a line here."""

from publishing.formats.chat import CHAT
from publishing.formats.enterprise_worlds.writer import ENTERPRISE_WORLDS
from publishing.formats.enterpriseops_gym.writer import ENTERPRISEOPS_GYM, ENTERPRISEOPS_GYM_PORTABLE
from publishing.formats.goldsmith.writer import GOLDSMITH
from publishing.formats.harbor.writer import HARBOR

LAYOUTS = {
    layout.name: layout
    for layout in (ENTERPRISE_WORLDS, ENTERPRISEOPS_GYM, ENTERPRISEOPS_GYM_PORTABLE, HARBOR, CHAT, GOLDSMITH)
}
