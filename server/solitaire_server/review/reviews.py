"""Reviews of the server's records. Each is made once, and kept."""

from functools import partial
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from solitaire_engine.moves import parse_move
from solitaire_engine.play.match import MINUTE
from solitaire_engine.records.record import Record, moves_of, set_table
from solitaire_engine.review.report import Review
from solitaire_engine.review.reviewing import check_seat, review
from solitaire_engine.rules.description import describe
from solitaire_protocol.review import AskReview, ReviewAnswer
from solitaire_server.clock import Clock
from solitaire_server.days import DAY
from solitaire_server.players import records
from solitaire_server.review import off_limits, puzzles
from solitaire_server.review.solver import Solver, Tell
from solitaire_server.slicer import SLICE, TimeSlicer
from solitaire_server.stores.operations import Expire, Get, Put
from solitaire_server.stores.store import Store
from solitaire_server.tasks import Locks

KEPT_FOR: Final = 30 * DAY
TRY_AGAIN_AFTER: Final = 10 * MINUTE
"""A review that ran out of time may only have met a busy machine."""


class _StoredReview(Struct, frozen=True):
    review: Review
    seconds: float
    made: int = 0

    def serves(self, seconds: float, now: int) -> bool:
        fresh = seconds == self.seconds and now < self.made + TRY_AGAIN_AFTER
        return self.review.complete or seconds < self.seconds or fresh


class Reviews:
    def __init__(self, store: Store, solver: Solver, clock: Clock) -> None:
        self._store, self._solver, self._clock = store, solver, clock
        self._locks, self._slicer = Locks(), TimeSlicer()

    async def answer(
        self, ask: AskReview, asker: str | None, address: str, tell: Tell
    ) -> ReviewAnswer:
        store, now, most = self._store, self._clock.now(), self._solver.seconds
        stored = await records.read(store, ask.record, now)
        record, seat = stored.record, records.seat_of(stored, asker, ask.seat)
        check_seat(record, seat)
        check = partial(off_limits.check, store, set_table(record).rules, record)
        await check(now)
        seconds = most if ask.seconds is None else min(ask.seconds, most)
        found = await self._kept_or_made(record, seat, seconds, address, tell)
        await check(self._clock.now())  # A return match may have begun meanwhile.
        # With no seed it is a practice or a deal from a file, whose moves may be another's.
        if found.verdict == "mistake" and record.seed and asker and stored.players[seat] == asker:
            await puzzles.keep(store, asker, record, found, now)
        return await self._screen(ask.id, await records.fetch(store, ask.record, now), found)

    async def _kept_or_made(
        self, record: Record, seat: int, seconds: float, address: str, tell: Tell
    ) -> Review:
        key = records.reviews_key(record.id or "")
        # Every seat on shared foundations has the same review.
        field = str(0 if set_table(record).rules.shared else seat)
        lock = self._locks.of(f"{key} {field}")
        if lock.locked():
            tell(None)
        async with lock:
            if packed := await self._store.read(Get(key, field)):
                kept = msgspec.msgpack.decode(packed, type=_StoredReview)
                if kept.serves(seconds, self._clock.now()):
                    return replace(kept.review, seat=seat)
            found = await self._solver.run(partial(review, record, seat), address, tell, seconds)
            packed = msgspec.msgpack.encode(_StoredReview(found, seconds, self._clock.now()))
            await self._store.write(Put(key, field, packed), Expire(key, KEPT_FOR))
            return found

    async def _screen(self, id: int, record: Record, found: Review) -> ReviewAnswer:
        made = [(seat, move) for seat, move, _ in moves_of(record)]
        real, events = set_table(record, reveal=True), []
        answer = ReviewAnswer(id, found, record, describe(real.rules), real.view)
        for count, (seat, move) in enumerate(made):
            await self._pace(count)
            events.append(real.play(seat, move)[1])
        if found.at is None:
            return replace(answer, events=tuple(events))
        real, seen, win = set_table(record, reveal=True), set_table(record), []
        for count, (seat, move) in enumerate(made[: found.at]):
            await self._pace(count)
            real.play(seat, move)
            seen.play(seat, move)
        real.winner = None  # In a race, another seat may have gone out by then.
        for count, text in enumerate(found.win):
            await self._pace(count)
            win.append(real.play(found.seat, parse_move(text))[1])
        return replace(answer, events=tuple(events), position=seen.view, win_events=tuple(win))

    async def _pace(self, count: int) -> None:
        if count % SLICE == 0:
            await self._slicer.next_slice()
