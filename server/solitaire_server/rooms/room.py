"""A room is its header and its log: nothing but an entry ever changes one."""

from dataclasses import dataclass, field
from typing import Final

from solitaire_engine.moves import Move, parse_move
from solitaire_engine.play.match import SECOND, Ending, Match, Terms
from solitaire_engine.play.table import deals_for
from solitaire_engine.rules.judge import Rules
from solitaire_engine.view import Played
from solitaire_protocol.room import WINDOW, Phase, Result
from solitaire_server.rooms import log, series
from solitaire_server.rooms.header import Header

GRACE: Final = 10 * SECOND
"""Time to find a room again after we lost it, before being away starts to count."""


@dataclass(slots=True)
class Seat:
    occupant: log.Occupant
    present: bool = True
    ready: bool = False
    left: bool = False
    away_since: int = 0
    wins: int = 0
    points: int = 0
    commands: int = 0
    """Accepted since the last deal."""
    _recent: list[int | str] = field(default_factory=list)
    """Ids and moves by turns, as a tuple for each would take four times the memory."""

    @property
    def last_id(self) -> int:
        return self.recent[-1][0] if self._recent else 0

    @property
    def recent(self) -> tuple[tuple[int, str], ...]:
        """The latest commands' ids, each with its move as it was played, if it was one."""
        recent = self._recent[-2 * WINDOW :]
        return tuple(zip(map(int, recent[::2]), map(str, recent[1::2]), strict=True))

    def accept(self, id: int, move: str) -> None:
        self.commands += 1
        self._recent += id, move
        # Trimming many at once costs no more than trimming one.
        if len(self._recent) > 3 * WINDOW:
            del self._recent[: -2 * WINDOW]


