"""The node's open connections, and what each of their states has in common."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import suppress
from time import perf_counter
from typing import Final

from solitaire_protocol.common import Closed, Code, RefusedError
from solitaire_server.metrics import Metrics
from solitaire_server.net.addresses import Network, Networks, address_key
from solitaire_server.net.backlog import Backlog, Overflow
from solitaire_server.net.floods import Floods
from solitaire_server.net.team import Worker
from solitaire_server.settings import Limits

CLOSE_WITHIN: Final = 2.0
MOST_DISCARDED: Final = 2**20
"""Bytes that are read from a peer after our last words."""


def blocked() -> RefusedError:
    return RefusedError(Code.BANNED, "This server's operator has blocked your address.")


class Connections:
    """Counts connections, in all and by address, and holds what they share."""

    def __init__(self, limits: Limits, metrics: Metrics, worker: Worker | None = None) -> None:
        self.limits, self._metrics, self.worker = limits, metrics, worker
        self.backlog, self.overflow = Backlog(), Overflow()
        self.blocked, self.floods = Networks(), Floods()
        self.relays = 0
        """How many of them also have a connection to another node."""
        self.last_closed_at = perf_counter()
        self._addresses: dict[Connection, str | None] = {}
        self._from: dict[str, set[Connection]] = {}

    def __len__(self) -> int:
        return len(self._addresses)

    def __iter__(self) -> Iterator["Connection"]:
        return iter(list(self._addresses))

    def add(self, connection: "Connection", address: str | None) -> None:
        """Counts it against this address from now on, or against none."""
        self._forget(connection)
        self._addresses[connection] = address
        if address:
            self._from.setdefault(address, set()).add(connection)
            self._share(address, 1)

    def replace(self, old: "Connection", new: "Connection") -> None:
        address = self._addresses[old]
        self._forget(old)
        self.add(new, address)

    def remove(self, connection: "Connection") -> None:
        self._forget(connection)
        self.last_closed_at = perf_counter()

    def from_same_address(self, connection: "Connection") -> int:
        if (address := self._addresses.get(connection)) is None:
            return 0
        if self.worker:
            return self.worker.team.connections.total(address)
        return len(self._from[address])

    def block(self, network: Network) -> None:
        """Closes its connections. Only a network of several addresses takes a search."""
        self.blocked.add(network)
        single = network.prefixlen == (32 if network.version == 4 else 64)
        for address in [address_key(str(network[0]))] if single else list(self._from):
            if self.blocked.cover(address):
                for connection in list(self._from.get(address, ())):
                    connection.close(blocked().closing())

    def count_refusal(self, code: str) -> None:
        self._metrics.refusals.labels(code).inc()

    def _forget(self, connection: "Connection") -> None:
        if address := self._addresses.pop(connection, None):
            self._from[address].remove(connection)
            if not self._from[address]:
                del self._from[address]
            self._share(address, -1)

    def _share(self, address: str, change: int) -> None:
        if self.worker:
            self.worker.team.connections.change(self.worker.number, address, change)


class Connection(asyncio.Protocol):
    __slots__ = ("check_at", "connections", "deadline", "transport")
    transport: asyncio.Transport

    def __init__(self, connections: Connections) -> None:
        self.connections, self.deadline = connections, math.inf
        self.check_at = 0.0
        """Until then `check_timeouts` has nothing to do."""

    def take_over(self, old: "Connection") -> None:
        """Becomes the connection's next state. Its transport must not be closing."""
        self.transport, old.deadline = old.transport, math.inf
        self.connections.replace(old, self)
        self.transport.set_protocol(self)
        self.transport.resume_reading()

    def check_timeouts(self, now: float) -> None:
        """Called about once a second, which costs less than a timer for each connection."""
        if now > self.deadline:
            self.transport.abort()

    def close(self, closed: Closed) -> None:
        """Ends the connection, and tells the peer why if this state has a way to."""

    def hang_up(self, within: float = CLOSE_WITHIN) -> None:
        if not self.transport.is_closing():
            ClosingConnection(self, within)

    def connection_lost(self, exc: Exception | None) -> None:
        self.connections.remove(self)


class ClosingConnection(Connection):
    """Writes no more, and lets the peer close. Closing with the peer's data unread would reset
    the connection, which can destroy our last words."""

    __slots__ = ("_discarded",)

    def __init__(self, old: Connection, within: float) -> None:
        super().__init__(old.connections)
        self.deadline, self._discarded = perf_counter() + within, 0
        self.take_over(old)
        with suppress(OSError):
            if self.transport.can_write_eof():
                self.transport.write_eof()
            else:
                self.transport.close()  # TLS says goodbye, and waits for the peer's.

    def data_received(self, data: bytes) -> None:
        # Small pieces count as large ones, since each costs a call.
        self._discarded += max(len(data), 1024)
        if self._discarded > MOST_DISCARDED:
            self.transport.pause_reading()
