"""The jobs that workers run for this app."""

from authoring import notifications
from authoring.data.seeds import services as seeds
from authoring.data.versions import services as worlds
from core.jobs import handler

handler(notifications.EMAIL)(notifications.send_emails)
handler(seeds.CHECK)(seeds.run_check)
handler(worlds.CHECK)(worlds.run_check)
