"""A game put aside. Its seat is empty meanwhile, which is what stops the server's clock."""

from collections.abc import Callable

from solitaire_client.library.room import Room
from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Canvas, Span
from solitaire_client.screens.parts.dialogs import wait_for
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.room.header import played_ms
from solitaire_client.wording import clock, kept_words


class PausedPage(Page):
    """The cards are not shown, as the time spent looking at them would not count."""

    def __init__(self, desk: Desk, room: Room, sit: Callable[[Desk, Room], object]) -> None:
        super().__init__(desk)
        self.room, self._sit, self._ms = room, sit, played_ms(room)

    async def closed(self) -> None:
        if self.desk.quitting:
            self.desk.farewell = kept_words(self.room.state, self.desk.visit.resume_command)

    def actions(self) -> list[Action]:
        return [Action("enter", "carry on", self._carry_on), Action("m", "main menu", self.close)]

    def key(self, key: str) -> None:
        if not self.act(key) and not key.startswith("wheel"):
            self._carry_on()

    def mouse(self, mouse: Mouse) -> None:
        if mouse.kind == "press":
            self._carry_on()

    def _carry_on(self) -> None:
        async def join() -> Room:
            return await (await self.desk.visit.client()).join(self.room.code or "")

        wait_for(self.desk, "Finding the table", join, lambda room: self._sit(self.desk, room))

    def draw(self, canvas: Canvas) -> None:
        look, felt = canvas.look, framed(canvas, self, self.room.game.name)
        box = canvas.panel(felt.middle(46, 7), "Paused")
        stopped = f"The clock is stopped at {clock(self._ms)}."
        canvas.centre(box, box.y + 1, Span(stopped, look.text, True))
        canvas.centre(box, box.y + 3, Span("Any key or a click carries on.", look.soft))
