"""What decides a match: cards left waiting, contested spots, time, and the decks."""

from dataclasses import dataclass, field
from typing import Final

from msgspec.structs import replace

from solitaire_engine.bots import choose
from solitaire_engine.cards import Card, label
from solitaire_engine.game_state import GameState
from solitaire_engine.moves import DRAW, Move
from solitaire_engine.play.table import Table
from solitaire_engine.records.record import Record, mode_of, moves_of, set_table
from solitaire_engine.review.budget import Budget
from solitaire_engine.review.report import Mark, Missed, SeatReview
from solitaire_engine.review.words import counted, time_words

LONG_WAIT_MS: Final = 5000
LONG_WAIT_MOVES: Final = 3
LONG_PAUSE_MS: Final = 10_000
MOST_MARKED: Final = 5
"""Of one seat's missed cards, the longest waits."""

_FATES: Final = {
    "home": "before it went",
    "taken": "until another player took the spot",
    "lost": "and then the chance was gone",
    "left": "and was still there at the end",
}


@dataclass
class _WaitingCard:
    at: int
    ms: int | None
    moves: int = 0
    """The owner's moves meanwhile that sent nothing home."""


@dataclass
class _SeatCounts:
    waits: dict[Card, _WaitingCard] = field(default_factory=dict)
    missed: list[Missed] = field(default_factory=list)
    spots_won: int = 0
    spots_lost: int = 0
    last_ms: int = 0
    pauses: list[tuple[int, int]] = field(default_factory=list)
    """The time before each move, and its number."""


class _MatchWalk:
    def __init__(self, record: Record) -> None:
        self.table, self._by_turns = set_table(record), mode_of(record) == "turns"
        self.seats, self.marks = [_SeatCounts() for _ in record.deals], list[Mark]()
        made = list(moves_of(record))
        self.timed = any(ms for _, _, ms in made)
        number, now = 0, 0 if self.timed else None
        for seat, own in enumerate(self.seats):
            own.waits = {card: _WaitingCard(0, now) for card in _ready(self.table, seat)}
        for number, (seat, move, ms) in enumerate(made, 1):
            now = None if now is None else max(now, ms or 0)
            self._play(number, seat, move, now)
        # A match can stall for long after its last move. A racer may have stopped before then.
        if now is not None and record.result and self.table.rules.shared:
            now = max(now, record.result.ms)
        for own in self.seats:
            for card in list(own.waits):
                self._end_wait(own, card, number, now, "left")

    def _play(self, number: int, mover: int, move: Move, now: int | None) -> None:
        table, own = self.table, self.seats[mover]
        move = table.play(mover, move)[0]
        home = move.target in table.rules.foundations
        if now is not None:
            own.pauses.append((now - own.last_ms, number))
            for each in self.seats if self._by_turns else [own]:
                each.last_ms = now
        for wait in own.waits.values():
            wait.moves += not home
        if home and move.card in own.waits:
            self._end_wait(own, move.card, number, now, "home")
        for seat in range(len(self.seats)) if home and table.rules.shared else [mover]:
            other, ready = self.seats[seat], _ready(table, seat)
            for card in sorted(other.waits.keys() - ready):
                self._end_wait(other, card, number, now, "lost" if seat == mover else "taken")
                if seat != mover and card == move.card:
                    self._contest(number, mover, seat, card)
            other.waits = {card: _WaitingCard(number, now) for card in sorted(ready)} | other.waits

    def _contest(self, number: int, winner: int, loser: int, card: Card) -> None:
        if not self.marks or self.marks[-1].move != number:
            self.seats[winner].spots_won += 1
            words = f"{label(card)} took a spot that another player was ready for."
            self.marks.append(Mark(number, number - 1, winner, "spot_won", words))
        self.seats[loser].spots_lost += 1
        words = f"{label(card)} was ready, but another player's got there first."
        self.marks.append(Mark(number, number - 1, loser, "spot_lost", words))

    def _end_wait(
        self, own: _SeatCounts, card: Card, number: int, now: int | None, fate: str
    ) -> None:
        wait = own.waits.pop(card)
        ms = None if now is None or wait.ms is None else now - wait.ms
        # By turns, the time may have been another player's.
        slow = not self._by_turns and (ms or 0) >= LONG_WAIT_MS
        if slow or wait.moves >= (LONG_WAIT_MOVES if fate == "home" else 1):
            own.missed.append(Missed(card, wait.at, number, wait.moves, ms, fate))


