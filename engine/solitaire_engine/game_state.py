"""A whole game with no server and no clock. Public: docs/engine.md describes it."""

from collections.abc import Mapping
from copy import copy
from typing import Final, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from solitaire_engine.errors import IllegalMoveError, OutOfTurnError, SetupError, unknown
from solitaire_engine.moves import DRAW, ROTATE, Move, parse_move
from solitaire_engine.play.history import History
from solitaire_engine.play.match import Match, Terms
from solitaire_engine.play.table import MODES, Mode, Table, check_seats, deals_for, is_shared
from solitaire_engine.position import Position
from solitaire_engine.records.record import (
    Record,
    RecordedMove,
    RecordedResult,
    mode_of,
    moves_of,
    record_of_deal,
    set_table,
)
from solitaire_engine.records.verify import Invalid, verify
from solitaire_engine.rules.games import find_game
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_code, deal_seed, seed_hash
from solitaire_engine.solver import Solution
from solitaire_engine.solver.search import search
from solitaire_engine.solver.solving import mazes
from solitaire_engine.view import Layout, View

T = TypeVar("T")

STALLED_AFTER: Final = 500
"""Moves in a row with no progress. It stands in for a server's clock, so that every game ends."""


class Outcome(Struct, frozen=True):
    """`cause` is out, done or stalled. `placings` has each seat's place, from 1."""

    cause: str
    winner: int | None
    placings: tuple[int, ...]


class GameState:
    """Comes from `deal` or `from_record`. It never changes: `after` gives a new one."""

    def __init__(self, match: Match, start: Record) -> None:
        self._match, self._start = match, start
        self._last = len(match.seats) - 1
        self._idle = 0

    @classmethod
    def deal(
        cls,
        game: str,
        deal: str | int,
        *,
        options: Mapping[str, object] | None = None,
        mode: Mode = "solo",
        seats: int | None = None,
    ) -> Self:
        """`deal` is a code, a number or any text, as `dsol play --deal` takes it."""
        if mode not in MODES:
            raise unknown("mode", str(mode), MODES)
        seats = 2 - (mode == "solo") if seats is None else seats
        check_seats(find_game(game), mode, seats)
        rules = rules_for(game, options, shared=is_shared(mode), seats=seats)
        code = deal_code(str(deal), numbered=rules.game.numbered)
        seed = deal_seed(code, numbered=rules.game.numbered)
        deals = deals_for(rules, mode, seed, seats)
        start = replace(
            record_of_deal(rules, *deals),
            mode=None if mode == "solo" else mode,
            seed=seed.hex(),
            seed_hash=seed_hash(seed),
            deal_code=code,
        )
        return cls(Match(rules, mode, deals, Terms(), 0), start)

    @classmethod
    def from_record(cls, record: Record, *, moves: int | None = None) -> Self:
        """The game after the record's moves, or after only the first `moves` of them."""
        record = replace(record, moves=record.moves[:moves])
        if isinstance(verdict := verify(record), Invalid):
            if verdict.move:
                raise IllegalMoveError(f"Move {verdict.move}: {verdict.reason}")
            raise SetupError(verdict.reason)
        table = set_table(record)
        match = Match(table.rules, mode_of(record), table.deals, Terms(), 0)
        state = cls(match, replace(record, id=None, finished=None))
        for seat, move, _ in moves_of(record):
            if match.turn is not None:
                match.turn = seat  # A record leaves out passes, and turns that ran out of time.
            state._play(seat, move)
        return state

    def __repr__(self) -> str:
        match = self._match
        return f"<GameState {match.rules.game.id} {match.mode}: home {self.home}>"

    @property
    def home(self) -> tuple[int, ...]:
        """Each seat's cards home."""
        return tuple(layout.home for layout in self._match.table.view.layouts)

    @property
    def moves(self) -> tuple[tuple[int, Move], ...]:
        """Each move so far, after its seat."""
        return tuple((made.seat, made.move) for made in self._match.made)

    @property
    def turn(self) -> int:
        """The seat to move. In `live` and `race` any may, and this goes round those not done."""
        match = self._match
        if match.turn is not None:
            return match.turn
        order: list[int] = [*match.seats[self._last + 1 :], *match.seats[: self._last + 1]]
        return next((seat for seat in order if not match.done[seat]), order[0])

    @property
    def outcome(self) -> Outcome | None:
        """How the game has ended, if it has. Only a win forbids further moves."""
        ending = self._match.decided()
        if not ending and self._idle >= STALLED_AFTER:
            ending = self._match.on_count("stalled")
        return Outcome(ending.cause, ending.winner, ending.placings) if ending else None

    def position(self, seat: int | None = None) -> Position:
        """What the seat sees, as a server would show it."""
        seat, view = self._seat(seat), self._match.table.view
        if self._match.mode == "race":
            own = view.layouts[seat]
            others = [Layout({}, each.home, each.moves) for each in view.layouts]
            view = View((*others[:seat], own, *others[seat + 1 :]))
        return Position(self._match.rules, view, seat)

    def legal_moves(self, seat: int | None = None) -> list[Move]:
        seat = self._seat(seat)
        return self._match.table.legal(seat) if self._match.turn in (None, seat) else []

    def after(self, move: Move | str | None, seat: int | None = None) -> Self:
        """The game after the move. None says that the seat has nothing useful to do."""
        seat, state = self._seat(seat), copy(self)
        match = state._match = _copied(self._match)
        table = match.table = _copied(match.table)
        if move is not None:
            state._play(seat, parse_move(str(move)))
        elif match.turn is None:
            match.done[seat], state._last = True, seat
            for each in match.seats if match.must_rotate(0) else ():
                state._play(each, ROTATE)
        elif match.turn != seat:
            raise OutOfTurnError("It is not your turn.")
        elif match.rules.can_draw(table.view.layout(seat)):
            state._play(seat, DRAW)
        else:
            match.pass_turn(seat, 0)
        return state

    def solve(self, seat: int | None = None, *, positions: int = 200_000) -> Solution:
        """Searches on from here for a win, seeing every card, through at most `positions`."""
        seat, match = self._seat(seat), self._match
        if match.rules.shared:
            raise SetupError("A game on shared foundations cannot be solved. Deal it as solo.")
        table = Table(match.rules, match.table.deals, reveal=True)
        for made in match.made:
            if made.seat == seat:
                table.play(seat, made.move)
        if table.winner is not None:
            return Solution("won")
        return search(mazes(match.rules, table.view.layout(seat)), positions, None)

    def record(self) -> Record:
        ended, alone = self.outcome, self._match.mode == "solo"
        return replace(
            self._start,
            moves=[str(m) if alone else RecordedMove(str(m), seat) for seat, m in self.moves],
            result=RecordedResult(ended.cause, ended.winner, self.home, 0, ended.placings)
            if ended
            else None,
        )

    def _seat(self, seat: int | None) -> int:
        if seat is not None and seat not in self._match.seats:
            raise SetupError(f"This game has no seat {seat!r}. Seats count from 0.")
        return self.turn if seat is None else seat

    def _play(self, seat: int, move: Move) -> None:
        progress = self._match.progress
        self._match.play(seat, move, 0)
        self._last = seat
        self._idle = 0 if self._match.progress > progress else self._idle + 1


def _copied(thing: T) -> T:
    """A copy with collections of its own. What they hold never changes."""
    twin = copy(thing)
    for name, value in vars(thing).items():
        if isinstance(value, list | dict | set | History):
            setattr(twin, name, value.copy())
    return twin
