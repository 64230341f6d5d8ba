"""Limits on how often something is tried. They are counted in the database, so they hold across processes."""

import hashlib
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Network, ip_address

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from core.models import RateWindow


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta

    def spend(self, who: str) -> int:
        """Count one try. Return 0 if it may go ahead, or else the seconds to wait."""
        now, key = timezone.now(), self._key(who)
        with_room = RateWindow.objects.filter(key=key, ends_at__gt=now, count__lt=self.most)
        if with_room.update(count=F("count") + 1):
            return 0
        RateWindow.objects.filter(ends_at__lte=now).delete()
        window, _ = RateWindow.objects.get_or_create(key=key, defaults={"ends_at": now + self.period})
        return 0 if with_room.update(count=F("count") + 1) else math.ceil((window.ends_at - now).total_seconds())

    def refund(self, who: str) -> None:
        RateWindow.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def _key(self, who: str) -> str:
        return hashlib.sha256(f"{self.name}:{who}".encode(errors="replace")).hexdigest()


def client_of(request: HttpRequest) -> str:
    """Return the nearest address that is not one of our proxies. Those further away could be made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    client = ""
    for hop in [request.META.get("REMOTE_ADDR", ""), *reversed(forwarded)]:
        with suppress(ValueError):
            address = ip_address(_without_port(hop.strip()))
            address = getattr(address, "ipv4_mapped", None) or address
            # One IPv6 customer has a whole /64.
            client = str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))
            if any(address in proxies for proxies in settings.TRUSTED_PROXIES):
                continue
        break
    return client


def _without_port(hop: str) -> str:
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop
