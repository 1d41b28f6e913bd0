"""The lobby's messages about clubs. Times are in milliseconds since 1970.

A request's `club` is the id, code or name of one of the asker's clubs, or null for their only one.
"""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from solitaire_engine.play.table import Mode
from solitaire_protocol.common import Text, Word
from solitaire_protocol.reports import Listing
from solitaire_protocol.requests import Answer, GivenOptions, Request
from solitaire_protocol.standings import Placed, Standings
from solitaire_protocol.tournaments import TournamentListing


class Member(Struct, frozen=True):
    """`here` is listening now, and `playing` in a match. `today` is their result, if any."""

    name: str
    here: bool
    playing: bool
    today: Placed | None


class Winner(Struct, frozen=True):
    """Who led a week or a month when it closed."""

    span: str
    period: str
    title: str
    game: str
    name: str
    points: int


class MatchRow(Struct, frozen=True):
    rank: int
    name: str
    points: int
    won: int
    lost: int
    drawn: int


class HeadToHead(Struct, frozen=True):
    """From the side of `name`."""

    name: str
    opponent: str
    won: int
    lost: int
    drawn: int


class ClubMatch(Struct, frozen=True):
    """The members in a match, and each one's place and cards home."""

    when: int
    game: str
    mode: Mode
    names: tuple[str, ...]
    placings: tuple[int, ...]
    home: tuple[int, ...]
    record: str


class ClubListing(Struct, frozen=True):
    id: str
    name: str
    code: str
    game: str
    owner: str
    size: int


class Club(Struct, frozen=True):
    """A whole page. `code` joins it, and `read_only` is a code that shows only its standings.

    `standings` are this week's. `table` is of members' matches, and `rules` are sentences to
    show. `you` is the asker's name, and `manages` says that they own it.
    """

    id: str
    name: str
    code: str
    read_only: str | None
    game: str
    owner: str
    day: str
    members: tuple[Member, ...]
    standings: Standings
    winners: tuple[Winner, ...]
    table: tuple[MatchRow, ...]
    matches: tuple[ClubMatch, ...]
    rules: tuple[str, ...]
    head_to_heads: tuple[HeadToHead, ...] = ()
    tables: tuple[Listing, ...] = ()
    tournaments: tuple[TournamentListing, ...] = ()
    you: str = ""
    manages: bool = False


class CreateClub(Request, frozen=True, tag="create_club"):
    """The same `key` from the same player gets the same club. Answered by `club`."""

    name: Text
    game: Word = "klondike"
    key: Word | None = None


class JoinClub(Request, frozen=True, tag="join_club"):
    """Answered by `club`, also for a member."""

    code: Word


class AskClubs(Request, frozen=True, tag="ask_clubs"):
    """The asker's; or for anyone, the one that `code` would join. Answered by `clubs`."""

    code: Word | None = None


class _ClubRequest(Request, frozen=True):
    club: Text | None = None


class AskClub(_ClubRequest, frozen=True, tag="ask_club"):
    """Answered by `club`; with `follow`, again at each change."""

    follow: bool = False


class AskClubStandings(_ClubRequest, frozen=True, tag="ask_club_standings"):
    """As `ask_standings`, and `period` may be a day. Anyone may give a read-only code as `club`.

    Answered by `standings`, with every member.
    """

    period: Word = "week"
    day: Word = "today"
    game: Word | None = None


class ChangeClub(_ClubRequest, frozen=True, tag="change_club"):
    """For the owner. `owner` and `remove` name members. `renew` replaces the code that joins.
    `read_only` makes or ends that code. Answered by `club`."""

    name: Text | None = None
    game: Word | None = None
    owner: Text | None = None
    remove: Text | None = None
    renew: bool = False
    read_only: bool | None = None


class LeaveClub(_ClubRequest, frozen=True, tag="leave_club"):
    """Answered by `ok`."""


class DeleteClub(_ClubRequest, frozen=True, tag="delete_club"):
    """For the owner. Answered by `ok`."""


class Invite(_ClubRequest, frozen=True, tag="invite"):
    """Opens a table, and challenges the member `name` to it. With no name, it is listed on the
    club's page for any member. The rest is as in `host`. Answered by `room`."""

    name: Text | None = None
    game: Word = "klondike"
    options: GivenOptions = field(default_factory=dict)
    mode: Mode = "live"
    best_of: Literal[1, 3, 5] = 1
    key: Word | None = None


class Decline(Request, frozen=True, tag="decline"):
    """Turns down the invitation to a room. Answered by `ok`."""

    code: Word


class ClubAnswer(Answer, frozen=True, tag="club"):
    club: Club
    now: int = 0


class Clubs(Answer, frozen=True, tag="clubs"):
    clubs: tuple[ClubListing, ...]


ClubRequest: TypeAlias = (
    CreateClub
    | JoinClub
    | AskClubs
    | AskClub
    | ChangeClub
    | LeaveClub
    | DeleteClub
    | Invite
    | Decline
)
