"""The games to play alone: each one's layout, rules, options and statistics."""

from contextlib import suppress
from functools import cache, partial
from typing import Final

from solitaire_client.paging import largest_page
from solitaire_client.screens.desk import FAULTS, Action, Desk, Page
from solitaire_client.screens.pages.help import RulesPage
from solitaire_client.screens.paint.canvas import Box, Canvas, bulleted, clip
from solitaire_client.screens.parts.dialogs import Ask, Dialog
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.game_list import BY_FAMILY, GameList
from solitaire_client.screens.parts.rows import Rows
from solitaire_client.screens.parts.words import described, option_rows
from solitaire_client.screens.review.solving import choose_deal
from solitaire_client.screens.start import OpenPuzzles, PlayAlone
from solitaire_client.screens.table.alone import plan_alone
from solitaire_client.screens.table.drawing import Scene, draw_table
from solitaire_client.wording import about_words, clock, option_words
from solitaire_engine.rules.dealing import deal, lay_out
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import Rules, rules_for
from solitaire_engine.shuffle import deal_seed
from solitaire_engine.view import Piles
from solitaire_protocol.reports import Listing, PastGame, Statistics

_RECENT: Final = 4
_SIDE: Final = 26


class GalleryPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.games = GameList(BY_FAMILY, self._chosen)
        self._options: dict[str, dict[str, object]] = {id: {} for id in GAMES}
        self._statistics: dict[str, Statistics] | None = None
        self._shown = self.games.game

    def opened(self) -> None:
        self.later(self._fetch())

    async def _fetch(self) -> None:
        with suppress(*FAULTS):
            client = await self.desk.visit.client()
            profile = await largest_page(lambda rows: client.profile(limit=rows), 20)
            played: list[PastGame | Listing] = [*profile.history, *await client.saved()]
            played.sort(key=lambda each: -each.when)
            recent = {each.game: 0 for each in played if each.mode == "solo" and each.game in GAMES}
            self.games.regroup({"Recent": list(recent)[:_RECENT], **BY_FAMILY})
            self._statistics = {each.game: each for each in profile.statistics}

    def actions(self) -> list[Action]:
        desk, game = self.desk, self.games.game
        show_all = Action("escape", "all games", self._show_all)
        if not game:
            return [show_all]
        options = self._options[game]
        info = described(game, options)
        play = Action("enter", "play", partial(self._play, game))
        rules = Action("?", "rules", lambda: desk.open(RulesPage(desk, info, "solo")))
        if self.takes_text:
            return [
                play,
                Action("tab", "stop typing", partial(self._search, False)),
                rules,
                show_all,
            ]
        text = "A deal's code, or any number or words. The same text gives the same cards."
        text += " A number is Microsoft's deal of that number." * info.numbered
        ask = partial(Ask, desk, "Deal", text, partial(self._play, game))
        choices = Action("o", "options", lambda: desk.open(OptionsPage(desk, game, options)))
        return [
            play,
            Action("/", "search" * (desk.size[0] >= 100), partial(self._search, True)),
            *[choices] * bool(info.choices),
            Action("d", "deal", lambda: desk.open(ask())),
            Action("w", "winnable", partial(choose_deal, desk, PlayAlone(game, options))),
            Action("z", "puzzles", partial(desk.go, OpenPuzzles())),
            rules,
            *([show_all] if self.games.typed else super().actions()),
        ]

    def _search(self, typing: bool) -> None:
        self.takes_text = typing

    def _show_all(self) -> None:
        self.takes_text = False
        self.games.search("")

    def _chosen(self, game: str) -> None:
        """The first click on a game shows it, and the second plays it."""
        if game == self._shown:
            self._play(game)

    def _play(self, game: str, deal: str | None = None) -> None:
        self.desk.go(PlayAlone(game, self._options[game], deal))

    def key(self, key: str) -> None:
        if not (self.takes_text and key != "?" and self.games.type(key)) and not self.act(key):
            self.games.key(key)

    def draw(self, canvas: Canvas) -> None:
        look, game = canvas.look, self.games.game
        self._shown = game
        felt = framed(canvas, self, "Play alone", [("←→", "family")])
        side = Box(0, felt.y, _SIDE, felt.height)
        canvas.fill(side, look.panel)
        listed = Box(1, side.y, side.width - 2, side.height - 3)
        self.games.draw(canvas, listed, "search", typing=self.takes_text)
        canvas.button(listed._replace(height=1), partial(self._search, True))
        if game:
            canvas.write(1, listed.bottom, "─" * listed.width, look.line)
            for y, line in enumerate(self._figures(game), listed.bottom + 1):
                canvas.write(1, y, clip(line, side.width - 1), look.soft)
            self._preview(canvas, felt._replace(x=_SIDE, width=felt.width - _SIDE), game)

    def _preview(self, canvas: Canvas, room: Box, game: str) -> None:
        look, rules = canvas.look, rules_for(game, self._options[game])
        info = describe(rules)
        heads = [about_words(info), *filter(None, [", ".join(option_words(game, info.options))])]
        lines = bulleted(info.rules, room.width - 2)
        height = min(len(heads) + len(lines), room.height - 13)
        words = Box(room.x, room.bottom - height, room.width, height)
        plan = plan_alone(info, room._replace(height=room.height - height), growth=3)
        draw_table(canvas, plan, Scene(info, _sample(rules)))
        canvas.fill(words, look.far_felt)
        fitting = height - len(heads)
        if len(lines) > fitting:
            lines[fitting - 1 :] = ["  … ? shows the rest."]
        for y, line in enumerate([*heads, *lines], words.y):
            colour = look.accent if y < words.y + len(heads) else look.text
            canvas.write(words.x + 1, y, clip(line, words.width - 2), colour)

    def _figures(self, game: str) -> list[str]:
        if self._statistics is None:
            return []
        if not (past := self._statistics.get(game)) or not past.played:
            return ["Not played yet"]
        best = "" if past.best_ms is None else f", {clock(past.best_ms)}"
        return [
            f"Won {past.won} of {past.played} ({100 * past.won // past.played}%){best}",
            f"Streak {past.streak} (best {past.best_streak})",
        ]


@cache
def _sample(rules: Rules) -> Piles:
    return lay_out(rules, deal(rules, deal_seed(rules.game.id))).piles


class OptionsPage(Dialog):
    def __init__(self, desk: Desk, game: str, options: dict[str, object]) -> None:
        super().__init__(desk)
        self._game = game
        self.rows = Rows(partial(option_rows, game, options))

    def actions(self) -> list[Action]:
        return [Action("enter", "OK", self.close), Action("escape", "", self.close)]

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def draw(self, canvas: Canvas) -> None:
        game = GAMES[self._game]
        self.rows.draw(canvas, self.panel(canvas, game.name, len(game.options) + 2, 62).inset(0, 1))