def _ready(table: Table, seat: int) -> set[Card]:
    """The cards that the seat could send home now, in a game where that is the aim."""
    rules = table.rules
    if not rules.in_order:
        return set()
    return {
        move.card
        for move in rules.legal(table.view.layout(seat))
        if move != DRAW and move.target in rules.foundations and move.source in rules.sources
    }


def review_seats(record: Record, budget: Budget) -> tuple[tuple[SeatReview, ...], list[Mark]]:
    replay, bots = _MatchWalk(record), _with_bots(record, budget)
    reviews, marks = [], replay.marks
    for seat, own in enumerate(replay.seats):
        layout, (pause, number) = replay.table.view.layouts[seat], max(own.pauses, default=(0, 0))
        missed = sorted(own.missed, key=lambda each: (-(each.ms or 0), -each.moves))
        for each in missed[:MOST_MARKED]:
            marks.append(Mark(each.at + 1, each.at, seat, "missed", _missed_words(each)))
        if pause >= LONG_PAUSE_MS:
            words = f"This move took {time_words(pause)}."
            marks.append(Mark(number, number - 1, seat, "pause", words))
        review = SeatReview(
            home=layout.home,
            moves=layout.moves,
            missed=tuple(missed),
            spots_won=own.spots_won,
            spots_lost=own.spots_lost,
            ms=sum(ms for ms, _ in own.pauses) if replay.timed else None,
            longest_pause_ms=pause if replay.timed else None,
            bot_home=bots[seat] if bots else None,
            words=(),
        )
        reviews.append(replace(review, words=_seat_words(review, replay.table)))
    return tuple(reviews), marks


def _with_bots(record: Record, budget: Budget) -> tuple[int, ...] | None:
    """Each deck's cards home when medium bots play them all at one pace."""
    rules = set_table(record).rules
    copies = 1 if rules.shared else len(record.deals)
    deals = record.deals if rules.shared else record.deals[:1]
    state = GameState.from_record(replace(record, deals=deals, moves=[], seed=None))
    while not state.outcome:
        if not budget.left:
            return None
        seat = state.turn
        state = state.after(choose(rules, state.position(seat).view, seat))
    return state.home * copies


def _missed_words(missed: Missed) -> str:
    lengths = [time_words(missed.ms)] if missed.ms else []
    lengths += [counted(missed.moves, "move")] * (missed.moves > 0)
    return (
        f"{label(missed.card)} could have gone home for {' and '.join(lengths)}, "
        f"{_FATES[missed.fate]}."
    )


def _seat_words(seat: SeatReview, table: Table) -> tuple[str, ...]:
    words = [f"{counted(seat.home, 'card')} home in {counted(seat.moves, 'move')}."]
    if seat.missed:
        waited = f"{counted(len({each.card for each in seat.missed}), 'card')} waited to go home."
        words.append(f"{waited} {_missed_words(seat.missed[0])}")
    elif table.rules.in_order:
        words.append("No card waited long to go home.")
    if table.rules.shared:
        words.append(f"Contested spots: {seat.spots_won} won and {seat.spots_lost} lost.")
    if seat.ms and seat.longest_pause_ms:
        words.append(
            f"A move took {time_words(seat.ms // seat.moves)} on average, "
            f"and the slowest {time_words(seat.longest_pause_ms)}."
        )
    if seat.bot_home is not None:
        who = "With a medium bot in every seat, this deck" if table.rules.shared else "A medium bot"
        words.append(f"{who} gets {counted(seat.bot_home, 'card')} home.")
    return tuple(words)
