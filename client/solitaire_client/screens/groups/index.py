"""The page of the player's clubs and tournaments, where more are joined and made."""

from contextlib import suppress
from functools import partial

from solitaire_client.group_words import size_words
from solitaire_client.links import group_for
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import FAULTS, Action, Desk, Page
from solitaire_client.screens.groups.club import tournament_line
from solitaire_client.screens.groups.forms import new_tournament
from solitaire_client.screens.groups.own import OwnGroups
from solitaire_client.screens.paint.canvas import Canvas, padded
from solitaire_client.screens.parts.dialogs import Ask, wait_for
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.rows import Row, Rows
from solitaire_client.wording import game_name
from solitaire_protocol.clubs import Club


class GroupsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._own = OwnGroups(self)
        self.rows = Rows(self._rows)

    def opened(self) -> None:
        self.later(self._connect())

    async def _connect(self) -> None:
        """This starts a private server, which the menu does not."""
        with suppress(*FAULTS):
            await self.desk.visit.onlooker()
        self._own.refresh()

    def uncovered(self) -> None:
        self._own.refresh()

    def _rows(self) -> list[Row]:
        desk, own = self.desk, self._own
        clubs = [(club.id, club.name) for club in own.clubs]
        rows = [
            Row("Join with a code or a link", self._join, "j"),
            Row("New club", self._new_club, "n"),
            Row("New tournament", partial(new_tournament, desk, clubs), "t"),
        ]
        for club in own.clubs:
            text = f"{padded(club.name, 39)}  {size_words(club.size)}, {game_name(club.game)}"
            rows.append(Row(text, partial(desk.go, starts.OpenClub(club.id)), group=" Clubs"))
        return rows + [tournament_line(desk, each).row for each in own.tournaments]

    def _join(self) -> None:
        text = "Type or paste a club's or a tournament's code or link."
        self.desk.open(Ask(self.desk, "Join", text, lambda typed: self.desk.go(group_for(typed))))

    def _new_club(self) -> None:
        desk = self.desk

        async def create(name: str) -> Club:
            return await (await desk.visit.client()).clubs.create(name)

        def named(name: str) -> None:
            work = partial(create, name)
            wait_for(desk, "Making the club", work, lambda club: desk.go(starts.OpenClub(club.id)))

        desk.open(Ask(desk, "New club", "Its name:", named))

    def actions(self) -> list[Action]:
        return [Action("enter", "choose", lambda: self.rows.key("enter")), *super().actions()]

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def draw(self, canvas: Canvas) -> None:
        look, felt = canvas.look, framed(canvas, self, "Clubs and tournaments")
        box = canvas.panel(felt.middle(84, 24)).inset(-1, 0)
        words = self._own.fault or (
            "A club keeps standings for the daily deal and for its members' matches. "
            "A tournament is a knockout or a round-robin for 3 to 64."
        )
        top = box.inset(1, 0)._replace(height=2)
        canvas.paragraph(top, words, look.bad if self._own.fault else look.soft)
        self.rows.draw(canvas, box._replace(y=box.y + 3, height=box.height - 3))
