"""Moves that the server makes for a seat: its bots, auto-play, auto-finish, and the turn clock."""

from typing import Final

from solitaire_engine.bots import Level, choose, pause
from solitaire_engine.cards import UNSEEN
from solitaire_engine.moves import DRAW, STOCK, Move
from solitaire_engine.play.assist import (
    auto_move,
    finish,
    forced_move,
    has_forced_moves,
    taken_back,
)
from solitaire_engine.play.match import Match
from solitaire_engine.rules.parts import ToWaste
from solitaire_protocol.common import Code, RefusedError
from solitaire_server.rooms import log
from solitaire_server.rooms.journal import Journal

AUTO_PACE: Final = 200
"""Milliseconds between automatic moves in a match: the same for both, whatever the ping."""
TURN_PACE: Final = 450
"""A bot's pace in its turn, when speed wins nothing and a person is waiting."""


class AutoPlayer:
    """Acts for one seat."""

    __slots__ = ("_bot_pace", "_finishing", "_journal", "acts_at", "auto_play", "seat")

    def __init__(self, journal: Journal, seat: int, bot_pace: float) -> None:
        self._journal, self.seat, self._bot_pace = journal, seat, bot_pace
        self._finishing = False
        self.auto_play = False
        self.acts_at: int | None = None

    @property
    def is_active(self) -> bool:
        room = self._journal.room
        seat, forced = room.seats[self.seat], has_forced_moves(room.rules)
        if room.playing and self._sits_out(room.playing):
            return True
        return forced or self.auto_play or self._finishing or bool(seat and seat.occupant.level)

    def new_deal(self, seat: int) -> None:
        self.seat, self._finishing, self.acts_at = seat, False, None

    def finish(self, match: Match) -> None:
        if not finish(match.rules, match.table.view.layout(self.seat)):
            raise RefusedError(Code.NOT_NOW, "The cards cannot go home by themselves yet.")
        self._finishing = True

    def schedule(self, match: Match, now: int) -> None:
        """The table has changed, so there may be something to do."""
        room = self._journal.room
        if not self.is_active or self.acts_at is not None or self.seat not in match.active:
            return
        if level := room.seat(self.seat).occupant.level:
            self.acts_at = now + self._pause(match, level, DRAW)
        elif match.mode == "solo":
            self._play_out(match, now)
        else:
            self.acts_at = now + AUTO_PACE

    def next_move(self, match: Match, now: int) -> Move | None:
        """Called at `acts_at`: the move to make now, if there is one."""
        self.acts_at = None
        if match.turn not in (None, self.seat) or self.seat not in match.active:
            return None
        if level := self._journal.room.seat(self.seat).occupant.level:
            move = self._think(match, level, now)
            if move:
                self.acts_at = now + self._pause(match, level, move)
            return move
        if moves := self._automatic(match):
            return moves[0]
        return self._draw_or_pass(match, now) if self._sits_out(match) else None

    def end_turn(self, match: Match, now: int) -> None:
        """The turn's clock has run out. A bot plays on, so that its replies never hang on time."""
        room, level = self._journal.room, self._journal.room.seat(self.seat).occupant.level
        while room.playing and match.turn == self.seat:
            move = self._think(match, level, now) if level else self._draw_or_pass(match, now)
            if move:
                self._make(move, now)

    def _think(self, match: Match, level: Level, now: int) -> Move | None:
        if move := choose(match.rules, match.table.view, self.seat, level):
            return move
        if not match.done[self.seat]:
            self._journal.write(log.Declared(now, self.seat, 0, True, stand=True))
        in_turn = self._journal.room.playing and match.turn is not None
        return self._draw_or_pass(match, now) if in_turn else None

    def _sits_out(self, match: Match) -> bool:
        """A seat that stands Done has its turns drawn for it, if that can cost it nothing."""
        if match.turn is None or self.seat not in match.standing:
            return False
        stock, cards = (
            match.rules.game.stock,
            match.table.view.layouts[self.seat].piles[STOCK].cards,
        )
        return (
            isinstance(stock, ToWaste) and (not cards or not stock.passes) and UNSEEN not in cards
        )

    def _draw_or_pass(self, match: Match, now: int) -> Move | None:
        if match.rules.can_draw(match.table.view.layout(self.seat)):
            return DRAW
        self._journal.write(log.Passed(now, self.seat, 0))
        return None

    def _pause(self, match: Match, level: Level, move: Move) -> int:
        count = match.table.view.layouts[self.seat].moves
        ms = TURN_PACE if match.turn is not None else pause(level, move, count)
        return round(ms * self._bot_pace)

    def _play_out(self, match: Match, now: int) -> None:
        while self._journal.room.playing and (moves := self._automatic(match)):
            for move in moves:
                self._make(move, now)

    def _automatic(self, match: Match) -> list[Move]:
        layout = match.table.view.layout(self.seat)
        kept_back = taken_back(match.made.moves_of(self.seat)) if match.rules.game.back else set()
        wanted = self._finishing or (self.auto_play and not kept_back)
        if wanted and (moves := finish(match.rules, layout)):
            return moves
        move = (
            auto_move(match.rules, layout, kept_back)
            if self.auto_play
            else forced_move(match.rules, layout)
        )
        return [move] if move else []

    def _make(self, move: Move, now: int) -> None:
        self._journal.play(log.Moved(now, self.seat, 0, str(move)), move)
