"""Nothing is shown before it is stored: all rooms' entries go in one write, and then out."""

import asyncio
from collections.abc import Iterable
from itertools import islice
from time import perf_counter
from typing import Final, Protocol

from solitaire_server.errors import is_outage
from solitaire_server.hosting.lease import RENEWALS, Lease
from solitaire_server.metrics import Metrics
from solitaire_server.stores.operations import Append
from solitaire_server.stores.store import Backend

LARGEST_GROUP: Final = 400
"""Rooms in one write, so that neither the store nor our own loop is held for long."""
RETRY_AFTER: Final = 0.05
TIMINGS_KEPT: Final = 32
"""A busy writer reports this many at once, which costs a fraction of doing so one by one."""


class Writing(Protocol):
    def take(self) -> Append | None:
        """What the room has to store. What it has to send then waits for `stored`."""

    def stored(self) -> int:
        """Sends what waited, and returns the number of moves in it."""

    def fenced(self) -> None:
        """The store refused: what is in memory is not the room any more."""

    def failed(self, error: Exception) -> None:
        """What it gave cannot be stored, or sent."""


class Writer:
    def __init__(self, backend: Backend, lease: Lease, metrics: Metrics, gather_ms: float) -> None:
        self._backend, self._lease, self._metrics = backend, lease, metrics
        self._gather = gather_ms / 1000
        self._waiting: dict[Writing, float] = {}
        """Each room with something to store, and since when."""
        self._work = asyncio.Event()
        self.idle = asyncio.Event()
        self.idle.set()
        self._timings: list[tuple[float, float]] = []

    def add(self, room: Writing) -> None:
        if not self._waiting:
            self._work.set()
            self.idle.clear()
        self._waiting.setdefault(room, perf_counter())

    async def run(self) -> None:
        while True:
            await self._work.wait()
            while self._waiting:
                began, since, group = perf_counter(), next(iter(self._waiting.values())), {}
                for room in list(islice(self._waiting, LARGEST_GROUP)):
                    del self._waiting[room]
                    if append := room.take():
                        group[room] = append
                if group:
                    await self._store(group, since)
                # A call costs far more than a move, so a busy server lets moves gather. A quiet
                # one has finished this pause before the next move comes.
                if len(self._waiting) < LARGEST_GROUP:
                    await asyncio.sleep(self._gather - (perf_counter() - began))
            self._work.clear()
            self.idle.set()
            self._report_timings()

    async def _store(self, group: dict[Writing, Append], since: float) -> None:
        """An append is safe to send again, so it is tried for as long as a lease would last."""
        lease, node, began = self._lease, self._lease.node, perf_counter()
        while node and lease.node == node:
            try:
                written = await self._backend.append(node, list(group.values()))
            except Exception as error:
                if not is_outage(error):
                    return await self._blame(group, since, error)
                if perf_counter() - began > RENEWALS * lease.interval:
                    lease.lose(node, str(error))
                await asyncio.sleep(RETRY_AFTER)
            else:
                return self._send(zip(group, written, strict=True), began, since)
        return None

    async def _blame(self, group: dict[Writing, Append], since: float, error: Exception) -> None:
        """Sent one by one, only the room that is at fault fails."""
        for room, append in group.items():
            if len(group) > 1:
                await self._store({room: append}, since)
            else:
                room.failed(error)

    def _send(self, rooms: Iterable[tuple[Writing, bool]], began: float, since: float) -> None:
        stored_at, moves = perf_counter(), 0
        for room, written in rooms:
            try:
                if written:
                    moves += room.stored()
                else:
                    room.fenced()
            except Exception as error:
                room.failed(error)
        self._metrics.moves.inc(moves)
        self._timings.append((stored_at - began, perf_counter() - since))
        if len(self._timings) >= TIMINGS_KEPT:
            self._report_timings()

    def _report_timings(self) -> None:
        for store_seconds, move_seconds in self._timings:
            self._metrics.store_seconds.observe(store_seconds)
            self._metrics.move_seconds.observe(move_seconds)
        self._timings.clear()
