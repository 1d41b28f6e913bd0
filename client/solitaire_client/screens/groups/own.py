"""The player's clubs and tournaments, kept up to date, and the menu's panel of a few."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from solitaire_client.group_words import phase_words, size_words
from solitaire_client.groups import is_unfinished
from solitaire_client.listener import known_player
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import FAULTS, Action, Page
from solitaire_client.screens.paint.canvas import Box, Canvas, clip
from solitaire_client.wording import safe
from solitaire_protocol.clubs import ClubListing
from solitaire_protocol.tournaments import TournamentListing

_ASK_EVERY: Final = 15.0


class OwnGroups:
    """Asked for in the background, when the page comes to the top and while it stays there."""

    def __init__(self, page: Page) -> None:
        self._page, self._desk = page, page.desk
        self.clubs: tuple[ClubListing, ...] = ()
        self.tournaments: tuple[TournamentListing, ...] = ()
        self.fault = ""
        self._asking: asyncio.Task[None] | None = None

    def refresh(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = self._page.later(self._ask())

    async def _ask(self) -> None:
        while self._desk.top is self._page:
            try:
                client = await known_player(self._desk.visit)
                self.clubs = await client.clubs.list() if client else ()
                self.tournaments = await client.tournaments.list() if client else ()
                self.fault = ""
            except FAULTS as error:
                self.clubs, self.tournaments, self.fault = (), (), safe(error)
            self._desk.changed()
            await asyncio.sleep(_ASK_EVERY)

    def _few(self) -> Sequence[tuple[str, str, Callable[[], object]]]:
        go, unfinished = self._desk.go, list(filter(is_unfinished, self.tournaments))
        clubs = [
            (each.name, size_words(each.size), partial(go, starts.OpenClub(each.id)))
            for each in self.clubs[: 2 - bool(unfinished)]
        ]
        return clubs + [
            (each.name, phase_words(each), partial(go, starts.OpenTournament(each.code)))
            for each in unfinished[: 2 - len(clubs)]
        ]

    def actions(self) -> list[Action]:
        return [Action(str(n), "", do) for n, (_, _, do) in enumerate(self._few(), 1)]

    def draw(self, canvas: Canvas, room: Box) -> None:
        """In a panel at the foot of the room, if there are any."""
        look, few = canvas.look, self._few()
        if few:
            box = canvas.panel(room._replace(y=room.bottom - 6, height=6), "Yours")
            for n, (name, note, do) in enumerate(few):
                y = box.y + 2 * n + (len(few) == 1)
                canvas.write(box.x - 1, y, str(n + 1), look.accent, True)
                canvas.write(box.x + 2, y, clip(name, box.width - 1), look.text, True)
                canvas.write(box.x + 2, y + 1, clip(note, box.width - 1), look.soft)
                canvas.button(Box(box.x - 1, y, box.width, 2), do)
