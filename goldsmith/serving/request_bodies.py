"""Answers a large request on a full disk, where waitress could not store it and would drop the connection."""

import io
from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from core.outages import DiskFull, Outage, outage_of


class _LostBody(io.RawIOBase):
    def readinto(self, buffer: object) -> int:
        raise DiskFull


class _Body(OverflowableBuffer):
    """A request's body. On a full disk it only counts bytes, so that the client finishes and reads the answer."""

    size = 0
    is_lost = False

    def __len__(self) -> int:
        return self.size

    def append(self, s: bytes) -> None:
        self.size += len(s)
        if self.is_lost:
            return
        try:
            super().append(s)
            if self.overflowed:
                super().getfile().flush()  # Or the last bytes could fail later, in the hands of whoever reads them.
        except OSError as error:
            if outage_of(error) is not Outage.DISK_FULL:
                raise
            self.is_lost = True
            with suppress(OSError):  # Closing tries to write them once more.
                self.close()

    def getfile(self) -> Any:
        return _LostBody() if self.is_lost else super().getfile()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)


class Channel(HTTPChannel):
    """Hands a request whose body was lost to the site, which then answers as for any full disk."""

    parser_class = _Parser
