"""Finding opponents. The queue is a map in the store, so players on different nodes meet."""

import secrets
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from solitaire_protocol.common import Code, RefusedError
from solitaire_server.clock import Clock
from solitaire_server.errors import paused
from solitaire_server.hosting import directory
from solitaire_server.hosting.lease import Lease, leased
from solitaire_server.lobby.openings import Openings
from solitaire_server.players import fair_play
from solitaire_server.players.identities import Player
from solitaire_server.stores.operations import Fields, Get, If, Operation, Put, Remove
from solitaire_server.stores.store import Priority, Store
from solitaire_server.tasks import gather

SEEKERS: Final = "seekers"
FIRST_WINDOW: Final = 150
WIDER_EACH_SECOND: Final = 50
STALE_AFTER: Final = 5000


class Seeker(Struct, frozen=True):
    """A player in the queue. `ticket` is random for each wait, and `code` is set by pairing."""

    player: str
    name: str
    ticket: str
    node: str
    bot: bool
    rating: int
    since: int
    code: str | None = None


class _WaitingSeeker(NamedTuple):
    seeker: Seeker
    found: Callable[[str | RefusedError], None]


_pack: Final = msgspec.msgpack.Encoder().encode
_read: Final = msgspec.msgpack.Decoder(Seeker).decode


def pairs(seekers: list[Seeker], now: int) -> Iterator[tuple[Seeker, Seeker]]:
    """The longest wait first, with the nearest rating inside a window that widens as they wait."""
    waiting = sorted((s for s in seekers if s.code is None), key=lambda s: (s.since, s.ticket))
    # Each kind's ratings in order, with their places in `waiting`.
    unpaired = {
        bot: sorted((s.rating, n) for n, s in enumerate(waiting) if s.bot == bot)
        for bot in (False, True)
    }
    taken = set()
    for place, first in enumerate(waiting):
        if place in taken:
            continue
        others = unpaired[first.bot]
        del others[at := bisect_left(others, (first.rating, place))]
        # Of those with the nearest rating on each side, the one who has waited longest.
        sides = [bisect_left(others, (rating,)) for rating, _ in others[max(0, at - 1) : at + 1]]
        gaps = [(abs(others[i][0] - first.rating), others[i][1], i) for i in sides]
        window = FIRST_WINDOW + WIDER_EACH_SECOND * max(0, now - first.since) / 1000
        if gaps and min(gaps)[0] <= window:
            _, second = others.pop(min(gaps)[2])
            taken.add(second)
            yield first, waiting[second]


class Matchmaker:
    def __init__(self, store: Store, lease: Lease, openings: Openings, clock: Clock) -> None:
        self._store = store.at(Priority.SEAT)
        self._lease, self._openings, self._clock = lease, openings, clock
        self._waiting: dict[str, _WaitingSeeker] = {}
        self._polled_at = 0

    async def join(
        self, player: Player, found: Callable[[str | RefusedError], None]
    ) -> Seeker | None:
        """A player who is in a rated match is led back to it, and does not wait."""
        if code := await self._rated_room(player.id):
            found(code)
            return None
        now, node = self._clock.now(), self._lease.node
        await fair_play.check_dodges(self._store, player.id, now)
        if node is None:
            raise paused()
        ticket, rating = secrets.token_hex(8), player.rating.shown
        seeker = Seeker(player.id, player.name, ticket, node, player.bot, rating, now)
        await self._store.write(Put(SEEKERS, player.id, _pack(seeker)))
        self._waiting[ticket] = _WaitingSeeker(seeker, found)
        return seeker

    async def leave(self, seeker: Seeker) -> None:
        self._waiting.pop(seeker.ticket, None)
        while stored := await self._store.read(Get(SEEKERS, seeker.player)):
            if _read(stored).ticket != seeker.ticket or await self._remove(_read(stored)):
                return

    async def seekers(self) -> list[Seeker]:
        """Everyone, paired or not, but those whose node has no lease, who are dropped."""
        seekers = list(map(_read, (await self._store.read(Fields(SEEKERS))).values()))
        alive = await leased(self._store, (seeker.node for seeker in seekers))
        await gather(self._remove(each) for each in seekers if each.node not in alive)
        return [seeker for seeker in seekers if seeker.node in alive]

    async def poll(self) -> None:
        node, waiting = self._lease.node, list(self._waiting.values())
        # With nobody waiting here, a stale ticket of ours could still hold up other nodes.
        if not node or not (waiting or abs(self._clock.now() - self._polled_at) > STALE_AFTER):
            return
        self._polled_at = self._clock.now()
        seekers = await self.seekers()
        by_player, now = {seeker.player: seeker for seeker in seekers}, self._clock.now()
        await gather(
            self._follow_up(own, by_player.get(own.seeker.player), node) for own in waiting
        )
        # Every node works out the same pairs, and makes only those that begin with its own player.
        await gather(
            self._pair(*two) for two in pairs(seekers, now) if two[0].ticket in self._waiting
        )
        # A ticket whose owner left while the store was away would be paired for ever.
        await gather(
            self._remove(each)
            for each in seekers
            if each.node == node
            and each.ticket not in self._waiting
            and abs(now - each.since) > STALE_AFTER
        )

    async def _pair(self, first: Seeker, second: Seeker) -> None:
        def leading_to(code: str, *seekers: Seeker) -> list[Operation]:
            unchanged = (If(SEEKERS, each.player, _pack(each)) for each in seekers)
            told = (Put(SEEKERS, each.player, _pack(replace(each, code=code))) for each in seekers)
            return [*unchanged, *told]

        players = {first.player: first.name, second.player: second.name}
        key = first.ticket + second.ticket
        try:
            opened = await self._openings.pair(
                players, key, lambda code: leading_to(code, first, second)
            )
        except RefusedError as error:
            # This node is full. One who waits on another node may yet be seated there.
            for own in filter(None, map(self._waiting.get, (first.ticket, second.ticket))):
                await self._end_wait(own, error)
            return
        if not opened:
            # Another window of theirs may have been paired just as this one joined the queue.
            for seeker in (first, second):
                if code := await self._rated_room(seeker.player):
                    await self._store.write(*leading_to(code, seeker))

    async def _follow_up(self, own: _WaitingSeeker, queued: Seeker | None, node: str) -> None:
        seeker = own.seeker
        if seeker.ticket not in self._waiting:
            return
        if queued is None:
            again = _pack(replace(seeker, node=node))
            await self._store.write(
                If(SEEKERS, seeker.player, None), Put(SEEKERS, seeker.player, again)
            )
        elif queued.ticket != seeker.ticket:
            message = "You are looking for a match in another window."
            await self._end_wait(own, RefusedError(Code.REPLACED, message))
        elif queued.code:
            await self._end_wait(own, queued.code)

    async def _end_wait(self, own: _WaitingSeeker, answer: str | RefusedError) -> None:
        if own.seeker.ticket in self._waiting:
            own.found(answer)
            await self.leave(own.seeker)

    async def _rated_room(self, player: str) -> str | None:
        code = await fair_play.rated_room(self._store, player)
        if code and not await directory.locate(self._store, code):
            await self._store.write(*fair_play.freeing(player, code))
            return None
        return code

    async def _remove(self, seeker: Seeker) -> bool:
        unchanged = If(SEEKERS, seeker.player, _pack(seeker))
        return await self._store.write(unchanged, Remove(SEEKERS, seeker.player))
