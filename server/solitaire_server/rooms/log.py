"""The entries of a room's log.

They are facts, not requests: replaying one never asks a clock, a search or a bot again. They are
stored as arrays, so a field may only ever be added at the end, with a default.
"""

from typing import Final, TypeAlias

import msgspec
from msgspec import Struct

from solitaire_engine.bots import Level
from solitaire_server.ratings import Rating


class Occupant(Struct, frozen=True, array_like=True, gc=False):
    """A player as they were on sitting down. One of the server's bots has a `level` and no id."""

    player: str
    name: str
    bot: bool = False
    mu: float = 0
    sigma: float = 0
    matches: int = 0
    level: Level | None = None

    @property
    def rating(self) -> Rating:
        return Rating(self.mu, self.sigma, self.matches)


class LogEntry(Struct, frozen=True, array_like=True, gc=False):
    at: int
    """Milliseconds on the room's clock."""


class SeatEntry(LogEntry, frozen=True):
    """Something that a seat did: by the command `id`, or with 0, by the server's hand."""

    seat: int
    id: int


class Moved(SeatEntry, frozen=True, tag=1):
    """`by_ms` is the ruling on a contested claim."""

    move: str
    by_ms: int | None = None


class Readied(SeatEntry, frozen=True, tag=2):
    ready: bool
    deal: str | None = None


class Declared(SeatEntry, frozen=True, tag=3):
    done: bool
    stand: bool = False


class Passed(SeatEntry, frozen=True, tag=4):
    pass


class Undone(SeatEntry, frozen=True, tag=5):
    pass


class Redone(SeatEntry, frozen=True, tag=6):
    pass


class Resigned(SeatEntry, frozen=True, tag=7):
    """It ends the match, unless two or more are left to play on."""


class Removed(SeatEntry, frozen=True, tag=8):
    """The host sent a guest away."""

    guest: int = 1


class Seated(LogEntry, frozen=True, tag=9):
    seat: int
    occupant: Occupant


class Arrived(LogEntry, frozen=True, tag=10):
    seat: int


class Away(LogEntry, frozen=True, tag=11):
    seat: int


class Left(LogEntry, frozen=True, tag=12):
    seat: int


class Dealt(LogEntry, frozen=True, tag=13):
    """Seats that are empty or left are dropped, and the rest close up."""

    seed: bytes
    origin: str = ""
    decks: tuple[int, ...] = ()


class Stuck(LogEntry, frozen=True, tag=14):
    pass


class Ended(LogEntry, frozen=True, tag=15):
    cause: str
    winner: int | None


class Resumed(LogEntry, frozen=True, tag=16):
    """The room came back from its log, with no sockets. `lost` is time that it does not count."""

    lost: int


class ClockStepped(LogEntry, frozen=True, tag=17):
    """The time of day jumped by `ms`, and the room's clock did not."""

    ms: int


class Forfeited(LogEntry, frozen=True, tag=18):
    """The seat was away too long, and the others play on."""

    seat: int


class BotAdded(SeatEntry, frozen=True, tag=19):
    place: int
    occupant: Occupant


class Started(SeatEntry, frozen=True, tag=20):
    """The host will wait for nobody who is not here."""


class Helped(LogEntry, frozen=True, tag=30):
    """The solver said whether the game could be won."""


class Rewound(SeatEntry, frozen=True, tag=31):
    to: int


_Any: TypeAlias = (
    Moved
    | Readied
    | Declared
    | Passed
    | Undone
    | Redone
    | Resigned
    | Removed
    | Seated
    | Arrived
    | Away
    | Left
    | Dealt
    | Stuck
    | Ended
    | Resumed
    | ClockStepped
    | Forfeited
    | BotAdded
    | Started
    | Helped
    | Rewound
)

pack: Final = msgspec.msgpack.Encoder().encode
read_entry: Final = msgspec.msgpack.Decoder(_Any).decode
