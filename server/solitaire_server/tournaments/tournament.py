"""A tournament as it is stored. It names players by id, so a rename needs nothing."""

from typing import Final

import msgspec
from msgspec import Struct, field

from solitaire_engine.play.table import Mode
from solitaire_engine.rules.parts import Options

KNOCKOUT: Final = "knockout"


class Entrant(Struct, array_like=True):
    """`rating` is as it was on entering. `missed` counts no-shows in a row."""

    player: str
    rating: int
    withdrawn: bool = False
    missed: int = 0


class DealResult(Struct, frozen=True, array_like=True):
    winner: int | None
    home: tuple[int, int]
    record: str


class DealRoom(Struct, frozen=True, array_like=True):
    """The room in which a pairing's next deal is played."""

    code: str
    watch_code: str
    deadline: int


class Pairing(Struct, array_like=True):
    """`sides` are positions among the entrants, and a `winner` is a side, 0 or 1. It is decided
    once it has an `outcome`: played, bye, no_show, withdrawn or seeding."""

    sides: tuple[int | None, int | None]
    outcome: str | None = None
    winner: int | None = None
    deals: list[DealResult] = field(default_factory=list)
    table: DealRoom | None = None

    @property
    def goes_through(self) -> int | None:
        return None if self.winner is None else self.sides[self.winner]


class Tournament(Struct, kw_only=True):
    """`phase` is waiting, playing, over or cancelled, and `note` says why it was cancelled.

    Once it has begun, `entrants` are in order of seed. `rounds` are those paired so far.
    """

    code: str
    name: str
    organiser: str
    club: str | None
    format: str
    game: str
    options: Options
    mode: Mode
    best_of: int
    wait_minutes: int
    created: int
    starts_at: int | None
    phase: str = "waiting"
    note: str = ""
    ended: int | None = None
    entrants: list[Entrant] = field(default_factory=list)
    rounds: list[list[Pairing]] = field(default_factory=list)
    barred: list[str] = field(default_factory=list)

    @property
    def undecided(self) -> list[Pairing]:
        current = self.rounds[-1] if self.phase == "playing" else []
        return [pairing for pairing in current if not pairing.outcome]

    @property
    def tables(self) -> list[tuple[DealRoom, Pairing]]:
        return [(pairing.table, pairing) for pairing in self.undecided if pairing.table]

    def position(self, player: str | None) -> int | None:
        return next((n for n, each in enumerate(self.entrants) if each.player == player), None)

    def players(self, pairing: Pairing) -> tuple[str, ...]:
        return tuple(self.entrants[side].player for side in pairing.sides if side is not None)


read_tournament: Final = msgspec.msgpack.Decoder(Tournament).decode
