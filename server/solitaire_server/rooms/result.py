"""A finished match. What players are sent and what is stored are both made from this."""

from hashlib import sha256

from msgspec import Struct

from solitaire_engine.play.match import Match
from solitaire_protocol.codes import spell
from solitaire_server.ratings import Rating, rate
from solitaire_server.rooms.header import Header
from solitaire_server.rooms.log import Occupant
from solitaire_server.rooms.room import Room
from solitaire_server.rooms.series import SeriesState


class Placing(Struct, frozen=True):
    """How one seat did. Seats that are level share a `place`.

    `chart` has the time, the moves made and the cards home, at the deal and at each change.
    `moved` says that it made a move of its own. `rating` is its rating after a rated match.
    """

    occupant: Occupant
    place: int
    home: int
    moves: int
    score: int
    chart: tuple[tuple[int, int, int], ...]
    moved: bool
    rating: Rating | None

    @property
    def rating_change(self) -> int | None:
        return self.rating.shown - self.occupant.rating.shown if self.rating else None


class Result(Struct, frozen=True):
    """`id` is its record's. `when` is in ms since 1970, and `ms` is the time played.

    `series` is how the series that it is part of now stands.
    """

    id: str
    header: Header
    match: Match
    seed: bytes
    cause: str
    winner: int | None
    when: int
    ms: int
    placings: tuple[Placing, ...]
    decks: tuple[int, ...]
    series: SeriesState
    helped: bool = False


def result_of(room: Room) -> Result:
    header, match, ending = room.header, room.match, room.ending
    assert match
    assert ending
    occupants = [room.seat(seat).occupant for seat in match.seats]
    moved = [
        bool(match.undone) or not all(auto for *_, auto in match.made.rows_of(seat))
        for seat in match.seats
    ]
    ratings = (
        rate([each.rating for each in occupants], ending.placings, moved) if room.rated else ()
    )
    placings = (
        Placing(
            occupant=occupants[seat],
            place=ending.placings[seat],
            home=layout.home,
            moves=layout.moves,
            score=layout.score,
            chart=tuple(match.cards_home(seat)),
            moved=moved[seat],
            rating=ratings[seat] if ratings else None,
        )
        for seat, layout in enumerate(match.table.view.layouts)
    )
    named = f"record {header.code} {header.created} {room.matches}".encode()
    return Result(
        id=spell(sha256(named + room.seed).digest(), 16),
        header=header,
        match=match,
        seed=room.seed,
        cause=ending.cause,
        winner=ending.winner,
        when=room.ended_at,
        ms=room.played_for,
        placings=tuple(placings),
        decks=room.decks,
        series=room.series,
        helped=room.helped,
    )
