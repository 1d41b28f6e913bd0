"""A game against the clock: turns, presence, undo, and every way that it can end.

Times are milliseconds on any clock that never goes back. A match does not end itself: its owner
asks `ending`, stores the answer, and so never has to judge it again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from msgspec import Struct

from solitaire_engine.cards import RANK, UNSEEN
from solitaire_engine.errors import IllegalMoveError, OutOfTurnError
from solitaire_engine.moves import DRAW, ROTATE, STOCK, WASTE, Move, parse_move
from solitaire_engine.play.dead import look_for_dead
from solitaire_engine.play.history import History, TimedMove
from solitaire_engine.play.lookahead import is_modelled
from solitaire_engine.play.progress import cards_in_order, frees_a_card
from solitaire_engine.play.table import Mode, Table
from solitaire_engine.rules.dealing import Deal
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import ToWaste
from solitaire_engine.view import Layout, Played, View

SECOND: Final = 1000
MINUTE: Final = 60 * SECOND
LOOK_AFTER: Final = 2 * SECOND
"""The search for a dead table waits for a lull this long, so that brisk play never pays for it."""
LOOK_AGAIN: Final = 30
"""The pause between slices of a long search, in which other rooms play."""
AWAY_TURN: Final = 5 * SECOND
"""The turn of a seat that is away while others play on."""
MOST_ROTATIONS: Final = 3
"""Turning by threes, this many in a row bring every card of the stock to the top."""


@dataclass(frozen=True, slots=True)
class Terms:
    """The clocks of a match. None is no limit."""

    limit: int | None = None
    stall: int | None = None
    turn: int | None = None
    away: int | None = None
    assisted: bool = False
    """Undo and hints are allowed, the clock stops while the player is away, and a dead table is
    no ending."""


def usual_terms(rules: Rules, mode: Mode) -> Terms:
    if mode == "solo":
        return Terms(assisted=True)
    if mode == "turns":
        return Terms(turn=30 * SECOND, away=MINUTE)
    if mode == "race":
        return Terms(limit=15 * MINUTE * rules.game.decks, stall=2 * MINUTE, away=MINUTE)
    return Terms(limit=15 * MINUTE, stall=MINUTE, away=MINUTE)


class Ending(Struct, frozen=True):
    """`cause` is out, dead, done, stalled, time, resigned or away. No winner is a draw.

    `placings` has each seat's place, from 1. Seats that are level share one.
    """

    cause: str
    winner: int | None
    placings: tuple[int, ...] = ()


class _Earlier(NamedTuple):
    view: View
    points: tuple[int, ...]


class Match:
    def __init__(
        self, rules: Rules, mode: Mode, deals: Sequence[Deal], terms: Terms, now: int
    ) -> None:
        self.rules, self.mode, self.terms = rules, mode, terms
        self.table = Table(rules, deals)
        self.seats = range(len(deals))
        self.active = list(self.seats)
        """The seats that have not resigned or forfeited while others play on."""
        self._retired: list[int] = []
        self.started = now
        self.made = History()
        self.undone: list[list[TimedMove]] = []
        self.done = [False for _ in self.seats]
        self.standing: set[int] = set()
        """The seats whose Done outlasts the others' progress."""
        self._rotations = [0 for _ in self.seats]
        """Since the last progress of any other kind."""
        self.turn = _first_to_play(rules, self.table.view) if mode == "turns" else None
        self.progress = 0
        """How many times anyone has made progress."""
        self._best = [layout.home for layout in self.table.view.layouts]
        # Where a card home or turned up can be minutes away, sorting the piles is progress too.
        sorts = rules.game.tableau.build and not is_modelled(rules)
        self._best_order = [
            cards_in_order(rules, each) + each.home for each in self.table.view.layouts if sorts
        ]
        self._earlier: list[_Earlier] = []
        self._idle_turns = [0 for _ in self.seats]
        self._waiting_since = now
        """When the no-progress clock, or the turn's, began. Pauses move it later."""
        self._paused_at: int | None = None
        self._away_since: dict[int, int] = {}
        self._away_for = [0 for _ in self.seats]
        self.look_at: int | None = now + LOOK_AFTER
        self._looking: Iterator[bool | None] | None = None
        self._last_to_gain = 0
        self._dead = False
        self._endless_stock = rules.game.stock == ToWaste(draw=1, passes=None)

    # What the players do

    def play(self, seat: int, move: Move, now: int, auto: bool = False) -> Played:
        if self.turn is not None or self._retired:
            self._check_turn(seat)
        table = self.table
        before, points = table.view, table.points
        move, event = table.play(seat, move)
        if self.terms.assisted:
            self._earlier.append(_Earlier(before, points))
            self.undone.clear()
        self.made.add(move, seat, now - self.started, event.home, auto)
        gained = self._best_order and self._sorted_more(seat)
        if event.home > self._best[seat]:
            self._best[seat], gained = event.home, True
        if gained or frees_a_card(self.rules, move, event):
            self._progressed(seat, move, now)
        elif self._looking or (
            # Drawing changes nothing once the whole stock is seen, if it all stays in reach.
            self.look_at is None and not (move is DRAW and event.redeals and self._endless_stock)
        ):
            self._look_soon(now)
        if self.turn is not None and move == DRAW and before.layouts[seat].piles[STOCK].cards:
            self._end_turn(seat, now)
        return event

    def declare(self, seat: int, done: bool, *, stand: bool = False) -> None:
        self.done[seat] = done
        self.standing.discard(seat)
        if done and stand:
            self.standing.add(seat)

    def pass_turn(self, seat: int, now: int) -> None:
        if self.turn is None:
            raise IllegalMoveError("This game has no turns to pass.")
        self._check_turn(seat)
        if self.rules.can_draw(self.table.view.layout(seat)):
            raise IllegalMoveError("End your turn by drawing. You pass only when you cannot.")
        self._end_turn(seat, now)

    def undo(self, now: int) -> None:
        """Takes back the player's last move, with the automatic ones that followed it."""
        if not self._earlier:
            raise IllegalMoveError("There is nothing to undo.")
        group: list[TimedMove] = []
        while self.made and (not group or group[0].auto):
            group.insert(0, self.made.pop())
            self.table.view, self.table.points = self._earlier.pop()
        self.undone.append(group)
        self.table.winner, self._dead = None, False
        self._look_soon(now)

    def rewind(self, to: int, now: int) -> None:
        """Undoes moves until at most `to` are left."""
        if len(self.made) <= to:
            raise IllegalMoveError("There is nothing to undo.")
        while len(self.made) > to:
            self.undo(now)

    def open_with(self, moves: Sequence[tuple[int, str]], now: int) -> None:
        """Makes the moves of a record, which leaves out passes and turns that ran out of time."""
        for seat, move in moves:
            if self.turn is not None:
                self.turn = seat
            self.play(seat, parse_move(move), now)
        self._idle_turns = [0 for _ in self.seats]

    def redo(self, now: int) -> None:
        if not self.undone:
            raise IllegalMoveError("There is nothing to redo.")
        *rest, group = self.undone
        for made in group:
            self.play(made.seat, made.move, now, auto=made.auto)
        self.undone = rest

    def leave(self, seat: int, now: int, grace: int = 0) -> None:
        """The seat is away, which counts against it after `grace`."""
        if seat not in self.active:
            return
        self._away_since.setdefault(seat, now + grace)
        self._pause_or_resume(now)

    def come_back(self, seat: int, now: int) -> None:
        self._away_for[seat] += max(0, now - self._away_since.pop(seat, now))
        self._pause_or_resume(now)

    def retire(self, seat: int, now: int) -> None:
        """The seat stops playing, and is placed behind all who play on."""
        self._away_since.pop(seat, None)
        if self.turn == seat:
            self._end_turn(seat, now)
        self.active.remove(seat)
        self._pause_or_resume(now)
        self.standing.discard(seat)
        self._retired.append(seat)
        self.done[seat] = True
        self._look_soon(now)

    # The clocks

    def elapsed(self, now: int) -> int:
        if self.terms.assisted and self._paused_at is not None:
            now = self._paused_at
        return now - self.started

    @property
    def ends_at(self) -> int | None:
        return None if self.terms.limit is None else self.started + self.terms.limit

    @property
    def stall_at(self) -> int | None:
        if self.terms.stall is None or self._paused_at is not None:
            return None
        return self._waiting_since + self.terms.stall

    @property
    def turn_ends_at(self) -> int | None:
        if self.terms.turn is None or self._paused_at is not None:
            return None
        ends = self._waiting_since + self.terms.turn
        if self.turn not in self._away_since:
            return ends
        return min(ends, max(self._waiting_since, self._away_since[self.turn]) + AWAY_TURN)

    def forfeit_at(self, seat: int) -> int | None:
        if self.terms.away is None or seat not in self._away_since:
            return None
        return self._away_since[seat] + self.terms.away - self._away_for[seat]

    def due(self) -> int | None:
        """When `ending` or the turn's clock next has something to say, `look_at` aside."""
        due = earliest(self.ends_at, self.stall_at, self.turn_ends_at)
        if self.rules.rotates and all(self.done):
            return self.started
        return earliest(due, *map(self.forfeit_at, self._away_since)) if self._away_since else due

    # The endings

    def decided(self) -> Ending | None:
        """The ending that the players' own moves have brought about."""
        if self.table.winner is not None:
            return self.placed("out", self.table.winner)
        if False not in self.done and not self._may_rotate():
            return self.on_count("done")
        if self.turn is not None and all(map(self._has_had_a_pass, self.active)):
            return self.on_count("stalled")
        return None

    def ending(self, now: int) -> Ending | None:
        if decided := self.decided():
            return decided
        if self.forfeits(now):
            # A seat that is still within its grace was sent away by us, and counts as here.
            here = [seat for seat in self.active if self._away_since.get(seat, now + 1) > now]
            if not here:
                return self.on_count("away")
            if len(self.active) - len(self.forfeits(now)) < 2:
                return self.placed("away", here[0])
            return None
        if not self._may_rotate():
            if self.is_dead(now) and not self.terms.assisted:
                return self.on_count("dead")
            if _reached(self.stall_at, now):
                return self.on_count("stalled")
        return self.on_count("time") if _reached(self.ends_at, now) else None

    def must_rotate(self, now: int) -> bool:
        """Whether everyone is stuck, in a game where each seat then plays `ROTATE`."""
        if not self._may_rotate():
            return False
        return all(self.done) or self.is_dead(now) or _reached(self.stall_at, now)

    def forfeits(self, now: int) -> list[int]:
        """The seats that have been away too long. Unless that is an ending, `retire` them."""
        return [seat for seat in self._away_since if _reached(self.forfeit_at(seat), now)]

    def resignation(self, seat: int) -> Ending | None:
        """The ending, or None if enough seats are left to play on once this one is retired."""
        others = [other for other in self.active if other != seat]
        return None if len(others) > 1 else self.placed("resigned", next(iter(others), None))

    def on_count(self, cause: str) -> Ending:
        """The highest count wins. Alone, nothing short of going out does."""
        counts = self.counts()
        most = max(counts[seat] for seat in self.active)
        leaders = [seat for seat in self.active if counts[seat] == most]
        return self.placed(cause, leaders[0] if len(leaders) == 1 < len(counts) else None)

    def counts(self) -> list[int]:
        """What seats are compared by: cards home, or the score of a game played only live."""
        scored = self.rules.game.only_live
        return [each.score if scored else each.home for each in self.table.view.layouts]

    def placed(self, cause: str, winner: int | None) -> Ending:
        """The winner is first, then the others by their counts, then the retired, latest first."""
        order = [
            (
                self._retired[::-1].index(seat) if seat in self._retired else -1,
                seat != winner,
                -count,
            )
            for seat, count in enumerate(self.counts())
        ]
        return Ending(
            cause, winner, tuple(1 + sum(other < own for other in order) for own in order)
        )

    def is_dead(self, now: int) -> bool:
        if _reached(self.look_at, now):
            # The seat that last made progress is the likelier to have a way on, so it comes first.
            view, seats = self.table.view, sorted(self.active, key=self._last_to_gain.__ne__)
            looking = self._looking or look_for_dead(self.rules, [*map(view.layout, seats)])
            verdict = next(looking)
            self._dead = bool(verdict)
            self._looking = looking if verdict is None else None
            self.look_at = now + LOOK_AGAIN if self._looking else None
        return self._dead

    def cards_home(self, seat: int) -> Iterator[tuple[int, int, int]]:
        """The seat's cards home, at the deal and at each change: time, moves so far, and count."""
        home = sum(name in self.rules.foundations for name in self.table.deals[seat])
        yield 0, 0, home
        for count, (_, ms, now_home, _) in enumerate(self.made.rows_of(seat), 1):
            if now_home != home:
                home = now_home
                yield ms, count, home

    def _check_turn(self, seat: int) -> None:
        if self.turn is not None and self.turn != seat:
            raise OutOfTurnError("It is not your turn.")
        if self._retired and seat in self._retired:
            raise IllegalMoveError("You are out of this match.")

    def _sorted_more(self, seat: int) -> bool:
        layout, before = self.table.view.layout(seat), self._best_order[seat]
        self._best_order[seat] = max(before, cards_in_order(self.rules, layout) + layout.home)
        return self._best_order[seat] > before

    def _progressed(self, mover: int, move: Move, now: int) -> None:
        self.progress += 1
        self._last_to_gain = mover
        if move is ROTATE:
            self._rotations[mover] += 1
        elif self.rules.rotates:
            self._rotations = [0] * len(self.seats)
        if True in self.done:
            self.standing.discard(mover)
            for seat in self.active:
                self.done[seat] = seat in self.standing
        self._dead = False
        self._look_soon(now)
        if self.turn is None:
            self._waiting_since = now
        else:
            # The turn in which the progress came does not count as an idle one.
            self._idle_turns = [0] * len(self.seats)
            self._idle_turns[self.turn] = -1

    def _may_rotate(self) -> bool:
        return self.rules.rotates and max(self._rotations) < MOST_ROTATIONS

    def _pause_or_resume(self, now: int) -> None:
        """The waiting clocks stand still while too few are here to play."""
        too_few = len(self.active) - len(self._away_since) < min(2, len(self.seats))
        if too_few and self._paused_at is None:
            self._paused_at = now
        elif not too_few and self._paused_at is not None:
            self._waiting_since += now - max(self._paused_at, self._waiting_since)
            if self.terms.assisted:
                self.started += now - self._paused_at
            self._paused_at = None

    def _look_soon(self, now: int) -> None:
        self._looking = None
        # Drawing always reaches the stock's last card. While that is unseen, there is a way on.
        rules, layouts = self.rules, self.table.view.layouts
        for seat in self.active if rules.has_stock else ():
            cards = layouts[seat].piles[STOCK].cards
            if cards and cards[0] == UNSEEN and not rules.check_draw(layouts[seat]):
                self.look_at = None
                return
        self.look_at = now + LOOK_AFTER

    def _end_turn(self, seat: int, now: int) -> None:
        self._idle_turns[seat] += 1
        self.turn = self.active[(self.active.index(seat) + 1) % len(self.active)]
        self._waiting_since = now

    def _has_had_a_pass(self, seat: int) -> bool:
        stock, piles = self.rules.game.stock, self.table.view.layouts[seat].piles
        assert isinstance(stock, ToWaste)
        cards = len(piles[STOCK].cards) + len(piles[WASTE].cards)
        return self._idle_turns[seat] > -(-cards // stock.draw)


def earliest(*times: int | None) -> int | None:
    first = None
    for time in times:
        if time is not None and (first is None or time < first):
            first = time
    return first


def _reached(time: int | None, now: int) -> bool:
    return time is not None and now >= time


def _first_to_play(rules: Rules, view: View) -> int:
    def tops(layout: Layout) -> list[int]:
        return [RANK[layout.piles[name].cards[-1]] for name in rules.tableau]

    return min(range(len(view.layouts)), key=lambda seat: tops(view.layouts[seat]))
