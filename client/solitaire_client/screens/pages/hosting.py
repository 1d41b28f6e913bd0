"""Choosing the table to host."""

from dataclasses import replace
from functools import partial
from typing import Any, Final

from solitaire_client.screens.desk import Action, Desk
from solitaire_client.screens.pages.help import RulesPage
from solitaire_client.screens.parts.form import FormPage
from solitaire_client.screens.parts.game_list import FOR_MATCHES, ChooseGame
from solitaire_client.screens.parts.rows import Row, choice, yes_or_no
from solitaire_client.screens.parts.words import game_and_mode, option_rows
from solitaire_client.screens.start import HostTable
from solitaire_client.settings import CHOICES
from solitaire_client.wording import game_name
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.games import GAMES, MATCH_GAMES, find_game
from solitaire_engine.rules.judge import rules_for

_ABOUT: Final = {
    "live": "All play at once, each from their own deck, onto shared foundations.",
    "turns": "Shared foundations, in turn. Drawing, or passing, ends a turn.",
    "race": "The same deal for all, with separate foundations.",
}
_SEATS: Final = "One link seats everybody. You can add bots, or start with those who have come."
_TOTALS: Final = (25, 50, 75, 100, 150, 200, 300, 500)
_SWAP: Final = 2
"""Among the lengths of a series, the one that is a match and its return."""


class HostPage(FormPage):
    title = "Host a table"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = HostTable(mode="live", seats=2)
        self._options: dict[str, dict[str, object]] = {}

    def actions(self) -> list[Action]:
        rules = Action("?", "rules", self._rules)
        games = Action("/", "games", self._choose_game)
        return [Action("enter", "open the table", self._open), games, rules, *super().actions()]

    def _choose_game(self) -> None:
        desk, game = self.desk, self.table.game
        desk.open(ChooseGame(desk, "Which game?", FOR_MATCHES, self._set("game"), at=game))

    def _rules(self) -> None:
        game, mode = self.table.game, self.table.mode or "live"
        rules = rules_for(game, self._options.get(game, {}), shared=mode != "race")
        self.desk.open(RulesPage(self.desk, describe(rules), mode))

    def _open(self) -> None:
        table = replace(self.table, options=self._options.get(self.table.game, {}))
        self.desk.go(
            replace(table, public=False, lan=False, internet=False) if table.bot else table
        )

    def _set(self, name: str) -> Any:
        def take(value: Any) -> None:
            self.table = _fitted(replace(self.table, **{name: value}), new_game=name == "game")
            if self.table.mode != "race":
                # The form no longer shows it, so it must not go on limiting the passes.
                self._options.get(self.table.game, {}).pop("scoring", None)

        return take

    def form(self) -> list[Row]:
        table, put = self.table, self._set
        seats, mode = find_game(table.game).seats, table.mode or "live"
        modes = tuple(each for each in seats if each in _ABOUT)
        opponents = (None, *CHOICES["bot"])
        about = _ABOUT[mode]
        rows = [
            choice("Game", (*GAMES, *MATCH_GAMES), table.game, put("game"), game_name, about),
            choice("Played", modes, mode, put("mode"), partial(_mode_words, table.game), about),
            *option_rows(
                table.game, self._options.setdefault(table.game, {}), shared=table.mode != "race"
            ),
            choice("Seats", seats[mode], table.seats or 2, put("seats"), about=_SEATS),
            *self._series_rows(),
            choice("Against", opponents, table.bot, put("bot"), partial(_opponent, table.seats)),
        ]
        if not table.bot:
            about = "Anyone on this server can join or watch a listed table."
            rows.append(
                choice(
                    "Listed in the lobby",
                    (False, True),
                    table.public,
                    put("public"),
                    yes_or_no,
                    about,
                )
            )
        if not table.bot and self.desk.visit.private:
            about = "Friends on your local network can join, until you leave the table."
            rows.append(
                choice("Open to my network", (False, True), table.lan, put("lan"), yes_or_no, about)
            )
            about = "Anyone with the link can join, through Cloudflare. It needs cloudflared."
            text = "Open to the internet"
            rows.append(
                choice(text, (False, True), table.internet, put("internet"), yes_or_no, about)
            )
        return rows

    def _series_rows(self) -> list[Row]:
        table, put = self.table, self._set
        if table.play_to:
            about = "Rounds are played until the leader has this many points."
            return [choice("Play to", _TOTALS, table.play_to, put("play_to"), about=about)]

        def take(length: Any) -> None:
            swap = length == _SWAP
            self.table = replace(table, swap=swap, best_of=1 if swap else length)

        def words(length: int) -> str:
            return "2, with the decks swapped" if length == _SWAP else str(length)

        lengths = (1, 3, 5, _SWAP) if _can_swap(table) else (1, 3, 5)
        swapped = "The most cards home over both matches wins." * table.swap
        deals = "Chosen deals can be finished by ordinary play. Most random ones end blocked."
        return [
            choice(
                "Best of", lengths, _SWAP if table.swap else table.best_of, take, words, swapped
            ),
            choice("Deals", ("chosen", "any"), table.deals, put("deals"), about=deals),
        ]


def _can_swap(table: HostTable) -> bool:
    return table.mode != "race" and table.seats == 2 and table.game not in MATCH_GAMES


def _fitted(table: HostTable, *, new_game: bool) -> HostTable:
    """The table without whatever its game or its mode does not allow."""
    game = find_game(table.game)
    mode = ("live" if game.shareable else "race") if new_game or not table.mode else table.mode
    table = replace(table, mode=mode, seats=min(table.seats or 2, game.seats[mode][-1]))
    if game.only_live:
        return replace(table, swap=False, best_of=1, play_to=table.play_to or 100)
    return replace(table, swap=table.swap and _can_swap(table), play_to=None)


def _mode_words(game: str, mode: str) -> str:
    return "as a race" if mode == "race" else game_and_mode(game, mode)


def _opponent(seats: int | None, level: str | None) -> str:
    if seats and seats > 2:
        return f"{level} bots" if level else "friends"
    return f"the {level} bot" if level else "a friend"
