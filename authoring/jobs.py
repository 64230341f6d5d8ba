"""The jobs that workers run for this app."""

from authoring import notifications
from authoring.seeds import services as seeds
from authoring.world_versions import services as worlds
from core.jobs import handler

handler(notifications.EMAIL)(notifications.send_emails)
handler(seeds.CHECK)(seeds.run_check)
handler(worlds.CHECK)(worlds.run_check)
