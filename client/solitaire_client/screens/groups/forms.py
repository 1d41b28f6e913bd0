"""Choosing the match for a challenge, a club's table or a tournament."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any, Final, Literal

from solitaire_client.library.room import Room
from solitaire_client.screens.desk import SECOND_PRESS, Action, Desk
from solitaire_client.screens.parts.dialogs import Ask, wait_for
from solitaire_client.screens.parts.form import FormPage
from solitaire_client.screens.parts.game_list import FOR_MATCHES, ChooseGame
from solitaire_client.screens.parts.rows import Row, choice
from solitaire_client.screens.parts.words import MODES, option_rows
from solitaire_client.screens.room.page import sit
from solitaire_client.screens.start import OpenTournament
from solitaire_client.times import HOW_TO_WRITE, read_time, time_words
from solitaire_client.wording import counted, game_name
from solitaire_engine.play.table import Mode
from solitaire_engine.rules.games import GAMES, MATCH_GAMES, find_game
from solitaire_protocol.tournaments import Tournament

_FORMATS: Final = {
    "knockout": "Lose a match and you are out. Six players take three rounds.",
    "round-robin": "Everyone meets everyone. Six players take five rounds.",
}
_WAITS: Final = (1, 2, 3, 5, 10, 30, 60, 240, 1440)


class MatchForm(FormPage):
    verb = ""
    plays_to_a_total = True
    """Whether a game of rounds does, and so has no best of."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.game = "klondike"
        self.mode: Mode = "live"
        self.best_of: Literal[1, 3, 5] = 1
        self.options: dict[str, object] = {}
        self._since = desk.clock()

    def submit(self) -> None:
        raise NotImplementedError

    def key(self, key: str) -> None:
        """The Enter that opened the form, pressed twice, must not send it unread."""
        if key != "enter" or self.desk.clock() >= self._since + SECOND_PRESS:
            super().key(key)

    def actions(self) -> list[Action]:
        games = partial(ChooseGame, self.desk, "Which game?", FOR_MATCHES, self._set_game)
        return [
            Action("enter", self.verb, self.submit),
            Action("/", "games", lambda: self.desk.open(games(at=self.game))),
            *super().actions(),
        ]

    def setter(self, name: str) -> Any:
        return partial(setattr, self, name)

    def _set_game(self, game: str) -> None:
        self.game, self.options = game, {}
        self.mode = "live" if find_game(game).shareable else "race"

    def _set_mode(self, mode: Mode) -> None:
        self.mode = mode
        if mode != "race":
            self.options.pop("scoring", None)

    def form(self) -> list[Row]:
        game = find_game(self.game)
        modes = [mode for mode in game.seats if mode != "solo"]
        lengths = (1,) if game.only_live and self.plays_to_a_total else (1, 3, 5)
        self.best_of = self.best_of if self.best_of in lengths else 1
        return [
            choice("Game", (*GAMES, *MATCH_GAMES), self.game, self._set_game, game_name),
            choice("Played", modes, self.mode, self._set_mode, MODES.__getitem__),
            *option_rows(self.game, self.options, shared=self.mode != "race"),
            choice("Best of", lengths, self.best_of, self.setter("best_of")),
        ]

    def match(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("game", "options", "mode", "best_of")}


class InviteForm(MatchForm):
    """Challenges the member `name`, or opens a table for any member."""

    def __init__(self, desk: Desk, club: str, name: str | None = None) -> None:
        super().__init__(desk)
        self._club, self._name = club, name
        self.title = f"Challenge {name}" if name else "A table for the club"
        self.verb = "challenge" if name else "open the table"

    def submit(self) -> None:
        async def invite() -> Room:
            clubs = (await self.desk.visit.client()).clubs
            room = await clubs.invite(self._name, club=self._club, **self.match())
            if self._name:
                room.ready()
            return room

        wait_for(self.desk, "Opening the table", invite, partial(sit, self.desk))


def new_tournament(desk: Desk, clubs: Sequence[tuple[str, str]]) -> None:
    """`clubs` are the id and the name of each that it could be for."""

    def named(name: str) -> None:
        desk.open(TournamentForm(desk, name, dict(clubs)))

    desk.open(Ask(desk, "New tournament", "Its name:", named))


class TournamentForm(MatchForm):
    title = "New tournament"
    verb = "make it"
    plays_to_a_total = False

    def __init__(self, desk: Desk, name: str, clubs: dict[str, str]) -> None:
        super().__init__(desk)
        self.name, self._clubs = name, clubs
        self.club = next(iter(clubs), None)
        self.format: Literal["knockout", "round-robin"] = "knockout"
        self.starts_at: datetime | None = None
        self.wait = 3
        self.rows.at = 1

    def actions(self) -> list[Action]:
        (first, *rest), row = super().actions(), self.rows.current
        if row and row.do:
            first = Action("enter", "change", row.do)
        return [first, Action("t", "time", self._ask_time), Action("n", "", self._ask_name), *rest]

    def key(self, key: str) -> None:
        row = self.rows.current
        if row and row.do and key in ("left", "right"):
            row.do()
        else:
            super().key(key)

    def _ask_name(self) -> None:
        self.desk.open(Ask(self.desk, self.title, "Its name:", self._set_name, self.name))

    def _set_name(self, name: str) -> None:
        self.name, self.rows.at, self._since = name, 1, self.desk.clock()

    def _ask_time(self, typed: str = "", fault: str = "") -> None:
        text = f"{fault}{HOW_TO_WRITE} It is your local time. Write none to start it yourself."
        self.desk.open(Ask(self.desk, "When does it begin?", text, self._set_time, typed))

    def _set_time(self, typed: str) -> None:
        now = datetime.now()
        at = read_time(typed, now)
        if at is None and typed.lower() != "none":
            self._ask_time(typed, "That is not a time. ")
        elif at and at.timestamp() <= now.timestamp():
            self._ask_time(typed, "That time has passed. ")
        else:
            self.starts_at, self.rows.at, self._since = at, 1, self.desk.clock()

    def form(self) -> list[Row]:
        put, at = self.setter, self.starts_at
        begins = f"at {time_words(round(at.timestamp() * 1000))}" if at else "when I say"
        wait = "Whoever has not come to a deal by then loses the match."

        def whom(club: str | None) -> str:
            return self._clubs[club] if club else "anyone with its link"

        return [
            Row("Name", self._ask_name, value=self.name, about="Enter changes it."),
            choice(
                "Format", tuple(_FORMATS), self.format, put("format"), str, _FORMATS[self.format]
            ),
            choice("For", (*self._clubs, None), self.club, put("club"), whom),
            Row("Begins", self._ask_time, value=begins, about="Enter sets a time."),
            choice("Time to come", _WAITS, self.wait, put("wait"), _minutes, wait),
            *super().form(),
        ]

    def submit(self) -> None:
        async def create() -> Tournament:
            return await (await self.desk.visit.client()).tournaments.create(
                self.name,
                self.format,
                club=self.club,
                starts_at=self.starts_at,
                wait_minutes=self.wait,
                **self.match(),
            )

        def made(tournament: Tournament) -> None:
            self.close()
            self.desk.go(OpenTournament(tournament.code))

        wait_for(self.desk, "Making the tournament", create, made)


def _minutes(minutes: int) -> str:
    return counted(minutes, "minute") if minutes < 60 else counted(minutes // 60, "hour")
