"""A room's logic with no sockets or store, and a client's picture of it from every place."""

import itertools
from copy import copy
from dataclasses import replace

from solitaire_client.library.picture import Picture
from solitaire_engine.cards import RANKS, SUITS
from solitaire_engine.play.table import deals_for, is_shared
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.view import Layout, Pile, View
from solitaire_protocol import room as wire
from solitaire_protocol.encodings import MSGPACK
from solitaire_server.rooms import messages
from solitaire_server.rooms.dealing import Dealer
from solitaire_server.rooms.header import Header
from solitaire_server.rooms.kinds import KINDS
from solitaire_server.rooms.log import Occupant, read_entry
from solitaire_server.rooms.referee import Referee
from tests.support.serving import BRISK, NOON, seeds_from

NAMES = ("north", "south", "east", "west", "fifth", "sixth")


class Sitting:
    """A seat's listener is its number, counted from 1."""

    def __init__(self, mode="live", game="klondike", options=None, *, settings=(), **header):
        alone = mode == "solo"
        usual = {"kind": "solo" if alone else "friendly", "seats": 2 - alone, "invited": ("north",)}
        options = rules_for(game, options, shared=is_shared(mode)).options
        self.header = Header(
            code="CODE", game=game, options=options, mode=mode, created=NOON, **usual | header
        )
        self.settings = replace(BRISK, **dict(settings))
        self.now, self.ids = 0, itertools.count(1)
        self.log, self.deltas, self.told, self.results, self.closed = [], [], [], [], None
        self.pictures, self.frames = {}, []
        self._take_up(self.replayed(), "sitting")

    @classmethod
    def dealt(cls, *args, **kwargs):
        sitting = cls(*args, **kwargs)
        people = range(1 if sitting.header.bot else len(sitting.room.seats))
        for seat in people:
            sitting.arrive(seat)
        for seat in people:
            if sitting.room.phase == "waiting":
                sitting.send(seat, wire.Ready)
        sitting.wait(sitting.settings.countdown_ms)
        sitting.look()
        return sitting

    @property
    def state(self):
        return messages.state(self.room)

    @property
    def view(self):
        return self.room.match.table.view

    @property
    def wall(self):
        return self.room.epoch + self.now

    def arrive(self, seat, **join):
        name = NAMES[seat] if isinstance(seat, int) else seat
        occupant = Occupant(name, name, mu=25, sigma=8)
        seat = self.referee.arrive(self.wall, None, occupant, wire.Join(**join), lambda: None)
        self.referee.journal.listen(seat, seat + 1)
        self.collect()
        return seat

    def depart(self, seat):
        self.referee.depart(self.wall, seat)
        self.collect()

    def send(self, seat, kind, *fields):
        """Returns the code of the command's refusal, if it was refused at once."""
        id = next(self.ids)
        self.referee.command(self.wall, seat, kind(id, *fields))
        self.collect()
        refusals = [m.code for _, m in self.told if getattr(m, "id", None) == id]
        return refusals[0] if refusals else None

    def move(self, seat, move):
        return self.send(seat, wire.Play, str(move))

    def wait(self, ms):
        end = self.now + ms
        for _ in range(100_000):
            if self.referee.due > end:
                self.now = end
                return
            self.now = max(self.now, self.referee.due)
            self.referee.tick(self.wall)
            self.collect()
        raise AssertionError("the referee is always due, and would spin")

    def set_round_trips(self, *trips):
        for queue, trip in zip(self.referee.queues, trips, strict=True):
            queue.round_trip = trip

    def rig(self, view):
        self.room.match.table.view = view
        self.room.match._best = [layout.home for layout in view.layouts]
        self.look()

    def look(self):
        places = [*(n for n, seat in enumerate(self.room.seats) if seat), None]
        self.pictures = {place: Picture(self._carried(self._snapshot(place))) for place in places}

    def check_pictures(self):
        """Each picture, built from deltas alone, is what a snapshot would show."""
        for place, picture in self.pictures.items():
            snapshot = self._snapshot(place)
            assert (picture.seq, picture.state) == (snapshot.seq, snapshot.room)
            assert picture.confirmed == snapshot.view

    def replayed(self):
        room = KINDS[self.header.kind].new_room(self.header, self.settings.countdown_ms)
        for entry in self.log:
            room.apply(read_entry(entry))
        return room

    def take_over(self, down_for):
        """The owner dies now, and another node has the room after a while."""
        lost_at = self.wall
        self._take_up(self.replayed(), "successor")
        self.referee.resume(lost_at + down_for, lost_at)
        self.collect()
        assert self.room.time(lost_at + down_for) == self.now

    def collect(self):
        # Moves and searches leave most deadlines as they were, which must never make one late.
        afresh = copy(self.referee)
        afresh._plan()
        assert self.referee.due <= afresh.due
        if not (outbox := self.referee.journal.take()):
            return
        self.log += outbox.entries
        self.results += outbox.results
        self.closed = outbox.closing or self.closed
        # A race has a delta for each place, in order. Any other mode has one for all.
        places = itertools.cycle([*range(len(self.room.seats)), None])
        for message, listeners in outbox.messages:
            if isinstance(message, wire.Delta):
                to = [next(places)] if self.header.mode == "race" else list(self.pictures)
                if not self.deltas or self.deltas[-1].seq != message.seq:
                    self.deltas.append(message)
                for place in filter(self.pictures.__contains__, to):
                    self.pictures[place].advance(self._carried(message))
            elif isinstance(listeners[0], int):
                self.told.append((listeners[0] - 1, self._carried(message)))

    def _take_up(self, room, seeds):
        self.room, self.referee = room, Referee(room, self.settings, Dealer(seeds_from(seeds)))

    def _snapshot(self, place):
        return messages.snapshot(self.room, place, self.now)

    def _carried(self, message):
        self.frames.append(MSGPACK.encode(message))
        return MSGPACK.from_room(self.frames[-1])


def ending(*seats):
    """A whole shared table from each seat's piles, such as "KD 5D | 6D". All else is home."""
    rules = rules_for("klondike", shared=True, seats=len(seats))
    layouts, shared = [], {}
    for number, text in enumerate(seats):
        piles = dict.fromkeys((*rules.tableau, "stock", "w"), Pile(()))
        for name, cards in zip(rules.tableau, text.split("|"), strict=False):
            piles[name] = Pile(tuple(cards.split()))
        held = text.replace("|", " ").split()
        layouts.append(Layout(piles, home=52 - len(held)))
        for place, suit in enumerate(SUITS, 1 + 4 * number):
            home = tuple(rank + suit for rank in RANKS if rank + suit not in held)
            assert home == tuple(rank + suit for rank in RANKS[: len(home)])
            shared[f"f{place}"] = Pile(home)
    return View(tuple(layouts), shared)


def cards_in(view):
    piles = [*view.shared.values(), *(p for each in view.layouts for p in each.piles.values())]
    return sum(len(pile.cards) for pile in piles)


def contested_deal():
    """A seed that shows seat 0 an ace, and both seats its two: the seed, and those three moves."""
    rules, seeds = rules_for("klondike", shared=True), seeds_from("contested")
    while True:
        seed = seeds()
        first, second = (
            {d[t][-1]: t for t in rules.tableau} for d in deals_for(rules, "live", seed)
        )
        for ace, two in (("A" + suit, "2" + suit) for suit in SUITS):
            if ace in first and two in first and two in second:
                claims = [f"{two} {tops[two]} f" for tops in (first, second)]
                return seed, f"{ace} {first[ace]} f", claims
