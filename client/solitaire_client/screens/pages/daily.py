"""What is at stake in today's challenge, before its clock starts."""

import asyncio
from contextlib import suppress
from functools import partial

from solitaire_client.daily import DailyStatus, daily_status, game_of
from solitaire_client.library.room import Room
from solitaire_client.screens.desk import FAULTS, SECOND_PRESS, Action, Desk, Page
from solitaire_client.screens.paint.canvas import Canvas, Span, bulleted
from solitaire_client.screens.parts.dialogs import wait_for
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.game_list import DAILIES, ChooseGame
from solitaire_client.screens.parts.text_page import TextPage
from solitaire_client.screens.parts.words import described
from solitaire_client.screens.room.page import sit
from solitaire_client.screens.start import OpenDaily
from solitaire_client.wording import DOUBLE, attempt_words, game_name, safe
from solitaire_engine.rules.games import GAMES
from solitaire_protocol.reports import Day

_AGAINST_THE_BOT = (
    "You play a bot by turns, onto the same foundations. Drawing a card ends your turn."
)


def choose_daily(desk: Desk) -> None:
    """Today's challenges: the featured ones, any others that were begun, and then them all."""

    async def fetch() -> Day:
        return await (await desk.visit.client()).day()

    def show(day: Day) -> None:
        known = [each for each in day.challenges if each.game in (*GAMES, DOUBLE)]
        notes = {each.game: attempt_words(each) for each in known}
        groups = {
            "Featured today": [each.game for each in known if each.featured],
            "Also played": [each.game for each in known if notes[each.game] and not each.featured],
            **{name: [game for game in games if game in notes] for name, games in DAILIES.items()},
        }
        title = f"Daily challenge, {safe(day.day)}"
        desk.open(
            ChooseGame(desk, title, groups, lambda game: desk.go(OpenDaily(game)), notes=notes)
        )

    wait_for(desk, "Finding today's deals", fetch, show)


def open_daily(desk: Desk, game: str, day: str) -> None:
    """A past day, or an attempt whose clock is running, opens at once."""

    async def find() -> DailyStatus | Room:
        status = await daily_status(desk.visit, game, day)
        if status.is_today and not status.resumes:
            return status
        return await (await desk.visit.client()).daily(game, status.board.day)

    def show(found: DailyStatus | Room) -> None:
        sit(desk, found) if isinstance(found, Room) else desk.open(DailyPage(desk, found))

    wait_for(desk, "Finding the deal", find, show)


class DailyPage(Page):
    def __init__(self, desk: Desk, status: DailyStatus) -> None:
        super().__init__(desk)
        self.status, self.game = status, status.board.game
        rules = described(game_of(self.game), {}).rules
        self._rules = (*[_AGAINST_THE_BOT] * (self.game == DOUBLE), *rules)
        self._entered_at = desk.clock()

    def opened(self) -> None:
        self.later(self._refresh())

    async def _refresh(self) -> None:
        """The page may stay open past midnight, or while another window plays."""
        while True:
            await asyncio.sleep(min(5, 0.1 + self.status.board.next_ms / 1000))
            with suppress(*FAULTS):
                self.status = await daily_status(self.desk.visit, self.game, "today")
                self.desk.changed()

    def key(self, key: str) -> None:
        """The Enter that opened this page, pressed twice or held, must not spend the attempt."""
        if key == "enter" and self.desk.clock() < self._entered_at + SECOND_PRESS:
            self._entered_at = self.desk.clock()
        else:
            self.act(key)

    def actions(self) -> list[Action]:
        desk, status = self.desk, self.status
        does = "start" if status.starts_ranked else "carry on" if status.resumes else "practise"
        actions = [Action("enter", does, partial(self._play, status.board.day))]
        if status.running and status.running.day and not status.resumes:
            actions.append(Action("y", "yesterday's", partial(self._play, status.running.day)))
        rules = TextPage(desk, f"The rules of {game_name(self.game)}", self._rules)
        return [*actions, Action("?", "rules", partial(desk.open, rules)), *super().actions()]

    def _play(self, day: str) -> None:
        async def join() -> Room:
            return await (await self.desk.visit.client()).daily(self.game, day)

        wait_for(self.desk, "Finding the table", join, partial(sit, self.desk))

    def draw(self, canvas: Canvas) -> None:
        look, status = canvas.look, self.status
        title = f"{game_name(self.game)}, {status.board.day}"
        box = canvas.panel(framed(canvas, self, "Daily challenge").middle(80, 24), title)
        stakes = bulleted(status.sentences(), box.width)
        rules, room = bulleted(self._rules, box.width), box.height - len(stakes) - 3
        if len(rules) > room:
            rules[max(0, room - 1) :] = ["  … ? shows the rest."]
        for y, line in enumerate([*stakes, "", *rules], box.y):
            canvas.write(box.x, y, line, look.text if y < box.y + len(stakes) else look.soft)
        if status.starts_ranked:
            words = Span("Press Enter to start the clock.", look.accent, True)
            canvas.centre(box, box.bottom - 1, words)
