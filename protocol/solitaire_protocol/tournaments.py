"""The lobby's messages about tournaments. Times are in milliseconds since 1970."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct, field

from solitaire_engine.play.table import Mode
from solitaire_engine.rules.parts import Options
from solitaire_protocol.common import Count, Text, Word
from solitaire_protocol.requests import Answer, GivenOptions, Request

FEWEST_ENTRANTS: Final = 3
MOST_ENTRANTS: Final = 64


class Entrant(Struct, frozen=True):
    """`won`, `lost` and `drawn` count matches, and `cards` is cards home less the opponents'.

    A player who is `out` has no more matches to play.
    """

    rank: int
    name: str
    seed: int
    points: int
    won: int
    lost: int
    drawn: int
    cards: int
    out: bool
    withdrawn: bool


class DealResult(Struct, frozen=True):
    """`winner` is 0 or 1, as in the pairing's `names`, or null for a draw."""

    winner: int | None
    home: tuple[int, int]
    record: str


class Pairing(Struct, frozen=True, omit_defaults=True):
    """`state` is later, waiting, playing or over. A name is null if nobody has that place, or not
    yet. `outcome` is played, bye, no_show, withdrawn or seeding, and `winner` is 0 or 1."""

    names: tuple[str | None, str | None]
    state: str
    outcome: str | None = None
    winner: int | None = None
    deals: tuple[DealResult, ...] = ()
    watch_code: str | None = None
    deadline: int | None = None


class Round(Struct, frozen=True):
    """In a knockout, pairings 2n and 2n + 1 lead to pairing n of the next round."""

    name: str
    pairings: tuple[Pairing, ...]


class Call(Struct, frozen=True):
    """A player is wanted in the room `code`, by `deadline`, for their match's `deal`, from 1."""

    code: str
    tournament: str
    name: str
    round: str
    opponent: str
    deal: int
    deadline: int
    playing: bool = False


class TournamentListing(Struct, frozen=True):
    """`phase` is waiting, playing, over or cancelled. `entered` is about the asker."""

    code: str
    name: str
    format: str
    phase: str
    game: str
    mode: Mode
    entrants: int
    entered: bool
    starts_at: int | None
    winner: str | None


class Tournament(Struct, frozen=True):
    """A whole page. `status` and `rules` are sentences to show. `round` counts from 1.

    `you` is the asker's entry, `call` their match to play now, and `manages` says that they may
    start it, cancel it and withdraw others. `club` is a club's id.
    """

    code: str
    name: str
    format: str
    phase: str
    status: str
    organiser: str
    game: str
    options: Options
    mode: Mode
    best_of: int
    wait_minutes: int
    starts_at: int | None
    club: str | None
    club_name: str | None
    rules: tuple[str, ...]
    entries: tuple[Entrant, ...]
    round: int
    rounds: tuple[Round, ...]
    winner: str | None
    you: Entrant | None = None
    call: Call | None = None
    manages: bool = False


class CreateTournament(Request, frozen=True, tag="create_tournament"):
    """Its maker is not entered. The same `key` from the same player gets the same tournament.

    `club` is as in `ask_club`, but null is no club. Answered by `tournament`.
    """

    name: Text
    format: Literal["knockout", "round-robin"] = "knockout"
    game: Word = "klondike"
    options: GivenOptions = field(default_factory=dict)
    mode: Mode = "live"
    best_of: Literal[1, 3, 5] = 1
    club: Text | None = None
    starts_at: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    wait_minutes: Count = 3
    key: Word | None = None


class _TournamentRequest(Request, frozen=True):
    code: Word


class AskTournament(_TournamentRequest, frozen=True, tag="ask_tournament"):
    """Answered by `tournament`; with `follow`, again at each change."""

    follow: bool = False


class JoinTournament(_TournamentRequest, frozen=True, tag="join_tournament"):
    """Answered by `tournament`, also for a player who has entered already."""


class LeaveTournament(_TournamentRequest, frozen=True, tag="leave_tournament"):
    """Withdraws the asker, or for the organiser, `name`. Answered by `tournament`."""

    name: Text | None = None


class StartTournament(_TournamentRequest, frozen=True, tag="start_tournament"):
    """Answered by `tournament`."""


class CancelTournament(_TournamentRequest, frozen=True, tag="cancel_tournament"):
    """Answered by `tournament`."""


class AskTournaments(Request, frozen=True, tag="ask_tournaments"):
    """Those that the asker made or entered, unfinished first. Answered by `tournaments`."""


class TournamentAnswer(Answer, frozen=True, tag="tournament"):
    tournament: Tournament
    now: int = 0


class Tournaments(Answer, frozen=True, tag="tournaments"):
    tournaments: tuple[TournamentListing, ...]


TournamentRequest: TypeAlias = (
    CreateTournament
    | AskTournament
    | JoinTournament
    | LeaveTournament
    | StartTournament
    | CancelTournament
    | AskTournaments
)