class Room:
    """Get one from its kind. With `auto_ready`, sitting down counts as being ready."""

    def __init__(self, header: Header, terms: Terms, countdown: int, *, auto_ready: bool) -> None:
        self.header, self.rules, self.terms = header, header.rules, terms
        self.seats: list[Seat | None] = [None] * header.seats
        self.barred: tuple[str, ...] = ()
        self.seq = 0
        self.at = 0
        self.epoch = header.created
        """When the room's clock read 0, in ms since 1970. Time that does not count moves it on."""
        self.active_at = 0
        """When someone last came, went or finished."""
        self.starts_at: int | None = None
        self.matches = 0
        self.match: Match | None = None
        self.playing: Match | None = None
        """The match, until it ends."""
        self.seed, self.origin = b"", ""
        self.decks: tuple[int, ...] = ()
        self.next_deal = "new"
        self.series = series.SeriesState()
        self.dealt_seq = 0
        self.progress_seq = 0
        self.stuck = self.helped = False
        self.ending: Ending | None = None
        self.ended_at = 0
        self.played_for = 0
        self.shown_result: Result | None = None
        """Kept by `messages`, since it takes a search to make."""
        self._starts_short = False
        self._countdown = countdown if header.seats > 1 else 0
        self._auto_ready = auto_ready

    @property
    def phase(self) -> Phase:
        if self.starts_at is not None:
            return "countdown"
        return "waiting" if self.match is None else "over" if self.ending else "playing"

    @property
    def host(self) -> int:
        """After the first deal, the next player stands in for a host who is not here."""
        here = (number for number, seat in self.people().items() if seat.present)
        return next(here, 0) if self.match else 0

    @property
    def staying(self) -> list[int]:
        """The seats that would play the next match."""
        return [number for number, seat in enumerate(self.seats) if seat and not seat.left]

    @property
    def next_rules(self) -> Rules:
        closes_up = (self.match or self._starts_short) and len(self.staying) > 1
        return self.header.rules_for(len(self.staying)) if closes_up else self.rules

    @property
    def offers(self) -> tuple[str, ...]:
        """The deals that the next match may have."""
        header = self.header
        if not self.ending:
            return ()
        if not self.series.over:
            return (self.next_deal,)
        plain = header.best_of == 1 and not (header.swap or header.play_to)
        swaps = plain and self.rules.sharers == 2 and self.origin != "swapped"
        return ("new", *("swap",) * swaps, "same")

    @property
    def counts_points(self) -> bool:
        """Whether the latest match was played for points."""
        return self.header.swap or self.origin == "swapped" or bool(self.header.play_to)

    @property
    def rated(self) -> bool:
        """A rematch was not made by the queue, so it is friendly."""
        return self.header.rated and self.matches <= 1

    def seat(self, number: int) -> Seat:
        seat = self.seats[number]
        assert seat is not None
        return seat

    def people(self) -> dict[int, Seat]:
        """The seats that the server does not play itself."""
        return {n: seat for n, seat in enumerate(self.seats) if seat and not seat.occupant.level}

    def seat_of(self, player: str) -> int | None:
        people = self.people().items()
        return next((number for number, seat in people if seat.occupant.player == player), None)

    def time(self, wall: int) -> int:
        """The room's clock, which never goes back, at a time in ms since 1970."""
        now = wall - self.epoch
        return now if now > self.at else self.at

    def apply(self, entry: log.LogEntry) -> None:
        """Raises, and changes nothing, if the rules do not allow the entry."""
        if type(entry) is log.Moved:
            self.play(entry, parse_move(entry.move))
            return
        self._apply_other(entry)
        self._count_down(entry.at)
        if isinstance(entry, log.SeatEntry) and entry.id and (seat := self.seats[entry.seat]):
            seat.accept(entry.id, "")
        self.seq, self.at = self.seq + 1, entry.at

    def play(self, entry: log.Moved, move: Move) -> Played:
        """Applies a move's entry. `move` is its text, parsed."""
        match, seat = self.match, self.seats[entry.seat]
        assert match
        progress = match.progress
        played = match.play(entry.seat, move, entry.at, not entry.id)
        self.seq, self.at = self.seq + 1, entry.at
        if match.progress != progress:
            self.progress_seq, self.stuck = self.seq, False
        if entry.id and seat:
            seat.accept(entry.id, played.move)
        return played

    def _apply_other(self, entry: log.LogEntry) -> None:
        at = entry.at
        match entry:
            case (
                log.Seated(seat=number, occupant=occupant)
                | log.BotAdded(place=number, occupant=occupant)
            ):
                self.seats[number] = Seat(occupant, ready=self._auto_ready or bool(occupant.level))
                self.active_at = at
            case log.Arrived(seat=number):
                self.seat(number).present, self.seat(number).left = True, False
                if self.playing:
                    self.playing.come_back(number, at)
            case log.Away(seat=number):
                self._go(number, at)
            case log.Left(seat=number):
                self._give_up(number, at)
            case log.Removed(guest=number):
                self.barred += (self.seat(number).occupant.player,)
                self._give_up(number, at)
            case log.Started():
                self._start(at)
            case log.Resumed(lost=lost):
                self.epoch += lost
                for number, seat in self.people().items():
                    if seat.present:
                        self._go(number, at, GRACE)
            case log.ClockStepped(ms=ms):
                self.epoch += ms
            case log.Readied():
                self._get_ready(entry)
            case log.Dealt():
                self._deal(entry)
            case log.Declared(seat=number, done=done, stand=stand):
                self._match().declare(number, done, stand=stand)
            case log.Passed(seat=number):
                self._match().pass_turn(number, at)
            case log.Undone():
                self._match().undo(at)
                self.stuck = False
            case log.Rewound(to=to):
                self._match().rewind(to, at)
                self.stuck = False
            case log.Helped():
                self.helped = True
            case log.Redone():
                self._match().redo(at)
            case log.Stuck():
                self.stuck = True
            case log.Resigned(seat=number) if ending := self._match().resignation(number):
                self._end(ending, at)
            case log.Resigned(seat=number) | log.Forfeited(seat=number):
                self._match().retire(number, at)
            case log.Ended(cause=cause, winner=winner):
                self._end(self._match().placed(cause, winner), at)

    def _match(self) -> Match:
        assert self.match is not None
        return self.match

    def _go(self, number: int, at: int, grace: int = 0) -> None:
        self.seat(number).present, self.seat(number).away_since = False, at
        self.active_at = at
        if self.playing:
            self.playing.leave(number, at, grace)

    def _give_up(self, number: int, at: int) -> None:
        self._go(number, at)
        self.seat(number).left, self.seat(number).ready = True, False
        if self.match is None:
            self.seats[number] = None

    def _get_ready(self, entry: log.Readied) -> None:
        if entry.ready and entry.deal not in (None, self.next_deal):
            self.next_deal = entry.deal or self.next_deal
            for seat in self.people().values():
                seat.ready = False
        self.seat(entry.seat).ready = entry.ready
        if entry.seat == self.host and not entry.ready:
            self._starts_short = False

    def _start(self, at: int) -> None:
        self._starts_short = True
        for number, seat in self.people().items():
            if seat.present:
                seat.ready = True
            else:
                self._give_up(number, at)

    def _count_down(self, at: int) -> None:
        seats = [self.seat(number) for number in self.staying]
        enough = len(seats) == len(self.seats) or (
            len(seats) > 1 and (self.match or self._starts_short)
        )
        ready = all(seat.ready and seat.present for seat in seats)
        # The server's bots are always ready, and by themselves would play for ever.
        only_bots = all(seat.occupant.level for seat in seats)
        if self.playing or only_bots or not (enough and ready):
            self.starts_at = None
        elif self.starts_at is None:
            self.starts_at = at + self._countdown

    def _deal(self, entry: log.Dealt) -> None:
        new_series = self.series.over and entry.origin != "swapped"
        self.rules = self.next_rules
        self.seats = [self.seats[number] for number in self.staying]
        for seat in filter(None, self.seats):
            seat.ready, seat.commands = bool(seat.occupant.level), 0
            if new_series:
                seat.wins = seat.points = 0
        mode, cards, seats = self.header.mode, self.header.cards, len(self.seats)
        self.seed, self.origin, self.decks = entry.seed, entry.origin, entry.decks
        deals = [cards] if cards else deals_for(self.rules, mode, self.seed, seats, self.decks)
        self.playing = self.match = Match(self.rules, mode, deals, self.terms, entry.at)
        if self.header.opening and not self.matches:
            self.match.open_with(self.header.opening, entry.at)
        self.matches += 1
        self.ending = self.shown_result = None
        self.series, self.next_deal, self._starts_short = series.SeriesState(), "new", False
        self.progress_seq = self.dealt_seq = self.seq + 1

    def _end(self, ending: Ending, at: int) -> None:
        match, seats = self._match(), list(filter(None, self.seats))
        self.playing = None
        self.ending, self.ended_at, self.active_at = ending, self.epoch + at, at
        self.played_for, self.stuck = match.elapsed(at), False
        for number, points in enumerate(series.points_for(match, ending)):
            seats[number].wins += number == ending.winner
            seats[number].points += points
        wins, totals = [seat.wins for seat in seats], [seat.points for seat in seats]
        self.series = series.standing(self.header, wins, totals, swapped=self.origin == "swapped")
        if self.header.swap and not self.series.over:
            self.next_deal = "swap"
