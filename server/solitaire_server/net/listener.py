"""The node's one port: listening on it, timing its connections, and closing them."""

import asyncio
import socket
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Final

from solitaire_protocol.common import Closed
from solitaire_server.metrics import Metrics
from solitaire_server.net import floods
from solitaire_server.net.admission import Admission
from solitaire_server.net.connections import Connections
from solitaire_server.net.dispatch import Dispatcher
from solitaire_server.net.http import HttpConnection
from solitaire_server.net.limits import AddressLimits
from solitaire_server.net.messages import Handler
from solitaire_server.net.team import BACKLOG, Worker
from solitaire_server.net.tls import Certificate, TlsHandshake
from solitaire_server.settings import Settings
from solitaire_server.tasks import Tasks

LAST_WORDS_WITHIN: Final = 0.3
RENEW_EVERY: Final = 60.0


class Listener:
    def __init__(
        self,
        settings: Settings,
        secret: bytes,
        limits: AddressLimits,
        metrics: Metrics,
        handler: Handler,
        *,
        cors_prefix: str,
        worker: Worker | None = None,
    ) -> None:
        """Pages of the sites in `--origins` may read the paths that start with `cors_prefix`."""
        self._settings, self._tasks = settings, Tasks()
        self._worker = worker
        self._servers: list[asyncio.Server] = []
        self.certificate: Certificate | None = None
        if settings.tls_certificate:
            self.certificate = Certificate(settings.tls_certificate, settings.tls_key)
        self.connections = Connections(settings.limits, metrics, worker)
        self._admission = Admission(settings, secret, self.connections, limits)
        self._dispatcher = Dispatcher(self._admission, handler, cors_prefix)
        self._http = partial(HttpConnection, self.connections, self._admission, self._dispatcher)
        metrics.connections.set_function(self.connections.__len__)

    async def start(self) -> int:
        """Returns the port."""
        settings, limits, admission = self._settings, self._settings.limits, self._admission
        serve = partial(asyncio.get_running_loop().create_server, self._accept, backlog=BACKLOG)
        if worker := self._worker:
            self._servers = [await serve(sock=each) for each in worker.team.sockets]
            worker.start_receiving(lambda *handed: self._tasks.spawn(self._adopt(*handed)))
        else:
            self._servers = [await serve(settings.host, settings.port)]
        if self.certificate:
            self._tasks.repeat(RENEW_EVERY, self.certificate.renew)
        if not settings.private and not (worker and worker.number):
            admission.files.warn_if_low(limits.connections)
        often = min(1, limits.hello_seconds / 4, limits.silent_seconds / 4)
        self._tasks.repeat(often, self._check_timeouts)
        self._tasks.repeat(0.25, self._mark_round)
        self._tasks.repeat(floods.LOG_EVERY, self.connections.floods.flush)
        self._tasks.repeat(60, admission.address_limits.prune)
        return int(self._servers[0].sockets[0].getsockname()[1])

    def stop_accepting(self) -> None:
        for server in self._servers:
            server.close()

    async def close(self, closed: Closed) -> None:
        """Tells everyone why, and waits a moment that a stalled peer cannot prolong."""
        self.stop_accepting()
        if self._worker:
            self._worker.stop_receiving()
        for connection in self.connections:
            connection.close(closed)
        deadline = perf_counter() + LAST_WORDS_WITHIN
        while self.connections and perf_counter() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        for connection in self.connections:
            connection.transport.abort()
        await asyncio.sleep(0)
        await self._tasks.cancel()
        await self._dispatcher.tasks.cancel()
        await self.connections.floods.flush()

    async def unused(self, seconds: float) -> None:
        """Returns once nobody has been connected for this long."""
        connections = self.connections
        while connections or perf_counter() - connections.last_closed_at < seconds:  # noqa: ASYNC110
            await asyncio.sleep(0.25)

    def _accept(self) -> asyncio.Protocol:
        if not self.certificate:
            return self._http()
        context = self.certificate.context
        return TlsHandshake(self.connections, self._admission, self._tasks, context, self._http)

    async def _adopt(self, connection: socket.socket, received: bytes) -> None:
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            await loop.connect_accepted_socket(partial(self._http, received), connection)

    async def _mark_round(self) -> None:
        self.connections.overflow.new_round(perf_counter())

    async def _check_timeouts(self) -> None:
        connections = list(self.connections)
        # Sockets that came together are due their pings together, so the round is spread thin.
        step = max(20, len(connections) // 75)
        for start in range(0, len(connections), step):
            now = perf_counter()
            for connection in connections[start : start + step]:
                if now > connection.check_at:
                    connection.check_timeouts(now)
            await asyncio.sleep(0.012)
