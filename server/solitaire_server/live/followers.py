"""Sockets that follow a page. A page is read once for all of a node's followers, and each is sent
their view of it whenever that differs from the last."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import takewhile
from time import monotonic
from typing import Any, Final, NamedTuple

from msgspec.structs import replace

from solitaire_protocol.common import RefusedError
from solitaire_protocol.requests import Answer
from solitaire_server.clock import Clock
from solitaire_server.errors import as_refusal, is_outage
from solitaire_server.live.feed import Feed
from solitaire_server.net.socket import Socket
from solitaire_server.stores.store import Priority, Store
from solitaire_server.tasks import gather

MOST_FOLLOWED: Final = 16
"""By one socket."""
REREAD_EVERY: Final = 1.5
REREAD_FOR: Final = 0.03
"""Seconds of each refresh that may go on volatile pages. With many, each is read less often."""
AT_ONCE: Final = 8


def _with_time(answer: Any, now: int) -> Answer:
    stamped: Answer = replace(answer, now=now)
    return stamped


class FollowedPage(NamedTuple):
    """`view` takes a request's id and a player's, and refuses those who may not see it.

    A `volatile` page shows things that nobody announces, so it is read again from time to time.
    `stamp` adds the time, which is no change worth sending.
    """

    view: Callable[[int, str | None], Answer]
    volatile: bool
    stamp: Callable[[Any, int], Answer] = _with_time

    def answer(self, id: int, player: str | None, now: int) -> Answer:
        return self.stamp(self.view(id, player), now)


Load = Callable[[Store], Awaitable[FollowedPage]]


@dataclass
class _Topic:
    load: Load
    shown: dict[tuple[Socket, int], tuple[str | None, Answer]] = field(default_factory=dict)
    """For each socket's request, who asked and what they have."""


class Followers:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store.at(Priority.BULK), clock
        self._feed = Feed(self._store)
        self._topics: dict[str, _Topic] = {}
        self._requests: dict[Socket, dict[int, str]] = {}
        self._changed: set[str] = set()
        self._volatile: dict[str, float] = {}
        """When each is next due, soonest first."""

    def follow(
        self,
        socket: Socket,
        id: int,
        player: str | None,
        topic: str,
        load: Load,
        page: FollowedPage,
    ) -> Answer:
        """Returns the first answer, from `page`."""
        shown = page.view(id, player)
        self.unfollow(socket, id)
        if socket.open:
            self._requests.setdefault(socket, {})[id] = topic
            self._topics.setdefault(topic, _Topic(load)).shown[socket, id] = player, shown
            # It may have changed since it was read.
            self._changed.add(topic)
        return page.stamp(shown, self._clock.now())

    def count(self, socket: Socket) -> int:
        return len(self._requests.get(socket, ()))

    def unfollow(self, socket: Socket, id: int) -> None:
        if topic := self._requests.get(socket, {}).pop(id, None):
            del self._topics[topic].shown[socket, id]
            if not self._topics[topic].shown:
                del self._topics[topic]
                self._volatile.pop(topic, None)
            if not self._requests[socket]:
                del self._requests[socket]

    def forget(self, socket: Socket) -> None:
        for id in list(self._requests.get(socket, ())):
            self.unfollow(socket, id)

    async def refresh(self) -> None:
        if not self._topics:
            self._changed.clear()
            return
        announced = await self._feed.changes(self._clock.now())
        self._changed.update(self._topics if announced is None else announced)
        changed, self._changed = [each for each in self._changed if each in self._topics], set()
        for start in range(0, len(changed), AT_ONCE):
            await gather(map(self._reread, changed[start : start + AT_ONCE]))
        began = monotonic()
        due = list(takewhile(lambda topic: self._volatile[topic] <= began, self._volatile))
        for start in range(0, len(due), AT_ONCE):
            if monotonic() - began < REREAD_FOR:
                await gather(map(self._reread, due[start : start + AT_ONCE]))

    async def _reread(self, name: str) -> None:
        if not (topic := self._topics.get(name)):
            return
        # Someone who follows meanwhile may hold a later page than this one.
        followers = list(topic.shown)
        self._volatile.pop(name, None)
        try:
            page = await topic.load(self._store)
        except Exception as error:
            if is_outage(error):
                self._changed.add(name)
                return
            refused = as_refusal(error)
            for follower in followers:
                if follower in topic.shown:
                    self._end(*follower, refused)
            return
        if page.volatile and name in self._topics:
            self._volatile[name] = monotonic() + REREAD_EVERY
        for follower in followers:
            if follower in topic.shown and self._update(*follower, topic, page):
                await asyncio.sleep(0)

    def _update(self, socket: Socket, id: int, topic: _Topic, page: FollowedPage) -> bool:
        player, shown = topic.shown[socket, id]
        try:
            view = page.view(id, player)
        except RefusedError as refused:
            self._end(socket, id, refused)
            return True
        if view != shown:
            topic.shown[socket, id] = player, view
            socket.send(page.stamp(view, self._clock.now()))
        return view != shown

    def _end(self, socket: Socket, id: int, why: RefusedError) -> None:
        self.unfollow(socket, id)
        socket.send(why.refusal(id))
