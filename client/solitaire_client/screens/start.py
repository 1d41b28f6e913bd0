"""Where the screens begin. Light to import, so that a command can name one before loading them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from solitaire_engine.play.table import Mode
    from solitaire_engine.records.record import Record


@dataclass(frozen=True)
class Menu:
    pass


PageName: TypeAlias = Literal[
    "host", "tables", "games", "groups", "leaderboard", "ladder", "profile", "settings"
]


@dataclass(frozen=True)
class OpenPage:
    """One of the pages that only the menu leads to."""

    name: PageName


@dataclass(frozen=True)
class ChooseDaily:
    pass


@dataclass(frozen=True)
class HostTable:
    """`again` is the id or the link of a finished game, whose deal is played in place of `game`'s.
    With no `mode` or `seats`, the table has that game's, or the usual ones."""

    game: str = "klondike"
    options: Mapping[str, object] = field(default_factory=dict)
    mode: Mode | None = None
    best_of: Literal[1, 3, 5] = 1
    public: bool = False
    bot: Literal["easy", "medium", "hard"] | None = None
    lan: bool = False
    internet: bool = False
    seats: int | None = None
    deals: Literal["chosen", "any"] = "chosen"
    swap: bool = False
    play_to: int | None = None
    again: str | None = None


@dataclass(frozen=True)
class JoinTable:
    """`code` is a room's code, a watch code or an invitation link."""

    code: str


@dataclass(frozen=True)
class FindMatch:
    pass


@dataclass(frozen=True)
class PlayAlone:
    """`cards` is a deal from a file, and `note` is something to tell the player about the deal."""

    game: str = "klondike"
    options: Mapping[str, object] = field(default_factory=dict)
    deal: str | None = None
    cards: Mapping[str, Sequence[str]] | None = None
    note: str = ""
    winnable: Literal["easy", "medium", "hard"] | None = None


@dataclass(frozen=True)
class Resume:
    """The one game in progress, or the list of them."""


@dataclass(frozen=True)
class OpenDaily:
    game: str = "klondike"
    day: str = "today"


@dataclass(frozen=True)
class OpenReplay:
    """`record` is a record, or the id of one on the server."""

    record: Record | str


@dataclass(frozen=True)
class OpenReview:
    """With no `seat`, it is of the player's own."""

    record: Record | str
    seat: int | None = None


@dataclass(frozen=True)
class OpenPractice:
    """Practice from after the record's first `at` moves."""

    record: Record | str
    at: int
    seat: int | None = None


@dataclass(frozen=True)
class OpenPuzzles:
    pass


@dataclass(frozen=True)
class Guide:
    pass


@dataclass(frozen=True)
class OpenClub:
    """`club` is an id, a name, a code or a link, or None for the player's only one."""

    club: str | None = None
    join: bool = False


@dataclass(frozen=True)
class OpenTournament:
    """`code` is a code or a link, or None for the player's only unfinished one."""

    code: str | None = None
    enter: bool = False


@dataclass(frozen=True)
class AnswerCall:
    """The seat at the room `code`, to which a tournament calls or a member challenges."""

    code: str


Start: TypeAlias = (
    Menu
    | OpenPage
    | ChooseDaily
    | HostTable
    | JoinTable
    | FindMatch
    | PlayAlone
    | Resume
    | OpenDaily
    | OpenReplay
    | OpenReview
    | OpenPractice
    | OpenPuzzles
    | Guide
    | OpenClub
    | OpenTournament
    | AnswerCall
)
