"""The wait for the solver, and the choice of a winnable deal."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from solitaire_client.reviews import GRADE_WORDS, Tell
from solitaire_client.screens.desk import FAULTS, Action, Desk
from solitaire_client.screens.paint.canvas import Canvas, Span, clip
from solitaire_client.screens.parts.dialogs import Choose, Dialog, fail, waiting
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.start import PlayAlone
from solitaire_client.wording import safe
from solitaire_protocol.review import Progress, WinnableDeal

T = TypeVar("T")


class ProgressDialog(Dialog):
    def __init__(self, desk: Desk, words: str) -> None:
        super().__init__(desk)
        self.words, self.percent, self._since = words, 0, desk.clock()

    def actions(self) -> list[Action]:
        return [Action("escape", "cancel", self.close)]

    def wake_in(self) -> float:
        return 0.25

    def draw(self, canvas: Canvas) -> None:
        look, box, waited = canvas.look, self.panel(canvas, "", 5, 64), self.desk.clock()
        waited -= self._since
        canvas.centre(box, box.y + 1, *waiting(canvas, clip(self.words, box.width - 9), waited))
        done = 24 * self.percent // 100
        bar = Span("█" * done, look.accent), Span("─" * (24 - done), look.line)
        words = f"  {self.percent:>2}% of the time allowed"
        canvas.centre(box, box.y + 3, *bar, Span(words, look.soft))


class SolverWait(ProgressDialog, Generic[T]):
    """Closing it stops the work. Unlike a `Wait`, it gives way to a match that begins."""

    def __init__(
        self,
        desk: Desk,
        words: str,
        work: Callable[[Tell], Awaitable[T]],
        then: Callable[[T], object],
    ) -> None:
        super().__init__(desk, words)
        self._work, self._then = work, then
        self._was_connected = False

    def opened(self) -> None:
        self.later(self._wait())

    async def _wait(self) -> None:
        try:
            result = await self._work(self._hear)
        except FAULTS as error:
            self.close()
            fail(self.desk, error)
        else:
            self.close()
            self._then(result)

    def _hear(self, news: Progress) -> None:
        self.words, self.percent = safe(news.words), news.percent
        self._was_connected = bool(news.id and self.desk.visit.connected_player)
        self.desk.changed()

    def draw(self, canvas: Canvas) -> None:
        if self._was_connected and not self.desk.visit.connected_player:
            self.words, self.percent = "Reconnecting…", 0
        super().draw(canvas)


def choose_deal(desk: Desk, start: PlayAlone) -> None:
    rows = [
        Row(words, partial(desk.go, replace(start, winnable=grade)), (grade or "any")[0])
        for grade, words in GRADE_WORDS.items()
    ]
    text = "The grade says how the bots fare with it. New deals keep your choice."
    desk.open(Choose(desk, "Which kind of deal?", text, rows))


def find_deal(desk: Desk, start: PlayAlone, then: Callable[[WinnableDeal], object]) -> None:
    async def find(tell: Tell) -> WinnableDeal:
        assert start.winnable
        solver = (await desk.visit.client()).solver
        return await solver.winnable_deal(
            start.game, start.winnable, options=start.options, progress=tell
        )

    desk.open(SolverWait(desk, "Choosing a deal.", find, then))
