"""Nothing is shown before it is stored: all rooms' entries go in one write, and then out.

It runs on callbacks, since waking a task twice for each write adds about 4% to a move's cost.
Unless it is idle, it awaits exactly one callback: the next write, the store's answer, or a retry.
"""

import asyncio
from collections import deque
from time import perf_counter
from typing import Final, Protocol

from msgspec import Struct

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


class _Group(Struct):
    """The rooms of one write."""

    rooms: list[Writing]
    since: float
    """When the first of them was added."""
    appends: list[Append] | None = None
    """Taken when its turn comes. A waiting group has them only if it is a failed one's part."""
    node: str | None = None
    """The lease under which they were taken."""


class Writer:
    def __init__(self, backend: Backend, lease: Lease, metrics: Metrics, gather_ms: float) -> None:
        self._backend, self._lease, self._metrics = backend, lease, metrics
        self._gather = gather_ms / 1000
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[_Group] = deque()
        self._queued: set[Writing] = set()
        """The rooms that wait to be asked for their appends."""
        self._group = _Group([], 0)
        """The one that is being written."""
        self._began = self._sent_at = 0.0
        self.idle = asyncio.Event()
        self.idle.set()
        self._timings: list[tuple[float, float]] = []

    def add(self, room: Writing) -> None:
        if room in self._queued:
            return
        self._queued.add(room)
        waiting = self._waiting
        if waiting and len(rooms := waiting[-1].rooms) < LARGEST_GROUP and not waiting[-1].appends:
            rooms.append(room)
        else:
            waiting.append(_Group([room], perf_counter()))
            if self.idle.is_set():
                self.idle.clear()
                self._loop.call_soon(self._write_next)

    def _write_next(self) -> None:
        if not self._waiting:
            self._group = _Group([], 0)
            self.idle.set()
            return self._report_timings()
        group = self._group = self._waiting.popleft()
        self._began = perf_counter()
        if group.appends is None:
            rooms, group.rooms, group.appends, group.node = group.rooms, [], [], self._lease.node
            for room in rooms:
                self._queued.remove(room)
                if append := room.take():
                    group.rooms.append(room)
                    group.appends.append(append)
        self._sent_at = perf_counter()
        return self._write()

    def _write(self) -> None:
        group = self._group
        # When a lease is lost, so are all the rooms that were held under it.
        if not (group.appends and group.node and group.node == self._lease.node):
            return self._pause()
        try:
            return self._backend.append(group.node, group.appends, self._answered)
        except Exception as error:
            return self._failed(error)

    def _answered(self, refused: list[int] | Exception) -> None:
        if isinstance(refused, Exception):
            return self._failed(refused)
        group, stored_at, moves = self._group, perf_counter(), 0
        for number, room in enumerate(group.rooms):
            try:
                if number in refused:
                    room.fenced()
                else:
                    moves += room.stored()
            except Exception as error:
                room.failed(error)
        self._pause()
        self._metrics.moves.inc(moves)
        self._timings.append((stored_at - self._sent_at, perf_counter() - group.since))
        if len(self._timings) >= TIMINGS_KEPT:
            self._report_timings()
        return None

    def _failed(self, error: Exception) -> None:
        group, lease = self._group, self._lease
        assert group.node
        assert group.appends
        if is_outage(error):
            # An append is safe to send again, so it is tried for as long as a lease would last.
            self._loop.call_later(RETRY_AFTER, self._write)
            if perf_counter() - self._sent_at > RENEWALS * lease.interval:
                lease.lose(group.node, str(error))
            return
        self._loop.call_soon(self._write_next)
        if len(group.rooms) == 1:
            group.rooms[0].failed(error)
        else:
            # Sent one by one, only the room that is at fault fails.
            for room, append in zip(group.rooms[::-1], group.appends[::-1], strict=True):
                self._waiting.appendleft(_Group([room], group.since, [append], group.node))

    def _pause(self) -> None:
        """A write costs far more than a move, so a busy server lets moves gather. A quiet one has
        finished this pause before the next move comes."""
        waiting = self._waiting
        ready = waiting and (waiting[0].appends or len(waiting[0].rooms) == LARGEST_GROUP)
        pause = 0 if ready else self._gather - (perf_counter() - self._began)
        self._loop.call_later(pause, self._write_next)

    def _report_timings(self) -> None:
        for store_seconds, move_seconds in self._timings:
            self._metrics.store_seconds.observe(store_seconds)
            self._metrics.move_seconds.observe(move_seconds)
        self._timings.clear()
